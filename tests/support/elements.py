"""A field's C types as Python sees them: raw limbs in every lane, and the numbers they hold."""

from dataclasses import dataclass

from limbwright.ir.interpreter import bounds_breach, element_sum
from limbwright.prover.witness import bounded_input
from support.expectations import Decoded, stale


@dataclass(frozen=True)
class Operand:
    raw: bytes
    values: list[int]  # by lane, mod p


class ElementType:
    """The type of the operand `a` of the named kernel."""

    def __init__(self, build, kernel_name):
        kernels = {routine.kernel.name: routine.kernel for routine in build.unit.routines}
        self._build, self._kernel = build, kernels[kernel_name]
        self._parameter = next(each for each in self._kernel.parameters if each.name == "a")
        [self.element] = self._parameter.elements
        self._p, self._lanes = self._kernel.modulus, build.unit.target.lanes
        self.size = len(self._parameter.bounds) * self._lanes * self._parameter.bits // 8
        self.stale = stale(self.size)

    def drawn(self, pick):
        """Any valid limbs, where `pick` chooses each given its bound."""
        lanes = [bounded_input(self._kernel, pick)["a"] for _ in range(self._lanes)]
        return self._operand([[word[0] for word in words] for words in lanes])

    def holding(self, values, unreduced=False):
        """With `unreduced`, p is added wherever the type has room for it."""
        lanes = []
        for value in values:
            total = (value << self.element.shift) % self._p
            above = self.split(total + self._p)
            fits = bounds_breach(self._parameter, [[limb] for limb in above]) is None
            lanes.append(above if unreduced and fits else self.split(total))
        return self._operand(lanes)

    def split(self, total):
        limbs = []
        for _, _, position in reversed(self.element.places):
            limb, total = divmod(total, 1 << position)
            limbs.insert(0, limb)
        return limbs

    def interleaved(self, lanes):
        limbs = (limb for word in zip(*lanes, strict=True) for limb in word)
        return self._build.pack(limbs, self._parameter.bits)

    def wanted(self, values):
        """An output of one element, or several in a row, that is within the type's bounds."""
        return Decoded(self._decode, [value % self._p for value in values])

    def _operand(self, lanes):
        raw = self.interleaved(lanes)
        return Operand(raw, self._decode(raw))

    def _decode(self, raw):
        values, scale = [], pow(2, -self.element.shift, self._p)
        for start in range(0, len(raw), self.size):
            limbs = self._build.unpack(raw[start : start + self.size], self._parameter.bits)
            for lane in range(self._lanes):
                words = [[limb] for limb in limbs[lane :: self._lanes]]
                breach = bounds_breach(self._parameter, words)
                values.append(breach or element_sum(self.element, words) * scale % self._p)
        return values
