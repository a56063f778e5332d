"""Nath and Sarkar's "Kummer versus Montgomery Face-off over Prime Order Fields", on our code."""

from collections.abc import Sequence
from dataclasses import dataclass

from limbwright.bench import processor
from limbwright.bench.comparison import TITLES
from limbwright.bench.table import markdown
from limbwright.bench.timing import Timing
from limbwright.spec import Curve

OPERATIONS = ("variable", "fixed")
LEVELS = (128, 224, 256)

# The papers set a vector ladder against a scalar one. Each list is in order of preference.
_VECTOR_TARGETS = ("avx2_asm", "neon", "sse2")
_SCALAR_TARGETS = ("adx_asm", "bmi2_asm", "arm64_asm", "c64")


@dataclass(frozen=True)
class Faceoff:
    levels: dict[int, list[Curve]]
    targets: list[str]
    microseconds: dict[tuple[str, str, str], float]  # by curve, target and operation

    @property
    def series(self) -> list[tuple[str, str]]:
        return [(target, operation) for operation in OPERATIONS for target in self.targets]


def default_targets() -> list[str]:
    runnable = (
        [target for target in family if processor.obstacle(target) is None]
        for family in (_VECTOR_TARGETS, _SCALAR_TARGETS)
    )
    return [family[0] for family in runnable if family]


def level(curve: Curve) -> int:
    """The security level nearest to half the length of the prime."""
    return min(LEVELS, key=lambda bits: abs(2 * bits - curve.prime.modulus.bit_length()))


def arrange(curves: Sequence[Curve], timings: Sequence[Timing]) -> Faceoff:
    levels: dict[int, list[Curve]] = {}
    for curve in sorted(curves, key=lambda c: (c.prime.modulus, c.model != "montgomery")):
        levels.setdefault(level(curve), []).append(curve)
    targets = list(dict.fromkeys(timing.contender for timing in timings))
    times = {(t.subject, t.contender, t.operation): t.nanoseconds / 1000 for t in timings}
    return Faceoff(levels, targets, times)


def series_title(target: str, operation: str) -> str:
    return f"{target}, {TITLES[operation]}"


def table(faceoff: Faceoff) -> str:
    header = ["Level", "Curve", "Model", "Prime"]
    titles = [f"{series_title(*series)}, µs" for series in faceoff.series]
    rows = [
        [str(bits), curve.name, curve.model.capitalize(), curve.prime.expression]
        + [f"{faceoff.microseconds[curve.name, *series]:.1f}" for series in faceoff.series]
        for bits, curves in faceoff.levels.items()
        for curve in curves
    ]
    return markdown(header + titles, rows, text_columns=len(header))
