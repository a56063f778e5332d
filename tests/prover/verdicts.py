"""What the tests demand of a verdict."""

from limbwright.ir.interpreter import contract_breach
from limbwright.prover.verdict import Status, prove_kernel


def assert_proved(kernel):
    verdict = prove_kernel(kernel)
    assert verdict.status is Status.PROVED, verdict.reason


def assert_refuted(kernel):
    """Replays the witness once more, and returns the verdict."""
    verdict = prove_kernel(kernel)
    assert verdict.status is Status.REFUTED, f"{verdict.status.value}: {verdict.reason}"
    assert contract_breach(kernel, verdict.witness) in verdict.reason
    return verdict


def assert_undecided(kernel):
    """For a kernel that is malformed, or right but with a wrong hint. Returns the reason."""
    verdict = prove_kernel(kernel)
    assert verdict.status is Status.UNDECIDED, f"{verdict.status.value}: {verdict.reason}"
    return verdict.reason
