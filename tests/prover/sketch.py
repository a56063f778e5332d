"""Small kernels written operation by operation, without the generator's builder."""

from limbwright.ir.kernel import Element, Kernel, Parameter
from limbwright.ir.operations import FLAG, Code, Operation, Value
from limbwright.ir.polynomial import Polynomial

P25519 = 2**255 - 19
FULL = 2**64 - 1
A, B = Polynomial.variable("a"), Polynomial.variable("b")


def parameter(name, bounds, radix, limit=None, lane=0, **roles):
    places = tuple((word, lane, word * radix) for word in range(len(bounds)))
    return Parameter(name, "fe", 64, tuple(bounds), (Element(name, places, 0, limit),), **roles)


class Sketch:
    """With more than one lane, each lane holds its own data."""

    def __init__(self, lanes=1):
        self.lanes = lanes
        self.parameters = []
        self.body = []
        self._values = 0

    def emit(self, code, *operands, imm=(), widths=(64,), name="x"):
        results = tuple(Value(self._values + i, bits, name) for i, bits in enumerate(widths))
        self._values += len(results)
        self.body.append(Operation(code, results, operands, imm, "the sketch"))
        return results if len(results) > 1 else results[0]

    def read(self, name, bounds, radix=64, **options):
        number = len(self.parameters)
        self.parameters.append(parameter(name, bounds, radix, read=True, **options))
        words = range(len(bounds))
        return [self.emit(Code.LOAD, imm=(number, i), name=f"{name}{i}") for i in words]

    def constant(self, number):
        return self.emit(Code.CONST, imm=(number,))

    def add(self, a, b, name="sum"):
        return self.emit(Code.ADD, a, b, name=name)

    def add_carry(self, *operands):
        return self.emit(Code.ADD_CARRY, *operands, imm=(0,), widths=(64, FLAG))

    def split(self, a, bits):
        """The parts above and below the bit."""
        upper = self.emit(Code.SHR, a, imm=(bits,))
        return upper, self.emit(Code.AND, a, self.constant(2**bits - 1))

    def finish(self, words, equation, bounds=None, radix=64, **options):
        output = parameter("r", bounds or [FULL] * len(words), radix, written=True, **options)
        return Kernel(
            "sketch",
            "a test kernel",
            P25519,
            self.lanes,
            self.lanes == 1,
            (*self.parameters, output),
            {"r": equation},
            tuple(self.body),
            {"r": tuple(words)},
            {"r": equation},
        )


def word_sum(bound):
    """r = a + b in one word, which is right for bounds below 2^63."""
    s = Sketch()
    (a,), (b,) = s.read("a", [bound]), s.read("b", [bound])
    return s.finish([s.add(a, b)], A + B)
