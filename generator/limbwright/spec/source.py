"""Reads a spec file as clean text, whichever editor saved it."""

import codecs
import re
from pathlib import Path

from limbwright.errors import InputError, Origin
from limbwright.spec.wording import quoted

MAX_BYTES = 1 << 20

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def read_text(path: Path, label: str) -> str:
    """The file's text, with Unix line ends and plain spaces. Errors call the file `label`."""
    text = _decode(_read_bytes(path, label), label)
    text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n")))
    if control := _CONTROL.search(text):
        raise InputError(
            f"the spec holds the control character {quoted(control.group())}",
            "Remove it, and check that this is a YAML or JSON text file.",
            Origin(label, text.count("\n", 0, control.start()) + 1),
        )
    return text


def _read_bytes(path: Path, label: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"cannot read the spec: {(error.strerror or 'unknown error').lower()}",
            "Give the path of a YAML or JSON file that you may read.",
            Origin(label),
        ) from None
    if len(data) > MAX_BYTES:
        raise InputError(
            "the spec is larger than 1 MB",
            "Check that this is the right file, or split it into several.",
            Origin(label, data.count(b"\n", 0, MAX_BYTES) + 1),
        )
    return data


def _decode(data: bytes, label: str) -> str:
    encoding = _declared_encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None:
            # A wrong guess can only garble a comment or cause an error, never change a number.
            return data.decode("cp1252", errors="replace")
        raise InputError(
            f"the spec is not valid {encoding.upper()} text",
            "Save it again as UTF-8.",
            Origin(label, data[: error.start].decode(encoding).count("\n") + 1),
        ) from None


def _declared_encoding(data: bytes) -> str | None:
    """What a byte-order mark says or, as in YAML, the zero bytes of the first character."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    for encoding in _WIDE_ENCODINGS:
        first = data[:4].decode(encoding, errors="replace")[:1]
        if first == "\ufeff" or "\t" <= first <= "~":
            return encoding
    return None
