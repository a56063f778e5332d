"""Extensions. Most statements are a prime field's, read in the extension.

There `character` is x^((q - 1) / 2) for q elements, and `odd` is said of the lowest coordinate that
is not 0.
"""

from dataclasses import replace

from limbwright.prover.postconditions.coordinate_bytes import (
    decoded,
    extension_from_bytes,
    extension_to_bytes,
    holds_coordinates,
    strings_of,
    tower_of,
)
from limbwright.prover.postconditions.field_formulas import add_formulas
from limbwright.prover.postconditions.fields import ARRAYS, FIELD, mul, same_value
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.logic import (
    Sym,
    all_of,
    congruent,
    less,
    power,
)
from limbwright.prover.procedures.statements import Statements

EXTENSION = Statements()


def _as_for_a_prime(names: str) -> None:
    EXTENSION.update({name: FIELD[name] for name in names.split()})


_as_for_a_prime("zero one from_u64")


@EXTENSION("r has the order 2^TWO_ADICITY.", name="root_of_unity")
def extension_root_of_unity(c: Claims, r: Argument) -> None:
    half_order = 2 ** (tower_of(c).two_adicity - 1)
    c.holds("r has that order", congruent(power(r.new, half_order), -1))


EXTENSION("r = in: DEGREE coordinates of any value, lowest first.", name="from_bytes")(
    extension_from_bytes
)
EXTENSION("out = a: DEGREE coordinates, lowest first and each below p.", name="to_bytes")(
    extension_to_bytes
)


@EXTENSION("As from_bytes, big-endian: the highest coordinate comes first.", name="from_bytes_be")
def extension_from_bytes_be(c: Claims, r: Argument, data: Argument) -> None:
    r.equals(decoded(strings_of(c, data, tower_of(c), big_endian=True), tower_of(c)))


@EXTENSION("As to_bytes, big-endian: the highest coordinate comes first.", name="to_bytes_be")
def extension_to_bytes_be(c: Claims, out: Argument, a: Sym) -> None:
    holds_coordinates(strings_of(c, out, tower_of(c), big_endian=True), a, tower_of(c))


@EXTENSION(
    "As from_bytes; the bit is set if every coordinate is below p.", name="from_bytes_strict"
)
def extension_from_bytes_strict(c: Claims, r: Argument, data: Argument) -> None:
    extension_from_bytes(c, r, data)
    c.answers(all_of(*(less(each.old, c.p) for each in strings_of(c, data, tower_of(c)))))


@EXTENSION(
    "r = in, which has for each of the DEGREE coordinates in turn `size` bytes a lane.",
    name="from_wide_bytes",
)
def extension_from_wide_bytes(c: Claims, r: Argument, data: Argument, size: Sym) -> None:
    field = tower_of(c)
    rows = data.of_length(field.degree)
    r.equals(decoded([rows[i].string(size) for i in range(field.degree)], field))


def _shared_strings(c: Claims, data: Argument) -> list[Argument]:
    return data.shared_string(tower_of(c).degree * c.size).split(c.size)


@EXTENSION(
    "out = one lane of a, taken mod LANES, as BYTES bytes.", public=("lane",), name="get_lane"
)
def extension_get_lane(c: Claims, out: Argument, a: Sym, lane: Sym) -> None:
    if c.is_lane(lane):
        holds_coordinates(_shared_strings(c, out), a, tower_of(c))


@EXTENSION(
    "One lane of r = in, of BYTES bytes. The other lanes are kept.",
    public=("lane",),
    updates=True,
    name="set_lane",
)
def extension_set_lane(c: Claims, r: Argument, data: Argument, lane: Sym) -> None:
    r.equals(decoded(_shared_strings(c, data), tower_of(c)) if c.is_lane(lane) else r.old)


_as_for_a_prime("add sub neg mul mul_small sqr sqr_n pow inv inv_batch")


@EXTENSION("r = a^p.")
def frobenius(c: Claims, r: Argument, a: Sym) -> None:
    r.equals(power(a, c.p))


@EXTENSION("r = a^Q, where the base field has Q elements.")
def conjugate(c: Claims, r: Argument, a: Sym) -> None:
    r.equals(power(a, tower_of(c).base.order))


@EXTENSION("r = in, an element of the base field: BASE_BYTES bytes of any value.")
def base_from_bytes(c: Claims, r: Argument, data: Argument) -> None:
    r.equals(decoded(strings_of(c, data, tower_of(c).base), tower_of(c).base))


@EXTENSION("out = a, an element of the base field: BASE_BYTES bytes, each coordinate below p.")
def base_to_bytes(c: Claims, out: Argument, a: Sym) -> None:
    holds_coordinates(strings_of(c, out, tower_of(c).base), a, tower_of(c).base)


EXTENSION("r = a, an element of the base field.", name="from_base")(same_value)
EXTENSION("r = a k, for a k of the base field.", name="mul_base")(mul)

_as_for_a_prime("sqrt sqrt_ratio equal is_zero is_square")
EXTENSION["sign"] = replace(
    FIELD["sign"], text="Whether a is odd: whether its lowest coordinate that is not 0 is."
)
_as_for_a_prime("select cswap")
EXTENSION.update(ARRAYS)


add_formulas(EXTENSION)
