"""A sum of any number of multiples, by Straus's method: a block of points shares its doublings."""

from collections.abc import Callable

from limbwright.ir.data import U32, Array, Number, Variable, bytes_in, fixed
from limbwright.ir.procedure import Procedure
from limbwright.library.point_encodings import PointEncodings
from limbwright.library.writer import Writer, array, octets, procedure
from limbwright.prover.postconditions.groups import sum_of_products
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import Sym, bit, less

_MULTIPLES = Number(8, "MULTIPLES")  # of each point: digits of four bits lie from -8 to 8
_BOOTH_WEIGHTS = (1, 1, 2, 4, -8)  # of the bit below a digit's four, and of those
_ROWS_BYTES, _MOST_PER_BLOCK = 22 << 10, 16  # of stack, and of points that share their doublings


def _digit(bits: list[Sym]) -> Sym:
    return Sym.total(zip(bits, _BOOTH_WEIGHTS, strict=True))


def _are_multiples(row: Argument, point: Sym) -> None:
    for index in range(_MULTIPLES.value):
        row[index].equals((index + 1) * point)


class Sums(PointEncodings):
    @property
    def block(self) -> Number:
        """How many points have their multiples on the stack at once."""
        fitting = min(_ROWS_BYTES // bytes_in(self._row), _MOST_PER_BLOCK)
        return Number(2 if self.field.budget.small else max(fitting, 2), "BLOCK")

    @property
    def _row(self) -> Array:
        return array(self.ready, _MULTIPLES)

    @procedure
    def first_multiples(self, w: Writer) -> Procedure:
        """p, 2p, 3p and so on, ready to be added."""
        row, p = w.writes("row", self._row), w.reads("p", self.point)
        multiple = w.local("multiple", self.point)
        w.copy(multiple, p)
        self.prepare(w, row[0], p)
        for i in w.upto("i", _MULTIPLES, start=1):
            self.add_ready(w, multiple, multiple, row[0])
            self.prepare(w, row[i], multiple)
        return w.done(ensures=lambda c: _are_multiples(c[row], c[p].old))

    @procedure
    def add_booth_digit(self, w: Writer) -> Procedure:
        """r += d p, from p's first multiples. From the lowest, five bits weigh 1, 1, 2, 4, -8."""
        r, row = w.updates("r", self.point), w.reads("row", self._row)
        bits = w.reads("bits", U32, secret=False)
        size = w.let("size", U32, (bits & 1) + (bits >> 1 & 7), secret=False)
        with w.when((bits & 16).equals(0)), w.when(size > 0):
            self.add_ready(w, r, r, row[size - 1])
        with w.otherwise(), w.when(size < _MULTIPLES):
            self.subtract_ready(w, r, row[_MULTIPLES - 1 - size])

        def requires(c: Claims) -> None:
            p = c[row][0].new_point()
            c[row].each(_MULTIPLES.value, lambda entry, i: entry.equals((i + 1) * p))

        def ensures(c: Claims) -> None:
            digit = _digit([bit(c[bits].old, i) for i in range(len(_BOOTH_WEIGHTS))])
            c[r].equals(c[r].old + digit * c[row][0].old)

        return w.done(requires=requires, ensures=ensures)

    def _terms(self, w: Writer) -> tuple[Variable, Variable, Variable]:
        n = w.size("n")
        scalars = w.reads("scalars", octets(n, self.scalar.length), secret=False)
        return scalars, w.reads("points", array(self.point, n)), w.takes(n)

    @procedure
    def add_column(self, w: Writer) -> Procedure:
        """Adds each of the last `count` points, times a digit: that of one half of one byte of its
        scalar. Above the last byte, only a borrowed bit is left."""
        r, count, size = w.updates("r", self.point), w.size("count"), self.scalar.length
        rows = w.reads("rows", array(self._row, count))
        scalars, points, n = self._terms(w)
        count, byte, half = w.takes(count), w.takes(w.size("byte")), w.takes(w.size("half"))

        def invariant(c: Claims, done: Sym) -> None:
            at, has_own = c[byte].old, c.decide(less(c[byte].old, fixed(size)))
            has_below, shift = (
                c.decide(less(0, at)),
                4 * (has_own and c.decide(less(0, c[half].old))),
            )

            def term(i: Sym) -> Sym:
                own = c[scalars][i][at].old if has_own else 0
                below = c[scalars][i][at - 1].old if has_below else 0
                bits = [bit(below, 7), *(bit(own, place) for place in range(8))]
                return c.curve.times(_digit(bits[shift : shift + 5]), c[points][i].old)

            c[r].equals(c[r].old + _over(c, c[n].old - c[count].old, done, term))

        def requires(c: Claims) -> None:
            c.holds("the terms are there", less(c[count].old, c[n].old + 1))
            c.holds("the byte is in reach", less(c[byte].old, fixed(size) + 1))
            _hold_multiples(c, rows, points, c[n].old - c[count].old, c[count].old)

        for j in w.upto("j", count, invariant=invariant):
            scalar, bits = scalars[n - count + j], w.let("bits", U32, 0, secret=False)
            with w.when(byte > 0):
                w.set(bits, scalar[byte - 1] >> 7)
            with w.when(byte < size):
                w.set(bits, bits | scalar[byte] << 1)
                with w.when(half > 0):
                    w.set(bits, bits >> 4)
                w.call(self.add_booth_digit, r, rows[j], bits)
            with w.otherwise(), w.when(bits > 0):
                w.call(self.add, r, r, points[n - count + j])
        return w.done(requires=requires, ensures=lambda c: invariant(c, c[count].old))

    @procedure
    def sum_of_block(self, w: Writer) -> Procedure:
        """r = the sum of the last `count` multiples."""
        r, size = w.writes("r", self.point), self.scalar.length
        scalars, points, n = self._terms(w)
        count, rows = w.takes(w.size("count")), w.local("rows", array(self._row, self.block))

        def requires(c: Claims) -> None:
            c.holds("the terms are there", less(c[count].old, c[n].old + 1))
            c.holds("they fit a block", less(c[count].old, self.block.value + 1))

        def has_rows(c: Claims, done: Sym) -> None:
            _hold_multiples(c, rows, points, c[n].old - c[count].old, done)

        def has_top_bytes(c: Claims, done: Sym) -> None:
            """The digits so far have borrowed the top bit of the next byte."""
            has_next = c.decide(less(done, fixed(size)))

            def term(i: Sym) -> Sym:
                scalar = c[scalars][i]
                borrowed = bit(scalar[fixed(size) - 1 - done].old, 7) if has_next else 0
                return c.curve.times(scalar.old_top(done) + borrowed, c[points][i].old)

            c[r].equals(_over(c, c[n].old - c[count].old, c[count].old, term))

        for j in w.upto("j", count, invariant=has_rows):
            w.call(self.first_multiples, rows[j], points[n - count + j])
        w.copy(r, self.neutral)
        w.call(self.add_column, r, rows, scalars, points, n, count, size, 0)
        for done in w.upto("done", size, invariant=has_top_bytes):
            for half in w.down("half", 2):
                for _ in w.upto("i", 3):
                    w.call(self.operation(self.hasty_doubling), r, r)
                w.call(self.operation("double"), r, r)
                w.call(self.add_column, r, rows, scalars, points, n, count, size - 1 - done, half)
        return w.done(requires=requires, ensures=lambda c: has_top_bytes(c, Sym.of(fixed(size))))

    @procedure
    def mul_sum_vartime(self, w: Writer) -> Procedure:
        r = w.writes("r", self.point)
        scalars, points, n = self._terms(w)
        total, part = w.locals(self.point, "total", "part")

        def invariant(c: Claims, done: Sym) -> None:
            count = done if c.decide(less(done, c[n].old)) else c[n].old
            c[total].equals(sum_of_products(c, c[scalars], c[points], count))

        w.copy(total, self.neutral)
        for start in w.upto("start", n, step=self.block, invariant=invariant):
            count = w.least("count", n - start, self.block)
            w.call(self.sum_of_block, part, scalars, points, start + count, count)
            w.call(self.add, total, total, part)
        w.copy(r, total)
        return w.done(wipes=False)


def _hold_multiples(c: Claims, rows: Variable, points: Variable, start: Sym, count: Sym) -> None:
    c[rows].each(count, lambda row, j: _are_multiples(row, c[points][start + j].old))


def _over(c: Claims, start: Sym, count: Sym, term: Callable[[Sym], Sym]) -> Sym:
    return c.curve.sum_below(start + count, term) - c.curve.sum_below(start, term)
