"""A kernel without a clear meaning is refused before any proof begins."""

from dataclasses import replace

import pytest

from limbwright.ir.kernel import Claim, Element, Step, Vanishes
from limbwright.ir.operations import Code, Operation, Value
from limbwright.ir.polynomial import Polynomial
from prover.sketch import A, B, word_sum
from prover.specimens import with_parameter, with_statement
from prover.verdicts import assert_proved, assert_undecided

KERNEL = word_sum(100)
LOAD, _, ADD = KERNEL.body
X, TOTAL = LOAD.results[0], ADD.results[0]


def loading(*imm):
    return with_statement(KERNEL, 0, replace(LOAD, imm=imm))


def computing(code, operands, *imm):
    return with_statement(KERNEL, 2, Operation(code, (TOTAL,), operands, imm))


def followed_by(statement):
    return with_statement(KERNEL, 2, ADD, statement)


def holding(*places, name="a", **options):
    return with_parameter(KERNEL, "a", elements=(Element(name, places, **options),))


FLAWS = [
    (replace(KERNEL, body=KERNEL.body[::-1]), "used before it is defined"),
    (followed_by(ADD), "defined twice"),
    (followed_by(replace(ADD, results=(Value(0, 64, "twin"),))), "share a number"),
    (followed_by(replace(ADD, results=(Value(9, 32, "half"),))), "bad types"),
    (loading(0, 1), "bad types"),
    (loading(-2, 0), "bad types"),
    (loading(2, 0), "bad types"),
    (loading(7, 0), "bad types"),
    (loading(), "bad types"),
    (computing(Code.SHL, (X,), 64), "bad types"),
    (computing(Code.SHR, (X,), -1), "bad types"),
    (computing(Code.SHR, (X,)), "bad types"),
    (computing(Code.CONST, (), 2**64), "bad types"),
    (computing(Code.CONST, (), 1.0), "bad types"),
    (replace(computing(Code.CONST, (), 1, 2), lanes=2), "bad types"),
    (replace(computing(Code.PERMUTE, (X,), 1, 0), lanes=2), "bad types"),
    (replace(computing(Code.PERMUTE, (X,), 2, 0), lanes=2, lanewise=False), "bad types"),
    (replace(KERNEL, modulus=2**255), "modulus"),
    (replace(KERNEL, modulus=1), "modulus"),
    (replace(KERNEL, lanes=0), "lanes"),
    (replace(KERNEL, stores={}), "stores"),
    (replace(KERNEL, stores={"r": (TOTAL, TOTAL)}), "stores"),
    (replace(KERNEL, equations={}), "equations"),
    (replace(KERNEL, results={}), "results"),
    (replace(KERNEL, equations={"r": Polynomial.variable("r")}), "not read"),
    (replace(KERNEL, results={"r": Polynomial({("a",): 1.0, ("b",): 1})}), "inexact"),
    (replace(KERNEL, parameters=KERNEL.parameters[:2], stores={}), "nothing is written"),
    (with_parameter(KERNEL, "r", elements=()), "empty"),
    (with_parameter(KERNEL, "r", shared=True), "cannot be written"),
    (with_parameter(KERNEL, "a", bounds=(-1,)), "bounds"),
    (with_parameter(KERNEL, "a", bounds=(2**64,)), "bounds"),
    (holding((0, 0, 0), name="b"), "share a name"),
    (holding((-1, 0, 0)), "out of range"),
    (replace(holding((0, 1, 0)), lanes=2), "out of range"),
    (holding((0, 0, -1)), "out of range"),
    (holding((0, 0, 0), limit=-1), "out of range"),
    (followed_by(Step("s", ((TOTAL, 1, 0),), 0, A + B)), "hint"),
    (followed_by(Step("s", ((TOTAL, 0, 2**40),), 0, A + B)), "hint"),
    (followed_by(Claim("c", ((TOTAL, 0.5),), 0, 100, 0)), "hint"),
    (followed_by(Claim("c", ((TOTAL, 1),), 0, "0) (assert false", 0)), "hint"),
    (followed_by(Vanishes(TOTAL, -1)), "hint"),
]


def test_the_kernel_is_proved_without_a_flaw():
    assert_proved(KERNEL)


@pytest.mark.parametrize(("kernel", "flaw"), FLAWS, ids=[flaw for _, flaw in FLAWS])
def test_a_flaw_is_named(kernel, flaw):
    reason = assert_undecided(kernel)
    assert reason.startswith("the kernel is malformed")
    assert flaw in reason


def test_two_parameters_of_one_name_are_not_taken_for_one():
    a, b, r = KERNEL.parameters
    doubled = {"r": B * 2}
    twins = (replace(a, name="b"), b, r)
    kernel = replace(KERNEL, parameters=twins, equations=doubled, results=doubled)
    assert "parameters share a name" in assert_undecided(kernel)
