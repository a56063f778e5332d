"""The x86 immediates for lane permutations that repeat across a register."""

from collections.abc import Sequence


def _repeating(sources: Sequence[int], group: int) -> Sequence[int] | None:
    pattern = sources[:group]
    repeats = all(
        source == lane - lane % group + pattern[lane % group] for lane, source in enumerate(sources)
    )
    return pattern if repeats and len(pattern) == group and max(pattern) < group else None


def pair_shuffle(sources: Sequence[int]) -> int | None:
    """For pshufd, which stays within each 128-bit half and so is the quickest."""
    pattern = _repeating(sources, 2)
    return None if pattern is None else sum((0x4, 0xE)[n] << 4 * i for i, n in enumerate(pattern))


def half_shuffle(sources: Sequence[int]) -> int | None:
    """For vperm2i128, which moves whole 128-bit halves of four lanes."""
    if len(sources) != 4 or any(sources[i] % 2 or sources[i + 1] != sources[i] + 1 for i in (0, 2)):
        return None
    return sources[0] // 2 | sources[2] // 2 << 4


def quad_shuffle(sources: Sequence[int]) -> int | None:
    """For vpermq."""
    pattern = _repeating(sources, 4)
    return None if pattern is None else sum(n << 2 * i for i, n in enumerate(pattern))
