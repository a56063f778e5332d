"""Formulas. Each lane is an instance, and an array's value maps each element's name to it.

`c.subject.formula` gives the elements that are written, from the spec's own text.
"""

from collections.abc import Mapping

from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import (
    Sym,
    bit,
    residue,
)
from limbwright.prover.procedures.sequences import recurrences
from limbwright.prover.procedures.statements import Statements

FORMULA = Statements()


def _load(c: Claims, r: Argument, data: Argument) -> None:
    names = c.subject.arrays[r.type_name]
    strings = data.string(len(names) * c.size).split(c.size)
    r.equals({name: string.old for name, string in zip(names, strings, strict=True)})


def _store(c: Claims, out: Argument, a: Argument) -> None:
    names = c.subject.arrays[a.type_name]
    for name, string in zip(names, out.string(len(names) * c.size).split(c.size), strict=True):
        string.equals(residue(a.old[name]))


FORMULA("r = in, which holds STATE_BYTES bytes of any value.", name="load_state")(_load)
FORMULA("out = a, as STATE_BYTES bytes, with each element below p.", name="store_state")(_store)
FORMULA("out = a, as OUTPUTS_BYTES bytes, with each element below p.", name="store_outputs")(_store)
FORMULA("r = in, which holds INPUTS_BYTES bytes of any value.", name="load_inputs")(_load)


def _formula_of(c: Claims, state: Mapping[str, Sym], word: Sym | None) -> dict[str, Sym]:
    inputs = c.named("inputs").old if "inputs" in c.subject.arrays else {}
    return c.subject.formula({**inputs, **state}, None if word is None else bit(word, c.lane))


@FORMULA("Runs the formula once. If it has a bit, that of instance j is bit j of the mask.")
def apply(c: Claims, outputs: Argument, *_: object) -> None:
    outputs.equals(_formula_of(c, {}, c.named("mask").old if c.subject.bit else None))


def state_after(c: Claims, rounds: Sym) -> dict[str, Sym]:
    def next_state(n: Sym, state: Mapping[str, Sym]) -> Mapping[str, Sym]:
        return _formula_of(c, state, bits[n].old if bits else None)

    bits = c.named("bits").of_length(c.named("count").old) if c.subject.bit else None
    first = c.named("state").old
    return recurrences(
        {name: first[name] for name in c.subject.arrays["state"]}, next_state, rounds
    )


@FORMULA(
    "Runs the formula `count` times. If it has a bit, instance j's is bit j of bits[round].",
    updates=True,
)
def iterate(c: Claims, state: Argument, *_: object) -> None:
    state.equals(state_after(c, c.named("count").old))
