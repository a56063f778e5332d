"""The laws accept the catalogue, and refuse it once it is broken."""

from dataclasses import replace
from itertools import combinations_with_replacement, product

import pytest
from sympy import GF
from sympy.polys.matrices import DomainMatrix

from limbwright.ir.polynomial import Polynomial
from limbwright.prover.laws import law_breach, point_law
from limbwright.prover.point_laws import LAWS
from limbwright.spec import Formula, Library
from limbwright.spec.formula_meaning import meaning
from limbwright.spec.programs import builtin_names, builtin_program

FORMULAS = [each for each in Library().subjects() if isinstance(each, Formula) and not each.pack]
ONE_FOR_EACH_LAW = {each.program.law: each.program for each in FORMULAS[::-1]}


def breach(program, equations=None):
    inputs, outputs = program.parts(program.inputs), program.parts(program.outputs)
    bit = next(iter(program.bits), None)
    law = point_law(program.law, program.constants, inputs, outputs, bit, program.i_squared)
    return law_breach(law, equations or meaning(program), program.modulus)


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.name)
def test_the_catalogue_follows_its_laws(formula):
    assert breach(formula.program) is None


@pytest.mark.parametrize(("name", "a"), [("twisted_cached_add", -1), ("edwards_cached_add", 1)])
def test_the_programs_that_no_formula_binds_follow_theirs(name, a):
    assert breach(builtin_program(name, 2**61 - 1, {"a": a, "d": 5})) is None
    assert breach(builtin_program(name, 2**61 - 1, {"a": -a, "d": 5}))


def test_those_tests_reach_every_law_but_the_tutorials():
    laws = {
        builtin_program(n, 101, dict.fromkeys(["d", "b", "A", "B", "a2", "b2"], 3)).law
        for n in builtin_names()
    }
    assert laws == {*ONE_FOR_EACH_LAW, "edwards-cached-add"} == LAWS.keys() - {"montgomery-double"}


@pytest.mark.parametrize("law", ONE_FOR_EACH_LAW)
def test_a_wrong_coefficient_in_any_output_is_refused(law):
    program = ONE_FOR_EACH_LAW[law]
    equations = meaning(program)
    for name, equation in equations.items():
        wrong = equation + Polynomial({max(equation.terms): 1})
        assert breach(program, equations | {name: wrong}), name


@pytest.mark.parametrize("law", ONE_FOR_EACH_LAW)
def test_zero_and_a_needless_factor_are_refused(law):
    program = ONE_FOR_EACH_LAW[law]
    equations, factor = meaning(program), Polynomial.variable(program.parts(program.inputs)[0]) - 5
    assert breach(program, dict.fromkeys(equations, Polynomial({})))
    assert "degree" in breach(program, {name: each * factor for name, each in equations.items()})


@pytest.mark.parametrize(
    ("name", "constant"),
    [
        ("edwards25519_add", "a"),
        ("edwards448_double", "a"),
        ("p256_double", "a"),
        ("secp256k1_add", "b"),
        ("curve25519_triple", "A"),
        ("curve25519_check_sum", "B"),
        ("p751_recover_y", "A"),
        ("kl2519_81_20_to_legendre", "b2"),
    ],
)
def test_a_formula_is_refused_for_another_curve(name, constant):
    program = Library().find(name).program
    real, *rest = program.constants[constant]
    other = replace(program, constants={**program.constants, constant: (real + 3, *rest)})
    assert "not those of the law" in breach(other, meaning(program))


def test_subtraction_is_not_addition():
    for name in ("p256_add", "curve25519_check_sum"):
        program = Library().find(name).program
        assert breach(program, meaning(program, {"Y2": -Polynomial.variable("Y2")}))


def test_a_check_that_also_accepts_the_difference_is_not_unequivocal():
    program = Library().find("curve25519_check_sum").program
    assert breach(program, meaning(Library().find("curve25519_check").program))


def test_a_formula_that_is_right_only_on_real_inputs_is_refused():
    program = Library().find("p751_triple").program
    conjugated = meaning(program, {"X1_im": -Polynomial.variable("X1_im")})
    assert "not polynomials over Fp2" in breach(program, conjugated)


