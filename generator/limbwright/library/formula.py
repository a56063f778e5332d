"""The functions of a spec's own formula: loading and storing its values, and running it."""

from collections.abc import Sequence
from dataclasses import replace

from limbwright.ir.data import MASK, WORDS, Expr, Number, Place, Struct
from limbwright.ir.kernel import Kernel
from limbwright.kernels.field import FieldKernels
from limbwright.kernels.formula import Values
from limbwright.library import words
from limbwright.library.offering import Offering
from limbwright.library.shelf import Shelf
from limbwright.library.writer import Writer, array, limbs_of, octets, procedure
from limbwright.limbs.design import Design
from limbwright.maths.digits import ceil_div
from limbwright.prover.postconditions.formulas import FORMULA, state_after
from limbwright.prover.procedures.claims import Claims
from limbwright.prover.procedures.logic import Sym


class FormulaFunctions(Offering):
    statements = FORMULA

    def __init__(
        self, kernel: Kernel, arrays: Sequence[Values], design: Design, shelf: Shelf
    ) -> None:
        self.kernel, self.design = kernel, design
        self.lanes = kernel.lanes if kernel.lanewise else 1  # the instances
        self.word, self.size = WORDS[design.target.word], words.element_bytes(design.modulus)
        self.limbs = Number(len(design.layout), "LIMBS")
        self.from_words = shelf.add(FieldKernels(design).from_words(), design)
        self.to_words = shelf.add(FieldKernels(design).to_words(), design)
        self.counts = {each.name: len(each.elements) for each in arrays}
        self.has_bit = len(kernel.parameters) > len(arrays)
        self.types = {
            each.name: Struct(
                each.name,
                (("word", replace(limbs_of(kernel, index), aligned=True)),),
                (", ".join(each.values) + ".",),
                exported=True,
            )
            for index, each in enumerate(arrays)
        }

    def absent(self) -> list[str]:
        """The functions that this formula does not have."""
        lacking = [name for name in ("state", "inputs", "outputs") if name not in self.types]
        conversions = [f"{way}_{name}" for name in lacking for way in ("load", "store")]
        return [*conversions, "apply" if self.kernel.loop else "iterate"]

    def _convert(self, w: Writer, name: str, data: Place, values: Place, loading: bool) -> None:
        """An instance in each lane has a vector for each element. Otherwise elements share them."""
        count, width, every = self.counts[name], self.kernel.lanes, self.design.target.lanes
        whole, rest = (count, 0) if self.kernel.lanewise else divmod(count, width)

        def convert(vector: Expr, used: int) -> None:
            def string(lane: Expr) -> Place:
                return (
                    data[lane][vector] if self.kernel.lanewise else data[0][vector * width + lane]
                )

            own = values.part(vector * self.limbs * width, self.limbs * width)
            limbs = own
            if width < every:  # the conversions fill every lane of the target
                limbs = w.local("limbs", array(array(self.word, every), self.limbs))
            if loading:
                words.decode(w, self.from_words, limbs, string, used)
            elif width < every:
                w.clear(limbs)
            for i in w.upto("i", self.limbs if width < every else 0):
                pair = own.part(i * width, width), limbs[i].part(0, width)
                w.copy(*(pair if loading else pair[::-1]))
            if not loading:
                words.encode(w, self.to_words, string, limbs, used)

        for vector in w.upto("vector", whole):
            convert(vector, width)
        if rest:
            convert(Number(ceil_div(count, width) - 1), rest)

    def _load(self, w: Writer, name: str) -> None:
        r = w.writes("r", self.types[name])
        data = w.reads("in", octets(self.lanes, self.counts[name], self.size))
        self._convert(w, name, data, r, loading=True)

    def _store(self, w: Writer, name: str) -> None:
        out = w.writes("out", octets(self.lanes, self.counts[name], self.size))
        self._convert(w, name, out, w.reads("a", self.types[name]), loading=False)

    @procedure
    def load_state(self, w: Writer) -> None:
        self._load(w, "state")

    @procedure
    def load_inputs(self, w: Writer) -> None:
        self._load(w, "inputs")

    @procedure
    def store_state(self, w: Writer) -> None:
        self._store(w, "state")

    @procedure
    def store_outputs(self, w: Writer) -> None:
        self._store(w, "outputs")

    def _inputs(self, w: Writer) -> list[Place]:
        return [w.reads("inputs", self.types["inputs"])] if "inputs" in self.types else []

    @procedure
    def apply(self, w: Writer) -> None:
        arguments = [w.writes("outputs", self.types["outputs"]), *self._inputs(w)]
        if self.has_bit:
            arguments.append(words.spread_bits(w, w.reads("mask", MASK), self.word, self.lanes))
        w.call(self.kernel, *arguments)

    @procedure
    def iterate(self, w: Writer) -> None:
        count = w.size("count")
        state, inputs = w.updates("state", self.types["state"]), self._inputs(w)
        bits = w.reads("bits", octets(count)) if self.has_bit else None
        w.takes(count)

        def invariant(c: Claims, done: Sym) -> None:
            c[state].equals(state_after(c, done))

        if bits is None:
            w.call(self.kernel, state, *inputs, count, invariant=invariant)
            return
        for n in w.upto("n", count, invariant=invariant):
            bit = words.spread_bits(w, bits[n], self.word, self.lanes)
            w.call(self.kernel, state, *inputs, bit, 1)
