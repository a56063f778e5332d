"""The names of the files that the generator writes."""

import re
from pathlib import Path


def identifier(name: str, target: str) -> str:
    return name if target == "auto" else f"{name}_{target}"


def sources(directory: Path, name: str, target: str) -> list[Path]:
    """The files to compile for one entry. Its neighbours may be for other processors."""
    stems = [identifier(name, target)]
    if target == "auto":  # its source includes its own header, and each variant's
        stems = re.findall(r'^#include "(\w+)\.h"', (directory / f"{name}.c").read_text(), re.M)
    assembly = [directory / f"{stem}_asm.S" for stem in stems]
    return [*(directory / f"{stem}.c" for stem in stems), *filter(Path.exists, assembly)]


def macros(name: str, target: str) -> list[str]:
    """The flags that tell a driver which entry it is built for; see entry.h."""
    stem = identifier(name, target)
    return [f"-DENTRY={stem}", f"-DENTRY_UPPER={stem.upper()}", f'-DENTRY_HEADER="{stem}.h"']
