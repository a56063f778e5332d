"""Checks that `invert` passes each word between the kernels as the proof of divsteps expects."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

from limbwright.audit.c import bits
from limbwright.audit.c.elements import Element, Limb, Shape
from limbwright.audit.c.glue import Glue, overlap
from limbwright.audit.c.kernels import check_prototype
from limbwright.audit.c.values import VOID, Integer, Typed, require
from limbwright.audit.reference import places
from limbwright.ir.kernel import Kernel
from limbwright.prover.inversion import Gcd

_Words = Sequence[Any]


class _Calls:
    """Stands in for the kernels: only equal arguments give the same opaque words."""

    def __init__(self, glue: Glue, gcd: Gcd, shape: Shape) -> None:
        self.glue, self.gcd, self.form = glue, gcd, shape.slots[0].form
        self._results: dict[Hashable, list[_Words]] = {}

    def results(self, kernel: Kernel, *read: _Words) -> list[_Words]:
        key = (kernel.name, *map(tuple, read))
        if key not in self._results:
            sizes = [len(places(kernel, each)) for each in kernel.parameters if each.written]
            owner = Element(self.form)
            arrays: list[list[Any]] = [[Limb(owner) for _ in range(size)] for size in sizes]
            if kernel is self.gcd.divsteps:  # the glue may read the sign of f from its low word
                arrays[0][0] = self.glue.atoms.named(owner, self.gcd.divsteps.word)
            self._results[key] = list(arrays)
        return self._results[key]

    def call(self, kernel: Kernel, values: list[Any]) -> Typed:
        glue, cell = self.glue, Integer(kernel.parameters[0].bits)
        arrays = [
            (each, at, at.span(cell, len(places(kernel, each))))
            for each, at in zip(kernel.parameters, values, strict=True)
        ]
        for each, at, span in arrays:
            for other, there, reach in arrays:
                clash = each.written and each is not other and overlap(at, span, there, reach)
                require(not clash, "a call's arrays overlap")
        read = [at.object.cells[span] for each, at, span in arrays if each.read]
        written = [at for each, at, _ in arrays if each.written]
        for at, words in zip(written, self.results(kernel, *read), strict=True):
            glue.write(at, cell, list(words))
        return None, VOID

    def inverse(self, limbs: _Words) -> _Words:
        lanes = self.gcd.to_words.lanes
        (words,) = self.results(self.gcd.to_words, limbs)
        inverses = [self._inverse_words(words[lane::lanes]) for lane in range(lanes)]
        joined = [word for row in zip(*inverses, strict=True) for word in row]
        return self.results(self.gcd.from_words, joined)[0]

    def _inverse_words(self, x: _Words) -> _Words:
        gcd, delta = self.gcd, self.gcd.divsteps.centre
        f, g, d, e = self.results(gcd.start, x)
        for count in gcd.counts:
            state: list[_Words] = [[f[0], delta, g[0]], gcd.first_matrix(count)]
            for _ in range(count):
                state = self.results(gcd.divsteps, *state)
            (low_f, delta, _), matrix = state
            f, g = (words[1:-1] for words in self.results(gcd.remainders, f, g, matrix))
            d, e = self.results(gcd.cofactors, [*d, *e], matrix)
        return self.results(gcd.finish, d, [bits.fitted([low_f[1]], gcd.divsteps.word)])[0]


def check_divsteps(glue: Glue, gcd: Gcd, shape: Shape) -> None:
    """Raises `Refusal` unless `invert` is the proved composition of kernels."""
    calls, kernels = _Calls(glue, gcd, shape), glue.kernels
    own = [gcd.to_words, gcd.start, gcd.divsteps, gcd.remainders, gcd.cofactors, gcd.finish]
    traced = {s: k for s, k in kernels.items() if any(k is x for x in (*own, gcd.from_words))}
    for symbol, kernel in traced.items():
        require(symbol in glue.program.functions, f"{symbol} is not declared")
        check_prototype(glue.program.functions[symbol], kernel)
    summaries, glue.summaries = (
        glue.summaries,
        {s: partial(calls.call, k) for s, k in traced.items()},
    )
    glue.kernels = {symbol: kernel for symbol, kernel in kernels.items() if symbol not in traced}
    try:
        for aliased in (False, True):
            a = glue.filled("a", shape)
            a.constant, wanted = not aliased, calls.inverse(a.cells)
            r = a if aliased else glue.blank("r", shape)
            glue.run("invert", r, a)
            require(r.cells == wanted, "its calls are not those of the proved inversion")
    finally:
        glue.kernels, glue.summaries = kernels, summaries
