"""Checks a formula's public functions: its conversions, and the call of its kernel."""

from typing import Any

from limbwright.audit.c import bits
from limbwright.audit.c.glue import Glue, Held
from limbwright.audit.c.values import BYTE, SIZE, Object, require
from limbwright.units.formulas import FormulaUnit

_SAMPLE_COUNTS = (0, 1, 3)


class _FormulaChecks:
    def __init__(self, glue: Glue, unit: FormulaUnit) -> None:
        self.glue, self.unit, self.id, self.kernel = glue, unit, unit.identifier, unit.kernel
        self.shapes = {each.name: glue.shape(self.kernel, each) for each in self.kernel.parameters}
        self.names = {array.name: array.elements for array in unit.arrays}
        self.width = 8 * -(-glue.modulus.bit_length() // 8)

    def check(self) -> None:
        glue = self.glue
        for name in self.names:
            if name != "outputs":
                fact = "converts each value's own bytes"
                with glue.checking(f"{self.id}_load_{name}", fact, proves=True):
                    self._load(name)
            if name != "inputs":
                fact = "writes each value's canonical bytes in its own place"
                with glue.checking(f"{self.id}_store_{name}", fact, proves=True):
                    self._store(name)
        fact = "passes its arguments to the kernel, and does nothing else"
        if self.kernel.loop:
            with glue.checking(f"{self.id}_iterate", f"on sample counts and any data: {fact}"):
                for count in _SAMPLE_COUNTS:
                    self._call("iterate", count)
        else:
            with glue.checking(f"{self.id}_apply", fact, proves=True):
                self._call("apply", 1)

    def _order(self, name: str) -> list[tuple[str, int]]:
        """The element and lane of each encoding in an array of bytes."""
        return [(each, lane) for lane in range(self.unit.instances) for each in self.names[name]]

    def _size(self, name: str) -> int:
        return self.shapes[name].length * self.shapes[name].bits // 8

    def _load(self, name: str) -> None:
        glue, shape, order, width = self.glue, self.shapes[name], self._order(name), self.width
        array, data = glue.blank("r", shape), glue.secret_bytes("in", len(order) * width // 8)
        glue.run(f"{self.id}_load_{name}", array, data, sizes=[self._size(name)])
        held, whole = glue.held(array, shape), bits.joined(data.cells, 8)
        for index, key in enumerate(order):
            got, plain = held[key].origin.bits or (), held[key].origin.form
            wanted = bits.fitted(whole[index * width :][:width], max(width, len(got)))
            words = plain.positions == tuple(range(0, width, shape.bits)) and not plain.shift
            require(words and got == wanted, f"{key[0]} is not made of its own bytes")

    def _store(self, name: str) -> None:
        glue, shape, order = self.glue, self.shapes[name], self._order(name)
        array, data = (
            glue.filled("a", shape),
            Object("out", BYTE, [None] * (len(order) * self.width // 8)),
        )
        array.constant = True
        glue.run(f"{self.id}_store_{name}", data, array, sizes=[0, self._size(name)])
        require(None not in data.cells, "a byte is not written")
        held, whole = glue.held(array, shape), bits.joined(data.cells, 8)
        for index, key in enumerate(order):
            got = whole[index * self.width :][: self.width]
            require(got == glue.encoding(held[key], self.width), f"{key[0]} is not in its place")

    def _call(self, function: str, count: int) -> None:
        glue, loop = self.glue, self.kernel.loop
        arrays = {
            name: (glue.blank if name == "outputs" else glue.filled)(name, self.shapes[name])
            for name in self.names
        }
        written, *fixed = arrays
        latest: Held = {}
        for name in arrays.keys() - {"outputs"}:
            arrays[name].constant = name in fixed
            latest |= glue.held(arrays[name], self.shapes[name])
        arguments: list[Any] = [*arrays.values()]
        masks = [glue.atoms.named("mask", 32)]
        if "bit" in self.shapes and loop:
            arguments.append(glue.secret_bytes("bits", count))
            masks = arguments[-1].cells
        elif "bit" in self.shapes:
            arguments.append(glue.secret_word("mask"))
        glue.calls, sizes = [], list(map(self._size, arrays))
        glue.run(f"{self.id}_{function}", *arguments, *[(count, SIZE)] * loop, sizes=sizes)
        rounds: list[Held] = []
        for call in glue.calls:
            require(call.kernel is self.kernel, f"it calls kernel {call.kernel.name}")
            right = all(call.given[key] is element for key, element in latest.items())
            require(right, "the kernel is not given its arguments")
            latest |= call.results if loop else {}
            rounds += call.rounds if loop else [call.given]
        require(len(rounds) == count, "it runs another number of rounds")
        result = glue.held(arrays[written], self.shapes[written])
        final = latest if loop else glue.calls[0].results
        require(all(final[key] is e for key, e in result.items()), "its result is not the kernel's")
        if "bit" in self.shapes:
            shape = self.shapes["bit"]
            for given, mask in zip(rounds, masks, strict=True):
                for slot in shape.slots:
                    right = given[slot.name, slot.lane].bits == bits.fitted(
                        [mask[slot.lane]], shape.bits
                    )
                    require(right, f"instance {slot.lane} is not given its own bit")


def check_formula(glue: Glue, unit: FormulaUnit) -> None:
    _FormulaChecks(glue, unit).check()
