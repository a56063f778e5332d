"""One test for each class of bug that has shipped in other field arithmetic."""

from limbwright.ir.operations import Code
from limbwright.prover.handovers import handover_breach, held
from prover.sketch import P25519, A, B, Sketch
from prover.specimens import (
    UNSATURATED,
    field,
    last_round,
    rewired,
    skipping,
    small_ladder,
    with_parameter,
)
from prover.verdicts import assert_proved, assert_refuted


def value_of(words):
    return sum(lanes[0] << 64 * index for index, lanes in enumerate(words))


def test_a_carry_added_to_the_wrong_limb():
    def chain(targets):
        s = Sketch()
        limbs = s.read("a", [2**60] * 5, radix=51)
        for source, target in enumerate(targets):
            carry, limbs[source] = s.split(limbs[source], 51)
            limbs[target] = s.add(limbs[target], carry)
        return s.finish(limbs, A, radix=51)

    assert_proved(chain((1, 2, 3, 4)))
    assert_refuted(chain((1, 2, 4, 4)))


def test_a_fold_that_can_itself_carry():
    add = field(P25519, "adx_asm", "4x64").add()
    assert_proved(add)
    witness = assert_refuted(skipping(add, last_round(add))).witness
    assert value_of(witness["a"]) + value_of(witness["b"]) >= 2**257 - 38


def test_a_subtraction_that_needs_two_corrections():
    sub = field(P25519, "adx_asm", "4x64").sub()
    assert_proved(sub)
    witness = assert_refuted(skipping(sub, last_round(sub))).witness
    assert value_of(witness["b"]) - value_of(witness["a"]) > 2**256 - 38


def test_too_small_a_multiple_of_p():
    def difference(multiple):
        s = Sketch()
        a, b = (s.read(name, [2**52] * 5, radix=51) for name in "ab")
        bias = [multiple * digit for digit in (2**51 - 19, *[2**51 - 1] * 4)]
        lifted = [s.add(x, s.constant(digit)) for x, digit in zip(a, bias, strict=True)]
        limbs = [s.emit(Code.SUB, x, y) for x, y in zip(lifted, b, strict=True)]
        return s.finish(limbs, A - B, radix=51)

    assert_proved(difference(4))
    assert "can fall to -2^" in assert_refuted(difference(2)).reason


def test_an_output_too_loose_for_the_next_function():
    kernels = field(P25519, "c64", "5x51", **UNSATURATED)
    closed, lazy, operand = kernels.add(), kernels.add_lazy(), held(kernels.mul(), "a")
    assert_proved(closed)
    assert handover_breach(held(closed, "r"), operand) is None
    assert "limb 0 can reach" in handover_breach(held(lazy, "r"), operand)
    understated = with_parameter(lazy, "r", bounds=operand[0].bounds)
    assert "output bounds" in assert_refuted(understated).reason


def test_values_from_p_upwards_left_unreduced():
    to_words = field(P25519, "adx_asm", "4x64").to_words()
    assert_proved(to_words)
    selects = [each for each in to_words.live_operations() if each.code is Code.SELECT][-4:]
    unsubtracted = rewired(to_words, {each.results[0]: each.operands[2] for each in selects})
    assert f"above {P25519 - 1:#x}" in assert_refuted(unsubtracted).reason


def test_one_parallel_carry_round_where_ifma_needs_a_chain():
    def carried_product(parallel):
        s = Sketch()
        a, (b,) = s.read("a", [2**60 - 1, 2**60 - 1, 2**40], radix=52), s.read("b", [2**52 - 1])
        first, low = s.split(a[0], 52)
        second, middle = s.split(a[1] if parallel else s.add(a[1], first), 52)
        limbs = [low, s.add(middle, first) if parallel else middle, s.add(a[2], second)]
        columns = [s.constant(0)] * 4
        for index, limb in enumerate(limbs):
            columns[index] = s.emit(Code.MADD52_LOW, columns[index], limb, b)
            columns[index + 1] = s.emit(Code.MADD52_HIGH, columns[index + 1], limb, b)
        return s.finish(columns, A * B, radix=52)

    assert_proved(carried_product(parallel=False))
    assert_refuted(carried_product(parallel=True))


def test_an_unreduced_input_entering_a_ladder():
    ladder = small_ladder()
    assert_proved(ladder)
    base = held(ladder, "X1")
    unreduced = with_parameter(ladder, "base", bounds=(*base[0].bounds[:-1], 2**33 - 1))
    assert "limb 3 can reach" in handover_breach(held(unreduced, "X1"), base)
    assert_refuted(unreduced)
