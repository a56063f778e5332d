import random

import pytest

from limbwright.maths.addition_sequences import dense_sequence, star_sequence
from limbwright.maths.chains import Chain, Step, find_chain

P25519 = 2**255 - 19
P448 = 2**448 - 2**224 - 1
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1
P521 = 2**521 - 1
SECP256K1 = 2**256 - 2**32 - 977
ORDER25519 = 2**252 + 27742317777372353535851937790883648493


def exponent_of(chain):
    """Runs the chain on exponents as a consumer would: square into the target, then multiply."""
    slots = [1] + [None] * (chain.slots - 1)
    for step in chain.steps:
        assert step.squarings > 0 or step.factor is not None
        assert step.target != step.factor
        slots[step.target] = slots[step.source] << step.squarings
        if step.factor is not None:
            slots[step.target] += slots[step.factor]
    return slots[chain.result]


def checked_length(exponent):
    chain = find_chain(exponent)
    assert exponent_of(chain) == exponent
    assert chain.slots <= 34
    return chain.squarings + chain.multiplications


def sliding_window_length(exponent, width):
    bits = f"{exponent:b}"
    length = 2 ** (width - 1) + len(bits) - len(bits[:width].rstrip("0"))
    start = bits.find("1", width)
    while start >= 0:
        length += 1
        start = bits.find("1", start + width)
    return length


def test_counts():
    chain = Chain((Step(1, 0, 2, 0), Step(1, 1, 0, 0), Step(1, 1, 3, None)), slots=2, result=1)
    assert (exponent_of(chain), chain.squarings, chain.multiplications) == (48, 5, 2)


def test_one_needs_no_step():
    assert find_chain(1) == Chain((), slots=1, result=0)


def test_a_power_of_two_is_squared_in_place():
    assert find_chain(2**1023) == Chain((Step(0, 0, 1023, None),), slots=1, result=0)


@pytest.mark.parametrize("exponent", [0, -1])
def test_an_exponent_below_one_is_refused(exponent):
    with pytest.raises(ValueError, match="at least 1"):
        find_chain(exponent)


def test_small_exponents_never_lose_to_the_binary_method():
    for exponent in range(1, 400):
        assert checked_length(exponent) <= exponent.bit_length() + exponent.bit_count() - 2


@pytest.mark.parametrize(
    ("exponent", "limit"),
    [
        pytest.param(P25519 - 2, 265, id="p25519 inverse"),
        pytest.param(P448 - 2, 460, id="p448 inverse"),
        pytest.param(P384 - 2, 399, id="p384 inverse"),
        pytest.param(P256 - 2, 267, id="p256 inverse"),
        pytest.param(P521 - 2, 533, id="p521 inverse"),
        pytest.param(SECP256K1 - 2, 270, id="secp256k1 inverse"),
        pytest.param(ORDER25519 - 2, 285, id="group order inverse"),
        pytest.param((P25519 - 5) // 8, 262, id="p25519 root"),
        pytest.param((P25519 - 1) // 2, 265, id="p25519 character"),
        pytest.param((P448 - 3) // 4, 457, id="p448 root"),
    ],
)
def test_well_known_exponents(exponent, limit):
    assert checked_length(exponent) <= limit


def test_long_runs_need_few_slots_and_few_multiplications():
    chain = find_chain(P25519 - 2)
    assert chain.multiplications <= 11
    assert chain.slots <= 5


@pytest.mark.parametrize("bits", [16, 64, 256, 381, 1024])
def test_random_exponents_never_lose_to_sliding_windows(bits):
    exponent = random.Random(bits).getrandbits(bits) | 1 << bits - 1
    assert checked_length(exponent) <= min(sliding_window_length(exponent, w) for w in range(2, 7))


def test_a_long_run_below_random_bits_is_exploited():
    exponent = 2**372 * 3**239 - 3
    assert checked_length(exponent) <= sliding_window_length(exponent, 6) - 20


def test_mixtures_of_runs_and_noise():
    rng = random.Random(1)
    for _ in range(20):
        bits = "1"
        for _ in range(rng.randrange(1, 8)):
            size = rng.randrange(1, 50)
            bits += rng.choice(["1" * size, "0" * size, f"{rng.getrandbits(size):b}"])
        assert checked_length(int(bits, 2)) <= len(bits) + bits.count("1") - 2


def test_the_same_chain_is_found_again():
    assert find_chain.__wrapped__(ORDER25519 - 2) == find_chain(ORDER25519 - 2)


def test_addition_sequences_hold_their_targets_and_are_closed():
    rng = random.Random(2)
    for _ in range(100):
        targets = set(rng.sample(range(1, 300), rng.randrange(1, 6)))
        star, dense = star_sequence(targets), dense_sequence(targets)
        assert targets <= set(star) & dense
        assert all(star[i] - star[i - 1] in star for i in range(1, len(star)))
        assert all(any(number - other in dense for other in dense) for number in dense - {1})
