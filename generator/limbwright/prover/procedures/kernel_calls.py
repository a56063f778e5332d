"""Replaces a call of a kernel by its contract: bounds are required, and equations then hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from limbwright.ir.kernel import Kernel, Parameter
from limbwright.ir.shapes import Encoding, Shape
from limbwright.prover import inversion_run
from limbwright.prover.inversion import Gcd
from limbwright.prover.inversion_run import InversionRun
from limbwright.prover.laws import Law
from limbwright.prover.procedures import group_kernels
from limbwright.prover.procedures.algebra import UNIVERSE, Gap, Sym
from limbwright.prover.procedures.logic import bit_range, inverse, residue
from limbwright.prover.procedures.memory import Cell, Element, element_in, plain, put
from limbwright.prover.procedures.subject import evaluated
from limbwright.prover.procedures.values import Values

Lanes = list[dict[str, Sym]]
Arrays = Mapping[str, Sequence[Cell]]  # by parameter
_DIGITS = ("words", "limbs")  # types whose words a procedure may want to compute with


def shape_of(kernel: Kernel, parameter: Parameter) -> Shape:
    if (key := (shape_of, id(kernel), parameter.name)) not in UNIVERSE.remembered:
        UNIVERSE.remembered[key] = Shape.of(kernel, parameter)
    shape: Shape = UNIVERSE.remembered[key]
    return shape


def _has_unique_digits(encoding: Encoding) -> bool:
    """Then the words are the digits of the element's least residue."""
    places = zip(encoding.bounds, encoding.positions, encoding.positions[1:], strict=False)
    apart = all(start + bound.bit_length() <= end for bound, start, end in places)
    return apart and encoding.largest < UNIVERSE.p


@dataclass
class KernelCalls:
    values: Values
    laws: Mapping[str, Law]
    gcd: Gcd | None
    _inverted: dict[InversionRun, Sym] = field(default_factory=dict)

    def inputs(self, kernel: Kernel, arrays: Arrays, turn: int | None = None) -> Lanes:
        """The elements of each lane. With a `turn`, those of the streams in that round."""
        lanes: Lanes = [{} for _ in range(kernel.lanes if kernel.lanewise else 1)]
        for each in kernel.parameters:
            if each.read and each.stream == (turn is not None):
                shape, what = shape_of(kernel, each), f"{each.name} of {kernel.name}"
                cells = arrays[each.name][(turn or 0) * shape.length :][: shape.length]
                own = self.values.elements(shape, cells, what)
                lanes = [so_far | more for so_far, more in zip(lanes, own, strict=True)]
        return lanes

    def results(self, kernel: Kernel, arrays: Arrays, rounds: int) -> Arrays:
        """What it writes, from what it reads."""
        gcd = self.gcd if self.gcd and any(kernel is x for x in self.gcd.steps_in_order) else None
        if (gcd.to_words if gcd else kernel).modulus != UNIVERSE.p:
            raise Gap(f"{kernel.name} is for another field")
        if gcd:
            return self._inverting(gcd, kernel, arrays)
        streams = [self.inputs(kernel, arrays, turn) for turn in range(rounds)]
        lanes = [
            self._outputs(kernel, given, [each[lane] for each in streams])
            for lane, given in enumerate(self.inputs(kernel, arrays))
        ]
        written = (each for each in kernel.parameters if each.written)
        return {each.name: self._cells(kernel, each, lanes) for each in written}

    def _outputs(self, kernel: Kernel, given: dict[str, Sym], rounds: Lanes) -> Mapping[str, Sym]:
        """An element that is left out is unknown."""
        values, law = self.values, self.laws.get(kernel.name)
        if law and law.kind in ("ladder", "table", "double"):
            return values.line.by_law(law, given, rounds if kernel.loop else [given]) or {}
        if values.subject.group and not kernel.loop:
            if law:
                return group_kernels.by_law(values.curve, law, given) or {}
            if group_kernels.is_selection(values.curve, kernel):
                return group_kernels.by_selection(values.curve, kernel, given) or {}
        for each in rounds:
            before = given | each
            given = given | {name: evaluated(e, before) for name, e in kernel.equations.items()}
        return {name: given[name] for name in kernel.equations}

    def _cells(
        self, kernel: Kernel, parameter: Parameter, lanes: Sequence[Mapping[str, Sym]]
    ) -> list[Cell]:
        shape = shape_of(kernel, parameter)
        cells = self.values.cells(shape, lanes)
        for slot in shape.slots if parameter.type_name in _DIGITS else ():
            encoding = slot.encoding
            if _has_unique_digits(encoding) and slot.name in lanes[slot.lane]:
                number = residue(lanes[slot.lane][slot.name] * 2**encoding.shift)
                places = zip(encoding.positions, encoding.bounds, strict=True)
                words = (bit_range(number, start, bound.bit_length()) for start, bound in places)
                put(cells, slot, list(map(plain, words)))
        return cells

    def _inverting(self, gcd: Gcd, kernel: Kernel, arrays: Arrays) -> Arrays:
        if kernel is gcd.start:
            run, name = InversionRun(gcd), kernel.parameters[-1].name
            slot = _alone(gcd.to_words, 0).slots[0]
            self._inverted[run] = element_in(arrays[name], slot, self.values.facts, name)
            return run.call(kernel, {name: run.x})
        cells = (cell for array in arrays.values() for cell in array)
        token = next((cell for cell in cells if isinstance(cell, inversion_run.Word)), None)
        if token is None:
            raise Gap(f"{kernel.name} is called outside an inversion")
        UNIVERSE.assumed.add(f"The published bound by which {gcd.steps} divsteps are enough.")
        written = token.run.call(kernel, arrays)
        for name, cells_written in written.items():
            if token.run.is_inverse(cells_written):
                encoding = _alone(gcd.from_words, 1).slots[0].encoding
                return {name: Element(inverse(self._inverted[token.run]), encoding).limbs}
        return written


def _alone(kernel: Kernel, parameter: int) -> Shape:
    """One lane's words, side by side."""
    return Shape.of(replace(kernel, lanes=1), kernel.parameters[parameter])
