"""Which file names an entry may hold."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from limbwright.output.request import Key, describe

MANIFEST_NAME = "limbwright.json"

_PLAIN = re.compile(r"[\w+-]+(\.[\w+-]+)*", re.ASCII)
_LONGEST = 255


def is_plain(name: str) -> bool:
    """Is this a visible file directly in the directory, on every system?"""
    return len(name) <= _LONGEST and _PLAIN.fullmatch(name) is not None


def is_inside(name: str) -> bool:
    """Is this a plain name, in the directory or in a plainly named subfolder of it?"""
    return name.count("/") <= 1 and all(map(is_plain, name.split("/")))


def can_be_listed(name: str) -> bool:
    return is_inside(name) and name.split("/")[0].lower() != MANIFEST_NAME


def subfolders(names: Iterable[str]) -> list[str]:
    return sorted({name.split("/")[0] for name in names if "/" in name})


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
    for folder in subfolders(spellings.values()):
        if folder.lower() in spellings:
            return f"the folder {folder} clashes with {spellings[folder.lower()]}"
        spellings[folder.lower()] = f"the folder {folder}"
    return None
