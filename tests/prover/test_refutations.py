"""Wrong kernels are refuted, with a reason that locates the fault."""

import pytest

from limbwright.ir.operations import Code
from prover.sketch import A, B, Sketch, word_sum
from prover.specimens import field, last_round, skipping, with_parameter
from prover.verdicts import assert_proved, assert_refuted


@pytest.fixture(scope="module")
def reduce448():
    return field(2**448 - 2**224 - 1, "adx_asm", "7x64").reduce()


def test_reduce448_is_proved_with_a_last_round_of_four_limbs(reduce448):
    assert len(last_round(reduce448)) == 4
    assert_proved(reduce448)


def test_reduce448_without_its_last_round(reduce448):
    assert_refuted(skipping(reduce448, last_round(reduce448)))


def test_reduce448_with_its_last_round_one_limb_short(reduce448):
    assert_refuted(skipping(reduce448, last_round(reduce448)[-1:]))


def test_a_failure_names_the_operation_the_limb_and_the_excess():
    s = Sketch()
    a = s.read("a", [2**62 - 1] * 2, radix=51)
    limbs = [a[0], s.emit(Code.SHL, a[1], imm=(5,))]
    s.emit(Code.SHR, limbs[1], imm=(51,), name="carry1")
    reason = assert_refuted(s.finish(limbs, A, radix=51)).reason
    assert "shr `carry1` in the sketch" in reason
    assert "can reach 2^67.00, 3.00 bits above 2^64.00" in reason


def test_a_loose_output_names_its_limb_and_the_excess():
    kernel = with_parameter(word_sum(2**52 - 1), "r", bounds=(2**51 - 1,))
    reason = assert_refuted(kernel).reason
    assert "limb 0 of output r can reach 2^53.00, 2.00 bits above 2^51.00" in reason


def test_an_ifma_operand_must_fit_52_bits():
    def product(bound):
        s = Sketch()
        (a,), (b,), zero = s.read("a", [bound]), s.read("b", [2**52 - 1]), s.constant(0)
        halves = [s.emit(code, zero, a, b) for code in (Code.MADD52_LOW, Code.MADD52_HIGH)]
        return s.finish(halves, A * B, radix=52)

    assert_proved(product(2**52 - 1))
    assert "the part from bit 52 up" in assert_refuted(product(2**52)).reason


def test_densely_packed_halves_must_not_overlap():
    def packed_sum(bound):
        s = Sketch()
        operands = [s.read(name, [bound, 2**26], radix=26) for name in "ab"]
        pairs = [s.add(low, s.emit(Code.SHL, high, imm=(32,))) for low, high in operands]
        return s.finish(s.split(s.add(*pairs), 32)[::-1], A + B, radix=26)

    assert_proved(packed_sum(2**31 - 1))
    assert "the part from bit 32 up" in assert_refuted(packed_sum(2**31)).reason
