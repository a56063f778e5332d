"""The table of the right-to-left ladder: Faz Hernández's algorithm 4.4.21."""

from dataclasses import dataclass

from limbwright.maths import xline
from limbwright.maths.shape import trailing_zeros
from limbwright.spec.model import Curve


@dataclass(frozen=True)
class BaseTable:
    """The ladder turns (P - S, S) into S + (k / 2^doublings) P, and the doublings remove S."""

    start: tuple[int, int]  # x(P - S) and x(S), where S has order 4
    entries: tuple[int, ...]  # (x + 1) / (x - 1) for each point 2^i P
    doublings: int


def base_table(curve: Curve) -> BaseTable | None:
    """None unless a point of order 4 lies beside the base point, and the scalars clear it.

    The base point must be known to have odd order, so that no difference is of order 1 or 2.
    """
    p, base, doublings = curve.prime.modulus, curve.base, trailing_zeros(curve.scalars.multiple)
    if curve.model != "montgomery" or doublings < 2:
        return None
    on_twist = xline.is_on_twist(p, curve.model, curve.constants, base)
    order = curve.orders.twist_order if on_twist else curve.orders.order
    if order is None or order % 2 == 0:
        return None
    a = curve.constants["A"]

    def y_squared(x: int) -> int:
        return x * (x * x + a * x + 1) % p

    from sympy.ntheory import sqrt_mod  # slow to import

    for offset in (1, p - 1):  # the points that double to (0, 0)
        if (ys := sqrt_mod(y_squared(base) * y_squared(offset), p)) is not None:
            break
    else:
        return None
    slope_squared = (y_squared(base) + y_squared(offset) + 2 * min(ys, p - ys)) * pow(
        base - offset, -2, p
    )
    entries, x = [], base
    for _ in range(curve.scalars.largest.bit_length() - doublings):
        entries.append((x + 1) * pow(x - 1, -1, p) % p)
        x = (x * x - 1) ** 2 * pow(4 * y_squared(x), -1, p) % p
    return BaseTable(((slope_squared - a - base - offset) % p, offset), tuple(entries), doublings)
