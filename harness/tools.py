"""Finds compilers, and runs them and the programs that they build."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness.errors import BuildError, RunError
from limbwright.bench.toolchain import ending

C_FLAGS = ("-O2", "-Wall", "-Wextra", "-Werror")
TIMEOUT_SECONDS = 600.0

Command = Sequence[str | Path]


def compilers() -> list[str]:
    """The gcc and the clang that are installed. Debian names its clang by version."""
    families = (["gcc"], ["clang", *(f"clang-{version}" for version in range(30, 13, -1))])
    found = (next(filter(shutil.which, names), None) for names in families)
    return [name for name in found if name]


def host_compiler() -> list[str]:
    return shlex.split(os.environ.get("CC") or "cc")


def run_tool(command: Command, cwd: Path | None = None) -> None:
    """Runs one step of a build."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BuildError(f"cannot start {words[0]}: {error.strerror}") from error
    if done.returncode:
        said = (done.stderr or done.stdout).strip()
        raise BuildError(f"{shlex.join(words)} {ending(done.returncode)}:\n{said}")


def run_program(command: Command, stdin: bytes, cwd: Path, timeout: float | None) -> bytes:
    """Runs a built program, and returns its standard output."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise RunError(f"{name} did not finish in {timeout} s") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise RunError(f"{name} {ending(done.returncode)}" + (f":\n{said}" if said else ""))
    return done.stdout
