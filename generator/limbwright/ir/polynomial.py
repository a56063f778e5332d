"""Integer polynomials as dictionaries of monomials."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

V = TypeVar("V", int, str)


class Polynomial(Generic[V]):
    """Immutable. A monomial is a sorted tuple of variables, with repeats for powers."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[tuple[V, ...], int]) -> None:
        self.terms: dict[tuple[V, ...], int] = {m: c for m, c in terms.items() if c}

    @staticmethod
    def variable(name: V) -> Polynomial[V]:
        return Polynomial({(name,): 1})

    @staticmethod
    def total(parts: Iterable[tuple[Polynomial[V], int]]) -> Polynomial[V]:
        """The sum of each polynomial times its factor."""
        terms: dict[tuple[V, ...], int] = {}
        for part, factor in parts:
            for monomial, coefficient in part.terms.items():
                terms[monomial] = terms.get(monomial, 0) + coefficient * factor
        return Polynomial(terms)

    def _lift(self, other: Polynomial[V] | int) -> Polynomial[V]:
        return Polynomial({(): other}) if isinstance(other, int) else other

    def __add__(self, other: Polynomial[V] | int) -> Polynomial[V]:
        return Polynomial.total(((self, 1), (self._lift(other), 1)))

    def __sub__(self, other: Polynomial[V] | int) -> Polynomial[V]:
        return Polynomial.total(((self, 1), (self._lift(other), -1)))

    def __neg__(self) -> Polynomial[V]:
        return self * -1

    def __mul__(self, other: Polynomial[V] | int) -> Polynomial[V]:
        terms: dict[tuple[V, ...], int] = {}
        for right, factor in self._lift(other).terms.items():
            for left, coefficient in self.terms.items():
                monomial = tuple(sorted(left + right))
                terms[monomial] = terms.get(monomial, 0) + coefficient * factor
        return Polynomial(terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        return f"Polynomial({self.terms})"

    @property
    def constant(self) -> int:
        return self.terms.get((), 0)

    @property
    def variables(self) -> set[V]:
        return {variable for monomial in self.terms for variable in monomial}

    def substitute(self, replace: Callable[[V], Polynomial[V]]) -> Polynomial[V]:
        parts = []
        for monomial, coefficient in self.terms.items():
            product = self._lift(1)
            for variable in monomial:
                product *= replace(variable)
            parts.append((product, coefficient))
        return Polynomial.total(parts)

    def evaluate(self, values: Mapping[V, int]) -> int:
        total = 0
        for monomial, coefficient in self.terms.items():
            for variable in monomial:
                coefficient *= values[variable]
            total += coefficient
        return total


# A polynomial in named field elements.
Expression = Polynomial[str]


def constant_expression(value: int) -> Expression:
    return Polynomial({(): value})
