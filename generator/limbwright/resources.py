"""Finds the data folders, which sit inside the package in a wheel and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _folder(name: str) -> Path:
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parents[1] / name


SPECS = _folder("specs")
TEMPLATES = _folder("templates")
