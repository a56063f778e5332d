"""Finds what a curve's functions leave on the stack that depends on their secrets."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import generated
from harness.runner import Platform

# In the driver's order.
FUNCTIONS = (
    "scalarmult",
    "scalarmult_base",
    "scalarmult_batch",
    "ladder_start",
    "ladder_step",
    "ladder_finish",
)


@dataclass(frozen=True)
class Residue:
    size: int  # bytes that differ between two secrets
    depth: int  # of the deepest, below the driver


def residues(
    platform: Platform,
    directory: Path,
    name: str,
    target: str,
    work: Path,
    cc: str | None = None,
    flags: Sequence[str] = (),
) -> dict[str, Residue]:
    """Holds only the functions that leave something."""
    sources = [Path(__file__).with_suffix(".c"), *generated.sources(directory, name, target)]
    macros = generated.macros(name, target)
    program = platform.build(sources, [directory], work, cc, [*macros, *flags])
    pairs = struct.iter_unpack("<II", program.run(b"", 8 * len(FUNCTIONS)))
    return {f: Residue(*pair) for f, pair in zip(FUNCTIONS, pairs, strict=True) if pair[0]}
