import json
from pathlib import Path

import pytest

from limbwright.maths import xline
from limbwright.spec import Library

VECTORS = json.loads((Path(__file__).parents[1] / "data" / "ladder-vectors.json").read_text())


def little_endian(digits):
    return int.from_bytes(bytes.fromhex(digits), "little")


def clamp(scalars, k):
    if scalars.multiple.bit_count() == 1:
        k //= scalars.multiple
    return scalars.multiple * (2**scalars.top + k % 2**scalars.free)


@pytest.mark.parametrize("name", VECTORS)
def test_known_answers(name):
    curve = Library().find(name)
    p = curve.prime.modulus
    for vector in VECTORS[name]:
        scalar = clamp(curve.scalars, little_endian(vector["scalar"]))
        x = little_endian(vector["point"]) % 2 ** p.bit_length()
        result = xline.multiply(p, curve.model, curve.constants, scalar, x)
        assert xline.affine(p, result) == little_endian(vector["result"]), vector["kind"]


@pytest.mark.parametrize("name", ["curve25519", "kl25519_82_77"])
def test_the_scalars_zero_and_one(name):
    curve = Library().find(name)
    line = curve.prime.modulus, curve.model, curve.constants
    zero, one = (xline.multiply(*line, scalar, curve.base) for scalar in (0, 1))
    assert xline.is_identity(*line, zero)
    assert not xline.is_identity(*line, one)
    assert not xline.is_identity(*line, (0, 0))
    assert xline.affine(curve.prime.modulus, one) == curve.base


def test_misuse():
    with pytest.raises(ValueError, match="unknown curve model"):
        xline.multiply(65537, "edwards", {}, 1, 1)
    with pytest.raises(ValueError, match="negative"):
        xline.multiply(65537, "montgomery", {"A": 6}, -1, 1)
