"""What all the ladders of an x-only curve share: scalars, and the division of X by Z."""

from functools import cached_property

from limbwright.ir.data import U8, U32, Array, Constant, Number, Operand, Struct, bytes_in
from limbwright.ir.procedure import Procedure
from limbwright.library.field import Field
from limbwright.library.writer import Author, Writer, array, constant, nonzero, octets, procedure
from limbwright.maths.digits import bytes_for
from limbwright.maths.shape import trailing_zeros
from limbwright.prover.postconditions.ladders import clamped
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import Sym, congruent, inverse, residue
from limbwright.spec.model import Curve

_BATCH_BYTES = 12 << 10  # of stack, for the points that share an inversion
_MOST_PER_INVERSION, _LEAST_PER_INVERSION = 64, 8


def quotient(x: Sym, z: Sym) -> Sym:
    return x * inverse(z)


def stands_for(fraction: Argument, value: Sym) -> None:
    fraction.holds("X / Z is the result", congruent(quotient(*fraction.new), value))


class Line(Author):
    """`identity` is the model's, as (X : Z). `field` is in scalar code."""

    def __init__(self, curve: Curve, identity: tuple[int, int], field: Field) -> None:
        self.curve, self.identity, self.field = curve, identity, field
        self.size = field.size
        self.scalar_size = Number(bytes_for(curve.scalars.largest), "SCALAR_BYTES")
        self.scalar_bits = Number(curve.scalars.largest.bit_length(), "SCALAR_BITS")
        self.clamped = octets(self.scalar_size + 1)  # with a zero byte above the scalar
        members = ("x", field.fe), ("z", field.fe)
        self.fraction = Struct("fraction", members, ("A point as it leaves a ladder.",))

    @cached_property
    def per_inversion(self) -> Number:
        """A multiple of any target's lanes. Each point takes four elements."""
        fitting = _BATCH_BYTES // (4 * bytes_in(self.field.fe))
        count = min(_MOST_PER_INVERSION, fitting - fitting % _LEAST_PER_INVERSION)
        count = (
            _LEAST_PER_INVERSION if self.field.budget.small else max(count, _LEAST_PER_INVERSION)
        )
        return Number(count, "POINTS_PER_INVERSION")

    def fractions(self, count: Operand) -> Array:
        return array(self.fraction, count)

    def bytes_of(self, name: str, number: int, size: Number) -> Constant:
        return constant(name, octets(size), number.to_bytes(size.value, "little"))

    @cached_property
    def base_point(self) -> Constant:
        return self.bytes_of("base_point", self.curve.base, self.size)

    @procedure
    def clamp(self, w: Writer) -> Procedure:
        k, scalar = w.writes("k", self.clamped), w.reads("scalar", octets(self.scalar_size))
        scalars, size = self.curve.scalars, self.scalar_size
        by_shift = scalars.multiple.bit_count() == 1
        place = trailing_zeros(scalars.multiple) if by_shift else 0
        free = self.bytes_of("free_bits", ((1 << scalars.free) - 1) << place, size)
        factor = k if by_shift else w.local("factor", octets(size))
        for i in w.upto("i", size):
            w.set(factor[i], scalar[i] & free[i])
        top, top_bit = divmod(scalars.top + place, 8)
        w.set(factor[top], factor[top] | 1 << top_bit)
        w.set(k[size], 0)
        if not by_shift:
            length = Number(bytes_for(scalars.multiple))
            multiple, column = (
                self.bytes_of("multiple", scalars.multiple, length),
                w.let("column", U32, 0),
            )
            for i in w.upto("i", size):
                for j in w.upto("j", w.least("terms", i + 1, length)):
                    w.set(column, column + factor[i - j] * multiple[j])
                w.set(k[i], column.to(U8))
                w.set(column, column >> 8)
        return w.done(ensures=lambda c: c[k].equals(clamped(c, c[scalar].old)))

    @procedure
    def is_degenerate(self, w: Writer) -> Procedure:
        """Whether a result is 0, or stands for the identity."""
        data, (x, z), p = w.reads("in", octets(self.size)), self.identity, self.field.p
        bits = w.let("bits", U32, 0)
        for i in w.upto("i", self.size):
            w.set(bits, bits | data[i])
        if not z:
            return w.returning(nonzero(bits) ^ 1)
        identity = self.bytes_of("identity", x * pow(z, -1, p) % p, self.size)
        difference = w.let("difference", U32, 0)
        for i in w.upto("i", self.size):
            w.set(difference, difference | data[i] ^ identity[i])
        return w.returning(nonzero(bits) & nonzero(difference) ^ 1)

    @procedure
    def finish(self, w: Writer) -> Procedure:
        """Encodes X / Z, and says whether that is degenerate."""
        out, point = w.writes("out", octets(self.size)), w.reads("point", self.fraction)
        x = w.local("x", self.field.fe)
        w.call(self.field.inv, x, point.member("z"))
        w.call(self.field.mul, x, x, point.member("x"))
        w.call(self.field.to_bytes, out, x)
        return w.returning(w.ask("degenerate", self.is_degenerate, out))

    @procedure
    def divide_all(self, w: Writer) -> Procedure:
        """Encodes X / Z for each point, with a single inversion."""
        field, count = self.field, w.size("count")
        out, points = (
            w.writes("out", octets(count, self.size)),
            w.reads("points", self.fractions(count)),
        )
        w.takes(count)
        z, inverses = w.locals(array(field.fe, self.per_inversion), "z", "inverses")
        x = w.local("x", field.fe)

        def gathered(c: Claims, done: Sym) -> None:
            c[z].each(done, lambda item, i: item.equals(c[points][i].member("z").old))

        def encoded(c: Claims, done: Sym) -> None:
            c[out].each(done, lambda item, i: item.equals(residue(quotient(*c[points][i].old))))

        with w.when(count > 0):  # or gcc warns that z may be unwritten
            for i in w.upto("i", count, invariant=gathered):
                w.copy(z[i], points[i].member("z"))
            w.call(field.invert_apart, inverses, z, count)
            for i in w.upto("i", count, invariant=encoded):
                w.call(field.mul, x, points[i].member("x"), inverses[i])
                w.call(field.to_bytes, out[i], x)
        return w.done(
            requires=lambda c: c.at_most(count, self.per_inversion.value),
            ensures=lambda c: encoded(c, c[count].old),
        )
