"""Montgomery curves and Kummer lines.

`c.line.x_of_multiple(k, x)` is the x-coordinate of k P, for a point P of the curve or its twist
with that x. It is 0 at infinity, and for an x of 0.
"""

from collections.abc import Callable

from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import (
    Sym,
    any_of,
    bit,
    bit_range,
    choice,
    congruent,
    equal,
    inverse,
    residue,
    vanishes,
)
from limbwright.prover.procedures.sequences import any_below
from limbwright.prover.procedures.statements import Statements

LADDER = Statements()


def clamped(c: Claims, k: Sym) -> Sym:
    multiple, top, free = c.subject.scalars
    skipped = multiple.bit_length() - 1 if multiple.bit_count() == 1 else 0
    return multiple * ((1 << top) + bit_range(k, skipped, free))


def point_x(c: Claims, point: Sym | int) -> Sym:
    return bit_range(point, 0, c.p.bit_length())


def product_x(c: Claims, scalar: Sym, point: Sym | int) -> Sym:
    return c.line.x_of_multiple(clamped(c, scalar), point_x(c, point))


def is_degenerate(c: Claims, x: Sym) -> Sym:
    identity_x, identity_z = c.line.identity
    return any_of(vanishes(x), congruent(x, identity_x * inverse(identity_z)))


def any_degenerate(c: Claims, count: Sym, result: Callable[[Sym], Sym]) -> Sym:
    return any_below(count, lambda i: is_degenerate(c, result(i)))


def _gives(c: Claims, out: Argument, x: Sym) -> None:
    out.string(c.size).equals(residue(x))
    c.refuses(is_degenerate(c, x))


@LADDER("out = x(k P), for the clamped scalar k and any point = x(P); -1 if that is degenerate.")
def scalarmult(c: Claims, out: Argument, scalar: Argument, point: Argument) -> None:
    _gives(c, out, product_x(c, scalar.string(c.scalar_size).old, point.string(c.size).old))


@LADDER("out = x(k B), for the clamped scalar k and the base point B; -1 if that is degenerate.")
def scalarmult_base(c: Claims, out: Argument, scalar: Argument) -> None:
    _gives(c, out, product_x(c, scalar.string(c.scalar_size).old, c.subject.base[0]))


@LADDER("out[i] = x(k[i] P[i]) for i below n, which may be 0; -1 if any is degenerate.")
def scalarmult_batch(c: Claims, out: Argument, scalars: Argument, points: Argument, n: Sym) -> None:
    out, scalars, points = (each.of_length(n) for each in (out, scalars, points))

    def result(i: Sym) -> Sym:
        return product_x(c, scalars[i].string(c.scalar_size).old, points[i].string(c.size).old)

    out.each(n, lambda item, i: item.string(c.size).equals(residue(result(i))))
    c.refuses(any_degenerate(c, n, result))


# A ladder's state is (m, exchanged, x): it holds m P and (m + 1) P, where P has that x, in that
# order unless they are exchanged. Its base is x.


@LADDER("Starts a loop of your own, from the identity and the point P.")
def ladder_start(c: Claims, state: Argument, base: Argument, point: Argument) -> None:
    x = point_x(c, point.string(c.size).old)
    state.equals((0, 0, x))
    base.equals(x)


def _of_one_point(c: Claims, state: Argument, base: Sym, swap: Sym) -> None:
    state.equals((*state.new[:2], base))


@LADDER(
    "Exchanges the two points if bit 0 of `swap` is set, then makes (Q, R) into (2 Q, Q + R). "
    "Going down the bits of a scalar, pass each bit xor the one before it. `state` and `base` must "
    "come from one call of ladder_start.",
    requires=_of_one_point,
    assumes=("The state and the base come from one call of ladder_start.",),
    updates=True,
)
def ladder_step(c: Claims, state: Argument, base: Sym, swap: Sym) -> None:
    m, exchanged, x = state.old
    upper_first = 1 - equal(exchanged, bit(swap, 0))
    state.equals((2 * m + upper_first, upper_first, x))


@LADDER(
    "out = X / Z of the first point, or of the second if bit 0 of `swap` is set: pass the scalar's "
    "last bit. Returns -1 if that is degenerate."
)
def ladder_finish(c: Claims, out: Argument, state: Argument, swap: Sym) -> None:
    held = state.old_elements
    x, z = (choice(bit(swap, 0), held[f"{name}2"], held[f"{name}3"]) for name in "XZ")
    _gives(c, out, x * inverse(z))
