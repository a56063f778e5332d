"""The bytes of an element of an extension, which are those of its coordinates."""

from collections.abc import Sequence

from limbwright.maths.towers import Tower
from limbwright.prover.procedures.claims import Argument, Claims
from limbwright.prover.procedures.extensions import coordinates, from_coordinates
from limbwright.prover.procedures.logic import (
    Sym,
    residue,
)


def tower_of(c: Claims) -> Tower:
    assert c.subject.tower
    return c.subject.tower


def strings_of(c: Claims, data: Argument, field: Tower, big_endian: bool = False) -> list[Argument]:
    """This lane's bytes of each coordinate, lowest first."""
    strings = data.string(field.degree * c.size, big_endian).split(c.size)
    return strings[::-1] if big_endian else strings


def decoded(strings: Sequence[Argument], field: Tower) -> Sym:
    return from_coordinates([each.old for each in strings], field.level)


def holds_coordinates(strings: Sequence[Argument], a: Sym, field: Tower) -> None:
    for string, coordinate in zip(strings, coordinates(a, field.level), strict=True):
        string.equals(residue(coordinate))


def extension_from_bytes(c: Claims, r: Argument, data: Argument) -> None:
    r.equals(decoded(strings_of(c, data, tower_of(c)), tower_of(c)))


def extension_to_bytes(c: Claims, out: Argument, a: Sym) -> None:
    holds_coordinates(strings_of(c, out, tower_of(c)), a, tower_of(c))
