"""The unit of a curve that computes on x alone: its ladders, and the field that finishes them."""

from dataclasses import dataclass, replace
from functools import cache, partial

from limbwright.errors import InputError
from limbwright.ir.data import Place, bytes_in
from limbwright.ir.kernel import Kernel
from limbwright.ir.module import Module
from limbwright.library.compact_ladder import CompactLadder
from limbwright.library.field import Field
from limbwright.library.ladder import Ladder, Step
from limbwright.library.line import Line
from limbwright.library.points import Points
from limbwright.library.scalarmult import FixedBase, Scalarmult
from limbwright.library.shelf import Shelf
from limbwright.library.writer import Writer
from limbwright.limbs.design import Design
from limbwright.maths.shape import trailing_zeros
from limbwright.models import LADDERS, kummer, ladder_kernel, montgomery
from limbwright.models.edwards import EdwardsKernels
from limbwright.models.montgomery import BaseTable, EdwardsForm
from limbwright.planner.fields import plan_field
from limbwright.planner.inversion import plan_inversion
from limbwright.planner.ladders import plan_ladder
from limbwright.planner.plan import Plan
from limbwright.planner.points import calls_pay, plan_lanes
from limbwright.prover.laws import Law
from limbwright.spec.model import Curve, Pins
from limbwright.targets import Target
from limbwright.units.unit import PROOF_NOTE, PinsFor, Unit, inversion_note


@dataclass(frozen=True)
class LadderUnit(Unit):
    kind = "ladder"

    single: Ladder
    fixed_base: EdwardsForm | BaseTable | None

    @property
    def reads_table_in_scalar_code(self) -> bool:
        return isinstance(self.fixed_base, BaseTable)


def _plan_ladders(curve: Curve, target: Target, pins: Pins) -> dict[str, Plan]:
    """By the name of the step. A compact ladder has only the scalar field's plan."""
    if pins.budget.small:
        if pins.schedule not in (None, "sequential"):
            raise InputError(
                f"the schedule {pins.schedule} is for speed, and --optimise size has no use for it",
                "Drop one of the two.",
                pins.origin,
            )
        return {}
    plans = {"ladder": plan_ladder(curve, target, pins)}
    single = plans["ladder"].best
    if target.lanes > 1:
        in_each_lane = plan_ladder(curve, target, replace(pins, schedule="sequential"), "batch")
        if (in_each_lane.best.cost or 0) <= (single.cost or 0) * target.lanes:
            plans["batch_ladder"] = in_each_lane
    if kummer.has_small_base(curve, single.design):
        # It shares the other ladder's state. Where a small constant does not fit, it multiplies.
        shared = {**pins.strategy, "reduction": single.design.strategy.reduction}
        alike = replace(
            pins, layout=single.design.layout, strategy=shared, schedule=single.schedule
        )
        plans["base_ladder"] = plan_ladder(curve, target, alike, "base")
    return plans


def _step(name: str, curve: Curve, plan: Plan) -> Step:
    design, schedule = plan.best.design, str(plan.best.schedule)
    return Step(
        ladder_kernel(name, curve, design, schedule, name == "base_ladder"), design, schedule
    )


def _single(line: Line, step: Step | None, double: Kernel | None) -> Ladder:
    if step:
        return Ladder("single", line, step, double=double)
    return CompactLadder(line, LADDERS[line.curve.model].STEPS["sequential"])


def _by_small_base(w: Writer, result: Place, scalar: Place, single: Ladder, step: Step) -> None:
    line, curve = single.line, single.line.curve
    law = Law("ladder", curve.model, curve.constants, curve.base)
    kernel = line.field.shelf.add(step.kernel, step.design, law)
    w.call(single.multiplier("base_multiply", kernel, line.base_point), result, scalar)


