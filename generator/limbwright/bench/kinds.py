"""The kinds of subject that can be timed. A new one needs an adapter and an entry in KINDS."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from limbwright.bench import comparison, groups, peers
from limbwright.bench.implementation import (
    CURVE_OPERATIONS,
    FIELD_OPERATIONS,
    Implementation,
    generated,
)
from limbwright.bench.s2n_bignum import Archives
from limbwright.bench.timing import Group, Timing
from limbwright.errors import InputError
from limbwright.spec import Curve, Prime, Subject
from limbwright.targets import TARGETS


@dataclass(frozen=True)
class Kind:
    title: str
    covers: Callable[[Subject], bool]
    adapter: str  # for the generated code, with a function for each operation
    operations: tuple[str, ...]
    groups: Callable[[Any], list[Group]]
    peers: Callable[[Any, Archives], Iterable[Implementation]]
    table: Callable[[Sequence[Timing]], str]
    fills_lanes: bool = False  # a call works on an independent element in each lane

    def generated(self, name: str, target: str, sources: Sequence[Path]) -> Implementation:
        lanes = TARGETS[target].lanes if self.fills_lanes else 1
        return generated(name, target, sources, self.adapter, self.operations, lanes)


FIELD = Kind(
    "primes",
    lambda subject: isinstance(subject, Prime),
    "generated_field.c",
    FIELD_OPERATIONS,
    groups.field_groups,
    peers.of_field,
    comparison.field_table,
    fills_lanes=True,
)
X_ONLY_CURVE = Kind(
    "Montgomery curves and Kummer lines",
    lambda subject: isinstance(subject, Curve) and subject.model in ("montgomery", "kummer"),
    "generated_curve.c",
    CURVE_OPERATIONS,
    lambda curve: groups.curve_groups(curve, CURVE_OPERATIONS),
    peers.of_curve,
    comparison.curve_table,
)
KINDS = (FIELD, X_ONLY_CURVE)


def kind_of(subject: Subject) -> Kind:
    for kind in KINDS:
        if kind.covers(subject):
            return kind
    raise InputError(
        f"{subject.name} is of a kind that cannot be measured",
        f"Choose among {', '.join(kind.title for kind in KINDS)}.",
    )
