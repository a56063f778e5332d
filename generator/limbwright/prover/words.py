"""From terms that are right mod 2^bits to exact values: reading, splitting, naming and choosing."""

from limbwright.ir.polynomial import Polynomial
from limbwright.prover.ledger import Gap, Kind, Ledger, Statement, excess
from limbwright.prover.terms import Atoms, Term, between


class Words:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._exact: dict[tuple[str, int], Term] = {}
        self._names: dict[str, Term] = {}
        self._splits: dict[tuple[str, int], tuple[Term, Term]] = {}
        self._low_splits: dict[tuple[Atoms, int], tuple[Term, Term, Statement]] = {}

    def exact(self, term: Term, bits: int) -> Term:
        """The word's value, for a term that is only known to equal it mod 2^bits."""
        if known := self._exact.get((term.text, bits)):
            return known
        ledger, limit = self.ledger, (1 << bits) - 1
        low, high = ledger.interval(term.polynomial)
        wraps = low >> bits
        if high >> bits != wraps:
            what = f"{ledger.context} reads a value that {excess(low, high, limit)}"
            raise Gap(Kind.FITS, what, ledger.in_range(0, term, limit).text)
        value = ledger.abbreviate(term - Term.number(wraps << bits)) if wraps else term
        if not _is_plain(value):
            ledger.oblige(
                Kind.FITS, f"{ledger.context} reads {bits} bits", ledger.in_range(0, value, limit)
            )
        self._exact[term.text, bits] = value
        return value

    def split(self, term: Term, bits: int) -> tuple[Term, Term]:
        """Quotient and remainder of the term by 2^bits."""
        key = (term.text, bits)
        if key not in self._splits:
            self._splits[key] = self._split(term, bits)
        quotient, remainder = self._splits[key]
        return quotient, self._names.get(remainder.text, remainder)

    def _split(self, term: Term, bits: int) -> tuple[Term, Term]:
        # Multiples of 2^bits pass straight to the quotient, which keeps packed limbs apart.
        ledger, mask = self.ledger, (1 << bits) - 1
        terms = term.polynomial.terms
        below = Polynomial({m: c & mask if not m else c for m, c in terms.items() if c & mask})
        above = Polynomial({m: c >> bits for m, c in (term.polynomial - below).terms.items()})
        low, high = ledger.interval(below)
        what = f"{ledger.context} splits at bit {bits}"

        def relation(quotient: Term, remainder: Term) -> Statement:
            whole, upper, lower = map(ledger.linear, (term, quotient, remainder))
            joined = (upper << bits) + lower
            text = f"(and (= {whole.text} {joined.text}) {between(0, lower.text, mask)})"
            return Statement(text, (below, remainder.polynomial))

        if low >> bits == high >> bits:
            quotient = ledger.abbreviate(Term.of(above + (low >> bits)))
            remainder = ledger.abbreviate(Term.of(below - (low >> bits << bits)))
            if not (_is_plain(term) and remainder.text == term.text and quotient.text == "0"):
                ledger.oblige(Kind.FITS, what, relation(quotient, remainder))
            return quotient, remainder
        if (below, bits) in self._low_splits:
            carry, remainder, definition = self._low_splits[below, bits]
            quotient = ledger.abbreviate(Term.of(above + carry.polynomial))
            ledger.oblige(Kind.RANGE, what, relation(quotient, remainder), [definition])
            return quotient, remainder
        _, carry = ledger.fresh(low >> bits, high >> bits, f"the part from bit {bits} up")
        atom, remainder = ledger.fresh(0, mask, f"the part below bit {bits}")
        quotient = ledger.abbreviate(Term.of(above + carry.polynomial))
        ledger.rules[atom] = term - (quotient << bits) - remainder
        definition = relation(quotient, remainder)
        ledger.define(Statement(definition.text, (*definition.about, carry.polynomial)))
        self._bound_fresh(what, carry, definition)
        self._low_splits[below, bits] = (carry, remainder, definition)
        return quotient, remainder

    def name(self, term: Term) -> Term:
        """An atom that equals the term, so that later polynomials stay small."""
        if _is_plain(term) or _is_plain(Term.of(-term.polynomial)):
            return term
        if term.text in self._names:
            return self._names[term.text]
        ledger = self.ledger
        atom, named = ledger.fresh(*ledger.interval(term.polynomial), "a limb")
        ledger.rules[atom] = named - term
        text = f"(= {named.text} {ledger.linear(term).text})"
        ledger.define(Statement(text, (term.polynomial, named.polynomial)))
        self._bound_fresh(f"a limb of {ledger.context}", named, Statement(text, (term.polynomial,)))
        self._names[term.text] = named
        return named

    def choose(self, bit: Term, if_clear: Term, if_set: Term) -> Term:
        """`bit` is 0 or 1."""
        ledger = self.ledger
        blend = if_clear + bit * (if_set - if_clear)
        if not (if_set - if_clear).polynomial.variables:
            return ledger.abbreviate(blend)
        ends = ledger.interval(if_clear.polynomial) + ledger.interval(if_set.polynomial)
        atom, chosen = ledger.fresh(min(ends), max(ends), "the result")
        ledger.rules[atom] = chosen - blend
        sides = " ".join(ledger.linear(side).text for side in (if_clear, if_set))
        text = f"(= {chosen.text} (ite (= {bit.text} 0) {sides}))"
        about = (bit.polynomial, if_clear.polynomial, if_set.polynomial)
        ledger.define(Statement(text, (*about, chosen.polynomial)))
        self._bound_fresh(f"the result of {ledger.context}", chosen, Statement(text, about))
        return chosen

    def _bound_fresh(self, what: str, atom: Term, definition: Statement) -> None:
        # The goal is about nothing, so that the range being proved is not among its premises.
        low, high = self.ledger.interval(atom.polynomial)
        self.ledger.oblige(
            Kind.RANGE, what, Statement(between(low, atom.text, high), ()), [definition]
        )


def _is_plain(term: Term) -> bool:
    """Whether the term is a numeral or an atom, whose range is a premise as it stands."""
    return term.text.removeprefix("t").isdigit()
