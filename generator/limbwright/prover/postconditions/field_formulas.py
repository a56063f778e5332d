"""The formulas of a field or an extension. `outputs_of` goes by the spec's own text."""

from collections.abc import Mapping, Sequence

from limbwright.maths.steps import Steps
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.cuts import outputs as outputs_of
from limbwright.prover.procedures.logic import (
    Sym,
    bit,
)
from limbwright.prover.procedures.sequences import recurrences
from limbwright.prover.procedures.statements import Statements


def _old_items(c: Claims, name: str, count: int) -> list[Sym]:
    return [c.named(name).of_length(count)[i].old for i in range(count)]


def _has_items(array: Argument, values: Sequence[Sym]) -> None:
    for index, value in enumerate(values):
        array.of_length(len(values))[index].equals(value)


def apply_formula(c: Claims, formula: Steps) -> None:
    chosen = bit(c.named("mask").old, c.lane) if formula.has_bit else 0
    inputs = _old_items(c, "inputs", formula.inputs)
    _has_items(c.named("outputs"), outputs_of(formula, inputs, chosen))


def rounds_of(c: Claims, formula: Steps, rounds: Sym) -> list[Sym]:
    size = len(formula.outputs)
    fixed = _old_items(c, "inputs", formula.inputs - size)
    bits = c.named("bits").of_length(c.named("count").old) if formula.has_bit else None

    def by_place(values: Sequence[Sym]) -> dict[str, Sym]:
        return {str(index): value for index, value in enumerate(values)}

    def next_state(n: Sym, state: Mapping[str, Sym]) -> Mapping[str, Sym]:
        chosen = bit(bits[n].old, c.lane) if bits else 0
        return by_place(outputs_of(formula, [*state.values(), *fixed], chosen))

    return [*recurrences(by_place(_old_items(c, "state", size)), next_state, rounds).values()]


def iterate_formula(c: Claims, formula: Steps) -> None:
    _has_items(c.named("state"), rounds_of(c, formula, c.named("count").old))


def maps_rows(c: Claims, formula: Steps, first: Sym, count: Sym) -> None:
    written, read = (c.named(name).of_length(c.named("n").old) for name in "ra")
    chosen = bit(c.named("mask").old, 0) if formula.has_bit else 0

    def claim(row: Argument, i: Sym) -> None:
        items = read[i].of_length(formula.inputs)
        inputs = [items[j].old for j in range(formula.inputs)]
        _has_items(row, outputs_of(formula, inputs, chosen))

    written.each(count, claim, first)


def map_formula(c: Claims, formula: Steps) -> None:
    maps_rows(c, formula, Sym.of(0), c.named("n").old)


def add_formulas(statements: Statements) -> None:
    statements.of_each_formula(
        "map",
        "Each of r's n rows of outputs = the formula {} of that row of inputs in a. If it has a "
        "bit, that is bit 0 of the mask.",
        one_lane=True,
    )(map_formula)
    statements.of_each_formula(
        "apply", "outputs = the formula {} of the inputs. If it has a bit, the mask gives that."
    )(apply_formula)
    statements.of_each_formula(
        "iterate",
        "Runs the formula {} `count` times. If it has a bit, lane j's is bit j of bits[round].",
        updates=True,
    )(iterate_formula)
