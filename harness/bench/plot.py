"""The face-off as an SVG bar chart: a panel for each level and operation, a bar for each target."""

from collections.abc import Iterator, Sequence
from html import escape

from harness.bench.comparison import TITLES
from harness.bench.faceoff import OPERATIONS, Faceoff
from limbwright.spec import Curve

# Okabe and Ito's palette, which stays distinct under colour blindness.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
_GREY = "#555555"
_BAND = "#eef1f5"

_MARGIN = 20
_LABEL_WIDTH = 250
_PANEL_WIDTH = 320
_LONGEST_BAR = _PANEL_WIDTH - 60  # leaves room for the figure at its end
_WIDTH = 2 * _MARGIN + _LABEL_WIDTH + len(OPERATIONS) * _PANEL_WIDTH
_BAR = 13
_GAP = 10
_HEADING = 36
_LEGEND_TOP = 68
_LEGEND_STEP = 125


def svg(faceoff: Faceoff, processor: str) -> str:
    note = f"{processor}. Shorter is faster; each level has its own scale. Kummer lines are shaded."
    title = "Kummer lines and Montgomery curves: microseconds for one scalar multiplication"
    parts = [
        _text(_MARGIN, 26, title, size=16, bold=True),
        _text(_MARGIN, 48, note, colour=_GREY),
    ]
    per_line = (_WIDTH - 2 * _MARGIN) // _LEGEND_STEP
    top = _LEGEND_TOP
    for index, target in enumerate(faceoff.targets):
        line, column = divmod(index, per_line)
        left, top = _MARGIN + column * _LEGEND_STEP, _LEGEND_TOP + line * 20
        parts.append(_box(left, top, _BAR, _BAR, _colour(index)))
        parts.append(_text(left + _BAR + 6, top + _BAR / 2, target))
    top += _BAR + _GAP

    row_height = len(faceoff.targets) * _BAR + _GAP
    for bits, curves in faceoff.levels.items():
        parts += _level(faceoff, bits, curves, top, row_height)
        top += _HEADING + len(curves) * row_height + _GAP

    height = top + _GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" role="img">'
    )
    background = _box(0, 0, _WIDTH, height, "#ffffff")
    return "\n".join([opening, f"<title>{title}</title>", background, *parts, "</svg>", ""])


def _level(
    faceoff: Faceoff, bits: int, curves: Sequence[Curve], top: int, row_height: int
) -> Iterator[str]:
    times = faceoff.microseconds
    slowest = max(times[curve.name, *series] for curve in curves for series in faceoff.series)
    panels = {op: _MARGIN + _LABEL_WIDTH + i * _PANEL_WIDTH for i, op in enumerate(OPERATIONS)}

    yield _text(_MARGIN, top + _HEADING / 2, f"{bits}-bit level", size=14, bold=True)
    for operation, left in panels.items():
        yield _text(left, top + _HEADING / 2, TITLES[operation].capitalize(), bold=True)
    top += _HEADING
    yield _box(_MARGIN, top - 2, _WIDTH - 2 * _MARGIN, 1, _GREY)

    for curve in curves:
        if curve.model == "kummer":
            yield _box(_MARGIN, top + 1, _WIDTH - 2 * _MARGIN, row_height - 2, _BAND)
        middle = top + row_height / 2
        yield _text(_MARGIN + 4, middle, curve.name)
        yield _text(_MARGIN + 132, middle, curve.prime.expression.replace(" ", ""), 10, _GREY)
        for target, operation in faceoff.series:
            index, time = faceoff.targets.index(target), times[curve.name, target, operation]
            left, bar_top = panels[operation], top + _GAP / 2 + index * _BAR
            length = _LONGEST_BAR * time / slowest
            yield _box(left, bar_top, length, _BAR - 1, _colour(index))
            yield _text(left + length + 4, bar_top + _BAR / 2, f"{time:.1f}", size=10)
        top += row_height


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.1f}" height="{height:g}" fill="{colour}"/>'


def _text(
    x: float, middle: float, words: str, size: int = 12, colour: str = "#111111", bold: bool = False
) -> str:
    weight = ' font-weight="bold"' if bold else ""
    position = f'x="{x:.1f}" y="{middle + 0.35 * size:.1f}"'
    return f'<text {position} font-size="{size}" fill="{colour}"{weight}>{escape(words)}</text>'
