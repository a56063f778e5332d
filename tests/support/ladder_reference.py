"""What a curve's functions must give, by the plain integer ladder and by known answers."""

import json
from dataclasses import dataclass
from pathlib import Path

from limbwright.maths import xline

KNOWN_ANSWERS = json.loads((Path(__file__).parents[1] / "data" / "ladder-vectors.json").read_text())


@dataclass(frozen=True)
class Multiplication:
    scalar: bytes
    point: bytes
    result: bytes
    status: int


def clamp(scalars, k):
    if scalars.multiple.bit_count() == 1:
        k //= scalars.multiple
    return scalars.multiple * (2**scalars.top + k % 2**scalars.free)


class Reference:
    def __init__(self, curve):
        self.curve, self.p = curve, curve.prime.modulus
        self.size = (self.p.bit_length() + 7) // 8
        self.scalar_size = (curve.scalars.largest.bit_length() + 7) // 8
        self.failures = [0]
        self.low_order = [0, 1, self.p - 1]
        if curve.model == "kummer":
            identity = curve.constants["a2"] * pow(curve.constants["b2"], -1, self.p) % self.p
            self.failures.append(identity)
            self.low_order += [identity, pow(identity, -1, self.p)]

    def encoded(self, x):
        return x.to_bytes(self.size, "little")

    def status(self, result):
        return -(int.from_bytes(result, "little") in self.failures)

    def unclamped(self, k, point):
        curve, x = self.curve, int.from_bytes(point, "little") % 2 ** self.p.bit_length()
        product = xline.multiply(self.p, curve.model, curve.constants, k, x)
        return self.encoded(xline.affine(self.p, product))

    def multiply(self, scalar, point):
        result = self.unclamped(clamp(self.curve.scalars, int.from_bytes(scalar, "little")), point)
        return Multiplication(scalar, point, result, self.status(result))

    def known_answers(self):
        for vector in KNOWN_ANSWERS.get(self.curve.name, []):
            scalar, point, result = (
                bytes.fromhex(vector[k]) for k in ("scalar", "point", "result")
            )
            yield Multiplication(scalar, point, result, self.status(result))

    def draw_point(self, generator, on_twist):
        while True:
            x = generator.randrange(self.p)
            if xline.is_on_twist(self.p, self.curve.model, self.curve.constants, x) == on_twist:
                return self.encoded(x)

    def awkward_points(self):
        """Those of low order, and encodings that are not canonical."""
        numbers = [*self.low_order, self.p, self.p + 1, self.p + 2, 256**self.size - 1]
        numbers.append(2 ** self.p.bit_length() + self.curve.base)
        return [self.encoded(x) for x in numbers if x < 256**self.size]
