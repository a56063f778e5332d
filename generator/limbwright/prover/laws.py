"""Checks a ladder step's equations against the chord-and-tangent law, with sympy.

Both models are images of the x-line of y^2 = x^3 + a x^2 + b x under a linear map of (X : Z).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from limbwright.ir.polynomial import Expression
from limbwright.prover.coordinates import KINDS, coordinates_breach
from limbwright.prover.curve_algebra import kummer_curve
from limbwright.prover.point_laws import PointLaw, point_law_breach

Pair = tuple[Any, Any]  # polynomials of a sympy ring, as a point of the projective line

# In lowest terms, x(2P) and x(P + Q) x(P - Q) both have this degree. Equations of a higher one
# have a common factor, and give (0 : 0) wherever it vanishes.
_DEGREE = 4
_NAMES = ("X2", "Z2", "X3", "Z3", "X1", "mu", "idle0", "idle1")


@dataclass(frozen=True)
class Law:
    """What a kernel's state means. `kind` is ladder, table, double or one of `KINDS`."""

    kind: str
    model: str
    constants: Mapping[str, int]
    fixed_base: int | None = None  # the difference that a step has built in
    points: PointLaw | None = None  # what `point_law` was given


def point_law(
    name: str,
    constants: Mapping[str, int | tuple[int, ...]],
    inputs: Sequence[str],
    outputs: Sequence[str],
    bit: str | None = None,
    i_squared: int | None = None,
) -> Law:
    """A law of `point_laws.LAWS`, for `Routine.law`.

    `inputs` and `outputs` name the kernel's elements in the law's order, as in
    `point_law("edwards-double", {"a": -1, "d": d}, ("X", "Y", "Z"), ("X", "Y", "Z", "T"))`.
    Over Fp2, each value is its real part and then its imaginary part.
    """
    values = {key: (v,) if isinstance(v, int) else v for key, v in constants.items()}
    points = PointLaw(name, values, tuple(inputs), tuple(outputs), bit, i_squared)
    return Law(name, "formula", {}, points=points)


class _Line:
    def __init__(self, law: Law, p: int) -> None:
        from sympy import GF, ring  # slow to import, and only curves need it

        self.p = p
        # `ys` is the product of the scaled y's of the two points on a chord.
        self.ring, self.ys, *generators = ring(("ys", *_NAMES), GF(p))
        self.variables = dict(zip(_NAMES, generators, strict=True))
        if law.model == "montgomery":
            self.a, self.b, self.matrix = law.constants["A"], 1, (1, 0, 0, 1)
        else:
            mu, self.matrix = kummer_curve(law.constants["a2"], law.constants["b2"], p)
            self.a, self.b = -1 - mu, mu

    @property
    def is_singular(self) -> bool:
        return self.b * (self.a * self.a - 4 * self.b) % self.p == 0

    def to_curve(self, point: Pair) -> Pair:
        a, b, c, d = self.matrix
        return a * point[0] + b * point[1], c * point[0] + d * point[1]

    def from_curve(self, point: Pair) -> Pair:
        a, b, c, d = self.matrix
        return d * point[0] - b * point[1], a * point[1] - c * point[0]

    def y_squared(self, point: Pair) -> Any:
        """(y d^2)^2, for x = n / d."""
        n, d = self.to_curve(point)
        return n * d * (n * n + self.a * n * d + self.b * d * d)

    def tangent(self, point: Pair) -> Pair:
        """x(2P) = slope^2 - a - 2x, where slope = (3x^2 + 2ax + b) / 2y."""
        n, d = self.to_curve(point)
        rise = 3 * n * n + 2 * self.a * n * d + self.b * d * d
        run_squared = 4 * self.y_squared(point)
        others = self.a * d + 2 * n
        return self.from_curve((rise * rise * d - others * run_squared, run_squared * d))

    def chord(self, first: Pair, second: Pair, sign: int) -> Pair:
        """x(P + sign Q) = slope^2 - a - x(P) - x(Q)."""
        (n, d), (m, e) = self.to_curve(first), self.to_curve(second)
        rise_squared = self.y_squared(first) * e**4 + self.y_squared(second) * d**4
        rise_squared -= 2 * sign * self.ys * (d * e) ** 2
        run_squared = (n * e - m * d) ** 2 * d * e
        others = self.a * d * e + n * e + m * d
        return self.from_curve((rise_squared - others * run_squared, run_squared * d * e))

    def evaluate(self, expression: Expression, values: Mapping[str, Any]) -> Any:
        total = self.ring(0)
        for monomial, coefficient in expression.terms.items():
            term = self.ring(coefficient)
            for name in monomial:
                term *= values[name]
            total += term
        return total

    def is_double(self, got: Pair, point: Pair) -> bool:
        x, z = self.tangent(point)
        return _in_lowest_terms(got) and got[0] * z == got[1] * x

    def is_sum_times_difference(self, got: Pair, first: Pair, second: Pair) -> bool:
        (x, z), (x1, z1) = self.chord(first, second, 1), self.chord(first, second, -1)
        ys_squared = self.y_squared(first) * self.y_squared(second)
        # The two chords differ in the sign of `ys` alone, so only its square is left.
        numerator, denominator = (
            each.coeff_wrt(self.ys, 0) + each.coeff_wrt(self.ys, 2) * ys_squared
            for each in (x * x1, z * z1)
        )
        return _in_lowest_terms(got) and got[0] * denominator == got[1] * numerator


