"""Secret bytes and words in glue, bit by bit. Each bit is an exclusive or of named atoms.

Moves, shifts, masks and exclusive ors are exact. Any other operation gives atoms that are named
for it and its operands, so bits that compare equal are equal.
"""

from collections.abc import Hashable, Iterable, Sequence

from limbwright.audit.c.values import Integer, require

Bit = frozenset[int]
Bits = tuple[Bit, ...]  # lowest first
Word = int | Bits
ZERO: Bit = frozenset()
ONE: Bit = frozenset({0})


def spelled(word: Word, width: int) -> Bits:
    if not isinstance(word, int):
        return word
    return tuple(ONE if word >> i & 1 else ZERO for i in range(width))


def joined(words: Iterable[Word], width: int) -> Bits:
    return tuple(bit for word in words for bit in spelled(word, width))


def fitted(bits: Sequence[Bit], width: int) -> Bits:
    return (*bits[:width], *(ZERO,) * (width - len(bits)))


def largest(word: Word) -> int:
    return word if isinstance(word, int) else sum(1 << i for i, bit in enumerate(word) if bit)


def settled(bits: Bits, kind: Integer) -> Word:
    """The number, if no bit is secret."""
    return kind.wrap(largest(bits)) if all(map(ONE.issuperset, bits)) else bits


def resized(bits: Bits, source: Integer, target: Integer) -> Word:
    fill = bits[-1] if source.signed else ZERO
    return settled(bits[: target.bits] + (fill,) * (target.bits - source.bits), target)


class Atoms:
    def __init__(self) -> None:
        self._named: dict[Hashable, Bits] = {}
        self._count = 1

    def named(self, name: Hashable, width: int) -> Bits:
        key = name, width
        if (bits := self._named.get(key)) is None:
            bits = self._named[key] = tuple(frozenset({self._count + i}) for i in range(width))
            self._count += width
        return bits

    def both(self, a: Bit, b: Bit) -> Bit:
        if not a or b == ONE or a == b:
            return a
        return b if not b or a == ONE else self.named(frozenset({a, b}), 1)[0]

    def either(self, a: Bit, b: Bit) -> Bit:
        return a ^ b ^ self.both(a, b) if a and b else a or b

    def choose(self, bit: Bit, if_clear: Bits, if_set: Bits) -> Bits:
        return tuple(a ^ self.both(bit, a ^ b) for a, b in zip(if_clear, if_set, strict=True))

    def apply(self, sign: str, left: Word, right: Word, kind: Integer) -> Word:
        width = kind.bits
        a, b = spelled(left, width), () if sign in ("<<", ">>") else spelled(right, width)
        if sign == "^":
            bits = tuple(x ^ y if x and y else x or y for x, y in zip(a, b, strict=True))
        elif sign in "&|":
            bits = tuple(map(self.both if sign == "&" else self.either, a, b))
        elif sign == ">>" and isinstance(right, int):
            require(not (kind.signed and a[-1]), "a secret that may be negative is shifted")
            bits = a[right:] + (ZERO,) * right
        elif sign == "<<" and isinstance(right, int):
            require(not (kind.signed and any(a[-1 - right :])), "signed arithmetic may overflow")
            bits = (ZERO,) * right + a[: width - right]
        else:
            bits = self._arithmetic(sign, a, b, kind)
        return settled(bits, kind)

    def _arithmetic(self, sign: str, a: Bits, b: Bits, kind: Integer) -> Bits:
        width, x, y = kind.bits, largest(a), largest(b)
        if sign == "-" and x == 0 and y == 1:
            return (b[0],) * width
        most = {"+": x + y, "-": max(x, y), "*": x * y}[sign]
        require(not (kind.signed and most >> width - 1), "signed arithmetic may overflow")
        lowest = (x & -x) * (y & -y) if sign == "*" else (x | y) & -(x | y)
        start, end = lowest.bit_length() - 1, width if sign == "-" else most.bit_length()
        atoms = self.named((sign, a, b), width)
        return tuple(bit if start <= i < end else ZERO for i, bit in enumerate(atoms))
