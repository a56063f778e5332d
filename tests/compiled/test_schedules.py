import pytest

from limbwright.planner.ladders import fitting_schedules
from limbwright.targets import TARGETS
from support.builds import Build
from support.cases import Case, assert_proved, tiers
from support.curve_checks import check_curve
from support.kernel_checks import check_kernels


def every_schedule(name, target, **options):
    fitting = fitting_schedules(Case(name, target).subject(), TARGETS[target])
    return [Case(name, target, {**options, "schedule": schedule}) for schedule in fitting]


SMALL = [
    *every_schedule("own_montgomery", "avx2_asm", layout="4x24"),
    *every_schedule("own_kummer", "avx2_asm", layout="4x24"),
]
MATRIX = [
    Case("curve25519", "avx2", {"layout": "10x26", "schedule": "4-way-any"}),
    Case("curve25519", "avx2", {"layout": "10x26", "schedule": "2x2"}),
    Case("curve25519", "avx512_asm", {"schedule": "4x2"}),
    Case("own_kummer", "avx512", {"schedule": "4x2"}),
]
EXHAUSTIVE = [
    case
    for name in ("curve25519", "curve448", "kl25519_838_831", "own_large_a", "own_large_kummer")
    for target in TARGETS.values()
    if target.lanes > 1
    for case in every_schedule(name, target.name)
]


@pytest.mark.parametrize("case", tiers(SMALL[2::4], [*SMALL, *MATRIX], [*SMALL, *EXHAUSTIVE]))
def test_every_schedule_gives_the_same_bytes(case, tmp_path):
    build = Build(case, tmp_path)
    assert build.unit.single.schedule == case.options["schedule"]
    check_kernels(build)
    check_curve(build)


@pytest.mark.parametrize("case", tiers(matrix=SMALL[::2], exhaustive=[*SMALL, *EXHAUSTIVE]))
def test_every_schedule_is_proved(case):
    assert_proved(case.unit())


def with_strategy(name, target, schedule, strategy):
    return Case(name, target, {"layout": "4x24", "schedule": schedule, "strategy": strategy})


SAVINGS = [
    with_strategy("own_kummer", "avx2_asm", "4-way", "small=late,swap=blend,fold=mixed"),
    with_strategy("own_montgomery", "avx2_asm", "4-way", "swap=blend,carry=wrap-last"),
    with_strategy("own_kummer", "sse2", "2-way", "small=merged,carry=wrap-last"),
    with_strategy("own_kummer", "avx512_asm", "4-way", "small=merged,swap=blend"),
    with_strategy("own_montgomery", "avx2", "4-way-thesis", "swap=blend,fold=mixed"),
]


@pytest.mark.parametrize("case", tiers([], SAVINGS))
def test_a_ladder_with_fewer_carries_is_proved_and_right(case, tmp_path):
    build = Build(case, tmp_path)
    chosen = str(build.unit.single.design.strategy).split()
    assert set(case.options["strategy"].split(",")) <= set(chosen)
    assert_proved(build.unit)
    check_kernels(build)
    check_curve(build)


@pytest.mark.matrix
@pytest.mark.parametrize(("layout", "carried"), [("5x51", False), ("6x43", True)])
def test_a_cramped_multiplier_leaves_the_state_uncarried(layout, carried):
    unit = Case("curve25519", "ifma", {"layout": layout}).unit()
    state = unit.single.step.parameters[0]
    assert (max(state.bounds) < 2**52) == carried
    assert_proved(unit)


@pytest.mark.parametrize(
    ("name", "target", "expected"),
    [
        ("curve25519", "c64", "sequential"),
        ("curve25519", "neon", "sequential 2-way"),
        ("curve25519", "avx2", "sequential 2-way 4-way 4-way-split 4-way-any 4-way-thesis 2x2"),
        ("kl2519_81_20", "ifma", "sequential 2-way 4-way 2x2 4x2"),
    ],
)
def test_schedules_fit_by_model_and_lanes(name, target, expected):
    assert fitting_schedules(Case(name, target).subject(), TARGETS[target]) == expected.split()
