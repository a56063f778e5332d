"""Plans Edwards arithmetic in four lanes, by the cost of an addition and a doubling."""

from limbwright.errors import InputError
from limbwright.kernels.field import FieldKernels
from limbwright.kernels.points import LANES
from limbwright.limbs.design import Design
from limbwright.models.edwards import EdwardsKernels
from limbwright.planner.fields import field_candidates
from limbwright.planner.plan import Candidate, Plan, assess, ranked
from limbwright.spec.choices import UNIT_CHOICES
from limbwright.spec.groups import GroupCurve
from limbwright.spec.model import Pins
from limbwright.targets import Target

_MOST_OPERATIONS_INLINED = 300
_LAYOUTS_TRIED = 3
_STRATEGIES_TRIED = 3


def plan_lanes(curve: GroupCurve, target: Target, pins: Pins) -> Plan | None:
    """None where the points are better left to scalar code."""
    fits = curve.model == "edwards" and abs(curve.inner_a) == 1 and target.lanes >= LANES
    schedules = ["sequential", *["4-way"] * fits]
    if pins.schedule not in (None, *schedules):
        raise InputError(
            f"the schedule {pins.schedule} does not fit {curve.name} on {target.name}",
            f"Choose from: {', '.join(schedules)}.",
            pins.origin,
        )
    if not fits or pins.schedule == "sequential" or (pins.budget.small and not pins.schedule):
        return None
    fields = ranked(field_candidates(curve.prime.modulus, target, pins))
    designs = [each.design for each in fields if each.design.folds]
    leaders = sorted({d.layout: d for d in reversed(designs)}.values(), key=designs.index)
    tried: dict[Design, Candidate] = {}

    def consider(design: Design) -> None:
        if design not in tried:
            points = EdwardsKernels(curve, design, in_lanes=True)
            tried[design] = assess(design, lambda: [points.add_affine(), points.double()], "4-way")

    for design in leaders[:_LAYOUTS_TRIED]:
        consider(design)
    if working := ranked(list(tried.values())):
        for design in [d for d in designs if d.layout == working[0].design.layout][
            :_STRATEGIES_TRIED
        ]:
            consider(design)
        return Plan("ladder", "points", tuple(tried.values()))
    if pins.layout or pins.strategy.keys() - UNIT_CHOICES or pins.schedule:
        why = next((each.failure for each in tried.values()), "no folding layout has those choices")
        raise InputError(
            f"the pinned choices cannot hold a point in four lanes on {target.name}: {why}",
            "Leave the choice to the planner, or use scalar code with --schedule sequential.",
            pins.origin,
        )
    return None


def calls_pay(design: Design, pins: Pins) -> bool:
    """Whether point formulas should call the field's kernels, and not inline them.

    Inlining saves the calls, and carries sums only where it must. That gain shrinks as a
    multiplication grows, while a formula's dozen of them outgrow the processor's caches.
    """
    if pinned := pins.strategy.get("formulas"):
        return pinned == "called"
    if pins.budget.small:
        return True
    return len(FieldKernels(design).mul().live_operations()) > _MOST_OPERATIONS_INLINED
