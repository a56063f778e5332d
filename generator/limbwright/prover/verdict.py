"""Proves one kernel: proved, refuted by an input that was replayed, or undecided."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from limbwright.ir.interpreter import Memory
from limbwright.ir.kernel import Kernel
from limbwright.ir.wellformed import Malformed, check_shape
from limbwright.prover import solver
from limbwright.prover.analysis import Analysis
from limbwright.prover.ledger import Gap
from limbwright.prover.witness import find_witness


class Status(Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str = ""
    witness: Memory | None = None
    obligations: Mapping[str, int] = field(default_factory=dict)  # by kind
    reached: Mapping[str, Sequence[int]] = field(default_factory=dict)  # largest stored words
    script: str | None = None  # SMT-LIB, on request


def prove_kernel(kernel: Kernel, keep_script: bool = False) -> Verdict:
    try:
        check_shape(kernel)
    except Malformed as flaw:
        return Verdict(Status.UNDECIDED, f"the kernel is malformed: {flaw}")
    analysis = Analysis(kernel)
    ledger = analysis.ledger
    gap = None
    try:
        analysis.run()
    except Gap as found:
        gap = found
    verdict = Verdict(
        Status.PROVED,
        obligations=Counter(obligation.kind.value for obligation, _ in solver.questions(ledger)),
        reached=analysis.reached,
        script=solver.script(ledger) if keep_script else None,
    )
    # A false hint can be the cause of a later gap, so z3's answers come first.
    if failure := solver.first_failure(ledger):
        obligation, answer = failure
        reason = f"{obligation.kind.value}: {obligation.what} is not confirmed (z3: {answer})"
        witness = find_witness(analysis, obligation.goal, obligation.definitions)
    elif gap:
        reason = f"{gap.kind.value}: {gap.what}"
        witness = find_witness(analysis, gap.goal, len(ledger.definitions))
    else:
        return verdict
    if witness is None:
        return replace(verdict, status=Status.UNDECIDED, reason=reason)
    inputs, breach = witness
    return replace(
        verdict, status=Status.REFUTED, reason=f"{reason}; replayed, {breach}", witness=inputs
    )
