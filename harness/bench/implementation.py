"""One implementation of a field or a curve, ours or a peer's, and how to compile it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from harness import generated
from harness.tools import C_FLAGS, host_compiler, run_tool
from limbwright.targets import TARGETS

HERE = Path(__file__).resolve().parent
ADAPTERS = HERE / "adapters"

CURVE_OPERATIONS = {"variable": "variable", "fixed": "fixed", "batch": "batch"}
FIELD_OPERATIONS = {"mul": "mul", "sqr": "sqr", "inv": "inv"}


@dataclass(frozen=True)
class Implementation:
    label: str  # a target, or a peer's name
    subject: str
    adapter: Path
    operations: Mapping[str, str]  # what it takes part in -> the adapter's function for that
    flags: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()
    libraries: tuple[str, ...] = ()
    peer: bool = False
    lanes: int = 1

    @property
    def symbol(self) -> str:
        """The ADAPTER name of timer.h."""
        words = f"bench_{self.subject}_{self.label}"
        return "".join(letter if letter.isalnum() else "_" for letter in words)

    def compile(self, work: Path) -> list[Path]:
        """Compiles the adapter and the sources apart, so that every call is a real one."""
        work.mkdir(parents=True, exist_ok=True)
        compiler = [*host_compiler(), *C_FLAGS, f"-I{HERE}", f"-I{HERE.parent}"]
        objects = []
        for source in (self.adapter, *self.sources):
            objects.append(work / f"{self.symbol}.{source.stem}.o")
            flags = [f"-DADAPTER={self.symbol}", *self.flags]
            run_tool([*compiler, *flags, "-c", source, "-o", objects[-1]])
        return objects


def generated_curve(directory: Path, name: str, target: str) -> Implementation:
    return _generated(directory, name, target, "generated_curve.c", CURVE_OPERATIONS, lanes=1)


def generated_field(directory: Path, name: str, target: str) -> Implementation:
    lanes = TARGETS[target].lanes
    return _generated(directory, name, target, "generated_field.c", FIELD_OPERATIONS, lanes)


def _generated(
    directory: Path, name: str, target: str, adapter: str, operations: Mapping[str, str], lanes: int
) -> Implementation:
    flags = (f"-I{directory}", *generated.macros(name, target))
    sources = tuple(generated.sources(directory, name, target))
    return Implementation(target, name, ADAPTERS / adapter, operations, flags, sources, lanes=lanes)
