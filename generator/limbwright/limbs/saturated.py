"""Limbs that fill the word, joined by the processor's carry flags."""

from collections.abc import Sequence

from limbwright.ir.kernel import Claim, Vanishes
from limbwright.ir.operations import Code, Operation, Value
from limbwright.limbs.builder import Builder, Unworkable
from limbwright.limbs.design import Design
from limbwright.limbs.field import Bounds, Field, Number
from limbwright.limbs.multiword import Multiword
from limbwright.maths.digits import round_up
from limbwright.maths.shape import deficit, signed_powers, trailing_zeros


class Saturated(Field):
    def __init__(self, design: Design, builder: Builder) -> None:
        super().__init__(design, builder)
        self.exact = Multiword(self)
        self.size = builder.word
        self.radix = 1 << design.layout.bits
        if self.exact.count(self.modulus) != self.limbs and not design.canonical:
            raise Unworkable("the last limb lies wholly above the prime")

    def whole(self, x: Number) -> Number:
        """x in exactly the layout's words, which must be enough."""
        words = self.exact.padded(x, self.limbs)
        if len(x) > self.limbs:
            return self.claim(words, self.limit(x), len(self.builder.body))
        return Number(tuple(words), x.limit)

    def product(self, a: Number, b: Number) -> Number:
        with self.builder.phase("square" if a is b else "multiply"):
            if a is b:
                return self.exact.square(a, exact=self.design.montgomery)
            # A row for each word of a, so that a chain of products can start on its low words.
            needs_limit = self.design.montgomery or self.design.canonical
            return self.exact.product(b if needs_limit else Number(b.words), a)

    def scale(self, a: Number, factor: Value) -> Number:
        return self.exact.add_row(self.exact.constant(0), a, factor)

    def wide_add(self, a: Number, b: Number) -> Number:
        return self.exact.add(a, b)

    def wide_sub(self, a: Number, b: Number) -> Number:
        return self.subtract_with_refund(a, b, self.modulus * self.radix)

    def subtract_with_refund(self, a: Number, b: Number, unit: int) -> Number:
        """a - b, plus enough times `unit` if that would be negative."""
        exact, since = self.exact, len(self.builder.body)
        refund = round_up(self.limit(b), unit)
        limit = max(self.limit(a), refund - 1)
        count = exact.count(max(limit, refund))
        words, borrow = exact.sub_words(exact.padded(a, count), exact.padded(b, count))
        if borrow is None:
            return a
        words, carry = exact.add_words(words, exact.padded(self.if_set(borrow, refund), count))
        assert carry is not None
        self.claim_zero("the carry that repays the borrow", ((carry, 1), (borrow, -1)), since)
        return self.claim(words, limit, since)

    def if_set(self, flag: Value, number: int) -> Number:
        """The number if the flag is set, and otherwise zero."""
        zero, words = self.builder.constant(0), self.exact.constant(number).words
        return Number(tuple(self.builder.select(flag, zero, word, "correction") for word in words))

    def subtract_if_possible(self, x: Number, multiple: int) -> Number:
        builder, exact, since = self.builder, self.exact, len(self.builder.body)
        limit = max(multiple - 1, self.limit(x) - multiple)
        trial, borrow = exact.sub_words(x.words, exact.padded(exact.constant(multiple), len(x)))
        assert borrow is not None
        pairs = list(zip(trial, x.words, strict=True))[: exact.count(limit)]
        words = [
            builder.select(borrow, new, old, f"least{i}") for i, (new, old) in enumerate(pairs)
        ]
        result = self.claim(words, limit, since)
        balance = (*self.weighted(words), *self.weighted(x.words, -1), (borrow, -multiple))
        self.claim_equal("the amount taken off", balance, -multiple, since)
        return result

    def unpack(self, words: Sequence[Value]) -> Number:
        return Number(tuple(words))

    def pack(self, x: Number) -> Sequence[Value]:
        return x.words


