"""Shows that a term is a multiple of a modulus, by substituting backwards through the rules."""

from heapq import heappop, heappush
from math import gcd

from limbwright.ir.polynomial import Polynomial
from limbwright.prover.ledger import Gap, Kind, Ledger
from limbwright.prover.terms import Term, apply, atom_name, numeral, spell

# A wrong kernel can make the substitution run back through every earlier product.
_MOST_TERMS = 400_000

_Terms = dict[tuple[int, ...], int]


class _Residue:
    """A polynomial under reduction, grouped by the newest atom of each monomial."""

    def __init__(self) -> None:
        self.groups: dict[int, _Terms] = {}
        self.newest_first: list[int] = []
        self.work = 0

    def add(self, monomial: tuple[int, ...], coefficient: int) -> None:
        newest = monomial[-1] if monomial else -1
        if newest not in self.groups:
            self.groups[newest] = {}
            heappush(self.newest_first, -newest)
        group = self.groups[newest]
        group[monomial] = group.get(monomial, 0) + coefficient
        self.work += 1

    def pop(self) -> tuple[int, _Terms]:
        newest = -heappop(self.newest_first)
        return newest, self.groups.pop(newest)


def prove_multiple(ledger: Ledger, what: str, term: Term, modulus: int) -> None:
    """Obliges z3 to check `term = modulus * K + sum(factor * rule)`, where every rule is zero."""
    residue = _Residue()
    for monomial, coefficient in term.polynomial.terms.items():
        residue.add(monomial, coefficient)
    quotient: _Terms = {}
    factors: dict[int, _Terms] = {}
    while residue.newest_first:
        atom, group = residue.pop()
        for monomial, coefficient in group.items():
            if coefficient % modulus:
                rule = ledger.rules.get(atom)
                lead = rule.polynomial.terms[atom,] if rule else modulus
                factor = _divide(coefficient, lead, modulus)
                if rule is None or factor is None or residue.work > _MOST_TERMS:
                    raise _unaccounted(ledger, what, atom)
                rest = monomial[:-1]
                for other, weight in rule.polynomial.terms.items():
                    if other != (atom,):
                        residue.add(tuple(sorted(rest + other)), -factor * weight)
                used = factors.setdefault(atom, {})
                used[rest] = used.get(rest, 0) + factor
                coefficient -= factor * lead
            quotient[monomial] = quotient.get(monomial, 0) + coefficient // modulus
    parts = [f"(* {numeral(modulus)} {spell(Polynomial(quotient))})"]
    parts += [f"(* {spell(Polynomial(f))} {ledger.rules[a].text})" for a, f in factors.items()]
    ledger.oblige_identity(Kind.CONGRUENCE, what, term.text, apply("+", parts, "0"))


def _divide(coefficient: int, lead: int, modulus: int) -> int | None:
    if coefficient % lead == 0:
        return coefficient // lead
    return coefficient * pow(lead, -1, modulus) % modulus if gcd(lead, modulus) == 1 else None


def _unaccounted(ledger: Ledger, what: str, atom: int) -> Gap:
    if atom < 0:
        return Gap(Kind.CONGRUENCE, f"{what} is off by a constant")
    low, high = ledger.ranges[atom]
    size = max(high, -low).bit_length()
    why = f"{ledger.origins[atom]}, up to {size} bit{'s' * (size != 1)}, is lost or misplaced"
    return Gap(Kind.CONGRUENCE, f"{what} fails: {why}", f"(= {atom_name(atom)} 0)")
