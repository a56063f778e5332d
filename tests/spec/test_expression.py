import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limbwright.errors import InputError, Origin
from limbwright.spec import parse_integer, parse_prime
from limbwright.spec.expression import parse_expression

P25519 = 2**255 - 19


@pytest.mark.parametrize(
    "text",
    [
        "2^255 - 19",
        "2**255-19",
        "2^{255}-19",
        "2²⁵⁵ − 19",
        "2^255 – 19",
        " ( 2 ^ (255) )\n-\t019 ",
        "+2^255\xa0- 19",
    ],
)
def test_spellings_share_one_value_and_one_text(text):
    assert parse_expression(text) == (P25519, "2^255 - 19")


@pytest.mark.parametrize("times", ["*", "·", "⋅", "×", r"\cdot", r"\times"])
def test_multiplication_signs(times):
    assert parse_expression(f"2^372 {times} 3^239-1") == (2**372 * 3**239 - 1, "2^372 * 3^239 - 1")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (str(P25519), P25519),
        (hex(P25519).upper(), P25519),
        ("0x1 FFFFFFFF 00000001", 0x1FFFFFFFF00000001),
        ("0xff_ff + 1_000", 66535),
        ("010", 10),
        ("-2^2", -4),
        ("(-2)^2", 4),
        ("2^3^2", 512),
        ("10 - 3 - 2", 5),
        ("10 - (3 - 2)", 9),
        ("2 + 3 * -4", -10),
        ("(2^7 + 1) / 3", 43),
        ("24 / (2 * 3)", 4),
        ("1^5000", 1),
    ],
)
def test_values_survive_respelling(text, value):
    expression = parse_expression(text)
    assert expression.value == value
    assert parse_expression(expression.text) == expression


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing"),
        ("2^2^2^2^9", "too large"),
        ("3^4000", "too large"),
        ("2^4000 * 2^4000", "too large"),
        pytest.param("9" * 4000, "too large", id="long number"),
        pytest.param("9" * 100_000, "longer than", id="huge number"),
        pytest.param("(" * 2000 + "1" + ")" * 2000, "nests", id="brackets"),
        pytest.param("-" * 4000 + "1", "nests", id="signs"),
        pytest.param("1^" * 2000 + "1", "nests", id="powers"),
        ("2^-1", "negative exponent"),
        ("7 / 2", "not exact"),
        ("7 / 0", "not exact"),
        ("2^255 19", "lacks an operator before '19'"),
        ("0x10 19", "lacks an operator"),
        ("2^255 -", "lacks a number at its end"),
        ("2 * * 3", "lacks a number before '*'"),
        ("(2^255 - 19", "unbalanced"),
        ("2^{255) - 19", "unbalanced"),
        ("1.5", "unexpected '.'"),
        ("1e9", "unexpected 'e'"),
        ("486,662", "unexpected ','"),
        ("\N{ARABIC-INDIC DIGIT THREE}", "unexpected"),
        ("__import__('os')", "unexpected '_'"),
        ("1\x1b[2J", r"unexpected '\x1b'"),
    ],
)
def test_bad_expressions(text, cause):
    with pytest.raises(InputError) as caught:
        parse_integer(text, Origin("here", 3))
    assert cause in caught.value.cause
    assert caught.value.origin == Origin("here", 3)


def _joined(parts):
    (left_text, left), operator, (right_text, right) = parts
    value = {"+": left + right, "-": left - right, "*": left * right, "* -": left * -right}
    return f"({left_text}){operator}({right_text})", value[operator]


@settings(deadline=None, derandomize=True, database=None)
@given(
    st.recursive(
        st.integers(-9, 9).map(lambda n: (str(n), n)),
        lambda trees: (
            st.tuples(trees, st.sampled_from(["+", "-", "*", "* -"]), trees).map(_joined)
            | trees.map(lambda tree: (f"({tree[0]})²", tree[1] ** 2))
        ),
        max_leaves=8,
    )
)
def test_dropping_brackets_never_changes_a_value(tree):
    text, value = tree
    expression = parse_expression(text)
    assert expression.value == parse_integer(expression.text) == value


def test_prime_from_flags():
    prime = parse_prime("2**255-19", "mine")
    assert (prime.name, prime.modulus, prime.expression) == ("mine", P25519, "2^255 - 19")


@pytest.mark.parametrize(
    ("expression", "name", "flag"), [("2^255 - 18", "p", "--prime"), ("65537", "../p", "--name")]
)
def test_errors_name_the_flag(expression, name, flag):
    with pytest.raises(InputError) as caught:
        parse_prime(expression, name)
    assert caught.value.origin == Origin(flag)