class SaturatedFold(Saturated):
    """Any words are an element. What overflows R = 2^(word * limbs) comes back times R mod p."""

    def __init__(self, design: Design, builder: Builder) -> None:
        super().__init__(design, builder)
        self.tight = Bounds(((1 << self.size) - 1,) * self.limbs)
        self.bits = self.modulus.bit_length()
        self.wrap = self.radix % self.modulus

    def add(self, a: Number, b: Number) -> Number:
        return self.tighten(self.exact.add(a, b))

    def sub(self, a: Number, b: Number) -> Number:
        """A borrow lent R, so take R mod p off again. That can borrow too, but less."""
        exact, builder, since = self.exact, self.builder, len(self.builder.body)
        words, borrow = exact.sub_words(a.words, b.words)
        depth = self.limit(b)  # how far below zero the difference can be
        while borrow:
            signed = (*self.weighted(words), (borrow, -self.radix))
            what = f"the depth of the borrow in {builder.where}"
            builder.body.append(Claim(what, signed, -depth, self.radix - 1, since))
            since, depth = len(builder.body), depth + self.wrap
            last = depth <= self.radix
            count = exact.count(depth - 1) if last else self.limbs
            correction = exact.padded(self.if_set(borrow, self.wrap), count)
            words[:count], borrow = exact.sub_words(words[:count], correction)
            if last and borrow:
                self.claim_zero("the last borrow", ((borrow, 1),), since)
                break
            depth -= self.radix
        return Number(tuple(words))

    def reduce(self, product: Number) -> Number:
        return self.tighten(product)

    def tighten(self, x: Number) -> Number:
        with self.builder.phase("fold"):
            while self.limit(x) >= self.radix:
                x = self._fold(x)
            return self.whole(x)

    def _fold(self, x: Number) -> Number:
        exact, limit = self.exact, self.limit(x)
        if limit // self.radix == 1 and (flag := self._fresh_carry(x)):
            return self._fold_bit(x, self.if_set(flag, self.wrap))
        overflow = limit >> self.bits
        if (
            not overflow >> self.size
            and (1 << self.bits) + overflow * deficit(self.modulus) <= self.radix
        ):
            return self._fold_at_prime(x)
        low, high = exact.lower(x, self.limbs), exact.upper(x, self.limbs)
        if limit // self.radix == 1:
            return self._fold_bit(x, self._word_times(high.words[0], self.wrap))
        if len(high) == 1:
            return exact.add(low, self._word_times(high.words[0], self.wrap))
        taps = signed_powers(self.wrap)
        if exact.count(self.wrap) > 1 and len(taps) <= 2 and all(sign > 0 for sign, _ in taps):
            return self._fold_by_shifts(low, high)
        return self._fold_by_rows(low, high)

    def _fold_by_rows(self, low: Number, high: Number) -> Number:
        """A row that recurs is multiplied once. The prover could not follow a second copy."""
        exact, rows = self.exact, dict[int, Number]()
        digits = self.digits(self.wrap, exact.count(self.wrap))
        words = exact.constant(self.wrap).words
        for offset, (digit, word) in enumerate(zip(digits, words, strict=True)):
            if digit > 1 and digits.count(digit) > 1:
                if digit not in rows:
                    rows[digit] = exact.add_row(exact.constant(0), high, word)
                low = exact.add(low, rows[digit], offset)
            elif digit:
                low = exact.add_row(low, high, word, offset)
        return low

    def _fresh_carry(self, x: Number) -> Value | None:
        """The flag that the top word was made from, if no operation has overwritten it since."""
        builder = self.builder
        operations = (each for each in reversed(builder.body) if isinstance(each, Operation))
        last = next(each for each in operations if each.operands)
        if last.code is not Code.ADD_CARRY or last.results[0] is not x.words[-1] or last.imm[0]:
            return None
        only_carry = len(last.operands) == 3 and all(map(builder.is_zero, last.operands[:2]))
        return last.operands[2] if only_carry else None

    def _fold_bit(self, x: Number, correction: Number) -> Number:
        """Folds a top word of 0 or 1. If it is 1 the rest is small, so the carry stops early."""
        exact, since = self.exact, len(self.builder.body)
        if_set = self.limit(x) - self.radix + self.wrap
        count = exact.count(if_set)
        words = exact.padded(exact.lower(x, self.limbs), max(count, self.limbs))
        words[:count], carry = exact.add_words(words[:count], exact.padded(correction, count))
        if carry:
            self.claim_zero(f"the carry out of limb {count - 1}", ((carry, 1),), since)
        return self.claim(words, max(if_set, self.radix - 1), since)

    def _fold_at_prime(self, x: Number) -> Number:
        """Folds at the prime's own length, where the spare bits above it absorb the carry."""
        builder, since = self.builder, len(self.builder.body)
        *lower, last, top = self.exact.padded(x, self.limbs + 1)
        overflow = builder.funnel(top, last, self.bits % self.size, "overflow")
        self.claim([overflow], self.limit(x) >> self.bits, since)
        low = Number((*lower, builder.low_bits(last, self.bits % self.size)))
        return self.exact.add(low, self._word_times(overflow, deficit(self.modulus)))

    def _word_times(self, word: Value, number: int) -> Number:
        builder, digits = self.builder, self.digits(number, self.exact.count(number))
        if builder.high(word) * max(digits) >> self.size:
            return self.scale(self.exact.constant(number), word)
        products = []
        for digit in digits:
            if digit & (digit - 1):
                products.append(builder.mul(word, builder.constant(digit), "folded"))
            else:
                shift = trailing_zeros(digit)
                products.append(
                    builder.shl(word, shift, "folded") if digit else builder.constant(0)
                )
        return Number(tuple(products))

    def _fold_by_shifts(self, low: Number, high: Number) -> Number:
        """Adds high shifted to each tap. What that pushes past R is folded first, in its turn."""
        exact, rows, pending = self.exact, [], [high]
        while pending:
            source = pending.pop()
            for _, exponent in reversed(signed_powers(self.wrap)):
                row = exact.shifted_left(source, exponent)
                rows.append(exact.padded(exact.lower(row, self.limbs), self.limbs))
                if len(row) > self.limbs:
                    pending.append(exact.upper(row, self.limbs))
        for words in self._merge_rows(rows):
            low = exact.add(low, Number(tuple(words)))
        return low

    def _merge_rows(self, rows: list[list[Value]]) -> list[list[Value]]:
        """Rows whose words can be summed without a carry share one carry chain."""
        builder, merged = self.builder, list[list[Value]]()
        for row in rows:
            for other in merged:
                pairs = list(zip(row, other, strict=True))
                if not any(builder.high(a) + builder.high(b) >> self.size for a, b in pairs):
                    other[:] = [builder.add(a, b) for a, b in pairs]
                    break
            else:
                merged.append(row)
        return merged

    def canonical(self, x: Number) -> Number:
        with self.builder.phase("fold"):
            while self.limit(x) >= 2 * self.modulus:
                x = self._fold_at_prime(self.whole(x))
        return self.whole(self.subtract_down_to(self.whole(x), self.modulus - 1))


