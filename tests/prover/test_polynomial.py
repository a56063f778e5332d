"""Polynomial arithmetic agrees with arithmetic on the polynomials' values."""

from hypothesis import given, settings
from hypothesis import strategies as st

from limbwright.ir.polynomial import Polynomial

NAMES = "xyz"
numbers = st.integers(-(2**70), 2**70)
monomials = st.lists(st.sampled_from(NAMES), max_size=3).map(lambda names: tuple(sorted(names)))
polynomials = st.dictionaries(monomials, numbers, max_size=4).map(Polynomial)
points = st.fixed_dictionaries(dict.fromkeys(NAMES, numbers))
briefly = settings(max_examples=40, deadline=None, derandomize=True)


@briefly
@given(polynomials, polynomials, numbers, points)
def test_operators_commute_with_evaluation(f, g, factor, point):
    x, y = f.evaluate(point), g.evaluate(point)
    results = (f + g, f - g, f * g, -f, f * factor, f + factor, Polynomial.total([(f, 2), (g, -3)]))
    wanted = [x + y, x - y, x * y, -x, x * factor, x + factor, 2 * x - 3 * y]
    assert [each.evaluate(point) for each in results] == wanted


@briefly
@given(polynomials, polynomials, polynomials)
def test_equal_polynomials_have_one_form(f, g, h):
    assert (f + g) * h == h * g + f * h
    assert hash(f * g) == hash(g * f)
    assert (f - f).terms == {}
    assert f + 1 != f


@briefly
@given(polynomials, st.fixed_dictionaries(dict.fromkeys(NAMES, polynomials)), points)
def test_substitution_is_composition(f, inner, point):
    values = {name: each.evaluate(point) for name, each in inner.items()}
    assert f.substitute(inner.__getitem__).evaluate(point) == f.evaluate(values)