def _in_lowest_terms(point: Pair) -> bool:
    return all(each and max(map(sum, each.monoms())) <= _DEGREE for each in point)


class _Step:
    """The equations of a step, for one value of the swap bit. The glue always sets Z1 to 1."""

    def __init__(self, line: _Line, equations: Mapping[str, Expression], swap: int) -> None:
        self.line = line
        self.equations = equations
        self.values = {**line.variables, "Z1": 1, "swap": swap}
        self.own, self.other = ("3", "2") if swap else ("2", "3")

    def before(self, point: str) -> Pair:
        return self.values[f"X{point}"], self.values[f"Z{point}"]

    def after(self, point: str, **fixed: int) -> Pair:
        values = {**self.values, **fixed}
        x, z = (self.line.evaluate(self.equations[f"{name}{point}"], values) for name in "XZ")
        return x, z

    def doubling_breach(self, point: str) -> str | None:
        doubles = self.line.is_double(self.after("2"), self.before(point))
        return None if doubles else "the doubling is wrong"

    def sum_breach(self, fixed_base: int | None) -> str | None:
        """The sum must be (f : X1 g), where f / g is x(P + Q) x(P - Q)."""
        x, z = self.after("3")
        if fixed_base is None:
            f, g = self.after("3", X1=1)
            if (x, z) != (f, self.values["X1"] * g):
                return "the sum depends on the difference in the wrong way"
        else:
            f, g = fixed_base * x, z
        adds = self.line.is_sum_times_difference((f, g), self.before("2"), self.before("3"))
        return None if adds else "the sum is wrong"

    def table_breach(self) -> str | None:
        """The table point is (mu + 1 : mu - 1), and the state's other point is the difference."""
        x1, z1 = self.before(self.other)
        if self.after("3") != (x1, z1):
            return "the other point changes"
        f, g = self.after("2", **{f"X{self.other}": 1, f"Z{self.other}": 1})
        if self.after("2") != (z1 * f, x1 * g):
            return "the sum depends on the difference in the wrong way"
        entry = (self.values["mu"] + 1, self.values["mu"] - 1)
        adds = self.line.is_sum_times_difference((f, g), self.before(self.own), entry)
        return None if adds else "the sum is wrong"


def law_breach(law: Law, equations: Mapping[str, Expression], p: int) -> str | None:
    """Says which output does not follow the law, if one does not."""
    if law.points:
        return point_law_breach(law.points, equations, p)
    if law.kind in KINDS:
        return coordinates_breach(law.kind, law.constants, equations, p)
    if law.kind not in ("ladder", "table", "double") or law.model not in ("montgomery", "kummer"):
        return f"there is no {law.kind} law for a {law.model} curve"
    if equations.keys() != set(_NAMES[: 2 if law.kind == "double" else 4]):
        return "the outputs are not those of the step"
    used = {name for equation in equations.values() for name in equation.variables}
    if unknown := used - {*_NAMES, "Z1", "swap"}:
        return f"{min(unknown)} has no meaning in the law"
    line = _Line(law, p)
    if line.is_singular:
        return "the curve is singular"
    for swap in (0, 1):
        step = _Step(line, equations, swap)
        if law.kind == "double":
            breach = step.doubling_breach("2")
        elif law.kind == "table":
            breach = step.table_breach()
        else:
            breach = step.doubling_breach(step.own) or step.sum_breach(law.fixed_base)
        if breach:
            return breach if law.kind == "double" else f"{breach} when the swap bit is {swap}"
    return None
