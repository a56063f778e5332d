"""Runs a ladder step over a scalar's bits: into its layout, round the loop, and out again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from limbwright.ir.data import (
    SIZE,
    U32,
    WORDS,
    Constant,
    Expr,
    Holds,
    Number,
    Place,
    Struct,
    Variable,
)
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Hint, Procedure
from limbwright.kernels.field import FieldKernels
from limbwright.kernels.ladders import STATE
from limbwright.library import words
from limbwright.library.line import Line, stands_for
from limbwright.library.writer import (
    Author,
    Writer,
    array,
    bit_of,
    constant,
    hidden,
    limbs_of,
    octets,
    procedure,
)
from limbwright.limbs.design import Design
from limbwright.limbs.field import Bounds
from limbwright.limbs.representations import open_field
from limbwright.maths.shape import trailing_zeros
from limbwright.prover.laws import Law
from limbwright.prover.postconditions.ladders import product_x
from limbwright.prover.procedures.claims import Claims

STEPS_PER_CALL = Number(64, "STEPS_PER_CALL")


@dataclass(frozen=True)
class Step:
    kernel: Kernel
    design: Design
    schedule: str


class Ladder(Author):
    """With `points` above 1, it runs one ladder in each lane."""

    def __init__(
        self, name: str, line: Line, step: Step, points: int = 1, double: Kernel | None = None
    ) -> None:
        """`double` is in the scalar field. It takes the zeros that end every scalar."""
        self.name, self.line, self.points, self.double = name, line, points, double
        self.design, self.schedule = step.design, step.schedule
        curve, shelf = line.curve, line.field.shelf
        self.step = shelf.add(step.kernel, step.design, Law("ladder", curve.model, curve.constants))
        self.word = WORDS[step.design.target.word]
        self.limbs = Number(len(step.design.layout), f"{name.upper()}_LIMBS")
        chosen = f"Chosen: {step.design}, schedule {step.schedule}."
        self.state = self._struct(0, f"Two points, (X2 : Z2) and (X3 : Z3). {chosen}")
        self.base = self._struct(1, "The difference of the two.")
        self._slots = {
            slot.name: slot
            for index in (0, 1)
            for slot in limbs_of(self.step, index).shape.slots
            if slot.lane == 0 and not slot.name.startswith("idle")
        }
        field, held = FieldKernels(step.design), self._slots["X2"].encoding
        # Where elements are split over lanes, the state's last limb is wider than the field's.
        form = replace(field.tight, bounds=Bounds(held.bounds, held.limit))
        stem = self.step.name
        self.from_words = shelf.add(field.from_words(f"{stem}_from_words"), step.design)
        self.to_words = shelf.add(field.to_words(form, f"{stem}_to_words"), step.design)

    def writer(self, name: str, summary: tuple[str, ...]) -> Writer:
        return Writer(f"{self.name}_{name}", *summary)

    def _struct(self, parameter: int, what: str) -> Struct:
        limbs = replace(limbs_of(self.step, parameter, Holds.LADDER), aligned=True)
        name, exported = self.step.parameters[parameter].name, self.points == 1
        return Struct(
            name if exported else f"{self.name}_{name}", (("word", limbs),), (what,), exported
        )

    @cached_property
    def slots(self) -> Constant:
        kind = array(array(U32, self.limbs), len(self._slots))
        indices = [index for name in self._names for index in self._slots[name].indices]
        comment = f"Where the limbs of {', '.join(self._names)} lie in the state or the base."
        return constant(f"{self.name}_slots", kind, indices, comment)

    @property
    def _names(self) -> list[str]:
        return [name for name in (*STATE, "X1", "Z1") if name in self._slots]

    def _in_every_lane(self, w: Writer) -> Place:
        return w.local("limbs", array(array(self.word, self.design.target.lanes), self.limbs))

    @procedure
    def start(self, w: Writer) -> None:
        """The identity and the point, with the point as their difference."""
        state, base = w.writes("state", self.state), w.writes("base", self.base)
        points, limbs = (
            w.reads("points", octets(self.points, self.line.size)),
            self._in_every_lane(w),
        )
        encode = open_field(self.design).encode
        fixed = constant(
            f"{self.name}_constants",
            array(array(self.word, self.limbs), 3),
            [limb for value in (*self.line.identity, 1) for limb in encode(value)],
            "The identity's X and Z, and 1.",
        )
        words.decode(w, self.from_words, limbs, points.__getitem__, self.points, masked=True)
        w.clear(state)
        w.clear(base)
        for i in w.upto("i", self.limbs):
            for lane in w.upto("lane", self.points):
                x, one = limbs[i][lane], fixed[2][i]
                sources = (fixed[0][i], fixed[1][i], x, one, x, one)
                for row, (name, source) in enumerate(zip(self._names, sources, strict=False)):
                    whole = state if name in STATE else base
                    w.set(whole[self.slots[row][i] + lane.to(SIZE)], source)

    @procedure
    def read(self, w: Writer) -> None:
        """(X2 : Z2) if `which` is 0, and (X3 : Z3) if it is 1."""
        line = self.line
        results, state = (
            w.writes("results", line.fractions(self.points)),
            w.reads("state", self.state),
        )
        which, data = w.takes(w.size("which")), w.local("bytes", octets(2, self.points, line.size))
        for part in w.upto("part", 2):
            limbs = self._in_every_lane(w)
            if self.points < self.design.target.lanes:
                w.clear(limbs)
            for i in w.upto("i", self.limbs):
                for lane in w.upto("lane", self.points):
                    index = self.slots[2 * which + part][i] + lane.to(SIZE)
                    w.set(limbs[i][lane], state[index])
            words.encode(w, self.to_words, data[part].__getitem__, limbs, self.points)
        for lane in w.upto("lane", self.points):
            for which_part, name in enumerate("xz"):
                w.call(line.field.from_bytes, results[lane].member(name), data[which_part][lane])

    def read_chosen(
        self, w: Writer, results: Place, state: Place, second: Callable[[Expr], Expr]
    ) -> None:
        """`second` gives, for a lane, the word whose lowest bit chooses (X3 : Z3)."""
        others = w.local("others", self.line.fractions(self.points))
        w.call(self.read, results, state, 0)
        w.call(self.read, others, state, 1)
        for lane in w.upto("lane", self.points):
            for name in "xz":
                own, other = results[lane].member(name), others[lane].member(name)
                w.call(self.line.field.select, own, own, other, second(lane))

    def swap_bits(self, w: Writer, rounds: Expr | int) -> Place:
        """Room for the stream of swap bits. Lanes without a ladder get zeros."""
        width = 1 if self.step.parameters[-1].shared else self.step.lanes
        swaps = w.local("swaps", array(array(self.word, width), rounds, aligned=width > 1))
        if self.points < width:
            w.clear(swaps)
        return swaps

    def one_step(self, w: Writer, state: Place, base: Place, swap: Expr) -> None:
        """Only bit 0 of `swap` counts."""
        swaps = self.swap_bits(w, 1)
        w.set(swaps[0][0], hidden(swap.to(U32) & 1))
        w.call(self.step, state, base, swaps, 1)

    def multiplier(self, name: str, step: Kernel, fixed_point: Constant | None = None) -> Procedure:
        """With `fixed_point`, which the step has built in, it takes no points."""
        line, w = self.line, Writer(name)
        results = w.writes("results", line.fractions(self.points))
        scalars = w.reads("scalars", octets(self.points, line.scalar_size))
        points = fixed_point or w.reads("points", octets(self.points, line.size))
        state, base = w.local("state", self.state), w.local("base", self.base)
        k, swaps = w.local("k", array(line.clamped, self.points)), self.swap_bits(w, STEPS_PER_CALL)
        for lane in w.upto("lane", self.points):
            w.call(line.clamp, k[lane], scalars[lane])
        w.call(self.start, state, base, points)
        zeros = trailing_zeros(line.curve.scalars.multiple)
        doublings = Number(max(zeros - 1, 0), "LAST_ZEROS") if self.double else Number(0)
        for done in w.upto("done", line.scalar_bits - doublings, step=STEPS_PER_CALL):
            left = w.let("left", SIZE, line.scalar_bits - done)
            count = w.least("count", left - doublings, STEPS_PER_CALL)
            for lane in w.upto("lane", self.points):
                above = w.let("above", U32, hidden(bit_of(k[lane], left)))
                for i in w.upto("i", count):
                    bit = w.let("bit", U32, hidden(bit_of(k[lane], left - 1 - i)))
                    w.set(swaps[i][lane], bit ^ above)
                    w.set(above, bit)
            w.call(step, state, *([] if fixed_point else [base]), swaps, count)
        if line.curve.scalars.multiple % 2:
            self.read_chosen(w, results, state, lambda lane: k[lane][0])
        else:
            w.call(self.read, results, state, 0)
        if self.double and doublings.value:
            w.comment(
                "The first of the scalar's last zeros undid the swap. The others only double."
            )
            pair = w.local("pair", array(array(line.field.word, len(line.field.design.layout)), 2))
            for index, part in enumerate("xz"):
                w.copy(pair[index], results[0].member(part))
            w.call(self.double, pair, doublings)
            for index, part in enumerate("xz"):
                w.copy(results[0].member(part), pair[index])
        return w.done(ensures=self.multiplied(results, scalars, None if fixed_point else points))

    def multiplied(self, results: Variable, scalars: Variable, points: Variable | None) -> Hint:
        def ensures(c: Claims) -> None:
            for i in range(self.points):
                point = c[points][i].old if points else self.line.curve.base
                stands_for(c[results][i], product_x(c, c[scalars][i].old, point))

        return ensures

    @cached_property
    def multiply(self) -> Procedure:
        return self.multiplier(f"{self.name}_multiply", self.step)
