"""The kinds of subject that can be timed. A new one needs an adapter and an entry in KINDS."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from limbwright.bench import comparison, groups, peers
from limbwright.bench.implementation import (
    ARRAY_OPERATIONS,
    CURVE_OPERATIONS,
    FIELD_OPERATIONS,
    GROUP_OPERATIONS,
    Implementation,
    generated,
)
from limbwright.bench.s2n_bignum import Archives
from limbwright.bench.timing import Group, Timing
from limbwright.errors import InputError
from limbwright.spec import Curve, Extension, Prime, Subject
from limbwright.spec.groups import GroupCurve
from limbwright.spec.model import Formula
from limbwright.targets import AUTO, TARGETS


@dataclass(frozen=True)
class Kind:
    title: str
    covers: Callable[[Subject], bool]
    adapter: str  # for the generated code, with a function for each operation
    operations: tuple[str, ...]
    groups: Callable[[Any], list[Group]]
    peers: Callable[[Any, Archives], Iterable[Implementation]]
    table: Callable[[Sequence[Timing]], str]
    # Whether a call works on independent values in each lane.
    fills_lanes: Callable[[Any], bool] = lambda _: False
    macros: Callable[[Any], Sequence[str]] = lambda _: ()  # for the adapter

    def generated(self, subject: Subject, target: str, sources: Sequence[Path]) -> Implementation:
        lanes = TARGETS[target].lanes if target != AUTO and self.fills_lanes(subject) else 1
        macros = self.macros(subject)
        return generated(
            subject.name, target, sources, self.adapter, self.operations, lanes, macros
        )


def _arguments(formula: Formula) -> list[str]:
    present = {
        "HAS_STATE": bool(formula.feedback),
        "HAS_INPUTS": len(formula.feedback) < len(formula.program.inputs),
        "HAS_BIT": bool(formula.program.bits),
    }
    return [macro for macro in present if present[macro]]


FIELD = Kind(
    "primes",
    lambda subject: isinstance(subject, Prime),
    "generated_field.c",
    (*FIELD_OPERATIONS, *ARRAY_OPERATIONS),
    groups.field_groups,
    peers.of_field,
    comparison.field_table,
    fills_lanes=lambda _: True,
)
EXTENSION = Kind(
    "extensions",
    lambda subject: isinstance(subject, Extension),
    "generated_field.c",
    (*FIELD_OPERATIONS, *ARRAY_OPERATIONS),
    groups.field_groups,
    lambda *_: (),
    lambda timings: comparison.field_table(timings, "Extension"),
    fills_lanes=lambda _: True,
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
GROUP = Kind(
    "Edwards and Weierstrass curves",
    lambda subject: isinstance(subject, GroupCurve),
    "generated_group.c",
    GROUP_OPERATIONS,
    groups.point_groups,
    peers.of_group,
    comparison.curve_table,
)
FORMULA = Kind(
    "formulas",
    lambda subject: isinstance(subject, Formula),
    "generated_formula.c",
    ("apply", "iterate"),
    groups.formula_groups,
    lambda *_: (),
    lambda timings: comparison.field_table(timings, "Formula"),
    fills_lanes=lambda formula: formula.pack is None,
    macros=_arguments,
)
KINDS = (FIELD, EXTENSION, X_ONLY_CURVE, GROUP, FORMULA)


def kind_of(subject: Subject) -> Kind:
    for kind in KINDS:
        if kind.covers(subject):
            return kind
    raise InputError(
        f"{subject.name} is of a kind that cannot be measured",
        f"Choose among {', '.join(kind.title for kind in KINDS)}.",
    )
