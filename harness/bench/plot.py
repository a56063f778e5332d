"""The face-off as an SVG bar chart: a panel for each level and operation, a bar for each target."""

from collections.abc import Iterator, Sequence

from harness.bench.faceoff import OPERATIONS, Faceoff
from limbwright.bench.comparison import TITLES
from limbwright.bench.plot import BAR, COLOURS, GAP, GREY, MARGIN, box, picture, text
from limbwright.spec import Curve

_BAND = "#eef1f5"

_LABEL_WIDTH = 250
_PANEL_WIDTH = 320
_LONGEST_BAR = _PANEL_WIDTH - 60  # leaves room for the figure at its end
_WIDTH = 2 * MARGIN + _LABEL_WIDTH + len(OPERATIONS) * _PANEL_WIDTH
_HEADING = 36
_LEGEND_TOP = 68
_LEGEND_STEP = 125


def svg(faceoff: Faceoff, processor: str) -> str:
    note = f"{processor}. Shorter is faster; each level has its own scale. Kummer lines are shaded."
    title = "Kummer lines and Montgomery curves: microseconds for one scalar multiplication"
    parts = [
        text(MARGIN, 26, title, size=16, bold=True),
        text(MARGIN, 48, note, colour=GREY),
    ]
    per_line = (_WIDTH - 2 * MARGIN) // _LEGEND_STEP
    top = _LEGEND_TOP
    for index, target in enumerate(faceoff.targets):
        line, column = divmod(index, per_line)
        left, top = MARGIN + column * _LEGEND_STEP, _LEGEND_TOP + line * 20
        parts.append(box(left, top, BAR, BAR, _colour(index)))
        parts.append(text(left + BAR + 6, top + BAR / 2, target))
    top += BAR + GAP

    row_height = len(faceoff.targets) * BAR + GAP
    for bits, curves in faceoff.levels.items():
        parts += _level(faceoff, bits, curves, top, row_height)
        top += _HEADING + len(curves) * row_height + GAP

    return picture(title, _WIDTH, top + GAP, parts)


def _level(
    faceoff: Faceoff, bits: int, curves: Sequence[Curve], top: int, row_height: int
) -> Iterator[str]:
    times = faceoff.microseconds
    slowest = max(times[curve.name, *series] for curve in curves for series in faceoff.series)
    panels = {op: MARGIN + _LABEL_WIDTH + i * _PANEL_WIDTH for i, op in enumerate(OPERATIONS)}

    yield text(MARGIN, top + _HEADING / 2, f"{bits}-bit level", size=14, bold=True)
    for operation, left in panels.items():
        yield text(left, top + _HEADING / 2, TITLES[operation].capitalize(), bold=True)
    top += _HEADING
    yield box(MARGIN, top - 2, _WIDTH - 2 * MARGIN, 1, GREY)

    for curve in curves:
        if curve.model == "kummer":
            yield box(MARGIN, top + 1, _WIDTH - 2 * MARGIN, row_height - 2, _BAND)
        middle = top + row_height / 2
        yield text(MARGIN + 4, middle, curve.name)
        yield text(MARGIN + 132, middle, curve.prime.expression.replace(" ", ""), 10, GREY)
        for target, operation in faceoff.series:
            index, time = faceoff.targets.index(target), times[curve.name, target, operation]
            left, bar_top = panels[operation], top + GAP / 2 + index * BAR
            length = _LONGEST_BAR * time / slowest
            yield box(left, bar_top, length, BAR - 1, _colour(index))
            yield text(left + length + 4, bar_top + BAR / 2, f"{time:.1f}", size=10)
        top += row_height


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]
