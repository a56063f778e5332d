"""Rewrites AVX2 code into shorter encodings of the same work.

A long ladder step falls out of the processor's cache of decoded instructions, and can then take
twice as long. That cache holds more of a step whose instructions are short.
"""

import re
from collections import Counter
from collections.abc import Sequence

_SLOT = re.compile(r"(\d*)\(%rsp\)")
_COMMUTING = re.compile(r"(vp(?:addq|and|xor|muludq)) (%.mm(?:[89]|1\d)), (%.mm[0-7]), ")
_REACH = 128  # of a one-byte displacement, either way
_LEAST_USES = 12  # that repay setting a register up


def with_short_encodings(
    body: Sequence[str], size: int, spare: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The code that sets up the spare registers, and the new body. `size` is that of a stack slot.

    The busiest slots move to the bottom of the frame, where each spare register reaches a few
    of them with a one-byte displacement.
    """
    uses = Counter(int(offset or 0) for line in body for offset in _SLOT.findall(line))
    busiest = [offset for offset, _ in uses.most_common()]
    places = {offset: f"{rank * size or ''}(%rsp)" for rank, offset in enumerate(busiest)}
    setup, count = [], 2 * _REACH // size
    for register, first in zip(spare, range(_REACH // size, len(busiest), count), strict=False):
        reached = busiest[first : first + count]
        if sum(uses[offset] for offset in reached) >= _LEAST_USES:
            setup.append(f"lea {first * size + _REACH}(%rsp), {register}")
            places |= {o: f"{i * size - _REACH or ''}({register})" for i, o in enumerate(reached)}
    moved = (_SLOT.sub(lambda match: places[int(match[1] or 0)], line) for line in body)
    # The two-byte prefix cannot name a high register as the first operand.
    return setup, [_COMMUTING.sub(r"\1 \3, \2, ", line) for line in moved]