class SaturatedMontgomery(Saturated):
    """Holds x * R, below 2p where two spare bits make the final subtraction needless."""

    def __init__(self, design: Design, builder: Builder) -> None:
        super().__init__(design, builder)
        p, mask = self.modulus, (1 << self.size) - 1
        self.most = 2 * p - 1 if 4 * p <= self.radix else p - 1
        self.tight = Bounds((*[mask] * (self.limbs - 1), self.digits(self.most)[-1]), self.most)
        self.zero_words = trailing_zeros(p + 1) // self.size
        self.block = design.strategy.block or 1
        self.shifted = design.strategy.reduction == "montgomery-shifted"
        if (self.block > 1 or self.shifted) and self.block > self.zero_words:
            raise Unworkable(f"a block of {self.block} needs p = -1 mod 2^{self.block * self.size}")

    def _lazy(self, x: Number) -> Number:
        """Leaves a sum alone if a product of two such would need at most one subtraction."""
        small = self.limit(x) ** 2 // self.radix + self.modulus <= 2 * self.most + 1
        return self.whole(x) if small and self.limit(x) < self.radix else self.tighten(x)

    def add(self, a: Number, b: Number) -> Number:
        return self._lazy(self.exact.add(a, b))

    def sub(self, a: Number, b: Number) -> Number:
        return self._lazy(self.subtract_with_refund(a, b, self.modulus))

    def tighten(self, x: Number) -> Number:
        if self.limit(x) > 4 * (self.most + 1) and self.limbs > 1:  # three subtractions, or more
            with self.builder.phase("quotient"):
                x = self._less_its_quotient(x)
        return self.whole(self.subtract_down_to(x, self.most))

    def _less_its_quotient(self, x: Number) -> Number:
        """x - q p, for a q that the top bits of x give, and that falls short by 1 at most."""
        builder, exact, p, half = self.builder, self.exact, self.modulus, self.size // 2
        most, since = self.limit(x), len(self.builder.body)
        if most // p >> half // 2:
            return x
        skipped = most.bit_length() - half
        index, within = divmod(skipped, self.size)
        low, high = exact.padded(x, index + 2)[index:]
        top = builder.funnel(high, low, within, "top") if within else low
        self.claim([top], most >> skipped, since)
        places = p.bit_length() - 1 + half - skipped
        reciprocal = (1 << skipped + places) // p
        estimate = builder.shr(builder.mul(top, builder.constant(reciprocal), "q"), places, "q")
        left = p + (1 << skipped) + ((most >> skipped) * p >> places)
        rest = (*self.weighted(x.words), (estimate, -p))
        builder.body.append(Claim(f"what is left in {builder.where}", rest, 0, left, since))
        since, count = len(builder.body), exact.count(left)
        taken = self.scale(exact.constant(p), estimate)
        words, _ = exact.sub_words(x.words[:count], exact.padded(taken, count))
        balance = (*self.weighted(words), *((word, -weight) for word, weight in rest))
        self.claim_zero("the amount taken off", balance, since)
        return self.claim(words, left, since)

    def canonical(self, x: Number) -> Number:
        return self.whole(self.subtract_down_to(x, self.modulus - 1))

    def multiply(self, a: Number, b: Number) -> Number:
        if a is b or self.block > 1 or self.shifted:
            return super().multiply(a, b)
        total = self.exact.constant(0)
        for index, word in enumerate(a.words):
            with self.builder.phase(f"row {index}"):
                total = self.cancel_word(self.exact.add_row(total, b, word))
        return self.tighten(total)

    def reduce(self, product: Number) -> Number:
        exact, high = self.exact, self.exact.upper(product, self.limbs)
        total = exact.lower(product, self.limbs)
        with self.builder.phase("Montgomery reduction"):
            for start in range(0, self.limbs, self.block):
                count = min(self.block, self.limbs - start)
                whole_block = self.block > 1 or self.shifted
                total = self._cancel_block(total, count) if whole_block else self.cancel_word(total)
            total = exact.add(total, high)
        return self.tighten(total)

    def cancel_word(self, x: Number) -> Number:
        """(x + m p) / 2^word, for the m that makes the division exact."""
        exact, builder, p = self.exact, self.builder, self.modulus
        if self.zero_words:  # m is the low word itself, and x - m + m (p + 1) is cheaper
            since, most = len(builder.body), self.limit(x) + builder.high(x.words[0]) * p
            total = exact.add_row(exact.upper(x, 1), exact.constant(p + 1 >> self.size), x.words[0])
            if most >> self.size == p < self.limit(total):  # one less saves a subtraction later
                return self.claim(total.words, p, since)
            return total
        inverse = builder.constant(-pow(p, -1, 1 << self.size) % (1 << self.size))
        factor = builder.wrapped(builder.mul(x.words[0], inverse, "m"))
        total = exact.add_row(x, exact.constant(p), factor)
        builder.body.append(Vanishes(total.words[0], self.size))
        return exact.upper(total, 1)

    def _cancel_block(self, x: Number, count: int) -> Number:
        """The same for several words at once, in one product with the non-zero part of p + 1."""
        exact, zeros = self.exact, trailing_zeros(self.modulus + 1)
        skipped = zeros if self.shifted else self.zero_words * self.size
        product = exact.product(exact.constant(self.modulus + 1 >> skipped), exact.lower(x, count))
        return exact.add(
            exact.upper(x, count), exact.shifted_left(product, skipped - count * self.size)
        )
