"""Runs the C compiler, and the programs that it builds."""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from limbwright.errors import InputError

# No -Werror: a new compiler's new warning should not stop a measurement.
C_FLAGS = ("-O2",)


class BenchError(Exception):
    """A failure to measure, whose message is meant for the user: exit status 1."""


class ToolError(BenchError):
    """A compiler or a linker refused, or a program crashed."""


class WrongResultError(BenchError):
    """A contender gave the wrong bytes."""


def host_compiler() -> list[str]:
    remedy = "Install gcc or clang, or name a compiler in the CC environment variable."
    try:
        command = shlex.split(os.environ.get("CC", "")) or ["cc"]
    except ValueError as error:
        raise InputError(f"CC is not a command: {str(error).lower()}", remedy) from None
    if not shutil.which(command[0]):
        raise InputError(f"measuring needs a C compiler, and {command[0]} was not found", remedy)
    return command


def run(command: Sequence[str | Path]) -> str:
    """The standard output of a command that must succeed."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise ToolError(f"cannot start {words[0]}: {error.strerror}") from error
    if status := done.returncode:
        raise ToolError(f"{shlex.join(words)} {ending(status)}\n{done.stderr}".strip())
    return done.stdout


def ending(status: int) -> str:
    return f"died of {signal.Signals(-status).name}" if status < 0 else f"exited with {status}"


def compile_c(*arguments: str | Path) -> None:
    run([*host_compiler(), *C_FLAGS, *arguments])
