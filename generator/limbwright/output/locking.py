"""Taking turns in a directory.

The lock is on the directory itself, so there is no lock file and it ends with its process.
"""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

if sys.platform != "win32":
    import fcntl


@contextmanager
def locked_for_reading(directory: Path) -> Iterator[None]:
    """Waits for any writer. A directory that does not exist needs no lock."""
    with ExitStack() as stack:
        with suppress(FileNotFoundError):
            _lock(directory, stack, exclusive=False)
        yield


@contextmanager
def locked_for_writing(directory: Path) -> Iterator[None]:
    """Makes the directory and waits for all others. On failure, removes what it made."""
    absent: list[Path] = []
    with ExitStack() as stack:
        try:
            while True:
                absent = max(absent, absent_directories(directory), key=len)
                directory.mkdir(parents=True, exist_ok=True)
                # The run that held the lock may have failed and removed the directory.
                with suppress(FileNotFoundError):
                    _lock(directory, stack, exclusive=True)
                    break
            yield
        except BaseException:
            for made in absent:
                with suppress(OSError):
                    made.rmdir()
            raise


def absent_directories(directory: Path) -> list[Path]:
    """The directory and those of its ancestors that would have to be made, innermost first."""
    return list(takewhile(lambda path: not os.path.lexists(path), (directory, *directory.parents)))


def _lock(directory: Path, stack: ExitStack, *, exclusive: bool) -> None:
    if sys.platform != "win32":  # Windows cannot lock a directory.
        with ExitStack() as attempt:
            descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
            attempt.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
            if not os.path.samestat(os.fstat(descriptor), directory.stat()):
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(directory))
            stack.push(attempt.pop_all())
