"""The functions on arrays, as loops over any field with one lane, whose element is the item."""

from collections.abc import Callable

from limbwright.ir.data import Apart, Expr, Number, Place, Variable
from limbwright.ir.procedure import Hint, Procedure
from limbwright.library.inversion import Inversion
from limbwright.library.offering import Offering
from limbwright.library.writer import Writer, array, octets, procedure
from limbwright.prover.postconditions.fields import ARRAYS, decodes, dot_below, encodes
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import Sym

PAIRS = {"add": Sym.__add__, "sub": Sym.__sub__, "mul": Sym.__mul__}
Progress = Callable[[Claims, Sym], None]  # claims that so many items are done


class Arrays(Offering):
    """Each public function declares its parameters, and leaves the work to a plain method."""

    statements = ARRAYS

    def __init__(self, items: Inversion, size: Number) -> None:
        """`size` is that of an item's bytes."""
        self.items, self.item, self.size = items, items.fe, size

    def _arrays(self, w: Writer, written: str, read: str) -> list[Variable]:
        """With their length last, which `w.takes` has yet to place."""
        n = w.size("n")
        outputs = [w.writes(name, array(self.item, n)) for name in written]
        return [*outputs, *(w.reads(name, array(self.item, n)) for name in read), n]

    @procedure
    def array_from_bytes(self, w: Writer) -> None:
        r, n = self._arrays(w, "r", "")
        data = w.reads("in", octets(n, self.size))
        self._converted(w, self.items.from_bytes, decodes, r, data, n)

    @procedure
    def array_to_bytes(self, w: Writer) -> None:
        n = w.size("n")
        out, a = w.writes("out", octets(n, self.size)), w.reads("a", array(self.item, n))
        self._converted(w, self.items.to_bytes, encodes, out, a, n)

    def _converted(self, w: Writer, convert: Procedure, claim: Hint, *operands: Variable) -> None:
        r, a, n = operands

        def invariant(c: Claims, done: Sym) -> None:
            c[r].each(done, lambda item, i: claim(c, item, c[a][i]))

        for i in w.upto("i", w.takes(n), invariant=invariant):
            w.call(convert, r[i], a[i])

    @procedure
    def array_add(self, w: Writer) -> None:
        self._pairs(w, "add")

    @procedure
    def array_sub(self, w: Writer) -> None:
        self._pairs(w, "sub")

    @procedure
    def array_mul(self, w: Writer) -> None:
        self._pairs(w, "mul")

    def _pairs(self, w: Writer, name: str) -> None:
        (r, a, b, n), meaning = self._arrays(w, "r", "ab"), PAIRS[name]
        if not self.by_kernels(w, name, w.takes(n), r, a, b):

            def invariant(c: Claims, done: Sym) -> None:
                c[r].each(done, lambda item, i: item.equals(meaning(c[a][i].old, c[b][i].old)))

            start = self.in_blocks(w, name, invariant, r, a, b, n)
            for i in w.upto("i", n, start, invariant=invariant):
                w.call(getattr(self.items, name), r[i], a[i], b[i])

    def in_blocks(self, w: Writer, name: str, progress: Progress, *operands: Variable) -> Expr:
        """Does the first items in some faster way, and gives their number."""
        return Number(0)

    def by_kernels(self, w: Writer, name: str, n: Variable, *operands: Place) -> bool:
        """Does the work with kernels that take whole arrays, if there are any."""
        return False

    @procedure
    def array_scale(self, w: Writer) -> None:
        r, a, n = self._arrays(w, "r", "a")
        given, factor = w.reads("c", self.item), w.local("factor", self.item)
        w.copy(factor, given)
        if not self.by_kernels(w, "scale", w.takes(n), r, a, factor):
            w.call(self.scale_by_copy, r, a, factor, n)

    @procedure
    def scale_by_copy(self, w: Writer) -> Procedure:
        """The factor must lie outside r."""
        r, a, n = self._arrays(w, "r", "a")
        factor = w.reads("factor", self.item)

        def invariant(c: Claims, done: Sym) -> None:
            c[r].each(done, lambda item, i: item.equals(c[a][i].old * c[factor].old))

        for i in w.upto("i", w.takes(n), invariant=invariant):
            w.call(self.items.mul, r[i], a[i], factor)
        return w.done(ensures=self.statements["array_scale"].ensures)

    @procedure
    def array_dot(self, w: Writer) -> None:
        r = w.writes("r", self.item)
        a, b, n = self._arrays(w, "", "ab")
        total = w.local("total", self.item)
        self.dot(w, total, a, b, w.takes(n))
        w.copy(r, total)

    def dot(self, w: Writer, total: Variable, a: Variable, b: Variable, n: Variable) -> None:
        def invariant(c: Claims, done: Sym) -> None:
            c[total].equals(dot_below(c[a], c[b], done))

        w.clear(total)
        for i in w.upto("i", n, invariant=invariant):
            product = w.local("product", self.item)
            w.call(self.items.mul, product, a[i], b[i])
            w.call(self.items.add, total, total, product)

    @procedure
    def array_butterfly(self, w: Writer) -> None:
        n = w.size("n")
        a, b = (w.updates(name, array(self.item, n)) for name in "ab")
        twiddles = w.reads("w", array(self.item, n))
        w.takes(n)

        def invariant(c: Claims, done: Sym) -> None:
            def turned(sign: int) -> Callable[[Argument, Sym], None]:
                return lambda x, i: x.equals(c[a][i].old + sign * c[twiddles][i].old * c[b][i].old)

            c[a].each(done, turned(1))
            c[b].each(done, turned(-1))

        with w.when(Apart(a, b)):
            if not self.by_kernels(w, "butterfly", n, a, b, twiddles):
                for i in w.upto("i", n, invariant=invariant):
                    product = w.local("product", self.item)
                    w.call(self.items.mul, product, twiddles[i], b[i])
                    w.call(self.items.sub, b[i], a[i], product)
                    w.call(self.items.add, a[i], a[i], product)

    @procedure
    def array_inv(self, w: Writer) -> None:
        r, a, n = self._arrays(w, "r", "a")
        w.call(self.items.inv_batch, r, a, w.takes(n))
