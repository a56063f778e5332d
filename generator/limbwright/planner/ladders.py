"""Plans a ladder: every schedule on the field's best layout, then the best on other designs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from limbwright.errors import InputError
from limbwright.kernels.ladders import SCHEDULES
from limbwright.limbs.design import Design
from limbwright.models import LADDERS, ladder_kernel
from limbwright.planner.fields import field_candidates, refusal
from limbwright.planner.plan import Candidate, Plan, assess, ranked
from limbwright.spec.model import Curve, Pins
from limbwright.targets import Multiplier, Target

_LAYOUTS_TRIED = 3
_STRATEGIES_TRIED = 4
_TITLES = {"ladder": "ladder", "batch": "batch ladder", "base": "base ladder"}


def fitting_schedules(curve: Curve, target: Target) -> list[str]:
    return [
        name
        for name, schedule in SCHEDULES.items()
        if name in LADDERS[curve.model].STEPS and schedule.lanes <= target.lanes
    ]


def ladder_choices(curve: Curve, design: Design, schedule: str) -> Mapping[str, Sequence[str]]:
    """The values that make a difference only in a ladder step, by choice."""
    strategy, shape = design.strategy, SCHEDULES[schedule]
    choices: dict[str, Sequence[str]] = {}
    if strategy.fold and strategy.multiply == "schoolbook" and shape.span == 1:
        choices["fold"] = ["mixed"]
    dense = design.target.multiplier is Multiplier.LOW_32 and shape.width > shape.span == 1
    if curve.model == "kummer" and dense and design.folds:
        choices["small"] = ["merged", "late"]
    if shape.lanes == shape.width == 4:
        choices["swap"] = ["blend"]
    return choices


def plan_ladder(curve: Curve, target: Target, given: Pins, part: str = "ladder") -> Plan:
    pins, schedules = given.for_part(part), fitting_schedules(curve, target)
    if pins.schedule and pins.schedule not in schedules:
        raise InputError(
            f"the schedule {pins.schedule} does not fit a {curve.model} curve on {target.name}",
            f"Choose from: {', '.join(schedules)}.",
            pins.origin,
        )
    fields = field_candidates(curve.prime.modulus, target, pins)
    designs = [candidate.design for candidate in ranked(fields)]
    leaders = list({d.layout: d for d in reversed(designs)}.values())
    leaders.sort(key=designs.index)
    tried: dict[tuple[Design, str], Candidate] = {}

    def consider(design: Design, schedule: str) -> bool:
        if (design, schedule) not in tried:
            build = partial(ladder_kernel, "ladder", curve, design, schedule, part == "base")
            tried[design, schedule] = assess(design, lambda: [build()], schedule)
        return tried[design, schedule].cost is not None

    def best() -> Candidate:
        return ranked(list(tried.values()))[0]

    # With lanes to fill, a sequential ladder is only a last resort.
    for schedule in (
        [pins.schedule] if pins.schedule else sorted(schedules, key="sequential".__eq__)
    ):
        if schedule == "sequential" and ranked(list(tried.values())):
            break
        # Some schedules need a layout whose halves are alike, which may not be the field's best.
        any(consider(design, schedule) for design in leaders)
    if not ranked(list(tried.values())):
        failed = list(tried.values()) or fields
        raise refusal(failed, target, pins, lambda: plan_ladder(curve, target, Pins()))
    schedule = str(best().schedule)
    for design in leaders[:_LAYOUTS_TRIED]:
        consider(design, schedule)
    for design in [d for d in designs if d.layout == best().design.layout][:_STRATEGIES_TRIED]:
        consider(design, schedule)
    choices = {} if pins.is_complete else ladder_choices(curve, best().design, schedule)
    for choice in (each for each in choices if each not in pins.strategy):
        design = best().design
        for value in choices[choice]:
            change: dict[str, Any] = {choice: value}
            consider(replace(design, strategy=replace(design.strategy, **change)), schedule)
    return Plan(part, _TITLES[part], tuple(tried.values()))
