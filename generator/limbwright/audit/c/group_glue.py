"""Checks the glue of an Edwards or Weierstrass curve.

Each function runs once on symbolic secrets, which shows that it keeps to the kernels' contracts and
that no branch or address depends on them. What it computes is only tested, on a few numbers.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from limbwright.audit.c.combs import TEETH, PointChecks
from limbwright.audit.c.glue import Glue
from limbwright.audit.c.powers import check_powers
from limbwright.audit.c.replay import Replay, put_residue, residue_in
from limbwright.audit.c.values import BYTE, UNSIGNED, Integer, Object, Typed, require
from limbwright.maths.groups import Point
from limbwright.units.groups import GroupUnit

_DISCIPLINE = "for every input: limbs are only copied; no branch or address depends on a secret"
_SAMPLED = "on a few inputs, with each kernel replaced by its equations, it gives the right answer"
_PUBLIC = "variable-time, and run on a few scalars only: on those, limbs are only copied"


class _GroupChecks(PointChecks):
    def __init__(self, glue: Glue, unit: GroupUnit) -> None:
        super().__init__(glue, unit.points)
        self.unit, self.size = unit, -(-self.p.bit_length() // 8)
        self.edwards, self.random = self.curve.model == "edwards", Random(0)
        mul = unit.scalar_kernels["mul"]
        self.element = glue.shape(mul, mul.parameters[0])
        self.first, self.second = (
            self.group.multiply(self.random.getrandbits(64), self.curve.base_point) for _ in "pq"
        )

    def check(self) -> None:
        glue = self.glue
        check_powers(glue, self.unit, self.element)
        self.check_comb()
        for name, point in (
            ("identity", self.group.identity),
            ("base_point", self.curve.base_point),
        ):
            with glue.checking(self._symbol(name), "recomputed from the spec", proves=True):
                result = glue.blank("r", self.shape)
                glue.run(self._symbol(name), result)
                require(self._holds(result.cells, self.shape.slots, point), "it is another point")
        self._check_arithmetic()
        self._check_encodings()
        self._check_multiplications()

    # Running a function

    def _symbol(self, name: str) -> str:
        return f"{self.unit.identifier}_{name}"

    @contextmanager
    def _function(
        self, name: str, *symbolic: Object | Typed, fact: str = _DISCIPLINE
    ) -> Iterator[Callable[..., Any]]:
        """Runs it on the symbolic arguments, and gives a way to call it on numbers."""
        glue, symbol = self.glue, self._symbol(name)
        with glue.checking(symbol, fact, _SAMPLED):
            replay = Replay(glue)
            exponents = {power.name: power.exponent for power in self.unit.powers}
            for power, exponent in (exponents | {"invert": self.p - 2}).items():
                cell = Integer(self.element.bits)
                replay.assume_power(power, exponent, self.element.slots[0], cell)
            yield lambda *arguments: replay.run(symbol, *arguments)[0]
            glue.run(symbol, *symbolic)
            for each in symbolic:
                if isinstance(each, Object) and each.name == "r":
                    glue.held(each, self.shape)

    def _result(self) -> Object:
        return self.glue.blank("r", self.shape)

    def _any_point(self) -> Object:
        point = self.glue.filled("p", self.shape)
        point.constant = True
        return point

    def _any_scalar(self) -> Object:
        return self.glue.secret_bytes("scalar", self.curve.scalar_bytes)

    def _point(self, point: Point) -> Object:
        cells: list[Any] = [None] * self.shape.length
        scale, coordinates = self.random.randrange(1, self.p), self._coordinates(point)
        for slot in self.shape.slots:
            put_residue(cells, slot, coordinates[slot.name[0]] * scale, self.p)
        return Object("p", Integer(self.shape.bits), cells)

    def _expect(self, result: Object, point: Point) -> None:
        got = {s.name[0]: residue_in(result.cells, s, self.p) for s in self.shape.slots}
        wanted, pivot = self._coordinates(point), "Z" if point else "Y"
        alike = all((value - wanted[c] * got[pivot]) % self.p == 0 for c, value in got.items())
        require(got[pivot] and alike, "it gives a wrong point")

    # The functions

    def _check_arithmetic(self) -> None:
        group, p, q = self.group, self.first, self.second
        with self._function("add", self._result(), self._any_point(), self._any_point()) as call:
            for other in (q, p, group.negate(p), group.identity):
                call(r := self._point(other), self._point(p), r)
                self._expect(r, group.add(p, other))
        for name, wanted in (("double", group.add(p, p)), ("negate", group.negate(p))):
            with self._function(name, self._result(), self._any_point()) as call:
                call(r := self._point(p), r)
                self._expect(r, wanted)
        with self._function("equal", self._any_point(), self._any_point()) as call:
            assert p
            for other in (p, q, (p[0], -p[1]), (-p[0], p[1]), group.identity):
                answer = call(self._point(p), self._point(other))
                require(answer == int(other == p), "it gives a wrong answer")

    def _check_encodings(self) -> None:
        glue, size, p, identity = self.glue, self.size, self.first, self.group.identity
        assert p
        x, y = p
        secrets = [glue.secret_bytes(name, size) for name in "xy"]
        with self._function("from_affine", self._result(), *secrets) as call:
            for pair in (p, (x, y ^ 1), (x + self.p, y), (x, y + self.p)):
                if max(pair) < 256**size:
                    status = call(r := self._result(), *(_bytes(n, size) for n in pair))
                    self._expect_status(status, r, p if pair == p else None)
        with self._function("to_affine", _out(size), _out(size), self._any_point()) as call:
            for point in (p, identity):
                status = call(*(outs := [_out(size), _out(size)]), self._point(point))
                wanted = [_bytes(n, size).cells for n in point or (0, 0)]
                right = status == (0 if point else -1) and [out.cells for out in outs] == wanted
                require(right, "it gives wrong coordinates")
        (self._check_rfc8032 if self.edwards else self._check_decompress)(x, y)

    def _expect_status(self, status: int, result: Object, point: Point) -> None:
        require(status == (0 if point else -1), "it returns a wrong status")
        self._expect(result, point or self.group.identity)

    def _check_rfc8032(self, x: int, y: int) -> None:
        size = self.p.bit_length() // 8 + 1
        sign, d = 1 << 8 * size - 1, self.curve.constants["d"]
        valid = {y + sign * (n % 2): (n, y) for n in (x, self.p - x)}
        with self._function("encode", _out(size), self._any_point()) as call:
            for number, point in valid.items():
                call(out := _out(size), self._point(point))
                require(out.cells == _bytes(number, size).cells, "it gives a wrong encoding")
        rootless = self._first_non_square(lambda t: (t * t - 1) * (d * t * t - self.group.a))
        with self._function("decode", self._result(), self.glue.secret_bytes("in", size)) as call:
            for number in (*valid, 1, rootless, self.p + 1, 1 + sign, sign - 1):
                status = call(r := self._result(), _bytes(number, size))
                self._expect_status(status, r, {**valid, 1: (0, 1)}.get(number))

    def _check_decompress(self, x: int, y: int) -> None:
        glue, a, b = self.glue, self.group.a, self.curve.constants["b"]
        secrets = glue.secret_bytes("x", self.size), glue.secret_word("odd")
        rootless = self._first_non_square(lambda t: t**3 + a * t + b)
        with self._function("decompress", self._result(), *secrets) as call:
            for n, root in ((x, y), (x, self.p - y), (rootless, 0), (256**self.size - 1, 0)):
                status = call(r := self._result(), _bytes(n, self.size), (root % 2, UNSIGNED))
                self._expect_status(status, r, (n, root) if root else None)

    def _first_non_square(self, function: Callable[[int], int]) -> int:
        return next(t for t in range(self.p) if pow(function(t), self.p // 2, self.p) > 1)

    def _check_multiplications(self) -> None:
        group, size, p, base = (
            self.group,
            self.curve.scalar_bytes,
            self.first,
            self.curve.base_point,
        )
        k, ones = self.random.getrandbits(8 * size) & ~1, 256**size - 1
        with self._function("mul_base", self._result(), self._any_scalar()) as call:
            for scalar in (k, k ^ ones):
                call(r := self._result(), _bytes(scalar, size))
                self._expect(r, group.multiply(scalar, base))
        with self._function("mul", self._result(), self._any_scalar(), self._any_point()) as call:
            # One window of this adds a point to itself, which Jacobian coordinates cannot do.
            order = self.curve.order
            room = 8 * size - order.bit_length()
            awkward = (order + 2 * (-order % 64 - 32)) << (room - room % TEETH) & ones
            for scalar, point in ((k, p), (awkward, p), (ones, group.identity)):
                call(r := self._point(point), _bytes(scalar, size), r)
                self._expect(r, group.multiply(scalar, point))
        public = self._result(), _bytes(k, size), _bytes(k >> 9, size), self._any_point()
        with self._function("mul_double_vartime", *public, fact=_PUBLIC) as call:
            call(r := self._point(p), _bytes(k, size), _bytes(k ^ ones, size), r)
            self._expect(r, group.add(group.multiply(k, base), group.multiply(k ^ ones, p)))


def _bytes(number: int, size: int) -> Object:
    return Object("bytes", BYTE, list(number.to_bytes(size, "little")), True)


def _out(size: int) -> Object:
    return Object("out", BYTE, [None] * size)


def check_group(glue: Glue, unit: GroupUnit) -> None:
    _GroupChecks(glue, unit).check()
