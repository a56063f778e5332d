"""An extension's types and constants, and its functions that go one coordinate at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from limbwright.ir.data import (
    MASK,
    U32,
    U64,
    Apart,
    Coefficients,
    Constant,
    Expr,
    Number,
    Place,
    Struct,
)
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Procedure
from limbwright.kernels.extension import ExtensionKernels
from limbwright.library.called import multiple_by_calls, reads_twice
from limbwright.library.inversion import Inversion
from limbwright.library.roots import Roots
from limbwright.library.writer import Writer, array, constant, limbs_of, procedure
from limbwright.maths.towers import Element, Row, Tower
from limbwright.prover.postconditions.extensions import EXTENSION


class Coordinates(Inversion):
    """The prime field under a tower. Callers see its type, and none of its functions."""

    @cached_property
    def fe(self) -> Struct:
        limbs = replace(limbs_of(self.kernel("from_words"), 0), aligned=True)
        return Struct("fp", (("limb", limbs),), ("An element of the prime field.",), exported=True)


def spelt(tower: Tower, value: Element) -> str:
    """As a spec would give it."""
    if not any(value[1:]):
        return str(tower.row(value).get(0, 0))
    return f"[{', '.join(spelt(tower.base, each) for each in tower.coefficients(value))}]"


class Linear(Roots):
    """One level of a tower. It inherits all that a prime field does by sums and products alone."""

    statements = EXTENSION

    def __init__(self, base: Inversion, tower: Tower, exported: bool = False) -> None:
        super().__init__(base.design, base.shelf, None, base.budget, exported)
        self.base, self.tower = base, tower
        self.prime: Inversion = base.prime if isinstance(base, Linear) else base
        self.size = Number(tower.degree * self.prime.size.value, "BYTES")
        self.stem = f"{self.prime.prefix.removesuffix('fp_')}fp{tower.degree}"
        self.prefix = "" if exported else f"{self.stem}_"
        self.type_name = "fe" if exported else self.stem
        self.own = ExtensionKernels(self.prime.kernels, tower)
        self._elements: dict[Element, Constant] = {}

    @cached_property
    def fe(self) -> Struct:
        tower = self.tower
        powers = ["c[0]", "c[1] x", *(f"c[{i}] x^{i}" for i in range(2, tower.step))]
        rule = f"x^{tower.step} = {spelt(tower.base, tower.non_residue)}"
        comment = (f"{' + '.join(powers)}, where {rule}.",)
        members = (("c", array(self.base.fe, tower.step)),)
        return Coefficients(self.type_name, members, comment, self.base.fe.exported)

    @cached_property
    def is_fused(self) -> bool:
        """Whether each sum and each product is one kernel."""
        return not self.budget.small and self.own.is_short()

    def own_kernel(self, name: str, build: Callable[[], Kernel]) -> Kernel:
        return self.kernel(name, lambda: replace(build(), name=f"{self.stem}_{name}"))

    # Constants

    def element(self, name: str, value: Element, *comment: str) -> Constant:
        if value not in self._elements:
            words = [word for each in value for word in self.prime.constant(name, each).values]
            self._elements[value] = constant(f"{self.stem}_{name}", self.fe, words, *comment)
        return self._elements[value]

    def constant(self, name: str, value: int, *comment: str) -> Constant:
        return self.element(name, self.tower.element(value), *comment)

    # Parts

    def each_coordinate(self, w: Writer, *elements: Place) -> Iterator[tuple[Expr, list[Place]]]:
        """Writes a loop over the coordinates: it gives the index, and that of each element."""
        for i in w.upto("ijklm"[self.tower.level - 1], self.tower.step):
            parts = [each[i] for each in elements]
            if isinstance(self.base, Linear):
                for j, inner in self.base.each_coordinate(w, *parts):
                    yield i * self.tower.base.degree + j, inner
            else:
                yield i, parts

    def coordinates(self, element: Place) -> list[Place]:
        parts = [element[i] for i in range(self.tower.step)]
        if not isinstance(self.base, Linear):
            return parts
        return [each for part in parts for each in self.base.coordinates(part)]

    def _by_coefficients(self, w: Writer, name: str, operands: str, signs: Sequence[int]) -> None:
        degree = self.tower.degree
        if self.is_fused:
            rows = [{n * degree + i: sign for n, sign in enumerate(signs)} for i in range(degree)]
            build = partial(self.own.linear, EXTENSION[name].text.rstrip("."), operands, rows)
            self.forward(w, self.own_kernel(name, build), self.fe, self.fe)
            return
        given = [w.writes("r", self.fe), *(w.reads(each, self.fe) for each in operands)]
        for i in w.upto("i", self.tower.step):
            w.call(getattr(self.base, name), *(each[i] for each in given))

    @procedure
    def add(self, w: Writer) -> None:
        self._by_coefficients(w, "add", "ab", (1, 1))

    @procedure
    def sub(self, w: Writer) -> None:
        self._by_coefficients(w, "sub", "ab", (1, -1))

    @procedure
    def neg(self, w: Writer) -> None:
        self._by_coefficients(w, "neg", "a", (-1,))

    @procedure
    def select(self, w: Writer) -> None:
        r, a, b = w.writes("r", self.fe), w.reads("a", self.fe), w.reads("b", self.fe)
        take_b = w.reads("take_b", MASK)
        for i in w.upto("i", self.tower.step):
            w.call(self.base.select, r[i], a[i], b[i], take_b)

    @procedure
    def cswap(self, w: Writer) -> None:
        a, b, swap = w.updates("a", self.fe), w.updates("b", self.fe), w.reads("swap", MASK)
        with w.when(Apart(a, b)):
            for i in w.upto("i", self.tower.step):
                w.call(self.base.cswap, a[i], b[i], swap)

    @procedure
    def is_zero(self, w: Writer) -> Procedure:
        a, answer = w.reads("a", self.fe), w.let("answer", MASK, self.all_lanes)
        for i in w.upto("i", self.tower.step):
            w.set(answer, answer & w.ask("vanishes", self.base.is_zero, a[i]))
        return w.returning(answer)

    @procedure
    def sign(self, w: Writer) -> Procedure:
        a, answer = w.reads("a", self.fe), w.let("answer", MASK, 0)
        all_zero = w.let("all_zero", MASK, self.all_lanes)
        for i in w.upto("i", self.tower.step):
            w.set(answer, answer | all_zero & w.ask("odd", self.base.sign, a[i]))
            w.set(all_zero, all_zero & w.ask("vanishes", self.base.is_zero, a[i]))
        return w.returning(answer)

    # The fields below

    @procedure
    def from_u64(self, w: Writer) -> None:
        r, value = w.writes("r", self.fe), w.reads("value", U64)
        w.clear(r)
        w.call(self.prime.from_u64, self.coordinates(r)[0], value)

    @procedure
    def from_base(self, w: Writer) -> None:
        r, a = w.writes("r", self.fe), w.reads("a", self.base.fe)
        w.copy(r[0], a)
        for i in w.upto("i", self.tower.step, start=1):
            w.clear(r[i])

    @procedure
    def mul_base(self, w: Writer) -> None:
        r, a, k = w.writes("r", self.fe), w.reads("a", self.fe), w.reads("k", self.base.fe)
        for i in w.upto("i", self.tower.step):
            w.call(self.base.mul, r[i], a[i], k)

    @procedure
    def mul_small(self, w: Writer) -> None:
        r, a, k = w.writes("r", self.fe), w.reads("a", self.fe), w.reads("k", U32)
        factor = w.local("factor", self.prime.fe)
        w.call(self.prime.from_u64, factor, k)
        for _, parts in self.each_coordinate(w, r, a):
            w.call(self.prime.mul, *parts, factor)

    # Maps that are linear over Fp

    def mapped(self, w: Writer, r: Sequence[Place], a: Sequence[Place], rows: list[Row]) -> None:
        """On coordinates. r may be a."""
        prime, last_read = self.prime, {i: at for at, row in enumerate(rows) for i in row}
        saved, term = list(a), None

        def is_overwritten(index: int, at: int) -> bool:
            takes_steps = len(rows[at]) > 1 or reads_twice(rows[at][index])
            return at > index or (at == index and takes_steps)

        for index in (i for i, at in last_read.items() if is_overwritten(i, at)):
            saved[index] = w.local(f"a{index}", prime.fe)
            w.copy(saved[index], a[index])
        for total, row in zip(r, rows, strict=True):
            (index, factor), *others = sorted(row.items(), key=lambda each: each[1] < 0)
            multiple_by_calls(w, prime, total, saved[index], factor)
            for index, factor in others:
                addend = saved[index]
                if abs(factor) > 1:
                    addend = term = term or w.local("term", prime.fe)
                    multiple_by_calls(w, prime, term, saved[index], abs(factor))
                w.call(prime.add if factor > 0 else prime.sub, total, total, addend)

    def _power_of_p(self, w: Writer, times: int) -> None:
        r, a = self.coordinates(w.writes("r", self.fe)), self.coordinates(w.reads("a", self.fe))
        self.mapped(w, r, a, self.tower.matrix(lambda x: self.tower.frobenius(x, times)))

    @procedure
    def frobenius(self, w: Writer) -> None:
        self._power_of_p(w, 1)

    @procedure
    def conjugate(self, w: Writer) -> None:
        self._power_of_p(w, self.tower.base.degree)
