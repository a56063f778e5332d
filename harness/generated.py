"""The names of the files that the generator writes."""

from pathlib import Path


def identifier(name: str, target: str) -> str:
    return name if target == "auto" else f"{name}_{target}"


def sources(directory: Path, name: str, target: str) -> list[Path]:
    """The files to compile for one entry. Its neighbours may be for other processors."""
    stem = identifier(name, target)
    assembly = directory / f"{stem}_asm.S"
    return [directory / f"{stem}.c", *([assembly] if assembly.exists() else [])]


def macros(name: str, target: str) -> list[str]:
    """The flags that tell a driver which entry it is built for; see entry.h."""
    stem = identifier(name, target)
    return [f"-DENTRY={stem}", f"-DENTRY_UPPER={stem.upper()}", f'-DENTRY_HEADER="{stem}.h"']
