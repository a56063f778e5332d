"""The functions of a formula that is too long for one kernel, or that divides."""

from dataclasses import replace
from functools import cached_property

from limbwright.ir.data import MASK, Expr, Limbs, Place, Struct
from limbwright.kernels.formula import ProgramKernel
from limbwright.library.extension import tower_over
from limbwright.library.field_formulas import round_of
from limbwright.library.formula import FormulaFunctions
from limbwright.library.formula_calls import Calls
from limbwright.library.inversion import Inversion
from limbwright.library.tower import Linear
from limbwright.library.writer import Writer, array, limbs_of, octets, procedure
from limbwright.prover.postconditions.formulas import state_after
from limbwright.prover.procedures.claims import Claims
from limbwright.prover.procedures.logic import Sym


class Unnamed(Inversion):
    """The prover knows a formula's arrays by their names, so this field's element has none."""

    @cached_property
    def fe(self) -> Struct:
        limbs: Limbs = limbs_of(self.kernel("from_words"), 0)
        slots = tuple(replace(slot, name="an element") for slot in limbs.shape.slots)
        return Struct(
            "element", (("limb", replace(limbs, shape=replace(limbs.shape, slots=slots))),)
        )


class LongFormula(FormulaFunctions):
    def __init__(self, source: ProgramKernel, prime: Inversion) -> None:
        formula, design = source.formula, prime.design
        super().__init__(source.outline(design), source.arrays, design, prime.shelf)
        self.prime, self.steps, self.has_bit = prime, formula.steps, formula.steps.has_bit
        self.field = tower_over(prime, self.steps.field) if self.steps.field.below else prime
        self.round = round_of(Calls(self.field), formula)

    def _coordinates(self, values: Place, count: int) -> list[Place]:
        field, elements = self.field, [values[i] for i in range(count)]
        if not isinstance(field, Linear):
            return elements
        return [each for element in elements for each in field.coordinates(element)]

    def _parts(self, whole: Place) -> list[Place]:
        assert isinstance(whole.type, Struct)
        length = self.limbs.value * self.lanes
        return [whole.part(i * length, length) for i in range(self.counts[whole.type.name])]

    def _one_round(self, w: Writer, written: Place, read: list[Place], mask: list[Expr]) -> None:
        steps = self.steps
        values = w.local("values", array(self.field.fe, steps.inputs))
        results = w.local("results", array(self.field.fe, len(steps.outputs)))
        given = [part for whole in read for part in self._parts(whole)]
        for pair in zip(self._coordinates(values, steps.inputs), given, strict=True):
            w.copy(*pair)
        w.call(self.round, results, values, *mask)
        found = self._coordinates(results, len(steps.outputs))
        for pair in zip(self._parts(written), found, strict=True):
            w.copy(*pair)

    @procedure
    def apply(self, w: Writer) -> None:
        outputs, inputs = w.writes("outputs", self.types["outputs"]), self._inputs(w)
        self._one_round(w, outputs, inputs, [w.reads("mask", MASK)] if self.has_bit else [])

    @procedure
    def iterate(self, w: Writer) -> None:
        count = w.size("count")
        state, inputs = w.updates("state", self.types["state"]), self._inputs(w)
        bits = [w.reads("bits", octets(count))] if self.has_bit else []
        w.takes(count)

        def invariant(c: Claims, done: Sym) -> None:
            c[state].equals(state_after(c, done))

        for n in w.upto("n", count, invariant=invariant):
            self._one_round(w, state, [state, *inputs], [each[n] for each in bits])
