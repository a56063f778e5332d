"""The steps of `generate`: read the entries, try the write, and do it."""

import errno
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from limbwright.output.contents import read_inside
from limbwright.output.file_names import MANIFEST_NAME
from limbwright.output.locking import absent_directories, locked_for_reading, locked_for_writing
from limbwright.output.manifest import parse_manifest
from limbwright.output.os_errors import explaining_os_errors
from limbwright.output.planning import plan_write
from limbwright.output.request import Key, Product, Request
from limbwright.output.transaction import Transaction


@dataclass(frozen=True)
class WriteReport:
    """File names, the manifest's among them."""

    written: tuple[str, ...]
    unchanged: tuple[str, ...]
    removed: tuple[str, ...]


def read_requests(directory: Path) -> list[Request]:
    """The manifest's entries, with absolute paths to their specs."""
    with explaining_os_errors("read", directory), locked_for_reading(directory):
        entries = parse_manifest(_reader(directory)(MANIFEST_NAME), directory)
    return [entry.request for entry in entries.values()]


def preflight(
    directory: Path, products: Sequence[Product], remove: Sequence[Key] = (), force: bool = False
) -> None:
    """Raises what `write` would refuse, and changes nothing."""
    with explaining_os_errors("write to", directory), locked_for_reading(directory):
        if plan_write(directory, _reader(directory), products, remove, force).changes:
            _require_writable(directory)


def write(
    directory: Path, products: Sequence[Product], *, remove: Sequence[Key] = (), force: bool = False
) -> WriteReport:
    """Adds or replaces the products' entries, removes the named ones and keeps the others."""
    with explaining_os_errors("write to", directory), locked_for_writing(directory):
        transaction = Transaction(directory)
        transaction.recover()
        plan = plan_write(directory, _reader(directory), products, remove, force)
        if plan.changes:
            transaction.commit(plan.changes)
    return WriteReport(
        written=tuple(name for name, data in plan.changes.items() if data is not None),
        unchanged=plan.unchanged,
        removed=tuple(name for name, data in plan.changes.items() if data is None),
    )


def _reader(directory: Path) -> Callable[[str], bytes | None]:
    """Reads files as they will be once a killed run has been undone."""
    undone = Transaction(directory).files_before()
    return lambda name: undone[name] if name in undone else read_inside(directory, name)


def _require_writable(directory: Path) -> None:
    absent = absent_directories(directory)
    nearest = absent[-1].parent if absent else directory
    if not nearest.is_dir():
        raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(nearest))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(nearest))
