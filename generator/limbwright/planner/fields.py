"""Plans a field: layouts first, with each way to multiply, and then carry chains for the best."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from limbwright.backend.costs import estimate
from limbwright.errors import InputError
from limbwright.kernels.field import FieldKernels
from limbwright.limbs.builder import Unworkable
from limbwright.limbs.design import Design
from limbwright.limbs.one_limb import is_small
from limbwright.maths.shape import can_fold
from limbwright.planner import space
from limbwright.planner.plan import Candidate, Plan, assess, ranked
from limbwright.spec.model import Layout, Pins
from limbwright.targets import Target

_COUNTS_TRIED = 3  # limb counts beyond the first that works only pay if they suit Karatsuba
_MOST_COUNTS = 12
_ONE_LIMB_BITS = 15  # a prime of so few bits gains nothing by a second limb
_USUAL_SUMS = 0.25
_FINALISTS = 3


@cache
def _assess(design: Design) -> Candidate:
    return assess(design, lambda: [(kernels := FieldKernels(design)).mul(), kernels.sqr()])


def _on_layout(
    modulus: int, target: Target, pins: Pins, reduction: str, layout: Layout
) -> list[Candidate]:
    found = space.strategies(modulus, target, layout, reduction, pins.strategy)
    return [_assess(Design(modulus, target, layout, strategy)) for strategy in found]


def _with_reduction(modulus: int, target: Target, pins: Pins, reduction: str) -> list[Candidate]:
    if pins.layout:
        return _on_layout(modulus, target, pins, reduction, pins.layout)
    candidates = []
    whole = space.one_limb_layout(modulus, reduction), space.saturated_layout(modulus, target)
    for layout in filter(None, dict.fromkeys(whole)):
        candidates += _on_layout(modulus, target, pins, reduction, layout)
    if reduction == "barrett":
        return candidates
    first, working = space.fewest_limbs(modulus, target), 0
    for count in range(first, first + (_MOST_COUNTS if modulus >> _ONE_LIMB_BITS else 1)):
        layouts = space.unsaturated_layouts(modulus, target, reduction, count)
        tried = [c for each in layouts for c in _on_layout(modulus, target, pins, reduction, each)]
        candidates += tried
        working += bool(working or ranked(tried))
        if working == _COUNTS_TRIED - (target.lanes == 1 and target.word == 64):
            break
    return candidates


def field_candidates(modulus: int, target: Target, pins: Pins) -> list[Candidate]:
    if pins.strategy.get("reduction") == "fold" and not can_fold(modulus):
        raise InputError(
            "this prime is not close enough to a power of two for `reduction: fold`",
            "Pin `reduction: montgomery`, or leave the choice to the planner.",
            pins.origin,
        )
    if pins.strategy.get("reduction") == "barrett" and not is_small(modulus):
        raise InputError(
            "`reduction: barrett` needs a prime below 2^32",
            "Pin `reduction: montgomery`, or leave the choice to the planner.",
            pins.origin,
        )
    candidates: list[Candidate] = []
    for kinds in space.reductions(modulus, pins.strategy):
        if not ranked(candidates):
            candidates += [
                c for kind in kinds for c in _with_reduction(modulus, target, pins, kind)
            ]
    if "square" not in pins.strategy and not pins.is_complete:
        # Karatsuba saves half as many products in a square, for nearly as many additions.
        designs = [each.design for each in ranked(candidates) if each.design.strategy.is_karatsuba]
        for design in designs[:2]:
            plain = replace(design.strategy, square="schoolbook")
            candidates.append(_assess(replace(design, strategy=plain)))
    for finalist in ranked(candidates)[:_FINALISTS]:
        design = finalist.design
        if design.strategy.carry and "carry" not in pins.strategy:
            chains = (
                replace(design.strategy, carry=carry) for carry in ("interleaved", "parallel")
            )
            candidates += [_assess(replace(design, strategy=strategy)) for strategy in chains]
    return candidates


def _with_sums(candidate: Candidate, sums: float) -> Candidate:
    """Its cost with so many lazy sums and differences for each product."""
    kernels, target = FieldKernels(candidate.design), candidate.design.target
    try:
        each = (estimate(kernels.add_lazy(), target) + estimate(kernels.sub_lazy(), target)) / 2
    except Unworkable as reason:
        return Candidate(candidate.design, failure=str(reason))
    return replace(candidate, cost=round((candidate.cost or 0) + sums * each, 1))


def _by_size(candidate: Candidate) -> Candidate:
    if candidate.cost is None:
        return candidate
    kernels = FieldKernels(candidate.design)
    try:
        needed = kernels.mul(), kernels.add(), kernels.sub(), kernels.to_words()
    except Unworkable as reason:
        return Candidate(candidate.design, failure=str(reason))
    return replace(candidate, cost=sum(len(each.live_operations()) for each in needed))


def plan_field(
    modulus: int,
    target: Target,
    pins: Pins,
    complete: Callable[[Design], object],
    part: str = "field",
    sums: float = _USUAL_SUMS,
) -> Plan:
    """`complete` builds all that the winner must provide, and raises `Unworkable` if it cannot.

    The code that uses the field is taken to have `sums` sums or differences for each product.
    """
    candidates = field_candidates(modulus, target, pins)
    title = f"scalar field, on {target.name}" if part == "scalar" else part
    if pins.budget.small:
        candidates, title = list(map(_by_size, candidates)), f"{title}, by its count of operations"
    else:
        candidates = [_with_sums(each, sums) if each.cost else each for each in candidates]
    for candidate in ranked(candidates):
        try:
            complete(candidate.design)
        except Unworkable as reason:
            candidates[candidates.index(candidate)] = Candidate(
                candidate.design, failure=str(reason)
            )
        else:
            return Plan(part, title, tuple(candidates))
    raise refusal(candidates, target, pins, lambda: plan_field(modulus, target, Pins(), complete))


def refusal(
    candidates: list[Candidate], target: Target, pins: Pins, unpinned: Callable[[], Plan]
) -> InputError:
    """Says why the pins cannot be met, and what the planner would choose without them."""
    pinned = [f"layout {pins.layout.text}"] if pins.layout else []
    pinned += [f"{choice} {value}" for choice, value in pins.strategy.items()]
    pinned += [f"schedule {pins.schedule}"] if pins.schedule else []
    failures = [each.failure for each in candidates if each.failure]
    # Schoolbook columns that overflow say the most about a layout.
    why = min(
        failures, key=lambda text: "`column" not in text, default="no strategy has those choices"
    )
    if not pinned:
        remedy = "Try another target, and report this prime: every one should work."
        return InputError(f"no layout works on {target.name}: {why}", remedy)
    best = unpinned().best
    schedule = f", schedule {best.schedule}" if best.schedule else ""
    return InputError(
        f"{', '.join(pinned)} cannot work on {target.name}: {why}",
        f"Layout {best.design.layout.text} works ({best.design.strategy}{schedule}). "
        "Pin that, or leave the choice to the planner.",
        pins.origin,
    )
