"""Changing several files of a directory, all or none. The caller holds the directory's lock.

New files and copies of the old ones go to a staging directory first, so that a full disk strikes
before anything has changed. A journal then lists the changes, renames carry them out, and deleting
the journal commits them. While a journal exists, this run or the next can undo them.
"""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from limbwright.errors import InputError, Origin
from limbwright.output.contents import digest_if_present, read_file, read_inside
from limbwright.output.file_names import is_inside, subfolders
from limbwright.output.signals import signals_deferred

STAGING_NAME = ".limbwright-staging"


class Transaction:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._staging = directory / STAGING_NAME
        self._new = self._staging / "new"
        self._old = self._staging / "old"
        self._journal = self._staging / "journal.json"

    def commit(self, changes: Mapping[str, bytes | None]) -> None:
        """Gives each file its new contents, in order. None removes the file."""
        with signals_deferred():
            try:
                self._stage(changes)
                for folder in subfolders(n for n, data in changes.items() if data is not None):
                    (self._directory / folder).mkdir(exist_ok=True)
                for name, data in changes.items():
                    if data is None:
                        (self._directory / name).unlink()
                    else:
                        (self._new / name).replace(self._directory / name)
                self._settle(changes)
                self._journal.unlink()
            finally:
                # Rolls back if the journal is still there. If that fails, the next run does it.
                with suppress(OSError):
                    self.recover()

    def recover(self) -> None:
        """Undoes an unfinished commit and removes the staging directory. Safe to repeat."""
        for name in self._undoable():
            if read_inside(self._old, name) is not None:
                (self._directory / name).parent.mkdir(exist_ok=True)
                (self._old / name).replace(self._directory / name)
            else:
                (self._directory / name).unlink(missing_ok=True)
        if journal := self._read_journal():
            self._settle(journal)
        if self._staging.exists():
            # Without the copies, the journal would mean "these files did not exist".
            self._journal.unlink(missing_ok=True)
            shutil.rmtree(self._staging)

    def is_unfinished(self) -> bool:
        return self._journal.exists()

    def files_before(self) -> dict[str, bytes | None]:
        """What `recover` would put back, for those who may not write."""
        return {name: read_inside(self._old, name) for name in self._undoable()}

    def _stage(self, changes: Mapping[str, bytes | None]) -> None:
        for folder in (self._staging, self._new, self._old):
            folder.mkdir()
        for subfolder in subfolders(changes):
            (self._new / subfolder).mkdir()
            (self._old / subfolder).mkdir()
        for name, data in changes.items():
            if data is not None:
                _write_durably(self._new / name, data)
            if (before := read_inside(self._directory, name)) is not None:
                _write_durably(self._old / name, before)
                # Not every file system keeps modes and times, and they are not worth a failure.
                with suppress(OSError):
                    shutil.copystat(self._directory / name, self._old / name)
        for subfolder in (*subfolders(changes), "."):
            _flush_directory(self._old / subfolder)
        draft = self._journal.with_suffix(".draft")
        digests = {name: digest_if_present(data) for name, data in changes.items()}
        _write_durably(draft, json.dumps(digests).encode())
        draft.replace(self._journal)
        _flush_directory(self._staging)
        _flush_directory(self._directory)

    def _settle(self, names: Iterable[str]) -> None:
        """Removes the subfolders that these files left empty, and makes the renames last."""
        for folder in subfolders(names):
            path = self._directory / folder
            if path.is_dir() and not any(path.iterdir()):
                path.rmdir()
            _flush_directory(path)
        _flush_directory(self._directory)

    def _undoable(self) -> list[str]:
        """The files that are as the unfinished commit left them. One edited since is the user's."""
        return [
            name
            for name, promised in self._read_journal().items()
            if digest_if_present(read_inside(self._directory, name)) == promised
        ]

    def _read_journal(self) -> dict[str, str | None]:
        if not self._staging.is_symlink() and not self._old.is_symlink():
            with suppress(ValueError, RecursionError, NotADirectoryError):
                data = read_file(self._journal)
                journal = {} if data is None else json.loads(data)
                if isinstance(journal, dict) and all(map(is_inside, journal)):
                    return journal
        raise InputError(
            "this is not a staging directory that Limbwright can recover from",
            "Move it away, and generate again.",
            Origin(str(self._staging)),
        )


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _flush_directory(path: Path) -> None:
    # This only guards against a power cut, and Windows and some file systems refuse it.
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
