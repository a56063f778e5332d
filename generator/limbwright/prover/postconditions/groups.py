"""Edwards and Weierstrass groups.

`c.curve.x` and `.y` are a point's affine coordinates: both 0 at infinity. The group is the whole
curve, or only the base point's subgroup where the header says so: `c.curve.admits` tells whether it
has the points of the curve with a given x, or y on an Edwards curve.
"""

from collections.abc import Mapping

from limbwright.prover.postconditions.fields import add, has_no_root, neg, select
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import (
    Sym,
    all_of,
    any_of,
    bit,
    bit_range,
    choice,
    congruent,
    equal,
    implies,
    less,
    odd,
    residue,
    vanishes,
)
from limbwright.prover.procedures.sequences import any_below
from limbwright.prover.procedures.statements import Statements

GROUP = Statements()


@GROUP("r = the identity.")
def identity(c: Claims, r: Argument) -> None:
    r.equals(0)


@GROUP("r = B.")
def base_point(c: Claims, r: Argument) -> None:
    r.equals(c.curve.base_point)


def _unless_refused(
    c: Claims, r: Argument, refused: Sym, facts: Mapping[str, Sym], reason: Sym
) -> None:
    for text, fact in {"r is finite": 1 - c.curve.is_infinite(r.new), **facts}.items():
        c.holds(f"unless it refuses, {text}", implies(1 - refused, fact))
    c.holds("it refuses only what is invalid", implies(refused, reason))
    c.holds("a refusal gives the identity", implies(refused, c.curve.same(r.new, Sym.of(0))))


def given_point(c: Claims, r: Argument, refused: Sym, x: Sym, y: Sym, well_formed: Sym) -> None:
    in_group = c.curve.contains(x, y), c.curve.admits(y if c.curve.is_edwards else x)
    valid = all_of(well_formed, less(x, c.p), less(y, c.p), *in_group)
    is_given = all_of(congruent(c.curve.x(r.new), x), congruent(c.curve.y(r.new), y))
    facts = {"the input is valid": valid, "r is (x, y)": is_given}
    _unless_refused(c, r, refused, facts, 1 - valid)


@GROUP("r = (x, y). Returns -1 and the identity unless both are below p and that is in the group.")
def from_affine(c: Claims, r: Argument, x: Argument, y: Argument) -> None:
    given_point(c, r, c.refusal(), x.string(c.size).old, y.string(c.size).old, Sym.of(1))


@GROUP("Writes p's coordinates, each below the prime. A point at infinity gives zeros and -1.")
def to_affine(c: Claims, x: Argument, y: Argument, p: Sym) -> None:
    x.string(c.size).equals(residue(c.curve.x(p)))
    y.string(c.size).equals(residue(c.curve.y(p)))
    c.refuses(c.curve.is_infinite(p))


@GROUP(
    "As to_affine for each i below n, with one inversion: x and y each hold n * BYTES bytes. "
    "Returns -1 if any point is at infinity."
)
def to_affine_batch(c: Claims, x: Argument, y: Argument, p: Argument, n: Sym) -> None:
    x, y, p = (each.of_length(n) for each in (x, y, p))
    x.each(n, lambda item, i: item.string(c.size).equals(residue(c.curve.x(p[i].old))))
    y.each(n, lambda item, i: item.string(c.size).equals(residue(c.curve.y(p[i].old))))
    c.refuses(any_below(n, lambda i: c.curve.is_infinite(p[i].old)))


def _sign_place(c: Claims) -> int:
    return c.p.bit_length() | 7


