"""Bounds on sums of words: proved from a window of the code, then used as facts."""

from collections.abc import Sequence

from limbwright.ir.polynomial import Polynomial
from limbwright.prover.ledger import Kind, Ledger, Statement
from limbwright.prover.terms import Term, apply, atom_name, between, spell, spell_linearly


def prove_range(
    ledger: Ledger,
    kind: Kind,
    what: str,
    goal: tuple[int, Term, int],
    since: int,
    lemmas: Sequence[Statement] = (),
) -> None:
    """Obliges z3 to bound the term by the definitions from `since` on and the facts near them."""
    low, term, high = goal
    statement = ledger.in_range(low, term, high)
    if statement in ledger.facts:
        return
    window = []
    for position, definition in reversed(ledger.definitions):
        if position < since:
            break
        window.append(definition)
    if window and (shortcut := _across_window(ledger, what, term, since)):
        window = [shortcut]
    atoms = statement.atoms.union(*(definition.atoms for definition in window))
    nearby = [fact for fact in ledger.facts if not atoms.isdisjoint(fact.atoms)]
    ledger.oblige(kind, what, statement, [*reversed(window), *nearby, *lemmas])
    learn_range(ledger, what, low, term, high, since)


def _across_window(ledger: Ledger, what: str, term: Term, since: int) -> Statement | None:
    """The term in atoms from before the window, where all the window's carries cancel.

    z3 checks this as an identity, which spares it solving one equation for every carry.
    """
    rest, parts = term.polynomial, [(term, 1)]
    while rest.variables and ledger.births[newest := max(rest.variables)] >= since:
        rule = ledger.rules.get(newest)
        lead = rule.polynomial.terms[newest,] if rule else 0
        in_product = any(newest in monomial and len(monomial) > 1 for monomial in rest.terms)
        if rule is None or abs(lead) != 1 or in_product:
            return None
        factor = rest.terms[newest,] * lead
        rest -= rule.polynomial * factor
        parts.append((rule, -factor))
    if any(len(monomial) > 1 and monomial not in ledger.products for monomial in rest.terms):
        return None  # a choice, which needs its cases
    ledger.oblige_identity(Kind.EXPANSION, what, Term.total(parts).text, spell(rest))
    return Statement(f"(= {ledger.linear(term).text} {spell_linearly(rest)})", (rest,))


def learn_range(
    ledger: Ledger, what: str, low: int, term: Term, high: int, since: int = -1
) -> None:
    """Records a range that is assumed or has been proved, and narrows the atoms within it."""
    fact = ledger.in_range(low, term, high)
    polynomial = term.polynomial
    if any(len(monomial) > 1 for monomial in polynomial.terms):
        return
    least, most = ledger.interval(polynomial)
    narrowed = {}
    for atom in sorted(polynomial.variables):
        weight, (first, last) = polynomial.terms[atom,], ledger.ranges[atom]
        rise, fall = (high - least) // abs(weight), (most - low) // abs(weight)
        if weight < 0:
            rise, fall = fall, rise
        if first + rise < last or last - fall > first:
            narrowed[atom] = (max(first, last - fall), min(last, first + rise))
    if narrowed:
        ranges = (between(first, atom_name(a), last) for a, (first, last) in narrowed.items())
        ledger.oblige(Kind.RANGE, what, Statement(apply("and", ranges, "true"), ()), [fact])
    for atom, (first, last) in narrowed.items():
        ledger.ranges[atom] = (first, last)
        if first == last:
            _learn_constant(ledger, atom, first)
    if len(polynomial.variables) > 1:
        ledger.facts.append(fact)
        if low == high:
            zero = _without_late_names(ledger, term - Term.number(low), since)
            ledger.rules[max(zero.polynomial.variables)] = zero


def _without_late_names(ledger: Ledger, zero: Term, since: int) -> Term:
    """A rule should explain a window's result, not an operand that was named only just now."""
    while True:
        newest = max(zero.polynomial.variables)
        rule = ledger.rules.get(newest)
        if rule is None or ledger.births[newest] != ledger.position:
            return zero
        terms, older = rule.polynomial.terms, rule.polynomial.variables - {newest}
        linear = terms[newest,] == 1 and all(len(monomial) < 2 for monomial in terms)
        if not linear or any(ledger.births[atom] >= since for atom in older):
            return zero
        rest = zero - rule * Term.number(zero.polynomial.terms[newest,])
        if all(ledger.births[atom] < since for atom in rest.polynomial.variables):
            return zero
        zero = rest


def _learn_constant(ledger: Ledger, atom: int, value: int) -> None:
    """The atom's old rule now says something about an older atom, such as a split's quotient."""
    constant = Term.of(Polynomial.variable(atom) - value)
    old = ledger.rules.get(atom)
    ledger.rules[atom] = constant
    if old is None:
        return
    rest = old - constant * Term.number(old.polynomial.terms[atom,])
    older = max(rest.polynomial.variables, default=None)
    if older is None or older in ledger.rules:
        return
    if all(monomial == (older,) for monomial in rest.polynomial.terms if older in monomial):
        ledger.rules[older] = rest