def test_a_law_that_cannot_apply_is_refused():
    program = Library().find("secp256k1_double").program
    equations = meaning(program)
    assert "singular" in breach(replace(program, constants={"a": (0,), "b": (0,)}))
    assert "no law" in breach(replace(program, law="guess"))
    assert "the constant a" in breach(replace(program, constants={"b": (7,)}))
    assert "takes the outputs" in breach(program.only("X3", "Y3"))
    assert "not an output" in breach(program, {"X3": equations["X3"]})
    assert "no meaning" in breach(program, equations | {"Z3": Polynomial.variable("W")})


def results(name, p, constants, inputs):
    program = builtin_program(name, p, constants)
    equations = meaning(program).values()
    return [
        [each.evaluate(dict(zip(program.inputs, values, strict=True))) % p for each in equations]
        for values in inputs
    ]


@pytest.mark.parametrize(("family", "a"), [("weierstrass_a3", -3), ("weierstrass_a0", 0)])
def test_on_a_small_curve_of_odd_order_no_input_is_exceptional(family, a):
    p = 31
    b = next(b for b in range(3, p) if all((x**3 + a * x + b) % p for x in range(p)))
    affine = [(x, y) for x, y in product(range(p), repeat=2) if (x**3 + a * x + b - y * y) % p == 0]
    points = [(0, 1, 0), *((x, y, 1) for x, y in affine)]
    assert len(points) > 20
    for kind, seconds in (("add", points), ("mixed_add", affine), ("double", [()])):
        inputs = [first + second for first, second in product(points, seconds)]
        assert all(map(any, results(f"{family}_{kind}", p, {"b": b}, inputs)))


@pytest.mark.parametrize(("family", "a"), [("twisted", -1), ("edwards", 1)])
def test_on_a_small_complete_edwards_curve_no_input_is_exceptional(family, a):
    p, d = 29, 2
    pairs = product(range(p), repeat=2)
    points = [
        (x, y, 1, x * y) for x, y in pairs if (a * x * x + y * y - 1 - d * (x * y) ** 2) % p == 0
    ]
    sums = results(f"{family}_add", p, {"d": d}, [u + v for u, v in product(points, repeat=2)])
    doubles = results(f"{family}_double", p, {}, [point[:3] for point in points])
    assert len(points) > 16 and all(z for _, _, z, _ in sums + doubles)


def _low_degree_sum(p, big_a):
    """(f : g) = x(P + Q), of degree 1 in P and 2 in Q, found by interpolation on the curve."""
    first, second = (
        [Polynomial.variable(letter + digit) for letter in "XYZ"] for digit in ("1", "2")
    )
    terms = [u * v * w for u in first for v, w in combinations_with_replacement(second, 2)]
    pairs = product(range(p), repeat=2)
    points = [(x, y) for x, y in pairs if (x**3 + big_a * x * x + x - y * y) % p == 0]
    rows = []
    for (x1, y1), (x2, y2) in product(points[::5], points[::7]):
        if x1 != x2:
            x3 = ((y2 - y1) * pow(x2 - x1, -1, p)) ** 2 - big_a - x1 - x2
            at = {"X1": x1, "Y1": y1, "Z1": 1, "X2": x2, "Y2": y2, "Z2": 1}
            values = [term.evaluate(at) for term in terms]
            rows.append([*values, *(-x3 * value for value in values)])
    (solution,) = DomainMatrix.from_list(rows, GF(p)).nullspace().to_list()
    scaled = [term * int(c) for term, c in zip(terms * 2, solution, strict=True)]
    return (sum(half, Polynomial({})) for half in (scaled[: len(terms)], scaled[len(terms) :]))


def test_a_check_that_also_accepts_a_fixed_point_is_refused():
    p, x, z = 101, Polynomial.variable("X3"), Polynomial.variable("Z3")
    program = builtin_program("montgomery_check_sum", p, {"A": 6, "B": 1})
    f, g = _low_degree_sum(p, 6)
    assert breach(program, {"C": g * x - f * z}) is None
    assert breach(program, {"C": (g * x - f * z) * (x - z * 5)})
