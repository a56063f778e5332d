"""The operating system's errors, as errors that the user can act on."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from limbwright.errors import InputError, Origin

_REMEDIES = {
    errno.EACCES: "Change the permissions, or choose another directory.",
    errno.EPERM: "Change the permissions, or choose another directory.",
    errno.EROFS: "Choose a directory on a writable file system.",
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.ENOTDIR: "Name a directory, or move away the file that is in its place.",
    errno.EEXIST: "Name a directory, or move away the file that is in its place.",
}


@contextmanager
def explaining_os_errors(action: str, directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        culprit = error.filename2 or error.filename
        detail = f" ({culprit})" if culprit and str(culprit) != str(directory) else ""
        raise InputError(
            f"cannot {action} this directory: {error.strerror or error}{detail}",
            _REMEDIES.get(error.errno or 0, "Check the path and its file system, and try again."),
            Origin(str(directory)),
        ) from error
