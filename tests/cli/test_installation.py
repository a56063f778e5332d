"""Installed away from the checkout, the command must still find its templates and catalogue."""

import shutil
import sys
from pathlib import Path

import pytest

from support.command_line import contents, run_process, succeed

CHECKOUT = Path(__file__).resolve().parents[2]
SELECTION = ("poly1305", "curve25519", "--target", "adx_asm")

pytestmark = pytest.mark.matrix


@pytest.fixture
def clone(tmp_path):
    """A repository of the tracked files as they stand, so that no build soils the checkout."""
    if not (shutil.which("git") and (CHECKOUT / ".git").exists()):
        pytest.skip("needs git and a checkout")
    clone = tmp_path / "clone"
    for name in run_process("git", "ls-files", "-z", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, clone / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Snapshot"]):
        run_process("git", *step, cwd=clone)
    return clone


def as_wheel(clone):
    run_process("venv/bin/pip", "wheel", "--no-deps", "--wheel-dir", "wheels", clone)
    [wheel] = Path("wheels").glob("*.whl")
    return wheel


def as_git_url(clone):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_installed_command_generates_what_the_checkout_does(package, clone):
    run_process(sys.executable, "-m", "venv", "venv")
    run_process("venv/bin/pip", "install", package(clone), PYTHONPATH="")
    shutil.rmtree(clone)
    run_process("venv/bin/limbwright", "generate", *SELECTION, "-o", "installed", PYTHONPATH="")
    succeed("generate", *SELECTION, "-o", "checkout")
    assert contents(Path("installed")) == contents(Path("checkout"))
