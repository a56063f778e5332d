"""What the readers of the three languages share.

All of a file but its kernels must be the generator's text, comments aside. That settles what each
name refers to. The kernels and the public functions are then read for what they do.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from limbwright.audit.c.values import require
from limbwright.audit.findings import Refusal
from limbwright.audit.native import syntax as s
from limbwright.ir.kernel import Kernel


class StandIn(NamedTuple):
    """A file with no flaw as a whole. Each of these takes a symbol, and may raise `Refusal`."""

    prove_kernel: Callable[[str, Kernel], object]
    public_function: Callable[[str], s.Function]


def require_same(found: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    for name in (*found, *wanted):
        require(found.get(name) == wanted.get(name), f"{name[:60]} is not the generator's text")


def read_source(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"it cannot be read: {error}") from None
