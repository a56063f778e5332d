"""Field elements as glue sees them: limbs that it may copy, and may not look into."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from limbwright.audit.c.bits import Bit, Bits
from limbwright.audit.c.values import require
from limbwright.audit.findings import Refusal
from limbwright.ir.kernel import Kernel, Parameter


@dataclass(frozen=True)
class Form:
    bounds: tuple[int, ...]
    positions: tuple[int, ...]
    shift: int
    limit: int | None

    @cached_property
    def largest(self) -> int:
        total = self.weigh(self.bounds)
        return total if self.limit is None else min(total, self.limit)

    def weigh(self, limbs: Sequence[int]) -> int:
        return sum(limb << at for limb, at in zip(limbs, self.positions, strict=True))

    def admits(self, limbs: Sequence[int], total: int) -> bool:
        return total <= self.largest and all(map(int.__le__, limbs, self.bounds))

    def covers(self, other: Form) -> bool:
        alike = (self.positions, self.shift) == (other.positions, other.shift)
        return alike and self.admits(other.bounds, other.largest)


class Limb:
    __slots__ = ("element",)

    def __init__(self, element: Element) -> None:
        self.element = element


class Element:
    """One lane's element, and what is known of where it came from."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self.limbs: list[Any] = [Limb(self) for _ in form.bounds]
        self.powers: dict[Element, int] = {self: 1}  # it is the product of these, mod p
        self.residue: int | None = None  # of a constant
        self.bits: Bits | None = None  # of plain words, whose bits glue may handle
        self.choice: tuple[Bit, Element, Element] | None = None  # a bit, if clear, if set

    @property
    def origin(self) -> Element:
        """The element that this one was converted from, or else itself."""
        return next(iter(self.powers)) if list(self.powers.values()) == [1] else self


@dataclass(frozen=True)
class Slot:
    """Where one lane's element lies in an array."""

    name: str
    lane: int
    indices: tuple[int, ...]
    form: Form


@dataclass(frozen=True)
class Shape:
    """An array that a kernel reads or writes."""

    bits: int
    length: int
    slots: tuple[Slot, ...]
    spare: tuple[tuple[int, int], ...]  # the index and bound of each word of no element

    @staticmethod
    def of(kernel: Kernel, parameter: Parameter) -> Shape:
        width = 1 if parameter.shared else kernel.lanes
        slots = []
        for element in parameter.elements:
            bounds = tuple(parameter.bounds[word] for word, _, _ in element.places)
            positions = tuple(position for _, _, position in element.places)
            form = Form(bounds, positions, element.shift, element.limit)
            for lane in range(kernel.lanes if kernel.lanewise else 1):
                indices = (word * width + (own + lane) % width for word, own, _ in element.places)
                slots.append(Slot(element.name, lane, tuple(indices), form))
        length = width * len(parameter.bounds)
        unused = set(range(length)).difference(*(slot.indices for slot in slots))
        spare = tuple((index, parameter.bounds[index // width]) for index in sorted(unused))
        return Shape(parameter.bits, length, tuple(slots), spare)


def element_in(cells: Sequence[Any], slot: Slot, modulus: int, what: str) -> Element:
    """Raises `Refusal` unless the slot holds one whole element, within the slot's bounds."""
    limbs, form = [cells[index] for index in slot.indices], slot.form
    if isinstance(limbs[0], Limb) and limbs == limbs[0].element.limbs:
        element = limbs[0].element
        if element.form is not form and not form.covers(element.form):
            raise Refusal(f"{what} is in another layout, or may exceed its bounds")
        return element
    if not all(isinstance(limb, int) for limb in limbs):
        raise Refusal(f"{what} is neither a constant nor an element as a kernel left it")
    require(form.admits(limbs, form.weigh(limbs)), f"{what} is a constant beyond its bounds")
    constant = Element(form)
    constant.residue = form.weigh(limbs) * pow(2, -form.shift, modulus) % modulus
    return constant
