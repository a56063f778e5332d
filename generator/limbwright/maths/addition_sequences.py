"""Addition sequences: sets in which every number but 1 is the sum of two members."""

from collections.abc import Iterable
from functools import cache


def star_sequence(targets: Iterable[int]) -> tuple[int, ...]:
    """An ascending sequence through the targets in which each sum uses the number before it.

    This is the continued-fraction method: divide the largest target by the next one, and make
    the remainder a target too.
    """
    pending = {1, *targets}
    found = {1}
    while len(pending) > 1:
        largest = max(pending)
        pending.remove(largest)
        divisor = max(pending)
        quotient, remainder = divmod(largest, divisor)
        found.add(largest)
        found.update(divisor * multiple for multiple in _short_chain(quotient))
        if remainder:
            pending.add(remainder)
    return tuple(sorted(found))


def dense_sequence(targets: Iterable[int]) -> set[int]:
    """A sequence for many targets that lie close together, so that most are sums of others."""
    found = {1, *targets}
    largest = max(found)
    while largest > 1:
        below = [number for number in found if number < largest]
        if not any(largest - number in found for number in below):
            divisor = max(below)
            quotient, remainder = divmod(largest, divisor)
            found.update(divisor * multiple for multiple in _short_chain(quotient))
            found.add(remainder or 1)
        largest = max(number for number in found if number < largest)
    return found


@cache
def _short_chain(number: int) -> tuple[int, ...]:
    if number <= 3:
        return tuple(range(1, number + 1))
    # Divisors above the square root mostly repeat the chains of those below it.
    divisors = range(2, min(number, (2 << number.bit_length() // 2) + 1))
    return min((star_sequence((number, divisor)) for divisor in divisors), key=len)
