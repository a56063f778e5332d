import pytest

from limbwright.errors import InputError
from limbwright.spec import Layout, parse_layout

P25519 = 2**255 - 19


@pytest.mark.parametrize(
    ("text", "canonical", "widths"),
    [
        ("5x51", "5x51", (51,) * 5),
        (" 5 × 51.0 ", "5x51", (51,) * 5),
        ("4X64", "4x64", (64,) * 4),
        ("9x30", "9x30", (30,) * 9),
        ("10x25.50", "10x25.5", (26, 25) * 5),
        ("9x28.33", "9x28.33", (29, 28, 28) * 3),
        ("64, 64,64 , 063", "64,64,64,63", (64, 64, 64, 63)),
    ],
)
def test_layouts(text, canonical, widths):
    assert parse_layout(text, P25519, None) == Layout(canonical, widths)


def test_a_decimal_radix_is_exact():
    # In floating point 25 * 2.2 is just over 55.
    assert parse_layout("25x2.2", None, None).bits == 55


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("", "not a layout"),
        ("5x", "not a layout"),
        ("51,,51", "not a layout"),
        ("5x-51", "not a layout"),
        pytest.param("9" * 5000 + "x1", "not a layout", id="huge count"),
        ("0x51", "has 0 limbs"),
        ("97x3", "has 97 limbs"),
        pytest.param("3," * 96 + "3", "has 97 limbs", id="long list"),
        ("4x64.1", "over 64 bits"),
        ("65,64,64,64", "over 64 bits"),
        ("4x0.5", "under 1 bit"),
        ("64,0,64,64,64", "under 1 bit"),
        ("5x50", "holds 250 bits of 255"),
        ("4x51", "such as 5x51"),
        ("64,64,64,62", "does not cover"),
        ("6x51", "empty limb"),
    ],
)
def test_bad_layouts(text, phrase):
    with pytest.raises(InputError) as caught:
        parse_layout(text, P25519, None)
    assert phrase in str(caught.value)
