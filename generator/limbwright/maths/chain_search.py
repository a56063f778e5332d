"""The search for a short addition chain.

A dictionary of powers is computed first, and the exponent is then spelled from the top with as few
of them as possible. A dictionary has a table of small powers (the windows) and a ladder of long
runs of ones, 2^n - 1. Either may be trivial. The work is bounded by counts, never by the clock.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from limbwright.maths.addition_sequences import dense_sequence, star_sequence

_SHORT_RUN = 6  # runs up to this length belong to the table
_WIDEST_WINDOW = 8
_MOST_WINDOWS = 32  # each is a live temporary
_LADDERS_TRIED = 10
_REFINING_BITS = 60_000  # the refinement spells this many bits in all


class Rule(NamedTuple):
    """A power as (source << squarings) + factor. A factor of 0 is no multiplication."""

    source: int
    squarings: int
    factor: int

    @property
    def operands(self) -> tuple[int, ...]:
        return (self.source, self.factor) if self.factor else (self.source,)


Recipe = dict[int, Rule]
"""How each power comes from smaller ones, down to 1."""


class _Ladder(NamedTuple):
    seeds: frozenset[int]  # the short runs that the table must supply
    rules: Recipe


class _Candidate(NamedTuple):
    cost: tuple[int, int]  # operations, then multiplications
    recipe: Recipe
    windows: frozenset[int]  # the small powers that spell the exponent
    ladder: _Ladder


def search(exponent: int) -> Recipe:
    speller = _Speller(exponent)
    window_sets = _window_sets(speller.bits)
    candidates = [
        speller.spell(windows, ladder)
        for ladder in _ladders(speller.bits)
        for windows in window_sets
    ]
    best = min((c for c in candidates if _is_modest(c)), key=lambda candidate: candidate.cost)
    return _fuse_squarings(_refine(speller, best).recipe)


def _is_modest(candidate: _Candidate) -> bool:
    runs = candidate.recipe.keys() & candidate.ladder.rules.keys()
    return len(candidate.windows) + len(runs) <= _MOST_WINDOWS


def _ones(length: int) -> int:
    return (1 << length) - 1


def _window_sets(bits: str) -> list[frozenset[int]]:
    """What sliding windows of each width meet between the long runs, and two full tables."""
    pieces = ["0" if len(run) > _SHORT_RUN else run for run in bits.split("0")]
    rest = "0".join(pieces)
    sets = []
    for width in range(1, _SHORT_RUN + 1):
        windows = set()
        start = rest.find("1")
        while start >= 0:
            windows.add(int(rest[start : start + width].rstrip("0"), 2))
            start = rest.find("1", start + width)
        sets.append(frozenset(windows))
    sets += [frozenset(range(1, limit, 2)) for limit in (24, 48)]
    return list(dict.fromkeys(sets))


def _ladders(bits: str) -> list[_Ladder]:
    """No ladder, and the most promising one for each of a few sets of seeds."""
    leading, *others = (len(run) for run in bits.split("0") if run)
    runs = Counter(length for length in others if length > _SHORT_RUN)
    # Windows cover most short runs, so these only tip the balance.
    runs.update({length for length in others if length <= _SHORT_RUN})

    def estimate(lengths: tuple[int, ...]) -> int:
        # Squarings within the leading run are needed anyway; those beyond it are extra.
        start = max(length for length in lengths if length <= leading)
        terms = sum(count * _pieces(run, lengths) for run, count in runs.items())
        return len(lengths) + lengths[-1] - start + _pieces(leading - start, lengths) + terms

    ladders = {frozenset[int](): _Ladder(frozenset(), {})}
    for lengths in sorted(set(_run_lengths(leading, runs)), key=lambda s: (estimate(s), s)):
        ladder = _ladder(lengths)
        ladders.setdefault(ladder.seeds, ladder)
        if len(ladders) > _LADDERS_TRIED:
            break
    return list(ladders.values())


def _run_lengths(leading: int, runs: Counter[int]) -> Iterator[tuple[int, ...]]:
    """Addition sequences for the lengths of the runs that a ladder might hold."""
    if leading > _SHORT_RUN:
        shorter = sorted((run for run in runs if run < leading), reverse=True)[:3]
        for count in range(len(shorter) + 1):
            for wanted in combinations(shorter, count):
                for helper in range(1, min(leading, 80)):
                    yield star_sequence((leading, helper, *wanted))
    # A later run that is longer than the leading one is built from pieces of middling length.
    for top in range(max(leading, _SHORT_RUN) + 1, min(max(runs, default=0), 48) + 1):
        for helper in (*range(1, _SHORT_RUN + 1), leading):
            yield star_sequence((top, helper))


def _pieces(run: int, lengths: tuple[int, ...]) -> int:
    count = 0
    for length in reversed(lengths):
        count += run // length
        run %= length
    return count


def _ladder(lengths: tuple[int, ...]) -> _Ladder:
    rules = {
        _ones(length): Rule(_ones(previous), length - previous, _ones(length - previous))
        for previous, length in pairwise(lengths)
        if length > _SHORT_RUN
    }
    operands = {operand for rule in rules.values() for operand in rule.operands}
    return _Ladder(frozenset(operands - rules.keys()), rules)


def _table(targets: frozenset[int]) -> Recipe:
    members = dense_sequence(targets)
    # Operands that are targets come first, so that a helper which nothing needs drops out.
    operands = sorted(members, key=lambda member: (member not in targets, -member))
    table = {}
    for member in members - {1}:
        if member % 2 == 0 and member // 2 in members:
            table[member] = Rule(member // 2, 1, 0)
        else:
            source = next(operand for operand in operands if member - operand in members)
            table[member] = Rule(source, 0, member - source)
    return table


class _Speller:
    """Spells one exponent with the fewest terms of a dictionary."""

    def __init__(self, exponent: int) -> None:
        self.exponent = exponent
        self.bits = bits = f"{exponent:b}"
        # For each one bit, lowest first: its index, the run from there on, and the odd windows.
        self.places: list[tuple[int, int, list[int]]] = []
        run = 0
        for start in reversed(range(len(bits))):
            run = run + 1 if bits[start] == "1" else 0
            if run:
                ends = range(start + 1, min(start + _WIDEST_WINDOW, len(bits)) + 1)
                windows = [int(bits[start:end], 2) for end in ends if bits[end - 1] == "1"]
                self.places.append((start, run, windows))
        self.next_one = [(bits + "1").find("1", start) for start in range(len(bits) + 1)]

    def spell(self, windows: frozenset[int], ladder: _Ladder) -> _Candidate:
        table = _table(windows | ladder.seeds)
        rules = table | ladder.rules
        size = len(self.bits)
        counts, choices = self._fewest_terms({1, *table}, ladder)
        prefixes = [t for t in (1, *rules) if self.bits.startswith(f"{t:b}")]
        power = min(
            prefixes, key=lambda t: (counts[self.next_one[t.bit_length()]] - t.bit_length(), -t)
        )
        terms = {power}
        end = power.bit_length()
        while (start := self.next_one[end]) < size:
            term = choices[start]
            shift = start + term.bit_length() - end
            rule = Rule(power, shift, term)
            power, end = (power << shift) + term, end + shift
            rules.setdefault(power, rule)
            terms.add(term)
        if end < size:
            rules.setdefault(self.exponent, Rule(power, size - end, 0))
        recipe = _needed(rules, self.exponent)
        multiplications = sum(rule.factor > 0 for rule in recipe.values())
        squarings = sum(rule.squarings for rule in recipe.values())
        cost = (squarings + multiplications, multiplications)
        return _Candidate(cost, recipe, frozenset(terms - ladder.rules.keys()), ladder)

    def _fewest_terms(self, table: set[int], ladder: _Ladder) -> tuple[list[int], list[int]]:
        """For each one bit: how many terms spell the bits from there down, and the first."""
        counts = [0] * len(self.next_one)
        choices = [0] * len(self.next_one)
        next_one = self.next_one
        runs = [(term.bit_length(), term) for term in ladder.rules]
        for start, run, windows in self.places:
            terms = [window for window in windows if window in table]
            if run > _SHORT_RUN:
                terms += [term for length, term in runs if length <= run]
            fewest = len(counts)
            for term in terms:
                count = counts[next_one[start + term.bit_length()]]
                if count <= fewest:
                    fewest, choices[start] = count, term
            counts[start] = fewest + 1
        return counts, choices


def _needed(rules: Recipe, exponent: int) -> Recipe:
    recipe = {}
    pending = [exponent]
    while pending:
        power = pending.pop()
        if power > 1 and power not in recipe:
            recipe[power] = rule = rules[power]
            pending += (rule.source, rule.factor)
    return recipe


def _refine(speller: _Speller, best: _Candidate) -> _Candidate:
    """Drop or add one window at a time for as long as that helps."""
    frequency = Counter(window for _, _, windows in speller.places for window in windows)
    # A window saves about one multiplication for each further one bit that it covers.
    promising = sorted(frequency, key=lambda w: (-frequency[w] * (w.bit_count() - 1), w))[:48]
    budget = _REFINING_BITS // max(len(speller.bits), 256)
    improved = True
    while improved:
        improved = False
        for window in dict.fromkeys((1, *sorted(best.windows, reverse=True), *promising)):
            if budget == 0:
                return best
            budget -= 1
            candidate = speller.spell(best.windows ^ {window}, best.ladder)
            if candidate.cost < best.cost and _is_modest(candidate):
                best, improved = candidate, True
    return best


def _fuse_squarings(recipe: Recipe) -> Recipe:
    """Fold a square that is read once, as a source, into its reader."""
    readers = Counter(operand for rule in recipe.values() for operand in rule.operands)
    fused: Recipe = {}
    for power, rule in sorted(recipe.items()):
        inner = fused.get(rule.source)
        if inner and not inner.factor and readers[rule.source] == 1:
            del fused[rule.source]
            rule = Rule(inner.source, inner.squarings + rule.squarings, rule.factor)
        fused[power] = rule
    return fused
