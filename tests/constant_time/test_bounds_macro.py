"""LIMBWRIGHT_CHECK_BOUNDS, on the very edges of the contracts."""

import pytest

from harness import generated
from harness.calls import Buffer, Call, Caller, Function, Integer
from harness.constant_time_stack import residues
from harness.errors import RunError
from harness.runner import platform_for
from limbwright.targets import TARGETS
from support.builds import installed

CHECKED = "-DLIMBWRIGHT_CHECK_BOUNDS"
COUNTING = """
static int breaches;
#define LIMBWRIGHT_BOUNDS_BREACH() (breaches++)
#include "{id}.c"
static int breaches_in_neg({id}_fe *a) {{
  breaches = 0;
  {id}_neg(a, a);
  return breaches;
}}
"""


def packed(unit, limbs, lane):
    """An element with these limbs in one lane, and 0 in the others."""
    lanes, size = unit.target.lanes, unit.target.word // 8
    words = (limb * (each == lane) for limb in limbs for each in range(lanes))
    return b"".join(word.to_bytes(size, "little") for word in words)


def contract(unit):
    [kernel] = (routine.kernel for routine in unit.routines if routine.kernel.name == "neg")
    return kernel.parameters[1]


def limbs_of(value, parameter):
    limbs = []
    for *_, start in reversed(parameter.elements[0].places):
        limbs.insert(0, value >> start)
        value %= 1 << start
    return limbs


def breaches(unit, directory, work, elements):
    identifier, target = unit.identifier, unit.target.name
    (work / "counting.h").write_text(COUNTING.format(id=identifier))
    function = Function("breaches_in_neg", [Buffer()], returns=True)
    assembly = generated.sources(directory, unit.subject.name, target)[1:]
    platform, flags = installed(platform_for(target)), [CHECKED, "-O0"]
    caller = Caller(
        platform, ["counting.h"], [function], assembly, [directory, work], work, None, flags
    )
    return [bool(r.value) for r in caller.run([Call(function.name, [e]) for e in elements])]


@pytest.mark.parametrize("target", ["c32", "avx2_asm"])
def test_each_word_is_held_to_its_bound(unit_of, sources_of, tmp_path, target):
    unit = unit_of("p25519", target)
    bounds, lane = contract(unit).bounds, unit.target.lanes - 1
    over = [[b + (i == j) for j, b in enumerate(bounds)] for i in range(len(bounds))]
    elements = [packed(unit, limbs, lane) for limbs in (bounds, *over)]
    found = breaches(unit, sources_of(target, "p25519"), tmp_path, elements)
    assert found == [False] + [True] * len(bounds)


def test_a_value_is_held_to_its_limit(unit_of, sources_of, tmp_path):
    unit = unit_of("p256", "adx_asm")
    parameter = contract(unit)
    limit = parameter.elements[0].limit
    values = (0, limit, limit + 1, 2**256 - 1)
    elements = [packed(unit, limbs_of(value, parameter), 0) for value in values]
    found = breaches(unit, sources_of("adx_asm", "p256"), tmp_path, elements)
    assert found == [False, False, True, True]


def test_a_bad_ladder_state_traps(sources_of, tmp_path):
    directory = sources_of("c64", "curve25519")
    step = Function("curve25519_c64_ladder_step", [Buffer(512), Buffer(512), Integer()])
    sources = generated.sources(directory, "curve25519", "c64")
    headers, flags = ["curve25519_c64.h"], [CHECKED, "-O0"]
    caller = Caller(
        platform_for("c64"), headers, [step], sources, [directory], tmp_path, None, flags
    )
    assert len(caller.run([Call(step.name, [b"\1", b"\1", 1])])) == 1
    with pytest.raises(RunError, match=r"SIG(ILL|TRAP)"):
        caller.run([Call(step.name, [b"\xff" * 8, b"\1", 1])])


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("small_curve", "avx2_asm"),
        *(pytest.param("small_line", each, marks=pytest.mark.matrix) for each in TARGETS),
    ],
)
def test_valid_use_of_a_curve_never_traps(sources_of, tmp_path, name, target):
    """The stack's driver calls every function, and a trap would stop it."""
    platform, directory = installed(platform_for(target)), sources_of(target, name)
    roomy = [CHECKED, "-O1", "-DLIMBWRIGHT_EXTRA_WIPE_BYTES=4096"]
    assert residues(platform, directory, name, target, tmp_path, flags=roomy) == {}
