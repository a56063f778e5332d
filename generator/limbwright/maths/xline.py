"""Reference x-only arithmetic on plain integers. Slow, and not constant-time."""

from collections.abc import Mapping

Point = tuple[int, int]  # (X : Z)


class _MontgomeryLine:
    """The x-line of y^2 = x^3 + A x^2 + x."""

    def __init__(self, p: int, constants: Mapping[str, int]) -> None:
        self.p = p
        self.a = constants["A"]
        self.identity = (1, 0)

    def double(self, point: Point) -> Point:
        x, z = point
        xx, xz, zz = x * x % self.p, x * z % self.p, z * z % self.p
        return (xx - zz) ** 2 % self.p, 4 * xz * (xx + self.a * xz + zz) % self.p

    def add(self, left: Point, right: Point, difference: int) -> Point:
        x = (left[0] * right[0] - left[1] * right[1]) % self.p
        z = (left[0] * right[1] - left[1] * right[0]) % self.p
        return x * x % self.p, difference * z * z % self.p

    def y_squared(self, x: int) -> int:
        return x * (x * x + self.a * x + 1)


class _KummerLine:
    """The squared Kummer line whose identity is (a2 : b2)."""

    def __init__(self, p: int, constants: Mapping[str, int]) -> None:
        self.p = p
        self.a2, self.b2 = self.identity = (constants["a2"] % p, constants["b2"] % p)

    def double(self, point: Point) -> Point:
        x, z = self._squares(point, point)
        return self.b2 * x % self.p, self.a2 * z % self.p

    def add(self, left: Point, right: Point, difference: int) -> Point:
        x, z = self._squares(left, right)
        return x, difference * z % self.p

    def y_squared(self, x: int) -> int:
        # On the Legendre curve y^2 = u (u - 1) (u - a2^2 / (a2^2 - b2^2)), with
        # u = a2 x / (a2 x - b2). Square factors are dropped.
        a2, b2 = self.a2, self.b2
        return x * (a2 * x - b2) * (a2 - b2 * x) * (a2 * a2 - b2 * b2)

    def _squares(self, left: Point, right: Point) -> Point:
        s = (self.a2 - self.b2) * (left[0] + left[1]) * (right[0] + right[1]) % self.p
        t = (self.a2 + self.b2) * (left[0] - left[1]) * (right[0] - right[1]) % self.p
        return (s + t) ** 2 % self.p, (s - t) ** 2 % self.p


def _line(p: int, model: str, constants: Mapping[str, int]) -> _MontgomeryLine | _KummerLine:
    if model == "montgomery":
        return _MontgomeryLine(p, constants)
    if model == "kummer":
        return _KummerLine(p, constants)
    raise ValueError(f"unknown curve model {model!r}")


def multiply(p: int, model: str, constants: Mapping[str, int], scalar: int, x: int) -> Point:
    """`scalar` times (x : 1), unclamped. x = 0 is outside the addition law and gives X Z = 0."""
    if scalar < 0:
        raise ValueError("the scalar is negative")
    line = _line(p, model, constants)
    x %= p
    low, high = line.identity, (x, 1)
    for bit in reversed(range(scalar.bit_length())):
        if scalar >> bit & 1:
            low, high = line.add(low, high, x), line.double(high)
        else:
            low, high = line.double(low), line.add(low, high, x)
    return low


def affine(p: int, point: Point) -> int:
    """X / Z, or 0 where Z is 0."""
    return point[0] * pow(point[1], p - 2, p) % p


def is_identity(p: int, model: str, constants: Mapping[str, int], point: Point) -> bool:
    """Whether `point` is the identity. (0 : 0) is no point at all."""
    x, z = point[0] % p, point[1] % p
    identity_x, identity_z = _line(p, model, constants).identity
    return (x, z) != (0, 0) and (x * identity_z - z * identity_x) % p == 0


def is_on_twist(p: int, model: str, constants: Mapping[str, int], x: int) -> bool:
    """Whether x belongs to the quadratic twist alone. Points of order 2 lie on both curves."""
    return pow(_line(p, model, constants).y_squared(x), (p - 1) // 2, p) == p - 1
