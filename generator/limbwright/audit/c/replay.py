"""Runs glue on actual numbers, with each kernel replaced by its proved equations."""

from collections.abc import Sequence
from typing import Any

from limbwright.audit.c.elements import Slot
from limbwright.audit.c.glue import Glue
from limbwright.audit.c.values import VOID, Integer, Typed, require
from limbwright.ir.kernel import Kernel
from limbwright.maths.digits import cut_at


def residue_in(cells: Sequence[Any], slot: Slot, modulus: int) -> int:
    limbs, form = [cells[index] for index in slot.indices], slot.form
    require(all(isinstance(limb, int) for limb in limbs), f"{slot.name} is read before it is set")
    require(form.admits(limbs, form.weigh(limbs)), f"{slot.name} is beyond its bounds")
    return form.weigh(limbs) * pow(2, -form.shift, modulus) % modulus


def put_residue(cells: list[Any], slot: Slot, value: int, modulus: int) -> None:
    limbs = cut_at((value << slot.form.shift) % modulus, slot.form.positions)
    for index, limb in zip(slot.indices, limbs, strict=True):
        cells[index] = limb


class Replay(Glue):
    """Shares the other's record of the code that has run, and of the calls behind a refusal."""

    def __init__(self, glue: Glue) -> None:
        super().__init__(glue.program, glue.kernels, glue.modulus)
        self.reached, self.entered, self.stack = glue.reached, glue.entered, glue.stack

    def call_kernel(self, kernel: Kernel, values: Sequence[Any]) -> None:
        require(not kernel.loop, f"kernel {kernel.name} cannot be replayed")
        arrays = [
            (p, self.shape(kernel, p), at) for p, at in zip(kernel.parameters, values, strict=True)
        ]
        given: dict[int, dict[str, int]] = {}  # by lane
        for parameter, shape, at in arrays:
            if parameter.read:
                cells = self.read(at, Integer(shape.bits), shape.length)
                for slot in shape.slots:
                    value = residue_in(cells, slot, self.modulus)
                    given.setdefault(slot.lane, {})[slot.name] = value
        for parameter, shape, at in arrays:
            if parameter.written:
                cells = [0] * shape.length
                for slot in shape.slots:
                    value = kernel.equations[slot.name].evaluate(given[slot.lane])
                    put_residue(cells, slot, value, self.modulus)
                self.write(at, Integer(shape.bits), cells)

    def assume_power(self, name: str, exponent: int, slot: Slot, cell: Integer) -> None:
        """For a function whose result has been checked on its own."""

        def raise_to(values: list[Any]) -> Typed:
            cells = self.read(values[1], cell, len(slot.indices))
            value = pow(residue_in(cells, slot, self.modulus), exponent, self.modulus)
            put_residue(cells, slot, value, self.modulus)
            self.write(values[0], cell, cells)
            return None, VOID

        self.summaries[name] = raise_to
