"""The operands on which contenders are checked and timed."""

import random
from collections.abc import Sequence

from limbwright.bench.timing import CHECKED_CALLS, Group
from limbwright.spec import Curve, Prime

BATCH = 16


def curve_groups(curve: Curve, operations: Sequence[str]) -> list[Group]:
    size, scalar_size = _bytes_in(curve.prime.modulus), _bytes_in(curve.scalars.largest)
    rng, groups = random.Random(curve.name), []
    for operation in operations:
        items = BATCH if operation == "batch" else 1
        scalars = rng.randbytes(items * scalar_size)
        points = [rng.randrange(curve.prime.modulus).to_bytes(size, "little") for _ in range(items)]
        groups.append(Group(curve.name, operation, scalars, b"".join(points), items * size, items))
    return groups


def field_groups(prime: Prime) -> list[Group]:
    p, size, rng = prime.modulus, _bytes_in(prime.modulus), random.Random(prime.name)
    a, b = rng.randrange(1, p), rng.randrange(1, p)
    chains = {
        "mul": a * pow(b, CHECKED_CALLS, p) % p,
        "sqr": pow(a, 2**CHECKED_CALLS, p),
        "inv": pow(a, (-1) ** CHECKED_CALLS, p),
    }
    # Peers read whole 64-bit limbs.
    x, y = (value.to_bytes(size + -size % 8, "little") for value in (a, b))
    return [
        Group(prime.name, operation, x, y, size, expected=value.to_bytes(size, "little"))
        for operation, value in chains.items()
    ]


def _bytes_in(value: int) -> int:
    return (value.bit_length() + 7) // 8
