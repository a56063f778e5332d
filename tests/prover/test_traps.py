"""Four ways in which a prover comes to accept broken code, and hints that try to mislead it."""

from dataclasses import replace

import pytest

from limbwright.ir.kernel import Claim, Product, Step, Vanishes
from limbwright.ir.operations import FLAG, Code
from limbwright.ir.polynomial import Polynomial
from limbwright.prover import solver
from limbwright.prover.ledger import Kind, Ledger, Statement
from limbwright.prover.terms import between
from prover.sketch import FULL, A, B, Sketch, word_sum
from prover.specimens import with_parameter
from prover.verdicts import assert_proved, assert_refuted, assert_undecided
from support.cases import Case


def dropped_carry(bound, hints):
    s = Sketch()
    (a,), (b,) = s.read("a", [bound]), s.read("b", [bound])
    total, carry = s.add_carry(a, b)
    s.body += hints(a, total, carry)
    return s.finish([total], A + B)


def no_carry(a, total, carry):
    return [Claim("no carry", ((carry, 1),), 0, 0, 0)]


def test_words_are_not_assumed_to_fit():
    assert_proved(word_sum(2**63 - 1))
    verdict = assert_refuted(word_sum(2**63))
    assert verdict.witness == {"a": [[2**63]], "b": [[2**63]]}


def test_a_dropped_carry_is_not_taken_as_zero():
    assert_proved(dropped_carry(2**63 - 1, no_carry))
    assert "is lost" in assert_refuted(dropped_carry(2**63, lambda *_: [])).reason
    assert "no carry is not confirmed" in assert_refuted(dropped_carry(2**63, no_carry)).reason


@pytest.mark.parametrize("since", [-5, 0, 2, 3, 10**9])
def test_an_obligation_is_not_its_own_premise(since):
    def repeated(a, total, carry):
        return [Claim("no carry", ((carry, 2**64), (total, 1)), 0, FULL, since)] * 2

    assert "no carry is not confirmed" in assert_refuted(dropped_carry(FULL, repeated)).reason


def test_contradictory_lemmas_prove_nothing():
    def contradictory(a, total, carry):
        return [Claim("absurd", ((a, 1), (total, 1)), 1, 0, 0), *no_carry(a, total, carry)]

    assert "absurd is not confirmed" in assert_refuted(dropped_carry(FULL, contradictory)).reason


def test_a_contract_that_no_input_meets_proves_nothing():
    ledger = Ledger()
    _, atom = ledger.fresh(5, 4, "an input")
    ledger.contract.append(between(5, atom.text, 4))
    ledger.oblige(Kind.FITS, "anything", Statement("false", (atom.polynomial,)))
    obligation, answer = solver.first_failure(ledger)
    assert (obligation.kind, answer) == (Kind.INHABITED, "unsat")


MISLEADING = {
    "empty claim": lambda a, t, c: [Claim("c", (), 1, 1, 0)],
    "zero weight": lambda a, t, c: [Claim("c", ((c, 0),), 0, 0, 0)],
    "negative weight": lambda a, t, c: [Claim("c", ((c, -1),), 0, 1, 0)],
    "cancelling weights": lambda a, t, c: [Claim("c", ((c, 1), (c, -1)), 0, 0, 0)],
    "negative limit": lambda a, t, c: [
        Claim("c", ((c, 1),), 0, 0, 0, (Product(((a, 1),), -1, ((t, 1),), FULL),))
    ],
    "false factor": lambda a, t, c: [
        Claim("c", ((c, 1),), 0, 0, 0, (Product(((c, 1),), 0, ((a, 1),), FULL),))
    ],
    "vanishing carry": lambda a, t, c: [Vanishes(c, 1)],
    "vanishing in no bits": lambda a, t, c: [Vanishes(c, 0)],
    "false step": lambda a, t, c: [Step("s", ((t, 0, 0),), 0, A + B)],
    "step that redefines an input": lambda a, t, c: [Step("a", ((t, 0, 0),), 0, A)],
    "circular step": lambda a, t, c: [Step("s", ((t, 0, 0),), 0, Polynomial.variable("s"))],
    "vast weight": lambda a, t, c: [Claim("c", ((c, 10**5000),), 0, 0, 0)],
}


@pytest.mark.parametrize("hints", MISLEADING.values(), ids=MISLEADING)
def test_no_hint_excuses_a_dropped_carry(hints):
    assert_refuted(dropped_carry(FULL, hints))


def test_a_false_hint_leaves_a_right_kernel_undecided():
    def too_tight(a, total, carry):
        return [Claim("small", ((total, 1),), 0, 5, 0)]

    assert "small is not confirmed" in assert_undecided(dropped_carry(100, too_tight))


def test_a_multiple_of_the_word_size_does_not_vanish():
    s = Sketch()
    (a,) = s.read("a", [1])
    shifted = s.emit(Code.SHL, a, imm=(32,))
    s.body.append(Vanishes(shifted, 32))
    assert_refuted(s.finish([shifted], A * 0))


def test_results_must_compose_to_the_equations():
    verdict = assert_refuted(replace(word_sum(100), equations={"r": A - B}))
    assert "does not follow its formula" in verdict.reason


def test_only_a_bit_is_split_into_cases():
    s = Sketch()
    kernel = replace(s.finish(s.read("a", [1]), A), equations={"r": A * A})
    assert_proved(kernel)
    assert_refuted(with_parameter(kernel, "a", bounds=(2,)))


def test_a_condition_must_be_a_bit():
    def select(bound):
        s = Sketch()
        (a,), (b,) = s.read("a", [bound]), s.read("b", [100])
        flag = s.emit(Code.TEST, a, widths=(FLAG,))
        return s.finish([s.emit(Code.SELECT, flag, s.constant(0), b)], A * B)

    assert_proved(select(1))
    assert "condition above 1" in assert_refuted(select(2)).reason


def test_lanes_agree_only_in_a_shared_parameter():
    def other_lane(shared):
        s = Sketch(lanes=2)
        return s.finish(s.read("a", [100], shared=shared), A, lane=1)

    assert_proved(other_lane(shared=True))
    assert_refuted(other_lane(shared=False))


def test_repeated_squaring_ends_without_a_proof():
    s = Sketch()
    x = s.add(*s.read("a", [FULL] * 2))
    for _ in range(200):
        x = s.emit(Code.MUL, x, x)
    assert "too large to expand" in assert_refuted(s.finish([x], A)).reason


def test_a_subtraction_from_words_that_have_no_names_yet_is_proved():
    options = {"layout": "2x64", "strategy": "reduction=montgomery-shifted,block=1"}
    routines = Case("q", "adx_asm", options, "2^127-1").unit().routines
    (kernel,) = (each.kernel for each in routines if each.kernel.name == "to_words")
    assert_proved(kernel)
