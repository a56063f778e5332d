"""The repository as a user would clone it."""

import shutil
from pathlib import Path

import pytest

from support.command_line import run_process

CHECKOUT = Path(__file__).resolve().parents[2]


def commit_all(folder):
    """Makes the folder a repository, if it is not one yet, and commits all that it holds."""
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Snapshot"]):
        run_process("git", *step, cwd=folder)


def clone_to(clone):
    """A repository of the tracked files as they stand, so that no build soils the checkout."""
    if not (shutil.which("git") and (CHECKOUT / ".git").exists()):
        pytest.skip("needs git and a checkout")
    for name in run_process("git", "ls-files", "-z", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, clone / name)
    commit_all(clone)
    return clone
