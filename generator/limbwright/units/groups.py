"""The unit of an Edwards or Weierstrass curve."""

from dataclasses import dataclass, replace
from functools import cache

from limbwright.ir.module import Module
from limbwright.library.field import Field
from limbwright.library.group import Group
from limbwright.library.shelf import Shelf
from limbwright.limbs.design import Design
from limbwright.models import GROUPS
from limbwright.planner.fields import plan_field
from limbwright.planner.inversion import plan_inversion
from limbwright.planner.points import calls_pay, plan_lanes
from limbwright.spec.groups import GroupCurve
from limbwright.targets import Target
from limbwright.units.unit import PROOF_NOTE, PinsFor, Unit, inversion_note

_SUMS_PER_PRODUCT = 1.25  # in the usual formulas on points


@dataclass(frozen=True)
class GroupUnit(Unit):
    kind = "group"

    points: Group


def _module(group: Group) -> Module:
    curve = group.curve
    roots = group.offered(without=() if group.has_outsiders else ["clear_cofactor"])
    notes = (
        *group.description(),
        f"The base point B has the prime order n, and the cofactor is {curve.orders.cofactor}.",
        f"n = {curve.order:#x}",
        "Bytes are little-endian unless a function says otherwise. Any SCALAR_BYTES bytes are a "
        "scalar: nothing is clamped or reduced. Any output may alias any input of its type.",
        "Except in the functions whose names end in _vartime, no branch or address depends on a "
        "scalar or a point, and the stack that held them is wiped.",
        PROOF_NOTE,
        inversion_note(group.field.gcd),
        f"Chosen: {group.design}{', in four lanes' if group.in_lanes else ''}.",
    )
    title = f"The group of the {group.title} curve {curve.name}."
    return Module(title, notes, group.macros(), (group.point,), roots)


def group_unit(curve: GroupCurve, target: Target, pins_for: PinsFor) -> GroupUnit:
    pins, partner = pins_for(target), target.partner
    lanes = plan_lanes(curve, target, pins.for_part("ladder"))
    kernels_of, group_of = GROUPS[curve.model]

    @cache
    def build(scalar: Design) -> tuple[Group, Module]:
        design, called = (lanes.best.design, False) if lanes else (scalar, calls_pay(scalar, pins))
        field = Field(scalar, Shelf(), plan_inversion(scalar, pins), pins.budget)
        group = group_of(kernels_of(curve, design, bool(lanes), called), field)
        return group, _module(group)

    scalar_pins = replace(pins_for(partner), schedule=None, tuned=pins.tuned).for_part("scalar")
    plan = plan_field(curve.prime.modulus, partner, scalar_pins, build, "scalar", _SUMS_PER_PRODUCT)
    group, module = build(plan.best.design)
    plans, shelf = [lanes, plan] if lanes else [plan], group.field.shelf
    routines = shelf.called_by(module)
    return GroupUnit(curve, target, plans, module, routines, shelf.laws, group, gcd=group.field.gcd)
