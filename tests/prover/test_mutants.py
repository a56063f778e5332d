"""No mutant that breaks its contract is proved."""

from collections import Counter

import pytest

from limbwright.prover.verdict import Status, Verdict
from prover.ir_mutants import MUTATIONS, mutants, originals, outcome, trial
from prover.sketch import word_sum
from prover.verdicts import assert_proved


@pytest.mark.parametrize("count", [20, pytest.param(150, marks=pytest.mark.matrix)])
def test_no_mutant_is_wrongly_proved(count):
    outcomes = Counter(result for _, _, result in trial(count, seed=count).elements())
    assert outcomes.total() == count
    assert outcomes["wrongly proved"] == 0
    assert outcomes["refuted"] > count // 2


@pytest.mark.matrix
def test_the_originals_are_proved_and_every_mutation_applies():
    for kernels in originals().values():
        for kernel in kernels:
            assert_proved(kernel)
    assert len({mutation for _, mutation, _ in mutants(300)}) == len(MUTATIONS)


def test_the_trial_catches_a_prover_that_accepts_everything():
    def gullible(kernel, solver_tries):
        return Verdict(Status.PROVED)

    assert outcome(word_sum(2**63), gullible) == "wrongly proved"
    assert outcome(word_sum(2**63 - 1), gullible) == "equivalent"
