"""The built-in formulas: what packing makes of them, and their answers on real points."""

import pytest

from limbwright.ir.operations import Code
from limbwright.kernels.packing import plan_packing
from limbwright.project.auditing import audit_unit
from limbwright.project.proving import prove_units
from limbwright.spec import Formula, Library
from limbwright.spec.formula_meaning import meaning
from support.formulas import Compiled, unit_of

NAMES = [each.name for each in Library().subjects() if isinstance(each, Formula)]
P = 2**255 - 19


def in_vectors(names, width):
    lanes = [*names, *[None] * (-len(names) % width)]
    return [tuple(lanes[i : i + width]) for i in range(0, len(lanes), width)]


@pytest.mark.parametrize(
    ("name", "products"),
    [
        ("edwards25519_mixed_add_4way", (2, 0)),
        ("edwards25519_double_4way", (1, 1)),
        ("edwards25519_mixed_add_2way", (4, 0)),
        ("edwards25519_double_2way", (2, 2)),
        ("edwards448_mixed_add_4way", (2, 0)),
        ("p384_add_4way", (4, 0)),
        ("p384_add_2way", (7, 0)),
    ],
)
def test_packing_needs_no_more_products_than_the_lanes_allow(name, products):
    formula = Library().find(name)
    program, width = formula.program, formula.pack
    vectors = (in_vectors(names, width) for names in (program.inputs, program.outputs))
    count = plan_packing(program, *vectors, small=True).count()
    assert (count["M"], count["S"]) == products


def test_the_three_point_ladder_gives_the_vector_of_rfc_7748(tmp_path):
    """Alice's public key, from section 6.1. It is 16 (P + k Q), for P = 2 G and Q = G."""
    secret = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    public = bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
    scalar = int.from_bytes(secret, "little") % 2**254 // 8 * 8 + 2**254
    ladder = Compiled(unit_of("curve25519_three_point", "c64"), tmp_path)

    def double(x, z):
        return (x * x - z * z) ** 2 % P, 4 * x * z * (x * x + 486662 * x * z + z * z) % P

    k = scalar // 16 - 2
    swaps = [(k ^ k << 1) >> i & 1 for i in range(255)]
    ((_, _, x1, z1, _, _),) = ladder([[9, 1, *double(9, 1), 9, 1]], swaps)
    x, z = double(*double(*double(*double(x1, z1))))
    assert x * pow(z, -1, P) % P == int.from_bytes(public, "little")


@pytest.mark.parametrize("name", ["kl2519_81_20", "kl25519_82_77", "kl2663_260_139"])
def test_the_kummer_check_accepts_a_sum_alone(name):
    line, check = Library().find(name), meaning(Library().find(f"{name}_check").program)
    p, a2, b2 = line.prime.modulus, line.constants["a2"], line.constants["b2"]

    def double(x, z):
        s, t = (a2 - b2) * (x + z) ** 2, (a2 + b2) * (x - z) ** 2
        return b2 * (s + t) ** 2 % p, a2 * (s - t) ** 2 % p

    def zeros(*points):
        values = dict(zip(("X1", "Z1", "X2", "Z2", "X3", "Z3"), sum(points, ()), strict=True))
        return [each.evaluate(values) % p == 0 for each in check.values()]

    base = (line.base, 1)
    twice = double(*base)
    assert zeros(twice, base, base) == [True, False]
    assert zeros(twice, base, base[::-1]) == [False, True]
    assert zeros(twice, base, double(*twice)) == [False, False]


@pytest.mark.matrix
def test_more_blend_patterns_than_mask_registers(tmp_path):
    unit = unit_of("p256_add_4way", "ifma_asm")
    assert len({x.imm for x in unit.kernel.live_operations() if x.code is Code.BLEND}) > 6
    Compiled(unit, tmp_path)
    assert [each for each in audit_unit(prove_units([unit])[0], tmp_path) if not each.passed] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("target", ["c64", "adx_asm", "avx2"])
@pytest.mark.parametrize("name", NAMES)
def test_every_formula_is_proved(name, target):
    assert not prove_units([unit_of(name, target)])[0].failures
