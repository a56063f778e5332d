"""A field's formulas, as public functions on its own elements."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from limbwright.backend.costs import estimate
from limbwright.ir.data import MASK
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Procedure
from limbwright.kernels.formula import ProgramKernel
from limbwright.library.formula_calls import Calls, by_kernel
from limbwright.library.inversion import Inversion
from limbwright.library.writer import Writer, array, octets
from limbwright.limbs.builder import Unworkable
from limbwright.prover.postconditions.field_formulas import maps_rows, rounds_of
from limbwright.prover.procedures.claims import Claims
from limbwright.prover.procedures.cuts import outputs
from limbwright.prover.procedures.logic import Sym, bit
from limbwright.spec.model import Formula


def round_of(
    calls: Calls, formula: Formula, kernel: Kernel | None = None, in_place: bool = True
) -> Procedure:
    """One round, for other procedures to call. With `in_place`, its arrays may be the same."""
    field, steps = calls.field, formula.steps
    w = field.writer(f"round_{formula.name}", (f"The formula {formula.name}, once.",))
    if kernel:
        by_kernel(w, field, steps, kernel, in_place)
    else:
        calls.write(w, steps)
    results, inputs, *mask = w.parameters

    def ensures(c: Claims) -> None:
        given = [c[inputs][i].old for i in range(steps.inputs)]
        chosen = bit(c[mask[0]].old, c.lane) if mask else 0
        for index, value in enumerate(outputs(steps, given, chosen)):
            c[results][index].equals(value)

    return w.done(ensures=ensures)


def fused(field: Inversion, formula: Formula) -> Kernel | None:
    """One round as a kernel, where that is short enough to prove and the design has room."""
    has_repeats = len(set(formula.outputs)) < len(formula.outputs)
    if field.budget.small or has_repeats or not formula.is_fused:
        return None
    program = replace(formula.program, inputs=formula.inputs, outputs=formula.outputs)
    source, design = ProgramKernel(replace(formula, program=program, feedback={}), 1), field.design
    candidates = []
    for merged in (True, False):
        with suppress(Unworkable):
            candidates.append(source.build(design, merged))
    if not candidates:
        return None
    best = min(candidates, key=lambda each: estimate(each, design.target))
    return field.shelf.add(best, design, name=f"{field.prefix}formula_{formula.name}")


def formula_functions(
    field: Inversion, items: Inversion, formulas: Sequence[Formula]
) -> Iterator[Procedure]:
    calls, on_items = Calls(field), Calls(items)
    for formula in formulas:
        one_round = round_of(calls, formula, fused(field, formula))
        if formula.feedback:
            yield _iterate(field, formula, one_round)
        else:
            w = field.writer(f"apply_{formula.name}", ())
            yield replace(one_round, name=w.name, summary=w.summary, **w.properties)
        yield _map(field, on_items, formula)


def _map(field: Inversion, calls: Calls, formula: Formula) -> Procedure:
    """Rows that grow are taken from the last, so that the results may replace the inputs."""
    w, steps, item = field.writer(f"map_{formula.name}", ()), formula.steps, calls.field.fe
    n, grows = w.size("n"), len(steps.outputs) > steps.inputs
    r = w.writes("r", array(array(item, len(steps.outputs)), n))
    a = w.reads("a", array(array(item, steps.inputs), n))
    mask = [w.reads("mask", MASK)] if steps.has_bit else []
    one_round = round_of(calls, formula, fused(calls.field, formula), in_place=False)

    def invariant(c: Claims, done: Sym) -> None:
        maps_rows(c, steps, *((done, c[n].old - done) if grows else (Sym.of(0), done)))

    for i in w.upto("i", w.takes(n), downward=grows, invariant=invariant):
        row = w.local("row", array(item, steps.inputs))
        w.copy(row, a[i])
        w.call(one_round, r[i], row, *mask)
    return w.done(lanes=1)


def _iterate(field: Inversion, formula: Formula, one_round: Procedure) -> Procedure:
    w: Writer = field.writer(f"iterate_{formula.name}", ())
    steps, count, size = formula.steps, w.size("count"), len(formula.feedback)
    state, fixed = w.updates("state", array(field.fe, size)), steps.inputs - size
    inputs = [w.reads("inputs", array(field.fe, fixed))] if fixed else []
    bits = [w.reads("bits", octets(count))] if steps.has_bit else []
    w.takes(count)
    values = w.local("values", array(field.fe, steps.inputs))
    w.copy(values.part(0, size), state)
    for each in inputs:
        w.copy(values.part(size, fixed), each)

    def invariant(c: Claims, done: Sym) -> None:
        kept = [c[each][i].old for each in inputs for i in range(fixed)]
        c[values].is_valid()
        for index, value in enumerate([*rounds_of(c, steps, done), *kept]):
            c[values][index].equals(value)

    for n in w.upto("n", count, invariant=invariant):
        w.call(one_round, values.part(0, size), values, *(each[n] for each in bits))
    w.copy(state, values.part(0, size))
    return w.done()


def formula_notes(formulas: Sequence[Formula]) -> Iterator[str]:
    for formula in formulas:
        state, fixed = list(formula.feedback), formula.inputs[len(formula.feedback) :]
        lists = {
            "state": state,
            "inputs": fixed,
            "next state" if state else "outputs": formula.outputs,
            "bit": formula.program.bits,
        }
        listed = "; ".join(f"{what}: {', '.join(names)}" for what, names in lists.items() if names)
        yield f"The formula {formula.name} ({listed}), in which 1/0 is 0:"
        for name, value in formula.program.constants.items():
            yield f"  constant {name} = {list(value) if any(value[1:]) else value[0]}"
        yield from (f"  {assignment.text}" for assignment in formula.program.assignments)
