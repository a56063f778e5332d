"""Limb layouts as text: `5x51`, `10x25.5` or `29,28,28`."""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import ceil

from limbwright.errors import InputError, Origin
from limbwright.spec.model import Layout
from limbwright.spec.wording import quoted

MAX_LIMBS = 96
MAX_WIDTH = 64

_UNIFORM = re.compile(r"([0-9]{1,9}) ?[xX×*] ?([0-9]{1,9}(?:\.[0-9]{1,20})?)")
_LISTED = re.compile(r"[0-9]{1,9}(?: ?, ?[0-9]{1,9})*")


def parse_layout(text: str, modulus: int | None = None, origin: Origin | None = None) -> Layout:
    """Reads a layout. Given a modulus, also checks that the limbs cover it and all are used."""
    spaced = " ".join(text.split())
    if uniform := _UNIFORM.fullmatch(spaced):
        count, radix = int(uniform[1]), Fraction(uniform[2])
        _check_limits(text, count, radix, radix, origin)
        starts = [ceil(radix * limb) for limb in range(count + 1)]
        widths = tuple(end - start for start, end in pairwise(starts))
        layout = Layout(f"{count}x{Decimal(uniform[2]).normalize():f}", widths)
    elif _LISTED.fullmatch(spaced):
        widths = tuple(map(int, spaced.split(",")))
        _check_limits(text, len(widths), min(widths), max(widths), origin)
        layout = Layout(",".join(map(str, widths)), widths)
    else:
        raise InputError(
            f"{quoted(text)} is not a layout",
            "Write limbs x bits, such as 5x51 or 10x25.5, or a list of widths, such as 29,28,28.",
            origin,
        )
    if modulus is not None:
        _check_cover(layout, modulus.bit_length(), origin)
    return layout


def _check_limits(
    text: str, count: int, narrowest: Fraction | int, widest: Fraction | int, origin: Origin | None
) -> None:
    if not 1 <= count <= MAX_LIMBS:
        raise InputError(
            f"layout {quoted(text)} has {count} limbs", f"Use 1 to {MAX_LIMBS} limbs.", origin
        )
    if narrowest < 1 or widest > MAX_WIDTH:
        fault = "under 1 bit" if narrowest < 1 else f"over {MAX_WIDTH} bits"
        raise InputError(
            f"layout {quoted(text)} has a limb of {fault}",
            f"Use widths of 1 to {MAX_WIDTH} bits.",
            origin,
        )


def _check_cover(layout: Layout, bits: int, origin: Origin | None) -> None:
    if layout.bits < bits:
        fault = f"does not cover the prime: it holds {layout.bits} bits of {bits}"
    elif layout.positions[-1] >= bits:
        fault = (
            f"has an empty limb: the last starts at bit {layout.positions[-1]}, "
            f"and the prime has {bits} bits"
        )
    else:
        return
    width = max(*layout.widths, ceil(bits / MAX_LIMBS))
    raise InputError(
        f"layout {quoted(layout.text)} {fault}",
        f"Use one that fits, such as {ceil(bits / width)}x{width}, "
        "or leave the choice to the planner.",
        origin,
    )
