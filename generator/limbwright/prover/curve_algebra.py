"""Generic points of a curve, as sympy polynomials modulo the curve's equation."""

from collections.abc import Sequence
from typing import Any

Point = tuple[Any, ...]  # projective coordinates, as polynomials


def kummer_curve(a2: int, b2: int, p: int) -> tuple[int, tuple[int, int, int, int]]:
    """The mu of a Kummer line's Legendre curve, and the matrix that takes (X : Z) to its x-line."""
    # On that curve, u = a2 X / (a2 X - b2 Z) is the point plus (mu, 0), and adding (mu, 0) takes
    # u to mu (u - 1) / (u - mu).
    mu = a2 * a2 * pow(a2 * a2 - b2 * b2, p - 2, p) % p
    return mu, (0, mu * b2, a2 * (1 - mu), mu * b2)


class Algebra:
    """Two points (x, y), free scale factors z, a free curve parameter A, and the i of Fp2."""

    def __init__(self, p: int, i_squared: int | None) -> None:
        from sympy import GF, ring  # slow to import, and only curves need it

        self.p = p
        self.ring, y1, y2, x1, x2, *self.z, self.A, self.i = ring("y1 y2 x1 x2 z0 z1 z2 A i", GF(p))
        self.affine = ((x1, y1), (x2, y2))
        # Their leading terms share no variable, so they are a Groebner basis as they stand.
        self.relations = [] if i_squared is None else [self.i**2 - i_squared]

    def scalar(self, parts: Sequence[int]) -> Any:
        return sum((part * self.i**k for k, part in enumerate(parts)), self.ring(0))

    def reduced(self, polynomial: Any) -> Any:
        return polynomial.rem(self.relations) if self.relations else polynomial

    def inverse(self, scalar: Any) -> Any:
        """Of a constant that is not zero."""
        conjugate = scalar.compose(self.i, -self.i)
        return conjugate.quo_ground(self.reduced(scalar * conjugate).LC)

    def same_point(self, got: Point, wanted: Point) -> bool:
        """Whether the two agree wherever `got` is not all zero, which is not everywhere."""
        got, wanted = (tuple(map(self.reduced, point)) for point in (got, wanted))
        return bool(got[-1] and wanted[-1]) and not any(
            self.reduced(a * wanted[-1] - b * got[-1])
            for a, b in zip(got[:-1], wanted[:-1], strict=True)
        )


class Cubic:
    """B y^2 = x^3 + a x^2 + b x + c under the chord-and-tangent law. A point is (X : Y : Z)."""

    def __init__(self, algebra: Algebra, coefficients: Sequence[Any], scale: Any = 1) -> None:
        self.algebra = algebra
        self.a, self.b, c, self.B = map(algebra.ring, (*coefficients, scale))
        a, b = self.a, self.b
        discriminant = a * a * b * b - 4 * b**3 - 4 * a**3 * c + 18 * a * b * c - 27 * c * c
        self.is_singular = not algebra.reduced(self.B * discriminant)
        if not self.is_singular:
            over = algebra.inverse(self.B)
            algebra.relations += [
                y * y - over * (x**3 + a * x * x + b * x + c) for x, y in algebra.affine
            ]
        self.P, self.Q = ((x, y, algebra.ring(1)) for x, y in algebra.affine)

    def _third(self, first: Point, second: Point, rise: Any, run: Any) -> Point:
        """Minus the third point on the line of slope rise / run."""
        (x1, y1, z1), (x2, _, z2) = first, second
        z = z1 * z2
        x = self.B * rise**2 * z - (self.a * z + x1 * z2 + x2 * z1) * run**2
        y = rise * (x1 * z2 * run**2 - x) - y1 * z2 * run**3
        return tuple(map(self.algebra.reduced, (x * run, y, z * run**3)))

    def add(self, first: Point, second: Point, sign: int = 1) -> Point:
        (x1, y1, z1), (x2, y2, z2) = first, second
        return self._third(first, second, sign * y2 * z1 - y1 * z2, x2 * z1 - x1 * z2)

    def double(self, point: Point) -> Point:
        x, y, z = point
        rise = 3 * x * x + 2 * self.a * x * z + self.b * z * z
        return self._third(point, point, rise, 2 * self.B * y * z)


def scaled(point: Point, factor: Any) -> Point:
    return tuple(coordinate * factor for coordinate in point)


def x_of(point: Point) -> Point:
    return point[0], point[2]
