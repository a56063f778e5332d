"""Listens to the prover's analysis, for the range of each value and the room in each obligation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import log2

from limbwright.ir.kernel import Kernel
from limbwright.ir.operations import FLAG, Code, Operation
from limbwright.ir.wellformed import Malformed, check_shape
from limbwright.prover.analysis import Analysis
from limbwright.prover.ledger import Gap, Kind, Ledger, Statement
from limbwright.prover.terms import Term
from limbwright.prover.words import Words

_ROWS_OF_KIND = {Kind.FITS: 4, Kind.RANGE: 1, Kind.BOUNDS: 1, Kind.CANONICAL: 1}


@dataclass(frozen=True)
class Usage:
    """How full one operation's result can be, in its fullest lane."""

    phase: str
    bits: float
    width: int


@dataclass(frozen=True)
class Margin:
    kind: Kind
    what: str
    phase: str
    reach: int  # by intervals alone
    limit: int

    @property
    def spare_bits(self) -> float | None:
        """None where intervals are too coarse, and z3 must use the relations between words."""
        return log2(self.limit + 1) - log2(self.reach + 1) if self.reach <= self.limit else None


class _Ledger(Ledger):
    def __init__(self) -> None:
        super().__init__()
        self.phase = ""
        self.margins: list[Margin] = []
        self._ranges: dict[str, tuple[Term, int]] = {}

    def in_range(self, low: int, term: Term, high: int) -> Statement:
        statement = super().in_range(low, term, high)
        if high >= 0:  # a negative limit has no size in bits
            self._ranges[statement.text] = (term, high)
        return statement

    def oblige(
        self, kind: Kind, what: str, goal: Statement, given: Sequence[Statement] = ()
    ) -> None:
        super().oblige(kind, what, goal, given)
        if goal.text in self._ranges:
            self.note(kind, what, *self._ranges[goal.text])

    def note(self, kind: Kind, what: str, term: Term, limit: int) -> None:
        reach = max(self.interval(term.polynomial)[1], 0)
        self.margins.append(Margin(kind, what, self.phase, reach, limit))


class _Words(Words):
    ledger: _Ledger

    def split(self, term: Term, bits: int) -> tuple[Term, Term]:
        """Notes an operand that must fit the part of a word that is read."""
        asked = len(self.ledger.obligations)
        quotient, remainder = super().split(term, bits)
        if quotient.text == "0" and len(self.ledger.obligations) > asked:
            what = f"{self.ledger.context} reads {bits} bits"
            self.ledger.note(Kind.FITS, what, term, (1 << bits) - 1)
        return quotient, remainder


class Measures(Analysis):
    """Where the analysis stops short, holds what it saw until then."""

    ledger: _Ledger

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        self.ledger = _Ledger()
        self.words = _Words(self.ledger)
        self.usage: list[Usage] = []
        self._live = {operation.results[0] for operation in kernel.live_operations()}
        with suppress(Gap, Malformed):
            check_shape(kernel)
            self.run()

    def _operation(self, operation: Operation) -> None:
        self.ledger.phase = operation.phase
        super()._operation(operation)
        result = operation.results[0]
        computed = operation.code not in (Code.CONST, Code.LOAD) and result.bits != FLAG
        if computed and result in self._live:
            most = max(self._largest(term, result.bits) for term in self._values[result])
            self.usage.append(Usage(operation.phase, log2(most + 1), result.bits))

    def _largest(self, term: Term, bits: int) -> int:
        low, high = self.ledger.interval(term.polynomial)
        mask = (1 << bits) - 1
        return high & mask if low >> bits == high >> bits else mask

    def tightest(self) -> list[Margin]:
        """A few of each kind, and no two from one phase."""
        rows: dict[Kind, dict[str, Margin]] = {kind: {} for kind in _ROWS_OF_KIND}
        for margin in sorted(self.ledger.margins, key=lambda each: each.spare_bits or 0):
            # A word that was cut to its width fills it, which says nothing about the kernel.
            if margin.kind is not Kind.FITS or margin.reach != margin.limit:
                rows.get(margin.kind, {}).setdefault(margin.phase, margin)
        return [m for kind, n in _ROWS_OF_KIND.items() for m in list(rows[kind].values())[:n]]
