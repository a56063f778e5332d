"""Which file names an entry may hold."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from limbwright.output.request import Key, describe

MANIFEST_NAME = "limbwright.json"

_PLAIN = re.compile(r"[\w+-]+(\.[\w+-]+)*", re.ASCII)
_LONGEST = 255


def is_plain(name: str) -> bool:
    """Is this a visible file directly in the directory, on every system?"""
    return len(name) <= _LONGEST and _PLAIN.fullmatch(name) is not None


def can_be_listed(name: str) -> bool:
    return is_plain(name) and name.lower() != MANIFEST_NAME


def find_clash(claims: Mapping[Key, Collection[str]]) -> str | None:
    """Says which two files cannot live together, if any.

    Case is ignored, as on macOS and Windows. Stems count because object files are named by them.
    """
    stems: dict[str, tuple[Key, str]] = {}
    spellings: dict[str, str] = {}
    for key, names in claims.items():
        for name in names:
            owner, other = stems.setdefault(PurePosixPath(name).stem.lower(), (key, name))
            if owner != key:
                return f"{name} of {describe(key)} clashes with {other} of {describe(owner)}"
            other = spellings.setdefault(name.lower(), name)
            if other != name:
                return f"{name} and {other} of {describe(key)} differ only in case"
    return None
