"""The kernels around the divsteps of an inversion. They work on full words, whatever the field's
layout is. A signed number is held plus a power of two, so that all of them are unsigned.
"""

from dataclasses import replace

from limbwright.arithmetic.builder import Builder
from limbwright.arithmetic.design import Design, Strategy
from limbwright.arithmetic.field import Bounds, Number
from limbwright.arithmetic.saturated import SaturatedMontgomery
from limbwright.formulas.circuit import Circuit
from limbwright.formulas.divsteps import BATCHES_PER_ROUND, batch_steps
from limbwright.formulas.forms import Form, Vector
from limbwright.ir.kernel import Kernel
from limbwright.ir.polynomial import Expression, Polynomial, constant_expression
from limbwright.spec.model import Layout
from limbwright.targets import Target

A, F, G, D, E, U, V = map(Polynomial.variable, "afgdeuv")


class GcdKernels:
    def __init__(self, modulus: int, target: Target) -> None:
        word, count = target.word, -(-modulus.bit_length() // target.word)
        layout = Layout(f"{count}x{word}", (word,) * count)
        self.design = Design(modulus, target, layout, Strategy("montgomery"))
        self.p, self.word = modulus, word
        self.round_bits = BATCHES_PER_ROUND * batch_steps(target)
        self.offset_bit = max(modulus.bit_length(), word)
        self.remainders = self._form("remainder", (2 << self.offset_bit) - 1)
        self.cofactors = self._form("cofactor", 2 * modulus - 1)
        self.rows = Form("row", Bounds(((2 << self.round_bits) - 1,)), (0,))

    def _form(self, name: str, most: int) -> Form:
        starts = range(0, most.bit_length(), self.word)
        bounds = tuple(min(most >> at, (1 << self.word) - 1) for at in starts)
        return Form(name, Bounds(bounds, most if most & (most + 1) else None), tuple(starts))

    def _open(self) -> tuple[Circuit, SaturatedMontgomery]:
        field = SaturatedMontgomery(self.design, Builder(self.design.target))
        return Circuit(field), field

    def _exact(self, kernel: Kernel) -> Kernel:
        """With a modulus far above its numbers, a congruence is an equation."""
        return replace(kernel, modulus=(1 << self.offset_bit + self.round_bits + 8) + 1)

    def start(self, rounds: int) -> Kernel:
        c, field = self._open()
        exact, offset = field.exact, 1 << self.offset_bit
        first_e = pow(2, (self.word - self.round_bits) * rounds, self.p)
        digits = field.digits(first_e, len(self.cofactors.positions))
        small = replace(self.cofactors, bounds=Bounds(tuple(digits)))
        forms = {"f": self.remainders, "g": self.remainders, "d": small, "e": small}
        for name, form in forms.items():
            c.declare(name, form, written=True)
        plain = self._form("residue", (1 << 8 * -(-self.p.bit_length() // 8)) - 1)
        (a,) = c.read("a", replace(plain, bounds=Bounds(plain.bounds.words, self.p - 1)))
        numbers = {"f": self.p + offset, "d": 0, "e": first_e}
        values = {name: (exact.constant(n), constant_expression(n)) for name, n in numbers.items()}
        with c.builder.phase("offset"):
            values["g"] = exact.add(a.number, exact.constant(offset)), A + offset
        for name, (number, meaning) in values.items():
            words = exact.padded(number, len(forms[name].positions))
            c.write(name, Vector(Number(tuple(words)), (meaning,)))
        summary = f"f = p + 2^{self.offset_bit}, g = a + 2^{self.offset_bit}, d = 0, e = a constant"
        return self._exact(c.finish("gcd_start", summary, dict(c.results)))

    def _operands(self, c: Circuit, form: Form, names: str) -> list[Number]:
        vectors = [c.read(name, form)[0] for name in names] + c.read("row", self.rows, "uv")
        return [vector.number for vector in vectors]

    def remainder(self) -> Kernel:
        """The words between the first and the last hold the new f or g."""
        c, field = self._open()
        exact, builder, bits, top = field.exact, c.builder, self.round_bits, self.offset_bit
        inner = self.remainders
        bounds = Bounds(((1 << bits) - 1, *inner.bounds.words, 15))
        positions = (0, *(bits + at for at in inner.positions), bits + top + 1)
        c.declare("r", Form("quotient", bounds, positions), written=True)
        f, g, u, v = self._operands(c, inner, "fg")
        spare = 9 << bits  # keeps all that follows positive, and restores the offset
        with builder.phase("multiply"):
            rest = builder.sub(builder.sub(builder.constant(spare), u.words[0]), v.words[0], "rest")
            lift = exact.shifted_left(Number((rest,)), top)
            total = exact.add(exact.add_row(field.scale(f, u.words[0]), g, v.words[0]), lift)
        with builder.phase("divide"):
            low = builder.low_bits(total.words[0], bits, "low")
            count = exact.count(field.limit(total) >> bits)
            words = exact.padded(total, count + 1)
            shifted = [builder.funnel(words[i + 1], words[i], bits, f"t{i}") for i in range(count)]
        with builder.phase("remove the row's offset"):
            both = exact.padded(exact.add(f, g), count)
            words, borrow = exact.sub_words(shifted, both)
            assert borrow is not None
            field.claim_zero("the last borrow", ((borrow, 1),), 0)
            field.claim(words, (16 << top + 1) - 1, 0)
            last, width = len(f) - 1, top % self.word + 1
            above = words[last + 1] if count > last + 1 else builder.constant(0)
            high = (
                above if width == self.word else builder.funnel(above, words[last], width, "high")
            )
            words[last] = builder.low_bits(words[last], width)
        offset, half = 1 << top, 1 << bits
        meaning = U * F + V * G - (F + G) * half - (U + V - spare) * offset
        summary = (
            f"r = (u - 2^{bits}) (f - 2^{top}) + (v - 2^{bits}) (g - 2^{top}) + 7 * 2^{top + bits}"
        )
        result = Number((low, *words[: last + 1], high))
        return self._exact(_finished(c, "gcd_remainder", summary, result, meaning))

    def cofactor(self) -> Kernel:
        c, field = self._open()
        exact, builder, bits = field.exact, c.builder, self.round_bits
        c.declare("r", self.cofactors, written=True)
        d, e, u, v = self._operands(c, replace(self.cofactors, shift=self.word), "de")
        with builder.phase("remove the row's offset"):
            total = exact.shifted_left(self._below(field, 4 * self.p, exact.add(d, e)), bits)
        with builder.phase("multiply"):
            total = exact.add_row(exact.add_row(total, d, u.words[0]), e, v.words[0])
        with builder.phase("Montgomery reduction"):
            total = field.cancel_word(total)
        summary = f"r = ((u - 2^{bits}) d + (v - 2^{bits}) e) / 2^{self.word}"
        meaning = (U - (1 << bits)) * D + (V - (1 << bits)) * E
        return _finished(c, "gcd_cofactor", summary, Number(total.words[: len(d)]), meaning)

    def finish(self) -> Kernel:
        c, field = self._open()
        c.declare("r", self._form("residue or p", self.p), written=True)
        (d,), (bit, negative) = c.read("d", self.cofactors), c.read_word("negative", 1)
        least = field.canonical(d.number)
        with c.builder.phase("sign"):
            result = field.select(c.builder.test(bit), least, self._below(field, self.p, least))
        return _finished(c, "gcd_finish", "r = negative ? -d : d", result, D - negative * D * 2)

    @staticmethod
    def _below(field: SaturatedMontgomery, number: int, x: Number) -> Number:
        """number - x, for an x that is no larger."""
        exact, since = field.exact, len(field.builder.body)
        whole = exact.constant(number).words
        words, borrow = exact.sub_words(whole, exact.padded(x, len(whole)))
        assert borrow is not None
        field.claim_zero("the last borrow", ((borrow, 1),), since)
        return field.claim(words, number, since)


def _finished(c: Circuit, name: str, summary: str, result: Number, meaning: Expression) -> Kernel:
    c.write("r", Vector(result, (meaning,)))
    return c.finish(name, summary, {"r": meaning})
