"""Checks a ladder step's equations against the chord-and-tangent law, with sympy.

Both models are images of the x-line of y^2 = x^3 + a x^2 + b x under a linear map of (X : Z).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from limbwright.ir.polynomial import Expression

Pair = tuple[Any, Any]  # polynomials of a sympy ring, as a point of the projective line


@dataclass(frozen=True)
class Law:
    """What a kernel's state means. `kind` is ladder, table or double."""

    kind: str
    model: str
    constants: Mapping[str, int]
    fixed_base: int | None = None  # the difference that a step has built in


class _Line:
    def __init__(self, law: Law, p: int) -> None:
        from sympy import GF, ring  # slow to import, and only curves need it

        names = "X2 Z2 X3 Z3 scale chord_y idle0 idle1"
        self.ring, *generators = ring(names, GF(p))
        self.variables = dict(zip(names.split(), generators, strict=True))
        if law.model == "montgomery":
            self.a, self.b, self.matrix = law.constants["A"], 1, (1, 0, 0, 1)
        else:
            # On the Legendre curve of mu, u = a2 X / (a2 X - b2 Z) is the point plus (mu, 0),
            # and adding (mu, 0) takes u to mu (u - 1) / (u - mu).
            a2, b2 = law.constants["a2"], law.constants["b2"]
            mu = a2 * a2 * pow(a2 * a2 - b2 * b2, -1, p) % p
            self.a, self.b, self.matrix = -1 - mu, mu, (0, mu * b2, a2 * (1 - mu), mu * b2)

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
        rise, run_squared = (
            3 * n * n + 2 * self.a * n * d + self.b * d * d,
            4 * self.y_squared(point),
        )
        return self.from_curve(
            (rise * rise * d - (self.a * d + 2 * n) * run_squared, run_squared * d)
        )

    def chord(self, first: Pair, second: Pair, sign: int) -> Pair:
        """x(P + sign Q) = slope^2 - a - x(P) - x(Q). `chord_y` is the product of the scaled y's."""
        (n, d), (m, e) = self.to_curve(first), self.to_curve(second)
        rise_squared = self.y_squared(first) * e**4 + self.y_squared(second) * d**4
        rise_squared -= 2 * sign * self.variables["chord_y"] * (d * e) ** 2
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

    def same(self, got: Pair, wanted: Pair, chord: tuple[Pair, Pair] | None = None) -> bool:
        """Whether two points agree, and the first is not (0 : 0)."""
        polynomials = [got[0] * wanted[1] - got[1] * wanted[0], *got]
        if chord:
            y = self.variables["chord_y"]
            y_squared = self.y_squared(chord[0]) * self.y_squared(chord[1])
            polynomials = [
                sum(
                    each.coeff_wrt(y, k) * y ** (k % 2) * y_squared ** (k // 2)
                    for k in range(each.degree(y) + 1)
                )
                if each
                else each
                for each in polynomials
            ]
        return not polynomials[0] and all(polynomials[1:])


def law_breach(law: Law, equations: Mapping[str, Expression], p: int) -> str | None:
    """Says which output does not follow the law, if one does not."""
    line = _Line(law, p)
    values = dict(line.variables)
    points = [(values["X2"], values["Z2"]), (values["X3"], values["Z3"])]

    def output(
        number: int, given: Mapping[str, Any], formulas: Mapping[str, Expression] = equations
    ) -> Pair:
        return line.evaluate(formulas[f"X{number}"], given), line.evaluate(
            formulas[f"Z{number}"], given
        )

    if law.kind == "double":
        return None if line.same(output(2, values), line.tangent(points[0])) else "2P is wrong"
    for swap in (0, 1):
        values["swap"] = line.ring(swap)
        own, other = points[swap], points[1 - swap]
        if law.kind == "table":
            breach = _table_breach(line, equations, values, swap)
        elif not line.same(
            output(2, {**values, "X1": values["scale"], "Z1": 1}), line.tangent(own)
        ):
            breach = "the doubling is wrong"
        else:
            breach = _sum_breach(line, law, equations, values, (own, other), p)
        if breach:
            return f"{breach} when the swap bit is {swap}"
    return None


def _sum_breach(
    line: _Line,
    law: Law,
    equations: Mapping[str, Expression],
    values: Mapping[str, Any],
    points: tuple[Pair, Pair],
    p: int,
) -> str | None:
    """The sum must be (Z1 f : X1 g), with f and g free of the difference (X1 : Z1)."""
    x1, z1 = line.chord(*points, sign=-1)
    scale = values["scale"]
    if law.fixed_base is None:
        at_one, general = {**values, "X1": 1, "Z1": 1}, {**values, "X1": scale, "Z1": 1}
        f, g = (line.evaluate(equations[name], at_one) for name in ("X3", "Z3"))
        if (line.evaluate(equations["X3"], general), line.evaluate(equations["Z3"], general)) != (
            f,
            scale * g,
        ):
            return "the sum depends on the difference in the wrong way"
    else:
        f, g = (line.evaluate(equations[name], values) for name in ("X3", "Z3"))
        g *= pow(law.fixed_base, -1, p)
    return (
        None
        if line.same((z1 * f, x1 * g), line.chord(*points, sign=1), points)
        else "the sum is wrong"
    )


def _table_breach(
    line: _Line, equations: Mapping[str, Expression], values: Mapping[str, Any], swap: int
) -> str | None:
    """The table point is x = (mu + 1) / (mu - 1), and the other point of the state the difference."""
    own, other = (("X2", "Z2"), ("X3", "Z3"))[swap], (("X3", "Z3"), ("X2", "Z2"))[swap]
    mu, point = values["scale"], (values[own[0]], values[own[1]])
    entry = (mu + 1, mu - 1)
    given = {**values, "mu": mu}
    if [line.evaluate(equations[name], given) for name in ("X3", "Z3")] != [
        values[name] for name in other
    ]:
        return "the other point changes"
    given |= dict(zip(other, line.chord(point, entry, sign=-1), strict=True))
    got = line.evaluate(equations["X2"], given), line.evaluate(equations["Z2"], given)
    return (
        None
        if line.same(got, line.chord(point, entry, sign=1), (point, entry))
        else "the sum is wrong"
    )
