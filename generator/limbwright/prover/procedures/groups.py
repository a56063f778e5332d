"""Points of an Edwards or Weierstrass curve, and the coordinates that stand for them.

A point is a sum of unknown points, each times a polynomial in bits. Its coordinates are known by
the letters of specs/formulas.yaml. They are those of an isomorphic curve, on which the laws are
checked.

If the spec admits only the subgroup, every unknown point lies in it, but for those that `consider`
makes. No type or claim accepts these outsiders, and a law gives them only doubtful coordinates.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

from limbwright.maths.groups import Point, group_of, rescaled, stretches
from limbwright.maths.shape import signed_powers
from limbwright.maths.subset_sums import may_vanish
from limbwright.prover.procedures.algebra import (
    UNIVERSE,
    Atom,
    Gap,
    Monomial,
    Sym,
    atom,
    substitution,
    unknown,
)
from limbwright.prover.procedures.facts import Facts
from limbwright.prover.procedures.logic import (
    ONE,
    PRIME,
    ZERO,
    all_of,
    any_of,
    bit_by_bit,
    choice,
    congruent,
    equal,
    implies,
    in_field,
    inverse,
    less,
    unit,
    vanishes,
)
from limbwright.prover.procedures.sequences import summed
from limbwright.prover.procedures.subject import GroupSpec

Coordinates = Mapping[str, Sym]  # by letter
GROUP_LAW = "The curve's addition law makes its points a group."
PRIME_ORDER = "The spec's order is prime."
_IMAGE = "image"


def _point(*name: object) -> Sym:
    return atom(_point, *name)


def _preimage(each: Atom) -> Sym | None:
    """P, if the atom is the point that `Curve.image` made of P."""
    return each.args[1] if each.maker is _point and each.args[0] == _IMAGE else None


def _with_preimages(point: Sym, factor: int) -> Sym:
    return point.mapped(lambda each: own * factor if (own := _preimage(each)) else each.value)


def _may_vanish(factor: Sym, n: int) -> bool:
    """Mod n. Only of a sum of bits can that be ruled out."""
    weights = {monomial: weight for monomial, weight in factor.terms.items() if monomial}
    are_bits = all(each.is_bit for monomial in weights for each, _ in monomial)
    return not are_bits or may_vanish(factor.constant, weights.values(), n)


def _coordinate(letter: str, point: Sym) -> Sym:
    return atom(_coordinate, letter, point)


def _unrelated(*name: object) -> Sym:
    return atom(_unrelated, *name)


def _infinite(point: Sym) -> Sym:
    return atom(_infinite, point, low=0, high=1)


def _has_order(known: Sym) -> Sym:
    """Whether the points with this coordinate, which are P and -P, lie in the subgroup."""
    known = in_field(known)
    if bit := next((each for each in known.atoms if each.is_bit), None):
        return choice(bit.value, *(_has_order(substitution({bit: n})(known)) for n in (0, 1)))
    return atom(_has_order, known, low=0, high=1)


@dataclass(frozen=True)
class Held:
    point: Sym
    coordinates: Coordinates
    is_affine: bool
    is_doubtful: bool = False  # they are a multiple of the point's coordinates, perhaps by 0
    may_fail: bool = False  # they are the point's if Z is not 0, and otherwise mean nothing


class Curve:
    def __init__(self, spec: GroupSpec, facts: Facts, name: Callable[[], tuple[object, ...]]):
        """`name` gives the arguments of an unknown that is like no other."""
        self.spec, self.facts, self.p, self.a = spec, facts, UNIVERSE.p, spec.constants["a"]
        self.is_edwards, self.base_point = spec.model == "edwards", _point("B")
        self._held: dict[Sym, list[Held]] = {}  # by the coordinate in which the scale shows
        self._located: dict[Sym, tuple[Sym, Sym, Sym]] = {}
        self._finite = {self.base_point}
        self._name, self._outsiders = name, set[Atom]()
        self.inner = rescaled(spec.model, self.p, spec.constants, spec.scale)
        self._stretches = stretches(spec.model, self.p, spec.scale)
        self.is_twisted = (self.inner["a"] + 1) % self.p == 0  # it decides a cached point's form
        self._group = group_of(spec.model, self.p, spec.constants)
        self._halves = self._halves_of_base()
        UNIVERSE.assumed.update({PRIME, GROUP_LAW}, () if self.is_edwards else {PRIME_ORDER})

    def any_point(self) -> Sym:
        return _point(*self._name())

    def times(self, scalar: Sym, point: Sym) -> Sym:
        return self.reduced(bit_by_bit(scalar) * point)

    def sum_below(self, count: Sym, term: Callable[[Sym], Sym]) -> Sym:
        """Of the points term(i), for i below count."""

        def checked(index: Sym) -> Sym:
            point = term(index)
            if not self._outsiders.isdisjoint(self._factors(point)):
                raise Gap("a term of a sum may lie outside the subgroup")
            return point

        if self.facts.entails(less(count, 1)):
            return ZERO
        if not self.facts.entails(1 - less(count, int(count.constant == 1))):
            raise Gap("a sum may have fewer terms than it seems to")
        return summed(checked, count, lambda *name: _point("sum", *name))

    def reduced(self, point: Sym) -> Sym:
        base, n = (self.base_point.atom, 1), self.spec.order
        if base[0] not in point.atoms:
            return point
        return Sym({m: factor % n if base in m else factor for m, factor in point.terms.items()})

    def _factors(self, point: Sym) -> dict[Atom, Sym]:
        """Of each unknown point."""
        parts: dict[Atom, dict[Monomial, int]] = {}
        for monomial, factor in self.reduced(point).terms.items():
            points = [pair for pair in monomial if pair[0].maker is _point]
            if len(points) != 1 or points[0][1] != 1:
                raise Gap("a claim multiplies points, or adds a number to one")
            at = monomial.index(points[0])
            parts.setdefault(points[0][0], {})[monomial[:at] + monomial[at + 1 :]] = factor
        return {each: Sym(terms) for each, terms in parts.items()}

    def _are_alike(self, left: Sym, right: Sym) -> Sym:
        """Enough for them to be one point. It is not necessary, so it must never be assumed."""
        difference = left - right
        has_images = [any(map(_preimage, side.atoms)) for side in (left, right)]
        if has_images.count(True) == 1 and not self.is_outsider(difference):
            difference = _with_preimages(difference, self._endomorphism[1]) % self.spec.order
        parts = self._factors(difference).items()
        factors = (factor for each, factor in parts if self.is_infinite(each.value) != 1)
        return all_of(*map(equal, factors))

    # The subgroup

    def is_outsider(self, point: Sym) -> bool:
        return not self._outsiders.isdisjoint(point.atoms)

    def in_subgroup(self, point: Sym) -> Sym:
        """Whether n times it is the identity."""
        is_promised = self.spec.subgroup_only or not self.is_edwards
        if is_promised and not self.is_outsider(point):
            return ONE
        return self.same(self.reduced(point * self.spec.order), ZERO)

    @property
    def cofactor(self) -> int:
        if self.spec.cofactor is None:
            raise Gap("the spec gives no cofactor")
        return self.spec.cofactor

    def admits(self, known: Sym) -> Sym:
        """Whether a point's type may hold the points of the curve with this x, or Edwards y."""
        return _has_order(known) if self.spec.subgroup_only else ONE

    def consider(self, x: Sym, y: Sym) -> None:
        """Lets kernels work on (x, y). The path divides: off the curve, outside, or inside."""
        if not (self.spec.subgroup_only and self.facts.decide(self.contains(x, y))):
            return
        point, (x, y) = self.any_point(), map(in_field, (x, y))
        is_inside = self.facts.decide(self.admits(y if self.is_edwards else x))
        self._outsiders.update(() if is_inside else point.atoms)
        self._located[point] = x, y, ZERO
        is_killed = self.same(point * self.spec.order, ZERO)
        self.facts.assume(is_killed if is_inside else 1 - is_killed)
        self.coordinates(point, "XYZT" if self.is_edwards else "XYZ", is_affine=True)

    # The endomorphism

    @cached_property
    def _endomorphism(self) -> tuple[int, int]:
        """With a = 0 and beta^3 = 1, (x, y) -> (beta x, y) is an isomorphism of the curve with
        itself. If it multiplies B by r, it does so to all that n kills: n^2 is more than the
        number of points, so those are B's multiples.
        """
        (beta, r), (x, y), p, n = self.spec.endomorphism, self.spec.base, self.p, self.spec.order
        if (key := (Curve.image, beta, r)) not in UNIVERSE.remembered:
            is_a_map = not self.is_edwards and self.a % p == 0 and pow(beta, 3, p) == 1
            is_known = n * n > 4 * p and self._group.multiply(r, (x, y)) == (beta * x % p, y)
            UNIVERSE.remembered[key] = is_a_map and is_known and (r * r + r + 1) % n == 0
        if not UNIVERSE.remembered[key]:
            raise Gap("the endomorphism is not the curve's")
        return beta, r

    def image(self, point: Sym) -> Sym:
        """r times it. Each unknown point gives another, so that factors stay small."""
        _ = self._endomorphism
        if self.is_outsider(point) or any(map(_preimage, point.atoms)):
            raise Gap("the endomorphism is not known to act on that point")
        parts = self._factors(point).items()
        return Sym.total((factor * _point(_IMAGE, each.value), 1) for each, factor in parts)

    # Affine coordinates

    def is_infinite(self, point: Sym) -> Sym:
        """On a Weierstrass curve, all but the identity and outsiders have the order n.

        An outsider on an Edwards curve may be at infinity, but `x` and `y` are then 0 by their
        own meaning, and its coordinates are doubtful.
        """
        if self.is_edwards or point in self._finite:
            return ZERO
        if point == 0 or point in self._located:
            return ONE if point == 0 else self._located[point][2]
        if (key := (Curve.is_infinite, point)) not in UNIVERSE.remembered:
            UNIVERSE.remembered[key] = self._without_its_factor(point)
        if not self.is_outsider(alone := UNIVERSE.remembered[key]):
            point = alone
        if point in self._finite or self.facts.states(1 - _infinite(point)):
            return ZERO
        return self.facts.simplified(_infinite(point))

    def _without_its_factor(self, point: Sym) -> Sym:
        """P, if the point is c P for a c that is no multiple of n. Otherwise the point itself.

        If c = u + r v is a multiple of n then so is u^2 - u v + v^2, since r^2 + r + 1 is. That
        lies between 0 and n, if u and v are at most sqrt(n / 3) in size and are not both 0.
        """
        parts, n = self._factors(point), self.spec.order
        alone, *others = {_preimage(each) or each.value for each in parts}
        if parts.keys() == {self.base_point.atom} and not _may_vanish(sum(parts.values(), ZERO), n):
            return alone
        most = n - 1 if len(parts) == 1 else isqrt((n - 1) // 3)
        is_small = not others and all(each.lies_in(-most, most) for each in parts.values())
        is_not_zero = (c % 2 == 1 or c.lies_in(1) or (-c).lies_in(1) for c in parts.values())
        return alone if is_small and any(is_not_zero) else point

    def x(self, point: Sym) -> Sym:
        return self._affine(0, point)

    def y(self, point: Sym) -> Sym:
        return self._affine(1, point)

    def _affine(self, index: int, point: Sym) -> Sym:
        if point in self._located:
            return self._located[point][index]
        if point == 0:
            return Sym.of(int(self.is_edwards and index == 1))
        points = (each for each in point.atoms if each.maker is _point)
        if all(map(_preimage, points)):
            own = self._affine(index, _with_preimages(point, 1))
            return own if index else in_field(own * self._endomorphism[0])
        return (1 - self.is_infinite(point)) * _coordinate("xy"[index], point)

    def same(self, p: Sym, q: Sym) -> Sym:
        alike = congruent(self.x(p), self.x(q)), congruent(self.y(p), self.y(q))
        return all_of(*alike, equal(self.is_infinite(p), self.is_infinite(q)))

    def other_squared(self, known: Sym) -> tuple[Sym, Sym]:
        """The curve's equation as u / v: x^2 given y on an Edwards curve, and else y^2 given x."""
        square, constants = known * known, self.spec.constants
        if self.is_edwards:
            return square - 1, square * constants["d"] - self.a
        return (square + self.a) * known + constants["b"], ONE

    def known_and_other(self, point: Sym) -> tuple[Sym, Sym]:
        return (self.y(point), self.x(point)) if self.is_edwards else (self.x(point), self.y(point))

    def contains(self, x: Sym, y: Sym) -> Sym:
        known, other = (y, x) if self.is_edwards else (x, y)
        u, v = self.other_squared(known)
        return congruent(other * other * v, u)

    # Coordinates in memory

    def _spelled(self, letters: str, x: Sym, y: Sym, z: Sym, scale: Sym) -> dict[str, Sym]:
        x, y = x * self._stretches[0] % self.p, y * self._stretches[1] % self.p
        if "W" in letters:
            return {"X": x * scale * scale, "W": 2 * y * scale**3 % self.p, "Z": scale}
        k = x * y * self.inner.get("d", 0) * (2 if self.is_twisted else 1)
        every = {"X": x, "Y": y, "Z": z, "T": x * y, "M": y - x, "P": y + x, "D": 2 * z, "K": k}
        return {letter: in_field(every[letter] * scale) for letter in letters}

    def coordinates(self, point: Sym, letters: str, is_affine: bool = False) -> dict[str, Sym]:
        """Any that stand for the point. Only projective ones can hold the point at infinity."""
        point, is_affine = self.reduced(point), is_affine or not {"Z", "D"} & set(letters)
        infinite = self.is_infinite(point)
        if infinite != 0 and set(letters) != set("XYZ"):
            raise Gap(f"the coordinates {letters} may have to hold the point at infinity")
        scale = ONE if is_affine else unit(*self._name())
        x, y, z = self.x(point), self.y(point) + infinite, 1 - infinite
        spelled = self._spelled(letters, x, y, z, scale)
        self.hold(Held(point, spelled, is_affine))
        return spelled

    def hold(self, held: Held) -> None:
        self._held.setdefault(_key(held.coordinates), []).append(held)

    def doubtful(self, point: Sym, letters: str) -> dict[str, Sym]:
        """Any multiple of its projective coordinates. Where an Edwards Z is 0, no more is known."""
        scale, infinite = unknown(self.facts.name()), self.is_infinite(point)
        x, y, z = self.x(point), self.y(point) + infinite, 1 - infinite
        spelled = self._spelled(letters, x, y, z, scale)
        for letter in letters.replace("Z", "") if self.is_edwards else ():
            spelled[letter] += vanishes(scale) * unknown(self.facts.name())
        self.hold(Held(point, spelled, is_affine=False, is_doubtful=True))
        return spelled

    def unless_zero(self, point: Sym, letters: str) -> dict[str, Sym]:
        """Coordinates of which nothing is known, but that they are the point's if Z is not 0."""
        if "Z" not in letters:
            raise Gap(f"the coordinates {letters} cannot show a failure")
        spelled = {letter: atom(_unrelated, *self._name()) for letter in letters}
        self.hold(Held(self.reduced(point), spelled, is_affine=False, may_fail=True))
        return spelled

    def found(
        self, given: Coordinates, may_doubt: bool = False, may_fail: bool = False
    ) -> Held | None:
        needs_affine = not {"Z", "D"} & given.keys()
        for held in self._held.get(_key(given), ()):
            suits = (held.is_affine or not needs_affine) and (may_doubt or not held.is_doubtful)
            if not (suits and given.items() <= held.coordinates.items()):
                continue
            if may_fail or not held.may_fail or self.facts.entails(1 - vanishes(given["Z"])):
                return held
        return None

    def point_in(self, given: Coordinates, what: str, may_fail: bool = False) -> Sym:
        """Raises `Gap` unless they are those of a point that its type may hold."""
        if held := self.found(given, may_fail=may_fail):
            if self.is_outsider(held.point):
                raise Gap(f"{what} may lie outside the subgroup")
            return held.point
        if not set("XYZ") <= given.keys() <= set("XYZT"):
            raise Gap(f"{what} is not known to hold a point")
        x, y, z = given["X"], given["Y"], given["Z"]
        (wider, taller), infinite = self._stretches, vanishes(z)
        affine = in_field(x * inverse(z * wider)), in_field(y * inverse(z * taller))
        at_infinity = ZERO if self.is_edwards else all_of(vanishes(x), 1 - vanishes(y))
        extended = congruent(given["T"] * z, x * y) if "T" in given else ONE
        valid = implies(infinite, at_infinity), any_of(infinite, self.contains(*affine)), extended
        if not self.facts.entails(all_of(*valid)):
            raise Gap(f"{what} is not known to lie on the curve")
        known = affine[self.is_edwards]  # on an Edwards curve, only the identity has y = 1
        is_identity = congruent(known, 1) if self.is_edwards else infinite
        if not self.facts.entails(any_of(is_identity, self.admits(known))):
            raise Gap(f"{what} is not known to lie in the subgroup")
        point = self.any_point()
        self._located[point] = *affine, infinite
        self.hold(Held(point, given, z == 1))
        return point

    def stand_for(self, given: Coordinates, point: Sym, what: str, may_fail: bool = False) -> Sym:
        if given.keys() == set("XY") and not self.found(given):
            wanted = self._spelled("XY", self.x(point), self.y(point), ONE, ONE)
            alike = (congruent(given[letter], wanted[letter]) for letter in wanted)
            return all_of(1 - self.is_infinite(point), *alike)
        return self._are_alike(self.point_in(given, what, may_fail), point)

    # Constants

    def _halves_of_base(self) -> list[Point]:
        """2^i times half the base point, as far as they are known. Its order is checked first."""
        base, n, p, group = self.spec.base, self.spec.order, self.p, self._group
        if (key := (Curve, base, self.spec.subgroup_only)) not in UNIVERSE.remembered:
            has_order = group.contains(*base) and group.multiply(n, base) == group.identity
            # A multiple of n within Hasse's bound can only be n, if 2n is beyond it.
            is_whole_group = 2 * n > p and (2 * n - p - 1) ** 2 > 4 * p
            may_have_cofactor = self.is_edwards or self.spec.subgroup_only
            if not (has_order and n % 2 and (may_have_cofactor or is_whole_group)):
                raise Gap("the base point or its order is not the curve's")
            UNIVERSE.remembered[key] = [group.multiply(n // 2 + 1, base)]
        powers: list[Point] = UNIVERSE.remembered[key]
        return powers

    def constant(self, halves: int, given: Coordinates) -> Sym:
        """Checks that the coordinates are those of so many halves of the base point."""
        group, powers = self._group, self._halves
        total = group.identity
        for sign, exponent in signed_powers(abs(halves)):
            while len(powers) <= exponent:
                powers.append(group.add(powers[-1], powers[-1]))
            part = powers[exponent]
            total = group.add(total, part if sign * halves > 0 else group.negate(part))
        x, y, z = map(Sym.of, (*total, 1) if total else (0, 1, 0))
        if self._spelled("".join(given), x, y, z, ONE) != given or not (total or "Z" in given):
            raise Gap("a constant point is not the multiple of the base point that it should be")
        return self.reduced(self.base_point * (halves * (self.spec.order // 2 + 1)))

    def chosen(self, bits: Sequence[Sym], points: Sequence[Sym]) -> Sym:
        """The point at the index that has these bits."""
        are_finite = all(self.is_infinite(each) == 0 for each in points)
        for each in bits:
            points = [choice(each, *pair) for pair in zip(points[::2], points[1::2], strict=True)]
        point = self.reduced(points[0])
        self._finite.update([point] if are_finite else [])
        return point


def _key(coordinates: Coordinates) -> Sym:
    return next((coordinates[letter] for letter in "YPW" if letter in coordinates), ZERO)
