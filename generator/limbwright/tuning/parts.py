"""The parts of a unit that are tuned separately, and the kernels by which each is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from limbwright.ir.kernel import Kernel
from limbwright.kernels.field import FieldKernels
from limbwright.limbs.design import Design
from limbwright.models import GROUPS, ladder_kernel
from limbwright.models.montgomery import table_kernel
from limbwright.planner.fields import field_candidates
from limbwright.planner.formulas import formula_kernel, program_of
from limbwright.planner.ladders import fitting_schedules
from limbwright.planner.plan import Candidate, Plan, ranked
from limbwright.spec.groups import GroupCurve
from limbwright.spec.model import Curve, Formula, Pins, Subject
from limbwright.units.groups import GroupUnit
from limbwright.units.unit import PinsFor, Unit

_LADDERS = ("ladder", "batch", "base")
_PRODUCTS, _STEP = "mul + sqr", "step"


@dataclass(frozen=True)
class Variant:
    """One point of the search."""

    design: Design
    schedule: str | None = None

    @classmethod
    def of(cls, candidate: Candidate) -> "Variant":
        return cls(candidate.design, candidate.schedule)

    def with_order(self, seed: int | None) -> "Variant":
        strategy = replace(self.design.strategy, order=seed)
        return replace(self, design=replace(self.design, strategy=strategy))

    def pins(self) -> Pins:
        return Pins(
            self.design.layout, self.design.strategy.choices(), self.schedule, is_complete=True
        )

    def __str__(self) -> str:
        return f"{self.design.layout.text} {self.design.strategy} {self.schedule or ''}".strip()


@dataclass(frozen=True)
class Workload:
    """What a part is judged by: the sum of these kernels' times."""

    part: str
    subject: Subject
    judged_by: str = _PRODUCTS

    @property
    def ladder_curve(self) -> Curve | None:
        return self.subject if self.judged_by == _STEP and isinstance(self.subject, Curve) else None

    def kernels(self, variant: Variant) -> list[Kernel]:
        """Raises `Unworkable`."""
        design, subject, schedule = variant.design, self.subject, variant.schedule
        if self.judged_by == _PRODUCTS:
            return [FieldKernels(design).mul(), FieldKernels(design).sqr()]
        if isinstance(subject, Formula):
            return [formula_kernel(program_of(subject, design.target), design)]
        if isinstance(subject, GroupCurve):
            points = GROUPS[subject.model][0](subject, design, in_lanes=bool(schedule))
            return [points.add_affine(), points.double()]
        assert isinstance(subject, Curve)
        if schedule:
            return [ladder_kernel("step", subject, design, schedule, self.part == "base")]
        return [table_kernel("table_step", subject, design)]


@dataclass(frozen=True)
class Part:
    name: str
    workload: Workload
    pins: Pins  # the user's, without any tuning
    planned: Sequence[Variant]  # in the planner's order, so the first is its choice
    field_designs: Sequence[Design]  # likewise, by mul and sqr alone
    schedules: Sequence[str] = ()


def plans_by_part(unit: Unit) -> dict[str, Plan]:
    parts: dict[str, Plan] = {}
    for plan in unit.plans:
        parts.setdefault(plan.part, plan)  # a comb's points follow the ladder
    return parts


def _judged_by(unit: Unit, part: str) -> str:
    if isinstance(unit, GroupUnit):
        points = unit.points.kernels
        has_formulas = not points.called and points.in_lanes == (part == "ladder")
        return "add + double" if has_formulas else _PRODUCTS
    if isinstance(unit.subject, Formula):
        return "formula" if unit.subject.is_fused else _PRODUCTS
    has_table = any(each.law and each.kernel.name == "table_ladder" for each in unit.routines)
    return _STEP if part in _LADDERS or (has_table and part == "scalar") else _PRODUCTS


def parts_of(unit: Unit, pins_for: PinsFor) -> list[Part]:
    """`unit` was built from `pins_for`, which gives no tuning."""
    parts = []
    for name, plan in plans_by_part(unit).items():
        best, workload = plan.best, Workload(name, unit.subject, _judged_by(unit, name))
        target, curve = best.design.target, workload.ladder_curve
        pins, schedules = pins_for(target), list(filter(None, [best.schedule]))
        if curve and name in _LADDERS:
            pins = replace(pins, schedule="sequential") if name == "batch" else pins
            if name == "base":  # it shares the other ladder's state
                pins = replace(pins, layout=best.design.layout, schedule=best.schedule)
            schedules = [pins.schedule] if pins.schedule else fitting_schedules(curve, target)
        elif name == "ladder":  # points in lanes
            pins = replace(pins, strategy={**pins.strategy, "reduction": "fold"})
        else:
            pins = replace(pins, schedule=None)
        planned = [Variant.of(each) for each in ranked(plan.candidates)]
        fields = ranked(field_candidates(best.design.modulus, target, pins))
        parts.append(Part(name, workload, pins, planned, [x.design for x in fields], schedules))
    return parts