def _module(curve: Curve, functions: Scalarmult) -> Module:
    model, scalars, single = LADDERS[curve.model], curve.scalars, functions.single
    roots = functions.offered()
    by_shift = scalars.multiple == 1 << trailing_zeros(scalars.multiple)
    free = f"floor(k / {scalars.multiple})" if by_shift else "k"
    notes = (
        f"{model.description(curve)} The base point is {curve.base}.",
        f"Bytes are little-endian. A scalar k is clamped to {scalars.multiple} * "
        f"(2^{scalars.top} + x), where x = {free} mod 2^{scalars.free}.",
        "Bits of a point above the length of p are ignored, and a non-canonical point is accepted.",
        "`out` is always written, with 0 for the point at infinity and for a point of 0, and may "
        "alias any input. A result is degenerate if it is 0, or the identity's x.",
        "No branch or address depends on a scalar, a point or a swap bit. Each function wipes the "
        "stack that it used.",
        PROOF_NOTE,
        inversion_note(single.line.field.gcd),
    )
    macros = {"BYTES": functions.size.value, "SCALAR_BYTES": functions.scalar_size.value}
    title = f"Scalar multiplication on the {model.TITLE} {curve.name}."
    return Module(title, notes, macros, (single.state, single.base), roots)


def ladder_unit(curve: Curve, target: Target, pins_for: PinsFor) -> LadderUnit:
    pins, partner = pins_for(target), target.partner
    table = montgomery.fixed_base(curve, pins) if pins.budget.allows(1) else None
    # Pins are meant for the ladder, and may not suit a point in four lanes.
    lanes = (
        plan_lanes(table.curve, target, Pins(budget=pins.budget))
        if isinstance(table, EdwardsForm)
        else None
    )
    plans = _plan_ladders(curve, target, pins)
    steps = {name: _step(name, curve, plan) for name, plan in plans.items()}

    def fixed_base(line: Line, single: Ladder, double: Kernel | None) -> FixedBase | None:
        if isinstance(table, EdwardsForm):
            design = lanes.best.design if lanes else line.field.design
            called = not lanes and calls_pay(design, pins)
            kernels = EdwardsKernels(table.curve, design, bool(lanes), called)
            points = Points(kernels, line.field, exported=False)
            if points.most_rows:
                return partial(montgomery.by_comb, line=line, points=points, sign=table.sign)
        elif table and double and pins.budget.allows(len(table.entries) * bytes_in(line.field.fe)):
            return partial(montgomery.by_table, line=line, table=table, double=double)
        if pinned := pins.strategy.get("table"):
            raise InputError(
                f"`table: {pinned}` is pinned for {curve.name}, and no such table fits",
                "Allow more with --table-bytes, or drop the pin.",
                pins.origin,
            )
        if small := steps.get("base_ladder"):
            return partial(_by_small_base, single=single, step=small)
        return None

    @cache
    def build(scalar: Design) -> tuple[Ladder, Module]:
        field = Field(scalar, Shelf(), plan_inversion(scalar, pins), pins.budget)
        line = Line(curve, LADDERS[curve.model].identity(curve), field)
        double = montgomery.doubling(line)
        single, batch = _single(line, steps.get("ladder"), double), None
        if in_each_lane := steps.get("batch_ladder"):
            batch = Ladder("batch", line, in_each_lane, target.lanes)
        return single, _module(curve, Scalarmult(single, batch, fixed_base(line, single, double)))

    scalar_pins = replace(pins_for(partner), schedule=None, tuned=pins.tuned).for_part("scalar")
    scalar = plan_field(curve.prime.modulus, partner, scalar_pins, build, "scalar")
    single, module = build(scalar.best.design)
    field, last = single.line.field, [plans.pop("base_ladder", None), lanes]
    every_plan = [*plans.values(), scalar, *filter(None, last)]
    routines, laws = field.shelf.called_by(module), field.shelf.laws
    return LadderUnit(
        curve, target, every_plan, module, routines, laws, single, table, gcd=field.gcd
    )
