"""The proof of inversion by divsteps accepts the real kernels, and refuses damaged ones."""

import random
from dataclasses import replace
from functools import cache

import pytest

from limbwright.ir import divsteps
from limbwright.ir.interpreter import contract_breach
from limbwright.ir.operations import Code, Operation
from limbwright.kernels.divsteps import divsteps_kernel
from limbwright.kernels.gcd import GcdKernels
from limbwright.project.proving import prove_units
from limbwright.prover import divsteps as analysis
from limbwright.prover.inversion import gcd_breach
from limbwright.prover.verdict import Status, prove_kernel
from limbwright.prover.witness import divstep_inputs
from limbwright.targets import TARGETS
from support.cases import Case

P = 2**127 - 1


def test_the_bound_is_the_published_one():
    assert [divsteps.steps_needed(bits) for bits in (255, 256, 384, 521)] == [588, 590, 885, 1201]


def test_the_rule_reaches_the_gcd_within_the_bound():
    for f in range(1, 128, 2):
        for g in range(f + 1):
            steps = divsteps.steps_needed(7)
            _, (u, v, q, r) = divsteps.transition(0, f, g, steps)
            divisor = abs(u * f + v * g) >> steps
            assert q * f + r * g == 0 and f % divisor == g % divisor == 0


@pytest.mark.parametrize("target", ["c64", "c32"])
def test_the_kernel_is_proved_and_meets_its_contract(target):
    kernel = divsteps_kernel(TARGETS[target])
    assert prove_kernel(kernel).status is Status.PROVED
    inputs = list(divstep_inputs(kernel))[:50]
    assert [contract_breach(kernel, each) for each in inputs] == [None] * 50


def mutants(kernel):
    """One change to one operation each."""
    others = {Code.ADD: Code.SUB, Code.SUB: Code.ADD, Code.MUL: Code.ADD, Code.SHR: Code.SHL}
    for index, old in enumerate(kernel.body):
        assert isinstance(old, Operation)
        changes = [replace(old, code=others[old.code])] if old.code in others else []
        if old.code in (Code.CONST, Code.SHR):
            changes += [replace(old, imm=(old.imm[0] + step,)) for step in (-1, 1)]
        if old.code in (Code.SELECT, Code.SUB, Code.SUB_BORROW):
            changes.append(replace(old, operands=(*old.operands[:-2], *old.operands[:-3:-1])))
        for new in changes:
            yield replace(kernel, body=(*kernel.body[:index], new, *kernel.body[index + 1 :]))


@pytest.mark.parametrize(
    ("target", "count"), [("c32", 25), pytest.param("c64", None, marks=pytest.mark.exhaustive)]
)
def test_no_wrong_mutant_is_proved(target, count):
    every = list(mutants(divsteps_kernel(TARGETS[target])))
    refuted = 0
    for mutant in random.Random(0).sample(every, count or len(every)):
        status = prove_kernel(mutant).status
        refuted += status is Status.REFUTED
        if status is Status.PROVED:
            assert not any(contract_breach(mutant, each) for each in divstep_inputs(mutant))
    assert refuted > 0.8 * (count or len(every))


def test_stages_that_skip_or_repeat_a_step_prove_nothing():
    kernel = divsteps_kernel(TARGETS["c32"])
    first, second, third, *rest = kernel.stages
    for stages in ((first, third, *rest), (first, second, second, *rest), (second, third, *rest)):
        assert prove_kernel(replace(kernel, stages=stages)).status is not Status.PROVED


def test_z3_refuses_the_lemmas_for_a_rule_that_grows(monkeypatch):
    def growing(positive, odd):
        return replace(divsteps.rule(positive, odd), matrix=(6, 0, int(odd), 1))

    monkeypatch.setattr(analysis, "rule", growing)
    assert "do not grow" in prove_kernel(divsteps_kernel(TARGETS["c32"])).reason


@cache
def unit():
    return Case("f", "c64", {"strategy": "inversion=divsteps"}, hex(P)).unit()


def with_equation(kernel, name, change):
    return replace(kernel, equations={**kernel.equations, name: change(kernel.equations[name])})


def with_parameter(kernel, index, **changes):
    parameters = list(kernel.parameters)
    parameters[index] = replace(parameters[index], **changes)
    return replace(kernel, parameters=tuple(parameters))


def swapped(kernel, first):
    each = kernel.parameters
    return replace(
        kernel, parameters=(*each[:first], each[first + 1], each[first], *each[first + 2 :])
    )


@pytest.mark.parametrize(
    ("part", "change", "complaint"),
    [
        ("batches", lambda n: n - 1, "fewer steps"),
        ("batches", lambda n: n + 3, "starting values"),
        ("per_round", lambda n: 4, "more than the low word"),
        ("per_round", lambda n: 2, "does not fit its words"),
        ("offset_bit", lambda n: n - 1, "f and g do not fit"),
        ("start", lambda k: with_equation(k, "e", lambda x: x * 2), "starting values"),
        ("remainders", lambda k: replace(k, modulus=P), "off by a multiple"),
        ("remainders", lambda k: with_equation(k, "new_g", lambda x: x + 2**60), "new_g is wrong"),
        ("remainders", lambda k: with_parameter(k, 2, bounds=(2**64 - 1, 7)), "laid out"),
        ("remainders", lambda k: with_parameter(k, 0, bounds=(2**61, 1, 1, 15)), "not cut"),
        ("remainders", lambda k: swapped(k, 2), "misplaced"),
        ("remainders", lambda k: replace(k, loop=True), "loops"),
        ("cofactors", lambda k: with_equation(k, "new_e", lambda x: -x), "are misupdated"),
        ("cofactors", lambda k: with_parameter(k, 3, bounds=(2**60,) * 4), "not an entry"),
        ("cofactors", lambda k: with_parameter(k, 1, bounds=(1, 1)), "laid out"),
        ("cofactors", lambda k: GcdKernels(P - 24, TARGETS["c64"]).cofactors(), "another modulus"),
        ("finish", lambda k: with_equation(k, "r", lambda x: -x), "the sign"),
        ("from_words", lambda k: with_parameter(k, 1, bounds=(2**64 - 1, 1)), "does not fit"),
    ],
)
def test_kernels_that_do_not_fit_together_are_refused(part, change, complaint):
    gcd = unit().gcd
    assert gcd_breach(gcd) is None
    assert complaint in gcd_breach(replace(gcd, **{part: change(getattr(gcd, part))}))


@pytest.mark.matrix
def test_only_divsteps_add_an_assumption():
    fermat = Case("f", "c64", {"strategy": "inversion=fermat"}, hex(P)).unit()
    assumed = [
        [name for name in proof.verdicts if "assuming" in name]
        for proof in prove_units([unit(), fermat])
    ]
    assert len(assumed[0]) == 1 and assumed[1] == []
