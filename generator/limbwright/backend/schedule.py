"""Orders a kernel's operations for an out-of-order processor, whose window is short.

It starts from an order that keeps few values alive. Long chains, such as carries and shuffles, are
moved up so that they start early. Where the next task would still wait, one from further on runs in
its place, within a limit on the registers that this takes.
"""

import random
from bisect import insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

from limbwright.backend.processors import Core
from limbwright.backend.tasks import SOURCES, Task, into_tasks
from limbwright.ir.operations import Code, Operation, Value

_MOST_TRIED = 96  # tasks that are looked at for one place in the order


@dataclass(frozen=True)
class Settings:
    lead: float  # places that a task moves up, for each cycle of latency after it
    patience: float  # cycles that a task may wait before another is sought
    room: int  # values that may be alive before their turn
    horizon: int  # how many places ahead to look
    jitter: float = 0.0  # places that a task may move at random
    seed: int = 0


USUAL = Settings(4, 0, 6, 150)
_SYSTEMATIC = [
    Settings(lead, patience, room, 150)
    for lead, (patience, room) in product((4, 1, 6), ((0, 0), (0, 3), (0, 8), (2, 4), (6, 2)))
]


def settings_for(seed: int) -> Settings | None:
    """Seed 0 leaves the order alone, the next 15 cover a grid, and the rest are drawn at random."""
    if seed <= len(_SYSTEMATIC):
        return _SYSTEMATIC[seed - 1] if seed else None
    draw = random.Random(seed).random  # the one method whose stream Python keeps stable
    return Settings(
        8 * draw(), 8 * draw() ** 2, int(12 * draw()), int(40 + 300 * draw()), 8 * draw() ** 2, seed
    )


class _Scheduler:
    def __init__(
        self, tasks: Sequence[Task], core: Core, settings: Settings, arrivals: Mapping[Value, float]
    ) -> None:
        self.core, self.settings = core, settings
        self.ready = dict(arrivals)  # the cycle at which each value is there
        self.now = 0.0
        self.ports: dict[str, float] = defaultdict(float)  # when each is next free
        self.order: list[Operation] = []
        self.readers: dict[Value, list[Task]] = defaultdict(list)
        for task in tasks:
            for value in task.inputs:
                if value not in arrivals:
                    self.readers[value].append(task)
        self.reads_left = {value: len(readers) for value, readers in self.readers.items()}
        self.blocked = {task: sum(v not in arrivals for v in task.inputs) for task in tasks}
        self.latency = {
            task: sum(core.timing(each).latency for each in task.operations) for task in tasks
        }
        self.turn = self._turns(tasks)
        self.queue = sorted((t for t in tasks if not self.blocked[t]), key=self.turn.__getitem__)
        self.early: list[float] = []  # the turns of values that are alive before them

    def _turns(self, tasks: Sequence[Task]) -> dict[Task, float]:
        settings, turns = self.settings, dict[Task, float]()
        draw = random.Random(settings.seed).random
        for task in reversed(tasks):
            ahead = settings.lead * (self.latency[task] + bool(task.total))
            wanted = (
                turns[reader] - ahead for v in task.outputs for reader in self.readers.get(v, ())
            )
            turns[task] = min((task.position + settings.jitter * draw(), *wanted))
        # Tasks that move up together keep their order.
        return {task: turn + task.position * 1e-6 for task, turn in turns.items()}

    def run(self) -> None:
        while self.queue:
            task = self._choose()
            self.queue.remove(task)
            for operation in task.operations:
                self._issue(operation)
            finished = self._add_term(task) if task.total else task.outputs
            for value in task.inputs:
                if value in self.reads_left:
                    self.reads_left[value] -= 1
            for reader in (reader for value in finished for reader in self.readers.get(value, ())):
                self.blocked[reader] -= 1
                if not self.blocked[reader]:
                    insort(self.queue, reader, key=self.turn.__getitem__)

    def _choose(self) -> Task:
        settings, first = self.settings, self.queue[0]
        soon, turn = self.now + settings.patience, self.turn[first]
        if self._start(first) <= soon:
            return first
        self.early = [each for each in self.early if each > turn]
        for task in islice(self.queue, 1, _MOST_TRIED):
            if self.turn[task] > turn + settings.horizon:
                break
            if self._start(task) <= soon:
                grows = self._takes_a_register(task)
                if not grows or len(self.early) < settings.room:
                    self.early += [self.turn[task]] * grows
                    return task
        return first

    def _start(self, task: Task) -> float:
        start = max((self.ready[value] for value in task.inputs), default=0.0)
        if task.total and task.total.partial:
            return max(start, self.ready[task.total.partial] - self.latency[task])
        return start

    def _takes_a_register(self, task: Task) -> bool:
        if task.total and (task.total.partial or not task.operations):
            return False
        return not any(self.reads_left.get(value) == 1 for value in task.inputs)

    def _add_term(self, task: Task) -> list[Value]:
        """Gives the sum's result once that is finished."""
        total, term = task.total, task.term
        assert total and term
        total.missing -= 1
        if total.partial:
            result = Value(-1, term.bits, total.result.name) if total.missing else total.result
            self._issue(Operation(Code.ADD, (result,), (total.partial, term), (), total.phase))
            term = result
        total.partial = term
        return [] if total.missing else [term]

    def _issue(self, operation: Operation) -> None:
        core, timing = self.core, self.core.timing(operation)
        free = max(self.now, self.ports[timing.ports])
        self.ports[timing.ports] = free + timing.occupancy
        start = max(free, *(self.ready[value] for value in operation.operands))
        self.ready.update(dict.fromkeys(operation.results, start + timing.latency))
        self.now = max(self.now + 1 / core.width, start - core.window)
        self.order.append(operation)


def scheduled(
    operations: Sequence[Operation],
    outputs: Mapping[tuple[int, ...], Value],
    core: Core,
    settings: Settings,
    flags: bool,
) -> list[Operation]:
    """`outputs` holds each stored value by parameter number and word. `flags` is for the tasks."""
    sources = [each for each in operations if each.code in SOURCES]
    arrivals = {each.results[0]: 0.0 for each in sources}

    def attempt() -> _Scheduler:
        tasks = into_tasks(operations, outputs.values(), flags)
        scheduler = _Scheduler(tasks, core, settings, arrivals)
        scheduler.run()
        return scheduler

    best = attempt()
    # What a loop's round stores late, the next one can read only late.
    fed_back = {
        each.results[0]: max(0, best.ready[outputs[each.imm]] + core.forwarding - best.now)
        for each in sources
        if each.code is Code.LOAD and each.imm in outputs
    }
    if fed_back:
        arrivals |= fed_back
        best = attempt()
    return [*sources, *best.order]
