"""Reading and comparing files. Line ends do not count, because Git may convert them."""

import hashlib
import os
import stat
from pathlib import Path

from limbwright.errors import InputError, Origin


def read_file(path: Path) -> bytes | None:
    """The bytes of a file, or None if nothing has that name."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise InputError("this is not a regular file", "Move it away.", Origin(os.fspath(path)))
    return path.read_bytes()


def with_unix_line_ends(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def digest(data: bytes) -> str:
    return hashlib.sha256(with_unix_line_ends(data)).hexdigest()


def digest_if_present(data: bytes | None) -> str | None:
    return None if data is None else digest(data)
