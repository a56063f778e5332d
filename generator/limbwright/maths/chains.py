"""Short addition chains, as straight-line programs over a few reusable slots."""

from dataclasses import dataclass
from functools import lru_cache

from limbwright.maths.chain_search import Recipe, search


@dataclass(frozen=True)
class Step:
    """slot[target] = slot[source]^(2^squarings), times slot[factor] if there is one.

    `target` is never `factor`, so the squarings may be done in the target.
    """

    target: int
    source: int
    squarings: int
    factor: int | None


@dataclass(frozen=True)
class Chain:
    """Slot 0 holds the base before the steps, and slot `result` the power after them."""

    steps: tuple[Step, ...]
    slots: int
    result: int

    @property
    def squarings(self) -> int:
        return sum(step.squarings for step in self.steps)

    @property
    def multiplications(self) -> int:
        return sum(step.factor is not None for step in self.steps)


@lru_cache(maxsize=256)
def find_chain(exponent: int) -> Chain:
    """A short chain, always the same one. Among equal lengths, fewer multiplications win."""
    if exponent < 1:
        raise ValueError(f"an addition chain needs an exponent of at least 1, not {exponent}")
    return _assign_slots(search(exponent), exponent)


def _assign_slots(recipe: Recipe, exponent: int) -> Chain:
    powers = sorted(recipe)
    last_reader = {operand: power for power in powers for operand in recipe[power].operands}
    live = {1: 0}
    steps = []
    for power in powers:
        rule = recipe[power]
        source = live[rule.source]
        factor = live[rule.factor] if rule.factor else None
        live = {held: slot for held, slot in live.items() if last_reader[held] > power}
        taken = {*live.values(), factor}
        target = next(slot for slot in (source, *range(len(taken) + 1)) if slot not in taken)
        live[power] = target
        steps.append(Step(target, source, rule.squarings, factor))
    slots = 1 + max((step.target for step in steps), default=0)
    return Chain(tuple(steps), slots, live[exponent])
