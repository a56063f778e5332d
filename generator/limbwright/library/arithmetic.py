"""A field's types and constants, and the functions that are little more than one kernel."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from limbwright.ir.data import (
    MASK,
    U32,
    WORDS,
    Apart,
    Constant,
    Number,
    Place,
    Struct,
    Type,
    Variable,
)
from limbwright.ir.kernel import Kernel
from limbwright.kernels.field import FieldKernels
from limbwright.kernels.gcd import GcdPlan
from limbwright.library.offering import Offering
from limbwright.library.shelf import Shelf
from limbwright.library.words import element_bytes, spread_bits
from limbwright.library.writer import Writer, array, constant, limbs_of, procedure
from limbwright.limbs.builder import Unworkable
from limbwright.limbs.design import Design
from limbwright.limbs.representations import open_field
from limbwright.prover.postconditions.fields import FIELD
from limbwright.spec.model import Budget


class Arithmetic(Offering):
    """Unless it is exported, the field serves a curve, and its names start with fe_.

    Writing a procedure raises `Unworkable` if the design cannot compute its kernels.
    """

    statements = FIELD
    constant_prefix = "constant_"

    def __init__(
        self,
        design: Design,
        shelf: Shelf,
        gcd_plan: GcdPlan | None,
        budget: Budget,
        exported: bool = False,
    ) -> None:
        self.budget = budget
        self.design, self.shelf, self.gcd_plan = design, shelf, gcd_plan
        self.exported, self.prefix = exported, "" if exported else "fe_"
        self.p, self.lanes = design.modulus, design.target.lanes
        self.word, self.size = WORDS[design.target.word], element_bytes(design.modulus)
        self.kernels = FieldKernels(design)
        self._built: dict[str, Kernel] = {}
        self._constants: dict[int, Constant] = {}

    def kernel(self, name: str, build: Callable[[], Kernel] | None = None) -> Kernel:
        if name not in self._built:
            built = (build or getattr(self.kernels, name))()
            self._built[name] = self.shelf.add(built, self.design)
        return self._built[name]

    def _struct(self, name: str, kernel: Kernel, parameter: int, what: str) -> Struct:
        limbs = replace(limbs_of(kernel, parameter), aligned=self.exported)
        return Struct(name, (("limb", limbs),), (what,), self.exported)

    @cached_property
    def fe(self) -> Struct:
        what = "An element. Every function that returns one returns one that all of them accept."
        name = "fe" if self.exported else "element"
        return self._struct(name, self.kernel("from_words"), 0, what)

    @cached_property
    def fe_lazy(self) -> Struct:
        what = "A sum or difference that has not been carried."
        return self._struct("fe_lazy", self.kernel("carry"), 1, what)

    @cached_property
    def fe_wide(self) -> Struct:
        what = "A product that has not been reduced."
        return self._struct("fe_wide", self.kernel("reduce"), 1, what)

    def constant(self, name: str, value: int, *comment: str) -> Constant:
        """The same element in every lane. Equal ones are shared, under the first name."""
        value %= self.p
        if value not in self._constants:
            limbs = open_field(self.design).encode(value)
            words = [limb for limb in limbs for _ in range(self.lanes)]
            name = {0: "zero", 1: "one"}.get(value, name)
            self._constants[value] = constant(
                f"{self.constant_prefix}{name}", self.fe, words, *comment
            )
        return self._constants[value]

    @property
    def nought(self) -> Constant:
        return self.constant("zero", 0)

    @property
    def unity(self) -> Constant:
        return self.constant("one", 1)

    def each_lane(self) -> Number:
        return Number(self.lanes, "LANES")

    def forward(self, w: Writer, kernel: Kernel, result: Type, operand: Type) -> None:
        arguments: list[Variable] = [w.writes("r", result)]
        arguments += [w.reads(each.name, operand) for each in kernel.parameters[1:]]
        w.call(kernel, *arguments, *[1] * kernel.loop)

    @procedure
    def zero(self, w: Writer) -> None:
        w.clear(w.writes("r", self.fe))

    @procedure
    def one(self, w: Writer) -> None:
        w.copy(w.writes("r", self.fe), self.unity)

    @procedure
    def add(self, w: Writer) -> None:
        self.forward(w, self.kernel("add"), self.fe, self.fe)

    @procedure
    def sub(self, w: Writer) -> None:
        self.forward(w, self.kernel("sub"), self.fe, self.fe)

    @procedure
    def neg(self, w: Writer) -> None:
        self.forward(w, self.kernel("neg"), self.fe, self.fe)

    @procedure
    def mul(self, w: Writer) -> None:
        self.forward(w, self.product_kernel("mul"), self.fe, self.fe)

    @procedure
    def sqr(self, w: Writer) -> None:
        self.square(w, w.writes("r", self.fe), w.reads("a", self.fe))

    def square(self, w: Writer, r: Place, a: Place, lazy: bool = False) -> None:
        if self.budget.small:
            w.call(self.product_kernel("mul", lazy), r, a, a)
        else:
            w.call(self.product_kernel("sqr", lazy), r, a)

    @procedure
    def select(self, w: Writer) -> None:
        r, a, b = w.writes("r", self.fe), w.reads("a", self.fe), w.reads("b", self.fe)
        bits = spread_bits(w, w.reads("take_b", MASK), self.word, self.lanes)
        w.call(self.kernel("select"), r, a, b, bits)

    @procedure
    def cswap(self, w: Writer) -> None:
        a, b = w.updates("a", self.fe), w.updates("b", self.fe)
        bits = spread_bits(w, w.reads("swap", MASK), self.word, self.lanes)
        with w.when(Apart(a, b)):
            w.call(self.kernel("cswap"), a, b, bits)

    @cached_property
    def small_product(self) -> Kernel | None:
        """None where it is no cheaper than a full multiplication, or does not fit."""
        with suppress(Unworkable):
            if not self.design.montgomery:
                return self.kernel("mul_small", lambda: self.kernels.mul_small(U32.bits))
        return None

    def multiply_by_word(self, w: Writer, kernel: Kernel, *operands: Variable) -> None:
        r, a, k = operands
        factor = w.local("factor", array(self.word, 1))
        w.set(factor[0], k)
        w.call(kernel, r, a, factor)

    # Lazy and unreduced forms

    def product_kernel(self, name: str, lazy: bool = False) -> Kernel:
        """Where looser operands cost nothing, one kernel serves both types."""
        if not self.exported:
            return self.kernel(name)
        if name not in self._built:
            build = getattr(self.kernels, name)
            tight, loose = build(), build(self.kernels.lazy, f"{name}_lazy")
            if len(loose.live_operations()) <= len(tight.live_operations()):
                self._built[loose.name] = self.kernel(name, lambda: replace(loose, name=name))
            else:
                self.kernel(name, lambda: tight)
                self.kernel(loose.name, lambda: loose)
        return self._built[f"{name}_lazy" if lazy else name]

    @procedure
    def add_lazy(self, w: Writer) -> None:
        self.forward(w, self.kernel("add_lazy"), self.fe_lazy, self.fe)

    @procedure
    def sub_lazy(self, w: Writer) -> None:
        self.forward(w, self.kernel("sub_lazy"), self.fe_lazy, self.fe)

    @procedure
    def relax(self, w: Writer) -> None:
        w.copy(w.writes("r", self.fe_lazy), w.reads("a", self.fe))

    @procedure
    def carry(self, w: Writer) -> None:
        self.forward(w, self.kernel("carry"), self.fe, self.fe_lazy)

    @procedure
    def mul_lazy(self, w: Writer) -> None:
        self.forward(w, self.product_kernel("mul", lazy=True), self.fe, self.fe_lazy)

    @procedure
    def sqr_lazy(self, w: Writer) -> None:
        self.square(w, w.writes("r", self.fe), w.reads("a", self.fe_lazy), lazy=True)

    @procedure
    def mul_wide(self, w: Writer) -> None:
        self.forward(w, self.kernel("mul_wide"), self.fe_wide, self.fe)

    @procedure
    def reduce(self, w: Writer) -> None:
        self.forward(w, self.kernel("reduce"), self.fe, self.fe_wide)
