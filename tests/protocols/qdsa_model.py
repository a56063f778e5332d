"""qDSA by the chord-and-tangent law on integers: no ladder, no check and no parity term."""

from functools import cache
from hashlib import shake_128

from limbwright.spec import Library


def number(data):
    return int.from_bytes(data, "little")


class _Model:
    """On y^2 = x^3 + a x^2 + b x, with None for the identity."""

    def __init__(self, name):
        self.curve = next(each for each in Library([]).subjects() if each.name == name)
        self.p, self.order = self.curve.prime.modulus, self.curve.orders.order
        self.size, self.order_size = ((n.bit_length() + 7) // 8 for n in (self.p, self.order))

    def lift(self, x, odd=0):
        """None for an x on the twist. Each p here is 3 mod 4 or 5 mod 8."""
        p = self.p
        square = (x**3 + self.a * x * x + self.b * x) % p
        y = pow(square, (p + 1) // 4 if p % 4 == 3 else (p + 3) // 8, p)
        if y * y % p != square:
            y = y * pow(2, (p - 1) // 4, p) % p
        return (x, y if y % 2 == odd else -y % p) if y * y % p == square else None

    def add(self, first, second):
        if not (first and second):
            return first or second
        (x1, y1), (x2, y2), p = first, second, self.p
        if x1 == x2 and (y1 + y2) % p == 0:
            return None
        tangent = 3 * x1 * x1 + 2 * self.a * x1 + self.b, 2 * y1
        rise, run = tangent if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p) % p
        x = (slope * slope - self.a - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    def times(self, k, point):
        total = None
        for bit in f"{k:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def field_bytes(self, x):
        return x.to_bytes(self.size, "little")

    def signature(self, commitment, s):
        return commitment + s.to_bytes(self.order_size, "little")

    def clamp(self, digest):
        rule = self.curve.scalars
        k = number(digest) // (rule.multiple if rule.multiple.bit_count() == 1 else 1)
        return rule.multiple * (2**rule.top + k % 2**rule.free)

    def scalar(self, secret):
        return self.clamp(shake_128(secret).digest(64))

    def nonce(self, secret, message):
        key = shake_128(secret).digest(64)[(self.curve.scalars.largest.bit_length() + 7) // 8 :]
        return number(shake_128(key + message).digest(64)) % self.order

    def sign(self, secret, message, r=None, commitment=None):
        r = self.nonce(secret, message) if r is None else r
        commitment = commitment or self.encode(self.times(r, self.base))
        h = self.challenge(commitment + self.public(secret) + message)
        return self.signature(commitment, (r - h * self.scalar(secret)) % self.order)

    def small_points(self):
        """The identity, and all other points whose order divides the cofactor."""
        points = {None}
        for point in filter(None, map(self.lift, range(2, 1000))):
            small = self.times(self.order, point)
            for _ in range(self.curve.orders.cofactor):
                points |= {self.add(each, small) for each in points}
            if len(points) == self.curve.orders.cofactor:
                return points
        raise AssertionError("too few points of small order")


class Montgomery(_Model):
    def __init__(self, name):
        super().__init__(name)
        self.a, self.b = self.curve.constants["A"], 1
        self.base = self.lift(self.curve.base, odd=1)

    def encode(self, point):
        return self.field_bytes(point[0] if point else 0)

    def encode_key(self, point):
        return self.field_bytes(point[0] | point[1] % 2 << 255 if point else 0)

    def public(self, secret):
        return self.encode_key(self.times(self.scalar(secret), self.base))

    def challenge(self, text):
        return number(shake_128(text).digest(64)) % self.order


class Kummer(_Model):
    """Computes on the line's Legendre curve."""

    def __init__(self, name):
        super().__init__(name)
        self.a2, self.b2 = a2, b2 = self.curve.constants["a2"], self.curve.constants["b2"]
        mu = a2 * a2 * pow(a2 * a2 - b2 * b2, -1, self.p)
        self.a, self.b = -mu - 1, mu
        self.base = self.lift(a2 * pow(a2 - b2 * self.curve.base, -1, self.p) % self.p)

    def encode(self, point):
        u, w = (point[0], 1) if point else (1, 0)
        return self.field_bytes(self.a2 * (u - w) * pow(self.b2 * u, self.p - 2, self.p) % self.p)

    encode_key = encode

    def public(self, secret):
        return self.encode(self.times(self.scalar(secret), self.base))

    def challenge(self, text):
        return self.clamp(shake_128(text).digest(64))

    def nonce(self, secret, message):
        return 2 * super().nonce(secret, message)


@cache
def model_of(program):
    name = program.name.removeprefix("qdsa_")
    return (Kummer if name.startswith("kl") else Montgomery)(name)
