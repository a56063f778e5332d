"""Reading and comparing files. Line ends do not count, because Git may convert them."""

import hashlib
import os
import stat
from pathlib import Path

from limbwright.errors import InputError, Origin
from limbwright.output.file_names import subfolders


def read_file(path: Path) -> bytes | None:
    """The bytes of a file, or None if nothing has that name."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise InputError("this is not a regular file", "Move it away.", Origin(os.fspath(path)))
    return path.read_bytes()


def read_inside(directory: Path, name: str) -> bytes | None:
    """Like `read_file`, but refuses a subfolder that could lead out of the directory."""
    for folder in subfolders([name]):
        path = directory / folder
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            cause = "a link or a file is in the place of this folder"
            raise InputError(cause, "Move it away.", Origin(os.fspath(path)))
    return read_file(directory / name)


def with_unix_line_ends(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def digest(data: bytes) -> str:
    return hashlib.sha256(with_unix_line_ends(data)).hexdigest()


def digest_if_present(data: bytes | None) -> str | None:
    return None if data is None else digest(data)
