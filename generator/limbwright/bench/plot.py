"""Times as an SVG bar chart, and the shapes that such charts are made of."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

from limbwright.bench.comparison import TITLES
from limbwright.bench.timing import Timing

# Okabe and Ito's palette, which stays distinct under colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
GREY = "#555555"
MARGIN = 20
BAR = 13
GAP = 10

_WIDTH = 760
_BARS_LEFT = 150
_LONGEST_BAR = 420  # leaves room for the figure at its end


def svg(timings: Sequence[Timing], processor: str) -> str:
    """A panel for each subject and operation, with its fastest contender first."""
    title = "Limbwright (blue) and its peers (orange): shorter is faster"
    parts = [
        text(MARGIN, 26, title, size=16, bold=True),
        text(MARGIN, 48, f"{processor}. Each panel has its own scale.", colour=GREY),
    ]
    top = 68
    for (subject, operation), group in groupby(timings, lambda t: (t.subject, t.operation)):
        ranked = sorted(group, key=lambda t: t.nanoseconds)
        heading = f"{subject}, {TITLES.get(operation, operation)}"
        parts.append(text(MARGIN, top + GAP, heading, bold=True))
        top += 2 * GAP
        for each in ranked:
            length, middle = _LONGEST_BAR * each.nanoseconds / ranked[-1].nanoseconds, top + BAR / 2
            parts.append(text(MARGIN, middle, each.contender))
            parts.append(box(_BARS_LEFT, top, length, BAR, COLOURS[each.peer]))
            parts.append(text(_BARS_LEFT + length + 4, middle, _figure(each), size=10))
            top += BAR + 3
        top += GAP
    return picture(title, _WIDTH, top + GAP, parts)


def _figure(timing: Timing) -> str:
    time = timing.nanoseconds
    figure = f"{time:.1f} ns" if time < 1000 else f"{time / 1000:.1f} µs"
    return figure + f" for {timing.lanes} lanes" * (timing.lanes > 1)


def picture(title: str, width: int, height: int, parts: Sequence[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">'
    )
    background = box(0, 0, width, height, "#ffffff")
    return "\n".join([opening, f"<title>{title}</title>", background, *parts, "</svg>", ""])


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.1f}" height="{height:g}" fill="{colour}"/>'


def text(
    x: float, middle: float, words: str, size: int = 12, colour: str = "#111111", bold: bool = False
) -> str:
    weight = ' font-weight="bold"' if bold else ""
    position = f'x="{x:.1f}" y="{middle + 0.35 * size:.1f}"'
    return f'<text {position} font-size="{size}" fill="{colour}"{weight}>{escape(words)}</text>'
