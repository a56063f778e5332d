"""Builds and runs timer.c, which times functions in shuffled batches in one pinned process."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from limbwright.bench.toolchain import compile_c, host_compiler, run

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Row:
    """A `struct row` of timer.h."""

    function: str
    a: bytes
    b: bytes
    items: int
    output_size: int


class Timer:
    """A program in `work`. It replaces any earlier one there."""

    def __init__(
        self, rows: Sequence[Row], inputs: Sequence[str | Path], work: Path, source: str = ""
    ) -> None:
        """The rows' functions are in `source`, or in the objects and libraries of `inputs`."""
        self._rows, self._program = rows, work.resolve() / "timer"
        work.mkdir(parents=True, exist_ok=True)
        table = work / "rows.c"
        table.write_text(_table(rows, source))
        compile_c(
            f"-I{HERE}", _main_object(work, *host_compiler()), table, *inputs, "-o", self._program
        )

    def results(self, calls: int) -> list[bytes]:
        """Each row's output after so many calls."""
        return list(map(bytes.fromhex, run([self._program, "results", str(calls)]).split()))

    def nanoseconds(self, rounds: int) -> list[float]:
        """Each row's time for an item, in the fastest of `rounds` batches."""
        lines = run([self._program, "times", str(rounds)]).split()
        return [float(line) / row.items for row, line in zip(self._rows, lines, strict=True)]


@cache
def _main_object(work: Path, *compiler: str) -> Path:
    """Compiled once for each folder and compiler, since a search builds many programs."""
    compile_c("-c", HERE / "timer.c", "-o", work / "timer.o")
    return work / "timer.o"


def _table(rows: Sequence[Row], source: str) -> str:
    lines = ['#include "timer.h"', *(f"void {row.function}(struct job *);" for row in rows), source]
    lines.append("const struct row rows[] = {")
    for row in rows:
        operands = f"{_literal(row.a)}, {_literal(row.b)}"
        lines.append(f"    {{{row.function}, {operands}, {row.items}, {row.output_size}}},")
    return "\n".join([*lines, "};", f"const size_t row_count = {len(rows)};", ""])


def _literal(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'
