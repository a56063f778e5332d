"""Checks that the kernels of an inversion by divsteps fit together. docs/inversion.md has the
argument, and says which part each check plays in it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from limbwright.ir.divsteps import DivstepKernel, steps_needed
from limbwright.ir.kernel import Kernel, Parameter
from limbwright.ir.polynomial import Expression, Polynomial, constant_expression
from limbwright.prover.handovers import handover_breach


@dataclass(frozen=True)
class Gcd:
    """A round takes up to `per_round` batches of divsteps, and then updates f, g, d and e."""

    to_words: Kernel
    start: Kernel
    divsteps: DivstepKernel
    remainder: Kernel  # one of f and g
    cofactor: Kernel  # one of d and e
    finish: Kernel
    from_words: Kernel
    offset_bit: int  # f and g are held plus 2^offset_bit
    batches: int
    per_round: int

    @property
    def steps(self) -> int:
        return self.batches * self.divsteps.steps

    @property
    def round_bits(self) -> int:
        return self.per_round * self.divsteps.steps

    @property
    def counts(self) -> list[int]:
        """The batches in each round."""
        return [min(left, self.per_round) for left in range(self.batches, 0, -self.per_round)]

    def first_matrix(self, count: int) -> list[int]:
        """A negative multiple of the identity, which `count` batches scale to 2^round_bits."""
        half = 1 << self.round_bits
        diagonal = half - (half >> count * self.divsteps.steps)
        return [diagonal, half, half, diagonal]


def gcd_breach(gcd: Gcd) -> str | None:
    return next((flaw for holds, flaw in _conditions(gcd) if not holds), None)


def _conditions(gcd: Gcd) -> Iterator[tuple[bool, str]]:
    p, bits, word = gcd.to_words.modulus, gcd.round_bits, gcd.divsteps.word
    yield gcd.steps >= steps_needed(p.bit_length()), "it takes fewer steps than the bound"
    yield gcd.steps <= gcd.divsteps.reach, "delta can leave its range"
    yield 0 < bits <= min(word, gcd.offset_bit), "a round needs more than the low word"
    yield gcd.divsteps.modulus == 2 << bits, "the matrix of a round does not fit its words"
    yield p >> gcd.offset_bit == 0, "f and g do not fit their words"
    moduli = {kernel.modulus for kernel in (gcd.cofactor, gcd.finish, gcd.from_words)}
    yield moduli == {p}, "a kernel has another modulus"
    for kernel in (gcd.start, gcd.remainder):
        yield _is_exact(kernel), f"{kernel.name} may be off by a multiple of its modulus"
    yield from _equations(gcd)
    yield from _arrays(gcd)


def _equations(gcd: Gcd) -> Iterator[tuple[bool, str]]:
    p, bits, word = gcd.to_words.modulus, gcd.round_bits, gcd.divsteps.word
    a, f, g, d, e, u, v, negative = map(Polynomial.variable, [*"afgdeuv", "negative"])
    offset, half = 1 << gcd.offset_bit, 1 << bits
    # Each round divides f and g by 2^bits, but d and e by 2^word. The first e makes up for that.
    first_e = pow(2, (word - bits) * len(gcd.counts), p)
    numbers = {"f": p + offset, "d": 0, "e": first_e}
    start = {name: constant_expression(n) for name, n in numbers.items()} | {"g": a + offset}
    yield gcd.start.equations == start, "the starting values are wrong"
    # So where 2^bits divides u f + v g, the bits from there up to the offset's hold the quotient.
    row = (u - half) * (f - offset) + (v - half) * (g - offset) + offset * half
    rest = gcd.remainder.equations["r"] - row
    yield not rest.variables and rest.constant % (2 * offset * half) == 0, "f and g are misupdated"
    yield gcd.cofactor.equations == {"r": (u - half) * d + (v - half) * e}, "d and e are misupdated"
    yield gcd.finish.equations == {"r": d - negative * d * 2}, "the sign is wrong"
    conversions = gcd.to_words.equations == gcd.from_words.equations == {"r": a}
    yield conversions, "a conversion changes the element"


def _arrays(gcd: Gcd) -> Iterator[tuple[bool, str]]:
    """Each array is plain words, lowest first, and fits wherever the glue passes it."""
    bits, word, length = gcd.round_bits, gcd.divsteps.word, gcd.offset_bit + 1
    starts = range(0, length, word)
    bounds = tuple((1 << min(word, length - at)) - 1 for at in starts)
    written, *read = gcd.remainder.parameters
    spread = [0, *(bits + at for at in starts), bits + length]
    digits = written.bounds[:-1] == ((1 << bits) - 1, *bounds)
    yield digits and _layout(written) == [(spread, 0, None)], "the new f is not cut at its ends"
    for each in (*read[:2], *gcd.start.parameters[:2]):
        plain = _layout(each) == [(list(starts), 0, None)]
        yield plain and each.bounds == bounds, f"{each.name} is laid out differently"
    for row in (read[2], gcd.cofactor.parameters[3]):
        entries = [(each.name, each.places, each.shift, each.limit) for each in row.elements]
        plain = entries == [(name, ((i, 0, 0),), 0, None) for i, name in enumerate("uv")]
        yield plain and row.bounds == (gcd.divsteps.modulus - 1,) * 2, "a row is not the matrix's"
    new, *old = gcd.cofactor.parameters[:3]
    positions, _, limit = _layout(new)[0]
    for each in (new, *old, gcd.finish.parameters[1]):
        same = _layout(each) == [(positions, word * any(each is x for x in old), limit)]
        yield same and each.bounds == new.bounds, f"{each.name} is laid out differently"
    kernels = gcd.start, gcd.remainder, gcd.cofactor, gcd.finish
    names = [[each.elements[0].name for each in k.parameters] for k in kernels]
    yield (
        names == [[*"fgdea"], [*"rfgu"], [*"rdeu"], [*"rd", "negative"]],
        "arguments are misplaced",
    )
    yield gcd.finish.parameters[2].bounds == (1,), "the sign is not a bit"
    canonical = gcd.to_words.parameters[0].elements[0].limit == gcd.to_words.modulus - 1
    yield canonical, "g may start above f"
    passed = [(each, new) for each in gcd.start.parameters[2:4]]
    passed += [(gcd.to_words.parameters[0], gcd.start.parameters[4])]
    passed += [(gcd.finish.parameters[0], gcd.from_words.parameters[1])]
    for source, sink in passed:
        breach = handover_breach((source, source.elements[0]), (sink, sink.elements[0]))
        in_order = len(_layout(source)) == len(_layout(sink)) == 1
        yield in_order and not breach, f"{source.name} does not fit {sink.name}: {breach}"


def _layout(parameter: Parameter) -> list[tuple[list[int], int, int | None]]:
    """For each element that is all the words in order: their positions, its shift and its limit."""
    return [
        ([at for _, _, at in each.places], each.shift, each.limit)
        for each in parameter.elements
        if [word for word, _, _ in each.places] == list(range(len(parameter.bounds)))
    ]


def _is_exact(kernel: Kernel) -> bool:
    """Whether both sides of each equation are so small that congruent means equal."""
    elements = [(each, element) for each in kernel.parameters for element in each.elements]
    largest = {
        element.name: sum(each.bounds[word] << at for word, _, at in element.places)
        for each, element in elements
    }

    def size(equation: Expression) -> int:
        return Polynomial({m: abs(c) for m, c in equation.terms.items()}).evaluate(largest)

    small = all(largest[name] + size(eq) < kernel.modulus for name, eq in kernel.equations.items())
    return small and not any(element.shift for _, element in elements)
