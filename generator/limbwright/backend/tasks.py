"""Cuts a kernel's operations into the pieces that the scheduler may move."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from limbwright.ir.operations import FLAG, Code, Operation, Value

SOURCES = (Code.LOAD, Code.CONST)
_PRODUCTS = (Code.MUL, Code.MUL_PAIR, Code.MUL_LOW32)


@dataclass(eq=False)
class Sum:
    """A tree of additions. They wrap, so its terms may be added in any order."""

    result: Value
    phase: str
    missing: int = 0  # terms not yet added
    partial: Value | None = None


@dataclass(eq=False)
class Task:
    """Runs its operations in order, and then adds `term` to `total` if it has one."""

    position: int  # in the order that it came from
    operations: list[Operation]
    term: Value | None = None
    total: Sum | None = None
    inputs: list[Value] = field(init=False)
    outputs: list[Value] = field(init=False)

    def __post_init__(self) -> None:
        made = [value for each in self.operations for value in each.results]
        read = [value for each in self.operations for value in each.operands]
        read += [self.term] if self.term else []
        self.inputs = [value for value in dict.fromkeys(read) if value not in made]
        self.outputs = [self.total.result] if self.total else made


def into_tasks(
    operations: Sequence[Operation], stored: Collection[Value], flags: bool
) -> list[Task]:
    """In the given order. With `flags`, there is a carry flag to mind, and sums stay as given."""
    work = [each for each in operations if each.code not in SOURCES]
    uses = Counter(value for each in work for value in each.operands)
    uses.update(stored)
    runs = _flag_runs(work) if flags else [[each] for each in work]
    sums = {} if flags else _sums(work, uses)
    # A product goes with its only reader, so that it holds a register for no time at all.
    products = {
        run[0].results[0]: run[0] for run in runs if len(run) == 1 and run[0].code in _PRODUCTS
    }
    joined: set[Value] = set()

    def with_products(run: list[Operation], *terms: Value) -> list[Operation]:
        read = Counter([*terms, *(value for each in run for value in each.operands)])
        own = [products[value] for value in read if value in products]
        own = [each for each in own if all(read[value] == uses[value] for value in each.results)]
        own = [each for each in own if not any(value in products for value in each.operands)]
        joined.update(each.results[0] for each in own)
        return [*own, *run]

    tasks, position = [], 0
    for run in runs:
        position += len(run)
        if total := sums.get(run[0].results[0]):
            terms = [value for value in run[0].operands if sums.get(value) is not total]
            total.missing += len(terms)
            tasks += [Task(position, with_products([], term), term, total) for term in terms]
        else:
            tasks.append(Task(position, with_products(run) if len(run) <= 2 else run))
    return [t for t in tasks if t.total or t.operations[-1].results[0] not in joined]


def _flag_runs(work: Sequence[Operation]) -> list[list[Operation]]:
    """Nothing may come between an operation that sets a flag and the last one that reads it."""
    last_read = {v: i for i, each in enumerate(work) for v in each.operands if v.bits == FLAG}
    runs: list[list[Operation]] = []
    reach = -1
    for index, operation in enumerate(work):
        if index > reach:
            runs.append([])
        runs[-1].append(operation)
        reach = max(reach, *(last_read.get(value, -1) for value in operation.results))
    return runs


def _sums(work: Sequence[Operation], uses: Counter[Value]) -> dict[Value, Sum]:
    """The sum that each addition belongs to, for sums of three terms or more."""
    additions = {each.results[0]: each for each in work if each.code is Code.ADD}

    def inner(addition: Operation) -> Iterator[Value]:
        return (value for value in addition.operands if value in additions and uses[value] == 1)

    sums: dict[Value, Sum] = {}
    for result, addition in reversed(additions.items()):
        for value in inner(addition):
            sums[value] = sums.setdefault(result, Sum(result, addition.phase))
    return sums
