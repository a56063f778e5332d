import pytest

from limbwright.spec import Curve, Library
from limbwright.targets import TARGETS
from support.cases import OWN_SPEC, Case, assert_proved, tiers
from support.curve_checks import check_curve
from support.kernel_checks import check_kernels


def curve_names(subjects):
    return [subject.name for subject in subjects if type(subject) is Curve]


OWN = curve_names(Library([OWN_SPEC]).user_subjects())
QUICK = [
    Case("kl2519_81_20", "c64", {"layout": "5x51"}),
    Case("m4698", "adx_asm", {"layout": "4x64"}),
    Case("own_large_a", "avx2_asm", {"layout": "4x24"}),
    Case("own_montgomery_form", "bmi2_asm"),
    Case("own_kummer_in_montgomery_form", "c64"),
    Case("own_a2_below_b2", "sse2"),
    Case("own_large_kummer", "c32"),
    Case("own_odd_multiple", "avx2"),
    Case("own_one_bit", "c64"),
    Case("own_one_free_bit", "c32"),
    Case("own_uneven_lengths", "c64"),
]
SPREAD = ["curve25519", "kl25519_82_77", "m4698", "kl2663_260_139"]
MATRIX = [
    *(Case(SPREAD[index % len(SPREAD)], target) for index, target in enumerate(TARGETS)),
    *(Case(OWN[index % len(OWN)], target, cc="clang") for index, target in enumerate(TARGETS)),
    Case("kl448_410_103", "c64"),
    Case("m1504058", "adx_asm"),
    Case("curve25519", "c64", platform="s390x"),
    Case("own_kummer", "c32", platform="s390x"),
    Case("curve25519", "c32", platform="arm32"),
]
EVERY = [Case(name, t) for name in (*curve_names(Library().subjects()), *OWN) for t in TARGETS]

on_every_case = pytest.mark.parametrize("build", tiers(QUICK, MATRIX, EVERY), indirect=True)


@on_every_case
def test_kernels_match_the_interpreter_and_integers(build):
    check_kernels(build)


@on_every_case
def test_public_functions_match_the_reference(build):
    check_curve(build)


@pytest.mark.parametrize("case", tiers(matrix=QUICK, exhaustive=EVERY))
def test_curves_are_proved(case):
    assert_proved(case.unit())


@pytest.mark.parametrize(
    ("name", "table", "small_base"),
    [
        ("m4698", True, False),
        ("own_montgomery_form", False, False),
        ("own_a2_below_b2", False, True),
        ("own_large_kummer", False, False),
    ],
)
def test_the_cases_above_reach_every_way_to_multiply_the_base(name, table, small_base):
    unit = Case(name, "c64").unit()
    assert (unit.table is not None, unit.small_base is not None) == (table, small_base)
