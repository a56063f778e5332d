"""The geometry of the limb layout and of the chart of bits in use. The template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log2

from limbwright.ir.kernel import Kernel, Parameter
from limbwright.report.measures import Usage

WIDTH = 1000
CHART_HEIGHT = 140

_COLOURS = ("multiply", "square", "fold", "carry")
_LETTER_WIDTH = 6.5


@dataclass(frozen=True)
class Limb:
    start: int
    bits: float  # in use
    overlap: float  # of those, how many lie above the next limb's start


@dataclass(frozen=True)
class Layout:
    parameters: Sequence[str]
    word: int
    limbs: Sequence[Limb]


@dataclass(frozen=True)
class Band:
    """A run of operations in one phase."""

    phase: str
    colour: str
    used: str  # SVG paths
    room: str
    fullest: Usage


@dataclass(frozen=True)
class Chart:
    bands: Sequence[Band]
    rules: Sequence[tuple[int, float]]  # bits, and their height on the page
    labels: Sequence[tuple[str, float]]
    steps: int


def layouts(kernel: Kernel) -> list[Layout]:
    """Parameters that are laid out alike share a picture."""
    sharing: dict[tuple[int, tuple[Limb, ...]], list[str]] = {}
    for parameter in kernel.parameters:
        if parameter.type_name != "word":
            limbs = _limbs(parameter, kernel.modulus.bit_length())
            sharing.setdefault((parameter.bits, limbs), []).append(parameter.name)
    return [Layout(names, word, limbs) for (word, limbs), names in sharing.items()]


def _limbs(parameter: Parameter, prime_bits: int) -> tuple[Limb, ...]:
    bounds: dict[int, int] = {}
    for element in parameter.elements:
        for word, _, start in element.places:
            bounds[start] = max(bounds.get(start, 0), parameter.bounds[word])
    starts = sorted(bounds)
    end = prime_bits if starts[-1] < prime_bits else starts[-1] + parameter.bits
    used = {start: log2(bound + 1) for start, bound in bounds.items()}
    return tuple(
        Limb(start, used[start], max(0.0, start + used[start] - following))
        for start, following in zip(starts, [*starts[1:], end], strict=True)
    )


def chart(usage: Sequence[Usage]) -> Chart | None:
    if not usage:
        return None
    top, step = max(each.width for each in usage), WIDTH / len(usage)

    def height(bits: float) -> float:
        return round(CHART_HEIGHT * (1 - bits / top), 1)

    def outline(first: int, levels: Sequence[float]) -> str:
        path, at = f"M{first * step:.1f} {CHART_HEIGHT}", first
        for level, run in groupby(map(height, levels)):
            at += len(list(run))
            path += f"V{level:g}H{at * step:.1f}"
        return f"{path}V{CHART_HEIGHT}z"

    bands, labels, first, free_from = [], list[tuple[str, float]](), 0, 0.0
    for phase, grouped in groupby(usage, lambda each: each.phase):
        run = list(grouped)
        owner, _, work = phase.partition(": ")
        colour = next((each for each in _COLOURS if work.startswith(each)), "other")
        used, room = (outline(first, v) for v in ([u.bits for u in run], [u.width for u in run]))
        bands.append(Band(phase, colour, used, room, max(run, key=lambda u: u.bits - u.width)))
        left, is_new = first * step, not labels or labels[-1][0] != owner
        right = left + (len(owner) + 1) * _LETTER_WIDTH
        if work and is_new and free_from <= left and right <= WIDTH:
            labels.append((owner, round(left, 1)))
            free_from = right
        first += len(run)
    return Chart(bands, [(b, height(b)) for b in (0, top // 2, top)], labels, len(usage))
