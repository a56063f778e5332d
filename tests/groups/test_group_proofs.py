"""The facts that join a group's kernels refuse damaged contracts."""

from dataclasses import replace

import pytest

from limbwright.prover.coordinates import KINDS
from limbwright.prover.handovers import handover_breach
from limbwright.prover.laws import law_breach
from limbwright.units.points import point_handovers
from support.group_checks import group_unit


@pytest.mark.parametrize("kind", KINDS)
def test_a_change_of_coordinates_has_a_law_that_a_wrong_one_breaks(kind):
    unit = group_unit("small_twisted" if kind == "cache" else "small_a3", "c64")
    (routine,) = (each for each in unit.routines if each.kernel.name == f"point_{kind}")
    equations, p = routine.kernel.equations, routine.kernel.modulus
    assert routine.law and law_breach(routine.law, equations, p) is None
    for name, equation in equations.items():
        assert law_breach(routine.law, {**equations, name: equation * 2}, p)


@pytest.mark.parametrize("side", [0, 1])
def test_a_kernel_that_weighs_its_limbs_differently_is_found(side):
    routines = list(group_unit("small_twisted", "c64").routines)
    index = next(i for i, each in enumerate(routines) if each.kernel.name == "point_double")
    kernel = routines[index].kernel
    parameters = list(kernel.parameters)
    shifted = tuple(replace(each, shift=each.shift + 1) for each in parameters[side].elements)
    parameters[side] = replace(parameters[side], elements=shifted)
    routines[index] = replace(routines[index], kernel=replace(kernel, parameters=tuple(parameters)))
    assert any(handover_breach(each.written, each.read) for each in point_handovers(routines))
