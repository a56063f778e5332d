"""Plans a formula: its kernel on the field's best layouts, then on the best one's strategies."""

from contextlib import suppress

from limbwright.backend.costs import estimate
from limbwright.ir.kernel import Kernel
from limbwright.kernels.field import FieldKernels
from limbwright.kernels.formula import ProgramKernel
from limbwright.limbs.builder import Unworkable
from limbwright.limbs.design import Design
from limbwright.planner.fields import field_candidates, refusal
from limbwright.planner.plan import Candidate, Plan, assess, ranked
from limbwright.spec.model import Formula, Pins
from limbwright.targets import Target

_LAYOUTS_TRIED = 3
_STRATEGIES_TRIED = 3


def program_of(formula: Formula, target: Target) -> ProgramKernel:
    """Without `pack`, each lane has an instance. With it there is one, on every target."""
    return ProgramKernel(formula, min(formula.pack or 1, target.lanes))


def formula_kernel(source: ProgramKernel, design: Design, merged: Kernel | None = None) -> Kernel:
    """With one reduction for each sum of products, or without: whichever seems faster."""
    kernels = [merged or source.build(design, merged=True)]
    with suppress(Unworkable):
        kernels.append(source.build(design, merged=False))
    return min(kernels, key=lambda kernel: estimate(kernel, design.target))


def plan_formula(source: ProgramKernel, target: Target, pins: Pins) -> tuple[Plan, Kernel]:
    fields = field_candidates(source.program.modulus, target, pins)
    designs = [candidate.design for candidate in ranked(fields)]
    schedule = "sequential" if source.width == 1 else f"{source.width}-way"
    tried: dict[Design, Candidate] = {}
    kernels: dict[Design, Kernel] = {}

    def build(design: Design) -> list[Kernel]:
        FieldKernels(design).from_words()
        FieldKernels(design).to_words()
        kernels[design] = source.build(design, merged=True)
        return [kernels[design]]

    def consider(design: Design) -> None:
        if design not in tried:
            tried[design] = assess(design, lambda: build(design), schedule)

    for layout in dict.fromkeys(design.layout for design in designs):
        if len(ranked([*tried.values()])) < _LAYOUTS_TRIED:
            consider(next(design for design in designs if design.layout == layout))
    if not ranked([*tried.values()]):
        failed = [*tried.values()] or fields
        raise refusal(failed, target, pins, lambda: plan_formula(source, target, Pins())[0])
    layout = ranked([*tried.values()])[0].design.layout
    for design in [each for each in designs if each.layout == layout][:_STRATEGIES_TRIED]:
        consider(design)
    best = ranked([*tried.values()])[0].design
    kernel = formula_kernel(source, best, kernels[best])
    tried[best] = assess(best, lambda: [kernel], schedule)
    return Plan("field", "formula", tuple(tried.values())), kernel
