"""Between points and their affine coordinates, in the caller's own model of the curve."""

from abc import abstractmethod

from limbwright.ir.data import MASK, Expr, Place, Variable
from limbwright.ir.procedure import Hint, Procedure
from limbwright.library.subgroups import Subgroups
from limbwright.library.writer import Writer, array, octets, procedure
from limbwright.prover.postconditions.groups import given_point, solved_point
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import (
    Sym,
    bit,
    choice,
    congruent,
    less,
    residue,
    vanishes,
)
from limbwright.prover.procedures.sequences import any_below, recurrence


class PointEncodings(Subgroups):
    @abstractmethod
    def equation(self, w: Writer, u: Place, v: Place, known: Place) -> None:
        """The curve's equation, as (the other coordinate)^2 = u / v."""

    @abstractmethod
    def has_no_coordinates(self, w: Writer, z: Place) -> Expr:
        """Whether `to_affine` must refuse the point with this Z."""

    # To points

    @procedure
    def point_or_identity(self, w: Writer) -> None:
        """r = (x, y) if `valid` is 1, and otherwise the identity."""
        field, r = self.field, w.writes("r", self.point)
        x, y, valid = w.updates("x", field.fe), w.updates("y", field.fe), w.reads("valid", MASK)
        w.call(field.select, x, field.nought, x, valid)
        w.call(field.select, y, field.unity, y, valid)
        self.from_elements(w, r, x, y, valid)

    @procedure
    def curve_equation(self, w: Writer) -> None:
        """The square of the other coordinate is u / v."""
        u, v = w.writes("u", self.field.fe), w.writes("v", self.field.fe)
        self.equation(w, u, v, w.reads(self.known.lower(), self.field.fe))

    def _admitting(
        self, w: Writer, r: Place, x: Place, y: Place, on_curve: Expr, ensures: Hint
    ) -> Procedure:
        valid = w.let("valid", MASK, on_curve)
        if self.curve.subgroup_only:
            w.set(valid, valid & w.ask("is_inside", self.lies_in_subgroup, x, y))
        w.call(self.point_or_identity, r, x, y, valid)
        return w.returning(valid, ensures=ensures)

    @procedure
    def from_coordinates(self, w: Writer) -> Procedure:
        """Gives 1 and (x, y) if that is in the group and well formed, or 0 and the identity."""
        field, r = self.field, w.writes("r", self.point)
        x_bytes, y_bytes = w.reads("x", octets(self.size)), w.reads("y", octets(self.size))
        well_formed = w.reads("well_formed", MASK)
        x, y, u, v, square = w.locals(field.fe, "x_element", "y_element", "u", "v", "square")
        x_fits = w.ask("x_fits", field.from_bytes_strict, x, x_bytes)
        y_fits = w.ask("y_fits", field.from_bytes_strict, y, y_bytes)
        known, other = self.known_and_other(x, y)
        w.call(self.curve_equation, u, v, known)
        w.call(field.sqr, square, other)
        w.call(field.mul, v, v, square)
        on_curve = well_formed & x_fits & y_fits & w.ask("on_curve", field.equal, u, v)

        def ensures(c: Claims) -> None:
            given = c[x_bytes].old, c[y_bytes].old, bit(c[well_formed].old, 0)
            given_point(c, c[r], 1 - c.answer(), *given)

        return self._admitting(w, r, x, y, on_curve, ensures)

    @procedure
    def from_one_coordinate(self, w: Writer) -> Procedure:
        """As from_coordinates, given only the lowest bit of the other coordinate."""
        field, r = self.field, w.writes("r", self.point)
        data = w.reads(self.known.lower(), octets(self.size))
        odd, well_formed = w.reads("odd", MASK), w.reads("well_formed", MASK)
        x, y, u, v = w.locals(field.fe, "x_element", "y_element", "u", "v")
        known, other = self.known_and_other(x, y)
        fits = w.ask("fits", field.from_bytes_strict, known, data)
        w.call(self.curve_equation, u, v, known)
        found = w.ask("found", field.sqrt_ratio, other, u, v)
        w.comment("The root is even, and its negative odd unless it is 0.")
        unsigned = w.ask("is_zero", field.is_zero, other)
        w.call(field.neg, u, other)
        w.call(field.select, other, other, u, odd)

        def ensures(c: Claims) -> None:
            bits = bit(c[odd].old, 0), bit(c[well_formed].old, 0)
            solved_point(c, c[r], 1 - c.answer(), c[data].old, *bits)

        return self._admitting(
            w, r, x, y, well_formed & fits & found & (unsigned & odd ^ 1), ensures
        )

    @procedure
    def from_affine(self, w: Writer) -> Procedure:
        r = w.writes("r", self.point)
        x, y = w.reads("x", octets(self.size)), w.reads("y", octets(self.size))
        return w.refusing_if(w.ask("valid", self.from_coordinates, r, x, y, 1) ^ 1)

    # From points

    def _write_affine(self, w: Writer, x: Place, y: Place, xyz: Place, over_z: Place) -> None:
        field = self.field
        for index, (out, stretch) in enumerate(zip((x, y), self.curve.stretches, strict=True)):
            w.call(field.mul, xyz[index], xyz[index], over_z)
            if stretch != 1:
                back = field.constant(f"{'xy'[index]}_shrink", pow(stretch, -1, field.p))
                w.call(field.mul, xyz[index], xyz[index], back)
            w.call(field.to_bytes, out, xyz[index])

    @procedure
    def to_affine(self, w: Writer) -> Procedure:
        x, y = w.writes("x", octets(self.size)), w.writes("y", octets(self.size))
        xyz, scale = w.local("xyz", array(self.field.fe, 3)), w.local("scale", self.field.fe)
        w.call(self.read_point, xyz, w.reads("p", self.point))
        w.call(self.field.inv, scale, xyz[2])
        self._write_affine(w, x, y, xyz, scale)
        return w.refusing_if(self.has_no_coordinates(w, xyz[2]))

    @procedure
    def to_affine_batch(self, w: Writer) -> Procedure:
        field, n = self.field, w.size("n")
        x, y = w.writes("x", octets(n, self.size)), w.writes("y", octets(n, self.size))
        p = w.reads("p", array(self.point, n))
        w.takes(n)
        running, scale = w.locals(field.fe, "running", "scale")
        xyz, refused = w.local("xyz", array(field.fe, 3)), w.let("refused", MASK, 0)

        def forward(c: Claims, done: Sym) -> None:
            c[running].equals(_product_below(c, p, done))
            c.holds("the product is not 0", 1 - vanishes(_product_below(c, p, done)))
            c[x].each(done, lambda item, i: item.equals(residue(_product_below(c, p, i))))
            c[refused].equals(any_below(done, lambda i: c.curve.is_infinite(c[p][i].old)))

        def backward(c: Claims, done: Sym) -> None:
            def x_or_product(item: Argument, i: Sym) -> None:
                is_waiting = c.decide(less(i, done))
                item.equals(
                    residue(_product_below(c, p, i) if is_waiting else c.curve.x(c[p][i].old))
                )

            def final_y(item: Argument, i: Sym) -> None:
                item.equals(residue(c.curve.y(c[p][i].old)))

            c.holds("it is the inverse", congruent(c[running].new * _product_below(c, p, done), 1))
            c[x].each(c[n].old, x_or_product)
            c[y].each(c[n].old - done, final_y, first=done)

        def read(i: Expr) -> Expr | None:
            """If the point may be at infinity, gives whether it is, and makes that (0 : 0 : 1)."""
            w.call(self.read_point, xyz, p[i])
            if self.curve.group.identity:
                return None
            is_infinite = self.has_no_coordinates(w, xyz[2])
            w.call(field.select, xyz[1], xyz[1], field.nought, is_infinite)
            w.call(field.select, xyz[2], xyz[2], field.unity, is_infinite)
            return is_infinite

        w.comment("Montgomery's trick. Until its turn, x[i] holds the product of each earlier Z.")
        w.copy(running, field.unity)
        for i in w.upto("i", n, invariant=forward):
            if is_infinite := read(i):
                w.set(refused, refused | is_infinite)
            w.call(field.to_bytes, x[i], running)
            w.call(field.mul, running, running, xyz[2])
        w.call(field.inv, running, running)
        for i in w.down("i", n, backward):
            read(i)
            w.call(field.from_bytes, scale, x[i])
            w.call(field.mul, scale, scale, running)
            w.call(field.mul, running, running, xyz[2])
            self._write_affine(w, x[i], y[i], xyz, scale)
        return w.refusing_if(refused)


def _product_below(c: Claims, points: Variable, count: Sym) -> Sym:
    def times_next(i: Sym, before: Sym) -> Sym:
        z = c[points][i].old_elements["Z3"]
        return before * choice(vanishes(z), z, 1)

    return recurrence(1, times_next, count)
