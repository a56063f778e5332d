"""Finds s2n-bignum's functions in archives that the user has built."""

import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from limbwright.errors import InputError, Origin

_LANDMARK = re.compile(rb"(?:bignum_(?:mont)?mul_p(?:25519|384|521)|curve25519_x25519_byte)\0")
_PREFIX = re.compile(rb"[A-Za-z0-9_]*\Z")
_LONGEST_PREFIX = 100
_MAGIC = b"!<arch>\n"
_HEADER_BYTES = 60


@dataclass(frozen=True)
class Archives:
    paths: tuple[str, ...] = ()
    prefix: str = ""  # aws-lc may put one before each symbol


def locate(places: Sequence[Path]) -> Archives:
    """Each place is an archive, or a folder with some beneath it."""
    prefixes: dict[str, str] = {}
    for place in places:
        remedy = "Name a static library of s2n-bignum or aws-lc, or a folder that holds one."
        try:
            files = sorted(place.rglob("*.a")) if place.is_dir() else [place]
            found = {str(f.resolve()): prefix for f in files if (prefix := _prefix(f)) is not None}
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror}", remedy, Origin(str(place))) from None
        if not found:
            raise InputError("found no archive with s2n-bignum in it", remedy, Origin(str(place)))
        prefixes |= found
    return Archives(tuple(prefixes), next(iter(prefixes.values()), ""))


def _prefix(archive: Path) -> str | None:
    """An archive starts with an index of its symbols, so the first match is one of those."""
    with archive.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            return None
        header, data = file.read(_HEADER_BYTES), file.read()
    if header.startswith(b"/ "):  # GNU's index has a count and offsets right before the names
        data = data[4 + 4 * int.from_bytes(data[:4], "big") :]
    if not (match := _LANDMARK.search(data)):
        return None
    before = data[max(0, match.start() - _LONGEST_PREFIX) : match.start()]
    prefix: str = _PREFIX.findall(before)[0].decode()
    return prefix.removeprefix("_") if platform.system() == "Darwin" else prefix
