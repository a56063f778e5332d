"""The public functions of a Montgomery curve or a Kummer line."""

from collections.abc import Callable

from limbwright.ir.data import MASK, SIZE, Number, Place
from limbwright.ir.procedure import Procedure
from limbwright.library.ladder import Ladder
from limbwright.library.line import stands_for
from limbwright.library.offering import Offering
from limbwright.library.writer import Writer, octets, procedure
from limbwright.prover.postconditions.ladders import LADDER, any_degenerate, product_x
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import Sym, least, residue

# Writes the code that leaves the scalar's multiple of the base point in a list of one fraction.
FixedBase = Callable[[Writer, Place, Place], None]


class Scalarmult(Offering):
    statements = LADDER
    wipes = True

    def __init__(self, single: Ladder, batch: Ladder | None, fixed_base: FixedBase | None) -> None:
        self.single, self.batch, self.fixed_base = single, batch, fixed_base
        self.line, self.size, self.scalar_size = (
            single.line,
            single.line.size,
            single.line.scalar_size,
        )

    def _finishing(self, w: Writer, out: Place, result: Place) -> Procedure:
        return w.refusing_if(w.ask("degenerate", self.line.finish, out, result[0]))

    @procedure
    def scalarmult(self, w: Writer) -> Procedure:
        out, scalar = (
            w.writes("out", octets(self.size)),
            w.reads("scalar", octets(self.scalar_size)),
        )
        point, result = (
            w.reads("point", octets(self.size)),
            w.local("result", self.line.fractions(1)),
        )
        w.call(self.single.multiply, result, scalar, point)
        return self._finishing(w, out, result)

    @procedure
    def scalarmult_base(self, w: Writer) -> Procedure:
        out, scalar = (
            w.writes("out", octets(self.size)),
            w.reads("scalar", octets(self.scalar_size)),
        )
        result = w.local("result", self.line.fractions(1))
        if self.fixed_base:
            self.fixed_base(w, result, scalar)
        else:
            w.call(self.single.multiply, result, scalar, self.line.base_point)
        return self._finishing(w, out, result)

    @procedure
    def multiply_all(self, w: Writer) -> Procedure:
        """A ladder for each point: in the lanes as far as they fill, and then one at a time."""
        count = w.size("count")
        results = w.writes("results", self.line.fractions(count))
        scalars = w.reads("scalars", octets(count, self.scalar_size))
        points = w.reads("points", octets(count, self.size))
        w.takes(count)

        def multiplied(c: Claims, done: Sym) -> None:
            def claim(result: Argument, i: Sym) -> None:
                stands_for(result, product_x(c, c[scalars][i].old, c[points][i].old))

            c[results].each(done, claim)

        def run(ladder: Ladder, start: Place | int, stop: Place) -> None:
            width = Number(ladder.points, "LANES" if ladder.points > 1 else "")
            for i in w.upto("i", stop, start, width, invariant=multiplied):
                w.call(
                    ladder.multiply, *(each.part(i, width) for each in (results, scalars, points))
                )

        if self.batch:
            in_lanes = w.let("in_lanes", SIZE, count - count % Number(self.batch.points, "LANES"))
            run(self.batch, 0, in_lanes)
        run(self.single, in_lanes if self.batch else 0, count)
        return w.done(ensures=lambda c: multiplied(c, c[count].old))

    @procedure
    def scalarmult_batch(self, w: Writer) -> Procedure:
        n = w.size("n")
        out = w.writes("out", octets(n, self.size))
        scalars = w.reads("scalars", octets(n, self.scalar_size))
        points = w.reads("points", octets(n, self.size))
        w.takes(n)
        from_the_end = self.size.value > self.scalar_size.value

        def result(c: Claims, i: Sym) -> Sym:
            return product_x(c, c[scalars][i].old, c[points][i].old)

        def written(c: Claims, done: Sym) -> None:
            count = least(done, c[n].old)
            first = c[n].old - count if from_the_end else 0
            c[out].each(count, lambda item, i: item.equals(residue(result(c, i))), first)

        def judged(c: Claims, done: Sym) -> None:
            c[degenerate].equals(any_degenerate(c, done, lambda i: result(c, i)))

        if from_the_end:
            w.comment(
                "From the end, so that results in the scalars' place spare those still unread."
            )
        for done in w.upto("done", n, step=self.line.per_inversion, invariant=written):
            count = w.least("count", n - done, self.line.per_inversion)
            first = w.let("first", SIZE, n - done - count) if from_the_end else done
            results = w.local("results", self.line.fractions(self.line.per_inversion))
            given = scalars.part(first, count), points.part(first, count)
            w.call(self.multiply_all, results, *given, count)
            w.call(self.line.divide_all, out.part(first, count), results, count)
        degenerate = w.let("degenerate", MASK, 0)
        for i in w.upto("i", n, invariant=judged):
            w.set(degenerate, degenerate | w.ask("this_one", self.line.is_degenerate, out[i]))
        return w.refusing_if(degenerate)

    @procedure
    def ladder_start(self, w: Writer) -> None:
        state, base = w.writes("state", self.single.state), w.writes("base", self.single.base)
        w.call(self.single.start, state, base, w.reads("point", octets(self.size)))

    @procedure
    def ladder_step(self, w: Writer) -> None:
        state, base = w.updates("state", self.single.state), w.reads("base", self.single.base)
        self.single.one_step(w, state, base, w.reads("swap", MASK))

    @procedure
    def ladder_finish(self, w: Writer) -> Procedure:
        out, state = w.writes("out", octets(self.size)), w.reads("state", self.single.state)
        swap, result = w.reads("swap", MASK), w.local("result", self.line.fractions(1))
        self.single.read_chosen(w, result, state, lambda _: swap)
        return self._finishing(w, out, result)
