"""One implementation of a subject, ours or a peer's, and how to compile it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from limbwright.bench.timer import HERE
from limbwright.bench.toolchain import compile_c
from limbwright.targets import AUTO

ADAPTERS = HERE / "adapters"

CURVE_OPERATIONS = ("variable", "fixed", "batch")
GROUP_OPERATIONS = ("mul", "mul_base", "mul_double")
PRODUCTS = ("mul", "sqr", "mul_throughput", "sqr_throughput")
SUMS = ("add", "sub", "add_throughput", "sub_throughput")
FIELD_OPERATIONS = (*PRODUCTS, *SUMS, "inv", "sqrt")
ARRAY_OPERATIONS = ("array_mul", "array_add", "array_butterfly", "array_dot")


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
        flags = [f"-I{HERE}", f"-DADAPTER={self.symbol}", *self.flags]
        objects = []
        for source in (self.adapter, *self.sources):
            objects.append(work / f"{self.symbol}.{source.stem}.o")
            compile_c(*flags, "-c", source, "-o", objects[-1])
        return objects


def as_named(operations: Sequence[str]) -> dict[str, str]:
    return {operation: operation for operation in operations}


def generated(
    name: str,
    target: str,
    sources: Sequence[Path],
    adapter: str,
    operations: Sequence[str],
    lanes: int = 1,
    macros: Sequence[str] = (),
) -> Implementation:
    """Our own code. Its header lies beside its sources."""
    stem = name if target == AUTO else f"{name}_{target}"
    flags = (f"-DENTRY={stem}", f"-DENTRY_UPPER={stem.upper()}", f'-DENTRY_HEADER="{stem}.h"')
    return Implementation(
        target,
        name,
        ADAPTERS / adapter,
        as_named(operations),
        (f"-iquote{sources[0].parent}", *flags, *(f"-D{macro}" for macro in macros)),
        tuple(sources),
        lanes=lanes,
    )
