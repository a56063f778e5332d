"""A curve's points in memory, and the comb that multiplies its base point."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from limbwright.ir.data import U32, WORDS, Constant, Expr, Holds, Limbs, Number, Place, Struct
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Procedure
from limbwright.kernels.field import FieldKernels
from limbwright.kernels.points import LANES, WINDOW_BITS, PointKernels
from limbwright.library import words
from limbwright.library.called import called_formula
from limbwright.library.field import Field
from limbwright.library.offering import Offering
from limbwright.library.writer import (
    Callee,
    Writer,
    array,
    bit_of,
    constant,
    limbs_of,
    octets,
    procedure,
)
from limbwright.maths import combs
from limbwright.maths.groups import Point
from limbwright.prover.postconditions.groups import GROUP
from limbwright.prover.procedures.claims import Claims

WINDOW, ENTRIES = Number(WINDOW_BITS, "WINDOW"), Number(1 << WINDOW_BITS - 1, "ENTRIES")
_TABLE_BYTES = 24 << 10  # stays in a first-level cache, beside the working data


class Points(Offering):
    """`field` is in scalar code. Writing a procedure may raise `Unworkable`."""

    statements = GROUP
    wipes = True
    START_NOTE = (
        "Bit b of a scalar stands for the digit 2b - 1, so those of k sum to 2k - (2^N - 1), "
        "where N = ROWS * TEETH * SPACING. With H as half the base point B, k B is that sum "
        "times H, plus (2^N - 1) H. The doublings turn this point into the last term."
    )

    def __init__(self, kernels: PointKernels, field: Field, exported: bool = True) -> None:
        self.kernels, self.field, self.exported = kernels, field, exported
        self.curve, self.design, self.in_lanes = kernels.curve, kernels.design, kernels.in_lanes
        self.word, self.size = WORDS[self.design.target.word], field.size
        self.scalar = octets(Number(self.curve.scalar_bytes, "SCALAR_BYTES"))
        self._operations: dict[str, Callee] = {}

    def operation(self, name: str) -> Callee:
        """A point kernel, or the procedure that does its work by calls of the field's kernels."""
        if name not in self._operations:
            kernel: Kernel = replace(getattr(self.kernels, name)(), name=f"point_{name}")
            law, shelf = self.kernels.laws.get(name), self.field.shelf
            if kernel.body:
                self._operations[name] = shelf.add(kernel, self.design, law)
            else:
                self._operations[name] = called_formula(
                    kernel, self.kernels.programs[name], self.field
                )
                shelf.laws |= {kernel.name: law} if law else {}
        return self._operations[name]

    def limbs(self, name: str, parameter: int, length_name: str = "") -> Limbs:
        """The type of an operation's array."""
        callee = self.operation(name)
        kernel = callee if isinstance(callee, Kernel) else callee.acts_as
        assert kernel
        return limbs_of(kernel, parameter, Holds.COORDINATES, length_name)

    @cached_property
    def point(self) -> Struct:
        limbs = replace(self.limbs("double", 0, "POINT_WORDS"), holds=Holds.POINT)
        what = (
            "A point of the curve. It may be copied, but only the functions below may make or read "
            "one: equal points can differ in their words."
        )
        name, comment = ("point", (what,)) if self.exported else ("edwards_point", ())
        return Struct(name, (("word", limbs),), comment, self.exported)

    @cached_property
    def entry(self) -> Limbs:
        return self.limbs_in_row("scan_base", "ENTRY_WORDS")

    def limbs_in_row(self, lookup: str, length_name: str) -> Limbs:
        """The type of one entry of the row that a lookup reads."""
        row = self.limbs(lookup, 1)
        length = row.shape.length // ENTRIES.value
        slots = tuple(slot for slot in row.shape.slots if max(slot.indices) < length)
        shape = replace(row.shape, length=length, slots=slots)
        return replace(row, length=Number(length, length_name), shape=shape)

    def constant_point(self, name: str, point: Point, halves: int, *comment: str) -> Constant:
        limbs = self.kernels.words(self.kernels.point, point)
        return constant(name, self.point, limbs, *comment, multiples=(halves,))

    # The comb

    @cached_property
    def teeth(self) -> Number:
        return Number(WINDOW.value, "TEETH")

    def rows_that_fit(self, teeth: int) -> int:
        if (most := self.field.budget.most_table_bytes) == 0:
            return 0
        row_bytes = self.entry.shape.length * self.word.bits // 8 << teeth - 1
        rows = max(1, _TABLE_BYTES // row_bytes)
        return rows if most is None else min(rows, most // row_bytes)

    @property
    def most_rows(self) -> int:
        """0 if there is no room for a comb."""
        return self.rows_that_fit(self.teeth.value)

    @cached_property
    def comb(self) -> combs.Comb:
        curve, shape = self.curve, (8 * self.curve.scalar_bytes, self.most_rows, self.teeth.value)
        return combs.base_comb(curve.group, curve.base_point, curve.order, *shape)

    @property
    def rows(self) -> Number:
        return Number(len(self.comb.rows), "ROWS")

    @property
    def spacing(self) -> Number:
        return Number(self.comb.spacing, "SPACING")

    @cached_property
    def comb_start(self) -> Constant:
        comb = self.comb
        return self.constant_point("comb_start", comb.start, comb.start_halves, self.START_NOTE)

    @cached_property
    def comb_table(self) -> Constant:
        entries = (entry for row in self.comb.rows for entry in row)
        return constant(
            "comb_table",
            array(array(self.entry, Number(len(self.comb.rows[0]), "ROW_ENTRIES")), self.rows),
            [word for entry in entries for word in self.kernels.words(self.kernels.stored, entry)],
            "Entry i of row r is the sum over t < TEETH of (2b - 1) 2^(SPACING (TEETH r + t)) H, "
            "where b is bit t of ROW_ENTRIES + i.",
            multiples=self.comb.halves,
        )

    def padded(self, w: Writer, name: str, scalar: Place, secret: bool = True) -> Place:
        """With zeros above it, as far as any window or tooth reaches."""
        bits = max(
            self.comb.bits if self.most_rows else 0, 8 * self.curve.scalar_bytes + WINDOW.value
        )
        copy = w.local(name, octets(Number(bits // 8 + 1, "PADDED_BYTES")), secret)
        w.clear(copy)
        w.copy(copy.part(0, self.scalar.length), scalar)
        return copy

    def digit(
        self, w: Writer, k: Place, first: Expr, stride: Expr | int, bits: Number
    ) -> Sequence[Expr]:
        """The index bits and the sign for so many bits of k.

        If the top one is clear, the digit is minus that of the opposite bits.
        """
        top = bit_of(k, first + (bits - 1) * stride)
        negative = w.let("negative", U32, top ^ 1, k.root.secret)
        return [
            *(bit_of(k, first + i * stride) ^ negative for i in range(bits.value - 1)),
            negative,
        ]

    def comb_digit(self, w: Writer, k: Place, row: Expr, column: Expr) -> Sequence[Expr]:
        return self.digit(w, k, column + row * self.teeth * self.spacing, self.spacing, self.teeth)

    def look_up(
        self, w: Writer, lookup: str, addend: Place, row: Place, bits: Sequence[Expr]
    ) -> None:
        flags = w.local("bits", array(self.word, len(bits)))
        for index, bit in enumerate(bits):
            w.set(flags[index], bit)
        w.call(self.operation(lookup), addend, row, flags)

    def comb_entry(self, w: Writer, k: Place, row: Expr, column: Expr) -> Place:
        scan = "scan_base" if self.teeth == WINDOW else "scan_wide"
        addend = w.local("addend", self.limbs(scan, 0))
        self.look_up(w, scan, addend, self.comb_table[row], self.comb_digit(w, k, row, column))
        return addend

    def by_comb(self, w: Writer, r: Place, k: Place) -> None:
        w.copy(r, self.comb_start)
        for column in w.down("column", self.spacing):
            for row in w.upto("row", self.rows):
                w.call(self.operation("add_affine"), r, r, self.comb_entry(w, k, row, column))
            with w.when(column > 0):
                w.call(self.operation("double"), r, r)

    @procedure
    def multiply_base(self, w: Writer) -> Procedure:
        r, scalar = w.writes("r", self.point), w.reads("scalar", self.scalar)
        self.by_comb(w, r, self.padded(w, "k", scalar))

        def ensures(c: Claims) -> None:
            c[r].equals(c.curve.times(c[scalar].old, c.curve.base_point))

        return w.done(ensures=ensures)

    # Between a point's words and the scalar field's elements

    def _conversion(self, name: str) -> Kernel:
        kernel = getattr(FieldKernels(self.design), name)()
        return self.field.shelf.add(kernel, self.design, name=f"point_{name}")

    def _coordinate(self, point: Place, letter: str) -> Place:
        limbs = Number(len(self.design.layout), "LIMBS")
        return point.part(self.kernels.point.letters.index(letter) * limbs, limbs)

    def _in_every_lane(self, w: Writer) -> Place:
        lanes = array(self.word, self.design.target.lanes, aligned=True)
        return w.local("limbs", array(lanes, len(self.design.layout)))

    @procedure
    def read_point(self, w: Writer) -> None:
        """X, Y and Z, for scalar code."""
        xyz, p = w.writes("xyz", array(self.field.fe, 3)), w.reads("p", self.point)
        if not self.in_lanes:
            for index, letter in enumerate("XYZ"):
                w.copy(xyz[index], self._coordinate(p, letter))
            return
        limbs, data = p.words, w.local("bytes", octets(3, self.size))
        if self.design.target.lanes > LANES:
            limbs = self._in_every_lane(w)
            w.clear(limbs)
            for i in w.upto("i", len(self.design.layout)):
                w.copy(limbs[i].part(0, LANES), p.part(LANES * i, LANES))
        words.encode(w, self._conversion("to_words"), data.__getitem__, limbs, 3)
        for index, letter in enumerate("XYZ"):
            w.call(
                self.field.from_bytes, xyz[index], data[self.kernels.point.letters.index(letter)]
            )

    def write_point(self, w: Writer, r: Place, coordinates: dict[str, Place]) -> None:
        letters = self.kernels.point.letters
        if not self.in_lanes:
            for letter in letters:
                w.copy(self._coordinate(r, letter), coordinates[letter])
            return
        data, limbs = w.local("bytes", octets(LANES, self.size)), self._in_every_lane(w)
        for lane, letter in enumerate(letters):
            w.call(self.field.to_bytes, data[lane], coordinates[letter])
        words.decode(w, self._conversion("from_words"), limbs, data.__getitem__, LANES)
        for i in w.upto("i", len(self.design.layout)):
            w.copy(r.part(LANES * i, LANES), limbs[i].part(0, LANES))
