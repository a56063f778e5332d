"""What a prime or curve may be called. A name becomes a symbol prefix and a file name."""

import re

from limbwright.errors import InputError, Origin
from limbwright.spec.wording import quoted

MAX_LENGTH = 64

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_KEYWORDS = """
    alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int long nullptr register restrict return short
    signed sizeof static static_assert struct switch thread_local true typedef typeof typeof_unqual
    union unsigned void volatile while
"""
# NAME.h would hide these from a compiler that has the output folder on its include path.
_HEADERS = """
    arm_neon assert complex cpuid ctype emmintrin errno features fenv immintrin intrin inttypes
    limits locale math setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib
    string strings threads time unistd wchar
"""
_DEVICES = [
    "aux",
    "con",
    "nul",
    "prn",
    *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
]
_RESERVED = {
    **dict.fromkeys(_KEYWORDS.split(), "a C keyword"),
    **dict.fromkeys(_HEADERS.split(), "the name of a system header"),
    **dict.fromkeys(_DEVICES, "a device name on Windows"),
}


def check_name(name: str, origin: Origin | None) -> None:
    if len(name) > MAX_LENGTH:
        raise InputError(
            f"the name {quoted(name)} is too long", f"Use at most {MAX_LENGTH} characters.", origin
        )
    if not _IDENTIFIER.fullmatch(name):
        raise InputError(
            f"the name {quoted(name)} is not a C identifier that a program may define",
            "Start with a letter, and use only ASCII letters, digits and underscores, "
            f"such as {quoted(_repaired(name))}.",
            origin,
        )
    if reason := _RESERVED.get(name.lower()):
        raise InputError(
            f"the name {quoted(name)} is reserved: it is {reason}",
            f"Choose another, such as {quoted('my_' + name)}.",
            origin,
        )


def _repaired(name: str) -> str:
    joined = "_".join(re.findall(r"[A-Za-z0-9]+", name))
    return joined if joined[:1].isalpha() else f"p{joined}"
