"""Follows the exponent through the calls that a power's chain makes."""

from functools import partial
from typing import Any

from limbwright.audit.c.elements import Element, Shape
from limbwright.audit.c.glue import Glue
from limbwright.audit.c.inversion import check_divsteps
from limbwright.audit.c.values import VOID, Integer, Object, Typed, require
from limbwright.units.unit import Power, Unit


def check_powers(glue: Glue, unit: Unit, shape: Shape) -> None:
    for power in unit.powers:
        _check_power(glue, power, shape)
    if gcd := unit.inversion.gcd:
        facts = f"joins the kernels of {gcd.steps} divsteps as their proof expects", "r may be a"
        with glue.checking("invert", *facts, proves=True):
            check_divsteps(glue, gcd, shape)
            glue.proved["invert_words"] = ("lifted as part of invert",)
            glue.summaries["invert"] = partial(_raise, glue, glue.modulus - 2, shape)


def _check_power(glue: Glue, power: Power, shape: Shape) -> None:
    """Once a chain is proved, its callers are run with the result in its place."""
    facts = f"raises to {power.formula}, by the kernels that it calls", "r may be a"
    with glue.checking(power.name, *facts, proves=True):
        for aliased in (False, True):
            base = glue.filled("a", shape)
            base.constant, before = not aliased, glue.held(base, shape)
            result = base if aliased else glue.blank("r", shape)
            glue.run(power.name, result, base)
            for key, element in glue.held(result, shape).items():
                reached = element.powers.get(before[key], 0)
                right = element.powers == {before[key]: power.exponent}
                require(right, f"it raises to {reached:#x}, not to {power.formula}")
        glue.summaries[power.name] = partial(_raise, glue, power.exponent, shape)


def _raise(glue: Glue, exponent: int, shape: Shape, values: list[Any]) -> Typed:
    (to, source), cell = values, Integer(shape.bits)
    apart = (
        to.object is not source.object or abs(to.offset - source.offset) >= shape.length * cell.size
    )
    require(to == source or apart, "a power's arrays overlap in part")
    bases = glue.held(Object("a power's base", cell, glue.read(source, cell, shape.length)), shape)
    cells: list[Any] = [None] * shape.length
    for slot in shape.slots:
        result = Element(slot.form)
        result.powers = {b: e * exponent for b, e in bases[slot.name, slot.lane].powers.items()}
        for index, limb in zip(slot.indices, result.limbs, strict=True):
            cells[index] = limb
    glue.write(to, cell, cells)
    return None, VOID
