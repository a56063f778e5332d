"""Sets every function in a curve's header against the reference ladder."""

import random
from itertools import cycle, islice

from support.expectations import Expectation, assert_met, stale
from support.ladder_reference import Reference

_LONG_BATCHES = (65, 130)  # one inversion serves 64 points
_MOST_EMULATED_SCALAR_BYTES = 12  # in a long batch


def check_curve(build):
    reference, generator = Reference(build.unit.subject), random.Random(0)
    parts = (_variable_base, _fixed_base, _batches, _own_loop)
    assert_met(build, (each for part in parts for each in part(build, reference, generator)))


def expect_scalarmult(build, each):
    args = [stale(len(each.result)), each.scalar, each.point]
    return Expectation(f"{build.unit.identifier}_scalarmult", args, {0: each.result}, each.status)


def _scalars(reference, generator):
    size = reference.scalar_size
    return [bytes(size), b"\xff" * size, *(generator.randbytes(size) for _ in range(3))]


def _variable_base(build, reference, generator):
    points = [reference.draw_point(generator, twist) for twist in (False, True) for _ in range(3)]
    inputs = zip(cycle(_scalars(reference, generator)), points + reference.awkward_points())
    computed = [reference.multiply(scalar, point) for scalar, point in inputs]
    for each in (*computed, *reference.known_answers()):
        yield expect_scalarmult(build, each)
    for source in (1, 2):
        yield expect_scalarmult(build, computed[2]).in_place(0, source)


def _fixed_base(build, reference, generator):
    name, base = f"{build.unit.identifier}_scalarmult_base", reference.encoded(reference.curve.base)
    for scalar in _scalars(reference, generator):
        each = reference.multiply(scalar, base)
        plain = Expectation(name, [stale(reference.size), scalar], {0: each.result}, each.status)
        yield plain
    yield plain.in_place(0, 1)


def _batches(build, reference, generator):
    def expect(batch):
        scalars, points, results = (
            b"".join(getattr(each, part) for each in batch)
            for part in ("scalar", "point", "result")
        )
        status = min((each.status for each in batch), default=0)
        args = [stale(len(results)), scalars, points, len(batch)]
        return Expectation(f"{build.unit.identifier}_scalarmult_batch", args, {0: results}, status)

    def drawn(point):
        return reference.multiply(generator.randbytes(reference.scalar_size), point)

    # Eleven, so that results in the wrong lane or the wrong group of 64 differ from the right ones.
    ordinary = [drawn(generator.randbytes(reference.size)) for _ in range(11)]
    low_order = cycle([drawn(reference.encoded(x)) for x in reference.low_order])
    lanes = build.unit.target.lanes
    sizes = sorted({0, 1, lanes - 1, lanes, lanes + 1})
    if build.platform.name == "native" or reference.scalar_size <= _MOST_EMULATED_SCALAR_BYTES:
        sizes += _LONG_BATCHES
    for size in sizes:
        batch = list(islice(cycle(ordinary), size))
        yield expect(batch)
        if size:
            batch[generator.randrange(size)] = next(low_order)
            yield from (expect(batch).in_place(0, source) for source in (1, 2))


def _own_loop(build, reference, generator):
    point = reference.draw_point(generator, on_twist=False)
    for k in (0, 1, 2, 3, generator.getrandbits(70) | 1):
        bits = bytes(k >> place & 1 for place in reversed(range(k.bit_length())))
        result = reference.unclamped(k, point)
        args = [stale(reference.size), bits, len(bits), point]
        yield Expectation("own_ladder", args, {0: result}, reference.status(result))
