"""Which variants of `auto` serve each public function, and in what order they are tried.

This is about speed alone: shared_types.py checks the outcome.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import geometric_mean

from limbwright.ir.data import SIZE
from limbwright.ir.procedure import Procedure
from limbwright.passes.shared_types import Routes, root_of, signature, structs_of
from limbwright.planner.running_time import RunningTime
from limbwright.units.unit import Unit

# Raw limbs differ from one variant to the next, and a loop of one's own is for one target.
_FOR_ONE_TARGET = ("from_limbs", "to_limbs", "ladder_start", "ladder_step", "ladder_finish")
# Timings overrule the estimates here: neither a second carry flag nor IFMA has ever cost time.
_NO_SLOWER = {"adx_asm": "bmi2_asm", "ifma_asm": "avx2_asm"}
_ALSO_PRESENT = {"ifma_asm": ("adx",)}  # in every processor that can run it


def plan_routes(units: Sequence[Unit]) -> Routes:
    """The last unit is portable. A tie goes to the earlier one."""
    offered = [each for each in units[-1].module.roots if each.name not in _FOR_ONE_TARGET]
    routes: dict[str, tuple[Unit, ...]] = {}
    for family in _families(offered):
        able = [unit for unit in units if all(_serves(unit, each) for each in family)]
        routes |= dict.fromkeys((each.name for each in family), _fastest_first(able, family))
    return {each.name: routes[each.name] for each in offered}


def _families(functions: Sequence[Procedure]) -> list[list[Procedure]]:
    """Functions that share a type, directly or through others, must go to the same variant."""
    families: list[list[Procedure]] = []
    for function in functions:
        types = structs_of(function).keys()
        linked = [f for f in families if any(types & structs_of(each).keys() for each in f)]
        families = [family for family in families if family not in linked]
        families.append([*(each for family in linked for each in family), function])
    return families


def _serves(unit: Unit, function: Procedure) -> bool:
    alike = (each for each in unit.module.roots if each.name == function.name)
    return any(signature(each) == signature(function) for each in alike)


def _fastest_first(units: Sequence[Unit], family: Sequence[Procedure]) -> tuple[Unit, ...]:
    """Only x86-64 leaves a choice: elsewhere assembly beats C, and wide words beat narrow ones."""
    others = [each for each in units if each.target.architecture != "x86_64"]
    rivals = [each for each in units if each.target.architecture == "x86_64"]
    scalar = {each.target for each in rivals if each.target.lanes == 1}
    # One that uses no vectors here would only repeat its partner.
    rivals = [
        each
        for each in rivals
        if each.target in scalar or each.target.partner not in scalar or _has_vectors(each, family)
    ]
    times = {each.target.name: _time(each, family) for each in rivals}
    for richer, poorer in _NO_SLOWER.items():
        if {richer, poorer} <= times.keys():
            times[richer] = min(times[richer], times[poorer])
    order: list[Unit] = []
    for unit in sorted(rivals, key=lambda each: times[each.target.name]):
        present = {*unit.target.features, *_ALSO_PRESENT.get(unit.target.name, ())}
        if not any(present.issuperset(each.target.features) for each in order):
            order.append(unit)  # otherwise, wherever it can run, a faster one can
    return (*order, *others)


def _has_vectors(unit: Unit, family: Sequence[Procedure]) -> bool:
    own = replace(unit.module, roots=tuple(root_of(unit, each.name) for each in family))
    return any(kernel.lanes > 1 for kernel in own.kernels)


def _time(unit: Unit, family: Sequence[Procedure]) -> float:
    """A length is only a guess, so a function that takes one must not outweigh the others."""
    clock = RunningTime({each.kernel.name: each.design.target for each in unit.routines})
    roots = [root_of(unit, each.name) for each in family]
    if single := [each for each in roots if all(x.type != SIZE for x in each.parameters)]:
        return sum(map(clock.of, single))
    return geometric_mean(map(clock.of, roots))
