"""What the planner tried, and why each loser lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from limbwright.backend.costs import estimate
from limbwright.ir.kernel import Kernel
from limbwright.limbs.builder import Unworkable
from limbwright.limbs.design import Design


@dataclass(frozen=True)
class Candidate:
    design: Design
    schedule: str | None = None
    cost: float | None = None  # estimated cycles; None if its bounds fail
    headroom: float | None = None  # the fewest spare bits in a column; None for full words
    failure: str | None = None


def assess(
    design: Design, build: Callable[[], Sequence[Kernel]], schedule: str | None = None
) -> Candidate:
    try:
        kernels = build()
    except Unworkable as reason:
        return Candidate(design, schedule, failure=str(reason))
    cost = round(sum(estimate(kernel, design.target) for kernel in kernels) / len(kernels), 1)
    headroom = None if design.saturated else round(min(kernel.headroom for kernel in kernels), 2)
    return Candidate(design, schedule, cost, headroom)


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that work, cheapest first. A tie goes to the one that was tried first."""
    return sorted((each for each in candidates if each.cost is not None), key=lambda c: c.cost or 0)


@dataclass(frozen=True)
class Plan:
    """The candidates for one part of the output. At least one of them works."""

    part: str  # as a spec's pins and tuning records name it
    title: str
    candidates: tuple[Candidate, ...]

    @property
    def best(self) -> Candidate:
        return ranked(self.candidates)[0]

    def table(self) -> list[tuple[Candidate, str]]:
        """Every candidate, best first, with the reason for its place."""
        best, *others = ranked(self.candidates)
        rows = [(best, "chosen")]
        for each in others:
            extra = (each.cost or 0) / (best.cost or 1) - 1
            rows.append((each, f"costs {extra:.1%} more" if extra else "ties, and was tried later"))
        return rows + [(each, each.failure) for each in self.candidates if each.failure]