@GROUP("Writes ENCODED_BYTES bytes, as in RFC 8032: y, with the lowest bit of x as the top bit.")
def encode(c: Claims, out: Argument, p: Sym) -> None:
    top = _sign_place(c)
    out.string(top // 8 + 1).equals(residue(c.curve.y(p)) + 2**top * odd(c.curve.x(p)))


def solved_point(
    c: Claims, r: Argument, refused: Sym, known: Sym, is_odd: Sym, well_formed: Sym
) -> None:
    """The square of the other coordinate is u / v, and 0 has no odd root."""
    u, v = c.curve.other_squared(known)
    own, other = c.curve.known_and_other(r.new)
    facts = {
        "the input is canonical": all_of(well_formed, less(known, c.p)),
        "r has that coordinate": congruent(own, known),
        "r has that sign": equal(odd(other), is_odd),
    }
    no_point = any_of(has_no_root(u, v), all_of(vanishes(u), is_odd), 1 - c.curve.admits(known))
    _unless_refused(c, r, refused, facts, any_of(1 - facts["the input is canonical"], no_point))


@GROUP("The inverse of encode. Bytes that encode would never write give -1 and the identity.")
def decode(c: Claims, r: Argument, data: Argument) -> None:
    top = _sign_place(c)
    number, length = data.string(top // 8 + 1).old, min(top, 8 * c.size)
    no_stray_bits = equal(bit_range(number, length, top - length), 0)
    solved_point(c, r, c.refusal(), bit_range(number, 0, length), bit(number, top), no_stray_bits)


@GROUP(
    "r = the point with this x whose y has the same lowest bit as `odd`. Returns -1 and the "
    "identity if x is not below p or the group has no such point."
)
def decompress(c: Claims, r: Argument, x: Argument, is_odd: Sym) -> None:
    solved_point(c, r, c.refusal(), x.string(c.size).old, bit(is_odd, 0), Sym.of(1))


def _sec1_parts(c: Claims, data: Argument, coordinates: int) -> tuple[Argument, list[Argument]]:
    whole = data.string(1 + coordinates * c.size)
    starts = range(1, 1 + coordinates * c.size, c.size)
    return whole[0], [whole.big_endian(start, c.size) for start in starts]


def _sec1(c: Claims, out: Argument, p: Sym, tag: Sym | int, *coordinates: Sym) -> None:
    (first, strings), is_infinite = _sec1_parts(c, out, len(coordinates)), c.curve.is_infinite(p)
    first.equals(choice(is_infinite, tag, 0))
    for string, coordinate in zip(strings, coordinates, strict=True):
        string.equals(residue(coordinate))
    c.refuses(is_infinite)


@GROUP("Writes SEC1_BYTES bytes: 4, then x and y, big-endian. The identity gives zeros and -1.")
def to_sec1(c: Claims, out: Argument, p: Sym) -> None:
    _sec1(c, out, p, 4, c.curve.x(p), c.curve.y(p))


@GROUP(
    "Writes SEC1_COMPRESSED_BYTES bytes: 2 if y is even and else 3, then x, big-endian. The "
    "identity gives zeros and -1."
)
def to_sec1_compressed(c: Claims, out: Argument, p: Sym) -> None:
    _sec1(c, out, p, 2 + odd(c.curve.y(p)), c.curve.x(p))


def _are_numbers(c: Claims, r: Argument, data: Argument, size: Sym) -> None:
    """True of any bytes. It gives each coordinate one unknown, and not one for each byte."""
    for count in (2, 1):
        if c.decide(equal(size, 1 + count * c.size)):
            for string in _sec1_parts(c, data, count)[1]:
                string.is_valid()


@GROUP(
    "The inverse of to_sec1 or to_sec1_compressed, as `size` decides. All other input gives -1 "
    "and the identity, and so does the identity's own encoding.",
    requires=_are_numbers,
)
def from_sec1(c: Claims, r: Argument, data: Argument, size: Sym) -> None:
    if c.decide(equal(size, 1 + 2 * c.size)):
        tag, (x, y) = _sec1_parts(c, data, 2)
        given_point(c, r, c.refusal(), x.old, y.old, equal(tag.old, 4))
    elif c.decide(equal(size, 1 + c.size)):
        tag, (x,) = _sec1_parts(c, data, 1)
        is_compressed = any_of(equal(tag.old, 2), equal(tag.old, 3))
        solved_point(c, r, c.refusal(), x.old, bit(tag.old, 0), is_compressed)
    else:
        r.equals(0)
        c.refuses(Sym.of(1))


GROUP("r = p + q.")(add)


@GROUP("r = 2 p.")
def double(c: Claims, r: Argument, p: Sym) -> None:
    r.equals(2 * p)


GROUP("r = -p.", name="negate")(neg)


@GROUP("1 if p = q, and otherwise 0.", name="equal")
def same_point(c: Claims, p: Sym, q: Sym) -> None:
    c.answers(c.curve.same(p, q))


@GROUP("r = q if bit 0 of take_q is set, and otherwise p.", name="select")
def select_point(c: Claims, r: Argument, take_q: Sym, p: Sym, q: Sym) -> None:
    select(c, r, p, q, take_q)


@GROUP("1 if n p is the identity, where n is the order of B, and otherwise 0.")
def in_subgroup(c: Claims, p: Sym) -> None:
    c.answers(c.curve.in_subgroup(p))


@GROUP("r = p times the cofactor.")
def clear_cofactor(c: Claims, r: Argument, p: Sym) -> None:
    r.equals(p * c.curve.cofactor)


def _times(c: Claims, scalar: Argument, point: Sym, big_endian: bool = False) -> Sym:
    return c.curve.times(scalar.string(c.scalar_size, big_endian).old, point)


@GROUP("r = scalar * p.", name="mul")
def multiple(c: Claims, r: Argument, scalar: Argument, p: Sym) -> None:
    r.equals(_times(c, scalar, p))


@GROUP("r = scalar * B.")
def mul_base(c: Claims, r: Argument, scalar: Argument) -> None:
    r.equals(_times(c, scalar, c.curve.base_point))


@GROUP(
    "r = s * B + k * p. Its time may depend on its arguments: all must be public.",
    public=("s", "k"),
    variable_time=True,
)
def mul_double_vartime(c: Claims, r: Argument, s: Argument, k: Argument, p: Sym) -> None:
    r.equals(_times(c, s, c.curve.base_point) + _times(c, k, p))


@GROUP("As mul, with a big-endian scalar.")
def mul_be(c: Claims, r: Argument, scalar: Argument, p: Sym) -> None:
    r.equals(_times(c, scalar, p, big_endian=True))


@GROUP("As mul_base, with a big-endian scalar.")
def mul_base_be(c: Claims, r: Argument, scalar: Argument) -> None:
    mul_be(c, r, scalar, c.curve.base_point)


@GROUP("As mul_double_vartime, with big-endian scalars.", public=("s", "k"), variable_time=True)
def mul_double_be_vartime(c: Claims, r: Argument, s: Argument, k: Argument, p: Sym) -> None:
    r.equals(_times(c, s, c.curve.base_point, big_endian=True) + _times(c, k, p, big_endian=True))


def sum_of_products(c: Claims, scalars: Argument, points: Argument, count: Sym) -> Sym:
    return c.curve.sum_below(count, lambda i: _times(c, scalars[i], points[i].old))


@GROUP(
    "r = the sum of scalars[i] * points[i] for i below n, which may be 0. Its time may depend on "
    "its arguments: all must be public.",
    public=("scalars",),
)
def mul_sum_vartime(c: Claims, r: Argument, scalars: Argument, points: Argument, n: Sym) -> None:
    r.equals(sum_of_products(c, scalars.of_length(n), points.of_length(n), n))
