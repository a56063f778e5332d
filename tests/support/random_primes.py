"""Draws a prime of each family, of at most a given length."""

from sympy import isprime, nextprime

_LEAST_BITS = 16
_MERSENNE_EXPONENTS = (17, 19, 31, 61, 89, 107, 127, 521, 607)


def _mersenne(generator, bits):
    return 2 ** generator.choice([k for k in _MERSENNE_EXPONENTS if k <= max(bits, 17)]) - 1


def _below_a_power(generator, bits):
    return 2**bits - generator.getrandbits(generator.randint(2, min(64, bits // 2)))


def _golden(generator, bits):
    candidates = (4**k - 2**k - 1 for k in range(max(bits // 2, 9), 7, -1))
    return next(filter(isprime, candidates), 0)


def _solinas(generator, bits):
    step = 32 if bits > 160 and generator.getrandbits(1) else 1
    places = generator.sample(range(step, bits * 7 // 8, step), generator.randint(1, 3))
    return (
        2**bits
        - 2 ** max(places)
        + sum(generator.choice((-1, 1)) << place for place in [0, *sorted(places)[:-1]])
    )


def _near_a_multiple(offset):
    def draw(generator, bits):
        zeros = generator.randint(bits // 2, bits - 6)
        return (_general(generator, bits - zeros) << zeros) + offset

    return draw


def _general(generator, bits):
    return generator.getrandbits(bits) | 1 << bits - 1


def _full_width(generator, bits):
    return nextprime(_general(generator, max(bits // 64, 1) * 64))


FAMILIES = {
    "mersenne": _mersenne,
    "pseudo_mersenne": _below_a_power,
    "full_pseudo_mersenne": lambda generator, bits: _below_a_power(generator, max(bits & -64, 64)),
    "golden": _golden,
    "solinas": _solinas,
    "montgomery_friendly": _near_a_multiple(-1),
    "high_two_adicity": _near_a_multiple(1),
    "above_a_power": lambda generator, bits: nextprime(2 ** (bits - 1)),
    "general": lambda generator, bits: nextprime(_general(generator, bits)),
    "full_width": _full_width,
    "one_limb": lambda generator, bits: _general(generator, generator.randint(_LEAST_BITS, 64)),
}


def draw_prime(family, generator, most_bits):
    while True:
        candidate = FAMILIES[family](generator, generator.randint(_LEAST_BITS, most_bits))
        if candidate.bit_length() >= _LEAST_BITS and isprime(candidate):
            return candidate
