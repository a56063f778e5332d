"""Prime fields. `residue` is the canonical value, and `inverse` takes 0 to 0."""

from collections.abc import Callable
from itertools import accumulate

from limbwright.maths.residues import least_non_square
from limbwright.prover.postconditions.coordinate_bytes import (
    extension_from_bytes,
    extension_to_bytes,
)
from limbwright.prover.postconditions.field_formulas import add_formulas
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import (
    Sym,
    all_of,
    bit,
    bit_range,
    character,
    choice,
    congruent,
    implies,
    inverse,
    less,
    odd,
    power,
    residue,
    two_to,
    vanishes,
)
from limbwright.prover.procedures.sequences import recurrence
from limbwright.prover.procedures.statements import Statements

FIELD = Statements()


@FIELD("r = 0.")
def zero(c: Claims, r: Argument) -> None:
    r.equals(0)


@FIELD("r = 1.")
def one(c: Claims, r: Argument) -> None:
    r.equals(1)


@FIELD("r = value, in every lane.")
def from_u64(c: Claims, r: Argument, value: Sym) -> None:
    r.equals(value)


@FIELD(
    "r = g^((p - 1) / 2^TWO_ADICITY), which has order 2^TWO_ADICITY. g is the spec's generator, or "
    "else the least non-square."
)
def root_of_unity(c: Claims, r: Argument) -> None:
    odd_part = (c.p - 1) // ((c.p - 1) & (1 - c.p))
    root = pow(c.subject.generator or least_non_square(c.p), odd_part, c.p)
    c.holds("the root has that order", int(pow(root, (c.p - 1) // odd_part // 2, c.p) == c.p - 1))
    r.equals(root)


@FIELD("r = in, which may have any value.")
def from_bytes(c: Claims, r: Argument, data: Argument) -> None:
    r.equals(data.string(c.size).old)


@FIELD("out = a, below p.")
def to_bytes(c: Claims, out: Argument, a: Sym) -> None:
    out.string(c.size).equals(residue(a))


@FIELD("As from_bytes, big-endian.")
def from_bytes_be(c: Claims, r: Argument, data: Argument) -> None:
    r.equals(data.string(c.size, big_endian=True).old)


@FIELD("As to_bytes, big-endian.")
def to_bytes_be(c: Claims, out: Argument, a: Sym) -> None:
    out.string(c.size, big_endian=True).equals(residue(a))


@FIELD("As from_bytes; the bit is set if in is below p.")
def from_bytes_strict(c: Claims, r: Argument, data: Argument) -> None:
    from_bytes(c, r, data)
    c.answers(less(data.string(c.size).old, c.p))


@FIELD("r = in, which has `size` bytes a lane.")
def from_wide_bytes(c: Claims, r: Argument, data: Argument, size: Sym) -> None:
    r.equals(data.string(size).old)


@FIELD("out = one lane of a, taken mod LANES, as BYTES bytes.", public=("lane",))
def get_lane(c: Claims, out: Argument, a: Sym, lane: Sym) -> None:
    if c.is_lane(lane):
        out.shared_string(c.size).equals(residue(a))


@FIELD(
    "One lane of r = in, of BYTES bytes. The other lanes are kept.", public=("lane",), updates=True
)
def set_lane(c: Claims, r: Argument, data: Argument, lane: Sym) -> None:
    r.equals(data.shared_string(c.size).old if c.is_lane(lane) else r.old)


@FIELD("r = raw limbs, laid out as in an element. Bits above a limb's width are ignored.")
def from_limbs(c: Claims, r: Argument, data: Argument) -> None:
    limbs = zip(data.limbs(), c.subject.starts, c.subject.widths, strict=True)
    total = sum(bit_range(limb.old, 0, width) * 2**start for limb, start, width in limbs)
    r.equals(total * pow(2, -c.subject.shift, c.p))


@FIELD("out = a's raw limbs: below p, and each within its width.")
def to_limbs(c: Claims, out: Argument, a: Sym) -> None:
    *ends, length = accumulate(c.subject.widths, initial=0)
    c.holds("no bit is left out", (*ends,) == c.subject.starts and length >= c.p.bit_length())
    for limb, start, width in zip(out.limbs(), c.subject.starts, c.subject.widths, strict=True):
        limb.equals(bit_range(residue(a * 2**c.subject.shift), start, width))


@FIELD("r = a + b.")
def add(c: Claims, r: Argument, a: Sym, b: Sym) -> None:
    r.equals(a + b)


@FIELD("r = a - b.")
def sub(c: Claims, r: Argument, a: Sym, b: Sym) -> None:
    r.equals(a - b)


@FIELD("r = -a.")
def neg(c: Claims, r: Argument, a: Sym) -> None:
    r.equals(-a)


@FIELD("r = a b.")
def mul(c: Claims, r: Argument, a: Sym, b: Sym) -> None:
    r.equals(a * b)


FIELD("r = a k, for any k.", name="mul_small")(mul)


@FIELD("r = a^2.")
def sqr(c: Claims, r: Argument, a: Sym) -> None:
    r.equals(a * a)


@FIELD("r = a^(2^n).")
def sqr_n(c: Claims, r: Argument, a: Sym, n: Sym) -> None:
    r.equals(power(a, two_to(n)))


@FIELD("r = a^e, for an e of `size` bytes that all lanes share. 0^0 is 1.", name="pow")
def raised(c: Claims, r: Argument, a: Sym, e: Argument, size: Sym) -> None:
    r.equals(power(a, e.shared_string(size).old))


@FIELD("r = 1 / a, and 0 gives 0.")
def inv(c: Claims, r: Argument, a: Sym) -> None:
    r.equals(inverse(a))


@FIELD("r[i] = 1 / a[i] for i below n, and 0 gives 0.")
def inv_batch(c: Claims, r: Argument, a: Argument, n: Sym) -> None:
    r, a = r.of_length(n), a.of_length(n)
    r.each(n, lambda item, i: item.equals(inverse(a[i].old)))


def has_no_root(u: Sym, v: Sym) -> Sym:
    """That r^2 v = u has no solution, by Euler's criterion: `character` is x^((p - 1) / 2)."""
    return all_of(1 - vanishes(u), 1 - congruent(character(u * v), 1))


def _root_of_ratio(c: Claims, r: Argument, u: Sym, v: Sym) -> None:
    found = c.answer()
    c.holds("a set bit comes with a root", implies(found, congruent(r.new * r.new * v, u)))
    c.holds("the root is even", 1 - odd(r.new))
    c.holds("a clear bit means that there is none", implies(1 - found, has_no_root(u, v)))
    c.holds("a clear bit comes with 0", implies(1 - found, vanishes(r.new)))


@FIELD("r = the even root of a. If there is none, 0 and a clear bit.")
def sqrt(c: Claims, r: Argument, a: Sym) -> None:
    _root_of_ratio(c, r, a, Sym.of(1))


@FIELD("r = an even number with r^2 v = u, and 0 if u is. If there is none, 0 and a clear bit.")
def sqrt_ratio(c: Claims, r: Argument, u: Sym, v: Sym) -> None:
    _root_of_ratio(c, r, u, v)
    c.holds("u = 0 gives 0", implies(vanishes(u), vanishes(r.new)))


@FIELD("Whether a = b.", name="equal")
def same_element(c: Claims, a: Sym, b: Sym) -> None:
    c.answers(congruent(a, b))


@FIELD("Whether a = 0.")
def is_zero(c: Claims, a: Sym) -> None:
    c.answers(vanishes(a))


@FIELD("Whether a is a square, as 0 is.")
def is_square(c: Claims, a: Sym) -> None:
    c.answers(1 - congruent(character(a), -1))


@FIELD("Whether a, taken below p, is odd.")
def sign(c: Claims, a: Sym) -> None:
    c.answers(odd(a))


@FIELD("r = b where take_b is set, and a elsewhere.")
def select(c: Claims, r: Argument, a: Sym, b: Sym, take_b: Sym) -> None:
    r.equals(choice(bit(take_b, c.lane), a, b))


@FIELD("(a, b) = (b, a) where swap is set.", updates=True)
def cswap(c: Claims, a: Argument, b: Argument, swap: Sym) -> None:
    a.equals(choice(bit(swap, c.lane), a.old, b.old))
    b.equals(choice(bit(swap, c.lane), b.old, a.old))


def same_value(c: Claims, r: Argument, a: Sym) -> None:
    r.equals(a)


FIELD("r = a + b, not carried.", name="add_lazy")(add)
FIELD("r = a - b, not carried.", name="sub_lazy")(sub)
FIELD("r = a.", name="relax")(same_value)
FIELD("r = a, carried.", name="carry")(same_value)
FIELD("r = a b.", name="mul_lazy")(mul)
FIELD("r = a^2.", name="sqr_lazy")(sqr)
FIELD("r = a b, not reduced.", name="mul_wide")(mul)
FIELD("r = a, reduced.", name="reduce")(same_value)

# Arrays of n items.


def _each_of(n: Sym, r: Argument, value: Callable[..., Sym], *operands: Argument) -> None:
    arrays = [each.of_length(n) for each in operands]
    r.of_length(n).each(n, lambda item, i: item.equals(value(*(each[i].old for each in arrays))))


def decodes(c: Claims, item: Argument, data: Argument) -> None:
    (extension_from_bytes if c.subject.tower else from_bytes)(c, item, data)


def encodes(c: Claims, out: Argument, item: Argument) -> None:
    (extension_to_bytes if c.subject.tower else to_bytes)(c, out, item.old)


@FIELD("r[i] = in[i], which has BYTES bytes of any value, for i below n.", one_lane=True)
def array_from_bytes(c: Claims, r: Argument, data: Argument, n: Sym) -> None:
    strings = data.of_length(n)
    r.of_length(n).each(n, lambda item, i: decodes(c, item, strings[i]))


@FIELD("out[i] = a[i], as to_bytes writes it, for i below n.", one_lane=True)
def array_to_bytes(c: Claims, out: Argument, a: Argument, n: Sym) -> None:
    items = a.of_length(n)
    out.of_length(n).each(n, lambda string, i: encodes(c, string, items[i]))


@FIELD("r[i] = a[i] + b[i] for i below n.", one_lane=True)
def array_add(c: Claims, r: Argument, a: Argument, b: Argument, n: Sym) -> None:
    _each_of(n, r, lambda x, y: x + y, a, b)


@FIELD("r[i] = a[i] - b[i] for i below n.", one_lane=True)
def array_sub(c: Claims, r: Argument, a: Argument, b: Argument, n: Sym) -> None:
    _each_of(n, r, lambda x, y: x - y, a, b)


@FIELD("r[i] = a[i] b[i] for i below n.", one_lane=True)
def array_mul(c: Claims, r: Argument, a: Argument, b: Argument, n: Sym) -> None:
    _each_of(n, r, lambda x, y: x * y, a, b)


@FIELD("r[i] = a[i] c for i below n, where c is one item.", one_lane=True)
def array_scale(c: Claims, r: Argument, a: Argument, factor: Sym, n: Sym) -> None:
    _each_of(n, r, lambda x: x * factor, a)


def dot_below(a: Argument, b: Argument, count: Sym) -> Sym:
    return recurrence(0, lambda i, total: total + a[i].old * b[i].old, count)


@FIELD("r, one item, is the sum of a[i] b[i] for i below n.", one_lane=True)
def array_dot(c: Claims, r: Argument, a: Argument, b: Argument, n: Sym) -> None:
    r.equals(dot_below(a.of_length(n), b.of_length(n), n))


@FIELD(
    "(a[i], b[i]) = (a[i] + w[i] b[i], a[i] - w[i] b[i]) for i below n. If a is b, it is kept.",
    updates=True,
    one_lane=True,
)
def array_butterfly(c: Claims, a: Argument, b: Argument, w: Argument, n: Sym) -> None:
    if a.memory is b.memory and a.offset == b.offset:
        _each_of(n, a, lambda x, *_: x, a, b, w)
        return
    _each_of(n, a, lambda x, y, twiddle: x + twiddle * y, a, b, w)
    _each_of(n, b, lambda x, y, twiddle: x - twiddle * y, a, b, w)


FIELD(FIELD["inv_batch"].text, name="array_inv", one_lane=True)(inv_batch)
ARRAYS = {name: each for name, each in FIELD.items() if each.one_lane}

# Fp2 is Fp[i], where i^2 is the first non-square among -1, -2 and so on.

Pair = tuple[Sym, Sym]


@FIELD("r = a + b.")
def fp2_add(c: Claims, r: Argument, a: Pair, b: Pair) -> None:
    r.equals((a[0] + b[0], a[1] + b[1]))


@FIELD("r = a - b.")
def fp2_sub(c: Claims, r: Argument, a: Pair, b: Pair) -> None:
    r.equals((a[0] - b[0], a[1] - b[1]))


@FIELD("r = a b.")
def fp2_mul(c: Claims, r: Argument, a: Pair, b: Pair) -> None:
    r.equals((a[0] * b[0] + a[1] * b[1] * least_non_square(c.p, -1), a[0] * b[1] + a[1] * b[0]))


@FIELD("r = a^2.")
def fp2_sqr(c: Claims, r: Argument, a: Pair) -> None:
    fp2_mul(c, r, a, a)


@FIELD("r = 1 / a, and 0 gives 0.")
def fp2_inv(c: Claims, r: Argument, a: Pair) -> None:
    over_norm = inverse(a[0] * a[0] - a[1] * a[1] * least_non_square(c.p, -1))
    r.equals((a[0] * over_norm, -a[1] * over_norm))


@FIELD("r = c0 - c1 i.")
def fp2_conjugate(c: Claims, r: Argument, a: Pair) -> None:
    r.equals((a[0], -a[1]))


add_formulas(FIELD)
