"""Links every contender into one program, checks what each computes, and then times them."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

from harness.bench.implementation import HERE, Implementation
from harness.errors import WrongResultError
from harness.tools import C_FLAGS, host_compiler, run_program, run_tool

CHECKED_CALLS = 3


@dataclass(frozen=True)
class Group:
    """One operation on one subject, and the operands that all its contenders get."""

    subject: str
    operation: str
    a: bytes
    b: bytes
    output_size: int
    items: int = 1
    expected: bytes | None = None  # after CHECKED_CALLS calls; if None, contenders must agree


@dataclass(frozen=True)
class Timing:
    subject: str
    operation: str
    contender: str
    peer: bool
    lanes: int
    nanoseconds: float  # for a call, or for each item of a batch


Row = tuple[Group, Implementation]


def measure(
    groups: Sequence[Group], implementations: Sequence[Implementation], work: Path, rounds: int
) -> list[Timing]:
    """Raises WrongResultError, before any timing, if a contender gives the wrong bytes."""
    rows = [
        (group, each)
        for group in groups
        for each in implementations
        if each.subject == group.subject and group.operation in each.operations
    ]
    timer = _build(rows, implementations, work.resolve())

    def ask(question: str, count: int) -> list[str]:
        return run_program([timer, question, str(count)], b"", work, None).decode().split()

    _check(rows, [bytes.fromhex(line) for line in ask("results", CHECKED_CALLS)])
    return [
        Timing(
            group.subject,
            group.operation,
            each.label,
            each.peer,
            each.lanes,
            float(line) / group.items,
        )
        for (group, each), line in zip(rows, ask("times", rounds), strict=True)
    ]


def _check(rows: Sequence[Row], outputs: Sequence[bytes]) -> None:
    by_group: dict[Group, dict[str, bytes]] = {}
    for (group, each), output in zip(rows, outputs, strict=True):
        by_group.setdefault(group, {})[each.label] = output
    for group, results in by_group.items():
        reference = group.expected or Counter(results.values()).most_common(1)[0][0]
        wrong = [label for label, output in results.items() if output != reference]
        if wrong:
            others = [label for label in results if label not in wrong]
            witnesses = "Python's integers" if group.expected else ", ".join(others)
            raise WrongResultError(
                f"{group.subject} {group.operation}: the result of {', '.join(wrong)}"
                f" differs from that of {witnesses}"
            )


def _build(rows: Sequence[Row], implementations: Sequence[Implementation], work: Path) -> Path:
    work.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(cpu_count()) as pool:
        compiled = list(pool.map(lambda each: each.compile(work), implementations))
    objects = [path for paths in compiled for path in paths]
    libraries = [library for each in implementations for library in each.libraries]
    table, timer = work / "rows.c", work / "timer"
    table.write_text(_table(rows))
    sources = [HERE / "timer.c", table]
    run_tool([*host_compiler(), *C_FLAGS, f"-I{HERE}", *sources, *objects, *libraries, "-o", timer])
    return timer


def _table(rows: Sequence[Row]) -> str:
    declarations, entries = [], []
    for group, each in rows:
        function = f"{each.symbol}_{each.operations[group.operation]}"
        operands = f"{_literal(group.a)}, {_literal(group.b)}"
        declarations.append(f"void {function}(struct job *);")
        entries.append(f"    {{{function}, {operands}, {group.items}, {group.output_size}}},")
    lines = ['#include "timer.h"', *declarations, "const struct row rows[] = {", *entries, "};"]
    return "\n".join([*lines, f"const size_t row_count = {len(rows)};", ""])


def _literal(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'
