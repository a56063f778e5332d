from dataclasses import asdict

import pytest

from limbwright.spec import Library, Orders, Pins, Scalars

P25519 = 2**255 - 19
KUMMER = {"model": "kummer", "A": None, "a2": 838, "b2": 831, "base": 10}
CURVE_ORDERS = asdict(Library().find("curve25519").orders)
KUMMER_ORDERS = asdict(Library().find("kl25519_838_831").orders)
ORDER, TWIST_ORDER = CURVE_ORDERS["order"], CURVE_ORDERS["twist_order"]


def test_a_curve_over_a_catalogue_prime(load, curve_text):
    curve = load(curve_text(A="-0x10", base='"9"', schedules="{avx2: 4-way}")).curves["c"]
    assert (curve.model, curve.prime.modulus) == ("montgomery", P25519)
    assert (curve.constants, curve.base) == ({"A": P25519 - 16}, 9)
    assert (curve.scalars, curve.orders) == (Scalars(8, 251, 251), Orders())
    assert curve.pins == {"avx2": Pins(schedule="4-way")}
    assert curve.pins["avx2"].origin.line == 8


def test_scalars_may_differ_in_length(load, curve_text):
    scalars = load(curve_text(scalars="{multiple: 12, top: 2^3, free: 8}")).curves["c"].scalars
    assert (scalars.smallest.bit_length(), scalars.largest.bit_length()) == (12, 13)


@pytest.mark.parametrize(
    ("changes", "line", "phrase"),
    [
        ({"model": "montgomry"}, 3, "Did you mean 'montgomery'?"),
        ({"model": None}, 2, "has no 'model'"),
        ({"A": None}, 2, "has no 'A'"),
        ({"A": None, "a": 6}, 7, "Did you mean 'A'?"),
        ({"a2": 5}, 8, "unknown key 'a2' in montgomery curve"),
        ({"prime": "p25591"}, 4, "Did you mean 'p25519'?"),
        ({"prime": "2^255 - 19"}, 4, "define one under `primes:`"),
        ({"A": 2}, 5, "singular"),
        ({"A": -2}, 5, "singular"),
        ({"A": "2^255 - 17"}, 5, "singular"),
        ({"base": 0}, 6, "base point is 0"),
        ({"base": "2^255 - 19"}, 6, "base point is 0"),
        (KUMMER | {"a2": 0}, 7, "a2 = 0"),
        (KUMMER | {"b2": P25519}, 8, "b2 = 0"),
        (KUMMER | {"b2": 838}, 8, "b2 = a2"),
        (KUMMER | {"b2": -838}, 8, "b2 = -a2"),
        ({"scalars": "{multiple: 8, top: 251}"}, 7, "has no 'free'"),
        ({"scalars": "{multiple: 0, top: 251, free: 251}"}, 7, "multiple is out of range"),
        ({"scalars": "{multiple: 8, top: 251, free: 252}"}, 7, "greater than top"),
        ({"scalars": "{multiple: 8, top: 251, free: -1}"}, 7, "free is out of range"),
        ({"scalars": "{multiple: 8, top: 2^99, free: 1}"}, 7, "top is out of range"),
        ({"scalars": "{multiple: 2^900, top: 251, free: 1}"}, 7, "1,152 bits"),
        ({"layouts": "{c64: 4x60}"}, 8, "does not cover"),
        ({"schedules": "{avx2: 4way}"}, 8, "Did you mean '4-way'?"),
    ],
)
def test_bad_curves(refused, curve_text, changes, line, phrase):
    refused(curve_text(**changes), line, phrase)


@pytest.mark.parametrize(
    "orders",
    [
        CURVE_ORDERS,
        {"order": ORDER},
        {"twist_order": TWIST_ORDER},
        {"order": ORDER, "twist_order": TWIST_ORDER},
        {"cofactor": 8},
    ],
)
def test_orders_may_be_given_in_part(load, curve_text, orders):
    assert load(curve_text(**orders)).curves["c"].orders == Orders(**orders)


SWAPPED = {"order": TWIST_ORDER, "twist_order": ORDER}


@pytest.mark.parametrize(
    ("changes", "line", "phrase"),
    [
        ({"order": 0}, 8, "out of range"),
        ({"order": 1}, 8, "not prime"),
        ({"order": 8 * ORDER}, 8, "divisible by 2"),
        (CURVE_ORDERS | {"twist_order": TWIST_ORDER + 1}, 10, "twist_order is composite"),
        (CURVE_ORDERS | {"cofactor": 4}, 8, "cofactor could only be 8"),
        (CURVE_ORDERS | {"twist_cofactor": 8}, 10, "Hasse"),
        ({"order": "2^4000 + 1"}, 8, "Hasse"),
        ({"order": "2^205 - 45*2^198 - 1"}, 8, "Hasse"),
        ({"order": ORDER, "twist_order": ORDER}, 9, "2p + 2"),
        (SWAPPED, 6, "lies on the curve, but its order is not `order`"),
        (CURVE_ORDERS | {"A": 486666}, 6, "its order is not"),
        (CURVE_ORDERS | {"base": 1}, 6, "its order is not"),
        (CURVE_ORDERS | {"base": f"{pow(9, -1, P25519)}"}, 6, "its order is not"),  # twice it
        ({"twist_order": ORDER}, 6, "does not divide"),
        (KUMMER | KUMMER_ORDERS | {"b2": 830}, 5, "or twice that"),
        (KUMMER | KUMMER_ORDERS | {"base": 838 * pow(831, -1, P25519)}, 5, "its order is not"),
    ],
)
def test_bad_orders(refused, curve_text, changes, line, phrase):
    refused(curve_text(**changes), line, phrase)
