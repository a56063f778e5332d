import os
import site
import sys

import pytest

from support.checkout import clone_to
from support.command_line import run_process


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    return clone_to(tmp_path_factory.mktemp("home") / "limbwright")


@pytest.fixture(scope="session")
def user_environment(clone):
    """With the clone installed in a virtual environment, which borrows our dependencies."""
    venv = clone.parent / "venv"
    run_process(sys.executable, "-m", "venv", venv)
    [packages] = venv.glob("lib/*/site-packages")
    borrowed = [path for path in (*site.getsitepackages(), *sys.path) if "site-packages" in path]
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    run_process(venv / "bin/pip", "install", "--no-deps", "-I", clone, PYTHONPATH="")
    environment = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("MAKE", "PYTHONPATH"))
    }
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    return environment | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
