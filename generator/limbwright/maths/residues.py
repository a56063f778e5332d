"""Squares and non-squares mod a prime."""

from itertools import count


def least_non_square(p: int, sign: int = 1) -> int:
    """The first among 1, 2, 3 and so on, or with a sign of -1 among their negatives."""
    return next(sign * n for n in count(1) if pow(sign * n, p // 2, p) == p - 1)
