"""Checks a field's public functions, its power chains and its constants."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from limbwright.audit.c import bits
from limbwright.audit.c.elements import Shape
from limbwright.audit.c.glue import Glue, Held
from limbwright.audit.c.powers import check_powers
from limbwright.audit.c.values import (
    BYTE,
    SIZE,
    UNSIGNED,
    Integer,
    Object,
    PointerTo,
    Typed,
    require,
)
from limbwright.units.fields import FieldUnit

# The C type of each array, the output first. The kernel of the same name does all the work.
_WRAPPERS = {
    "add": "fe fe fe",
    "sub": "fe fe fe",
    "neg": "fe fe",
    "mul": "fe fe fe",
    "sqr": "fe fe",
    "add_lazy": "lazy fe fe",
    "sub_lazy": "lazy fe fe",
    "carry": "fe lazy",
    "mul_lazy": "fe lazy lazy",
    "sqr_lazy": "fe lazy",
    "mul_wide": "wide fe fe",
    "reduce": "fe wide",
    "select": "fe fe fe",
    "fp2_mul": "fp2 fp2 fp2",
    "fp2_sqr": "fp2 fp2",
}

# Sample calls. > marks an output, + an array that is read and written, *n a number of items, and
# = the first argument again. A number is a public size, and `mask` and `u64` are secret.
_SAMPLES = {
    "is_zero": ["fe"],
    "sqr_n": [">fe fe 0", ">fe fe 3", "+fe = 0", "+fe = 2"],
    "relax": [">lazy fe"],
    "from_u64": [">fe u64"],
    "from_bytes_be": [">fe bytes"],
    "to_bytes_be": [">bytes fe"],
    "from_bytes_strict": [">fe bytes"],
    "from_wide_bytes": [">fe bytes 0", ">fe bytes 1", ">fe bytes*2 long"],
    "get_lane": [">bytes fe 1"],
    "set_lane": ["+fe bytes 1"],
    "from_limbs": [">fe limbs"],
    "to_limbs": [">limbs fe"],
    "mul_small": [">fe fe mask", "+fe = mask"],
    "pow": [">fe fe bytes 0", "+fe = bytes 1"],
    "inv_batch": [">fe*2 fe*2 2", "+fe*2 = 2", "+fe = 0"],
    "sqrt": ["+fe ="],
    "sqrt_ratio": [">fe fe fe"],
    "equal": ["fe fe"],
    "is_square": ["fe"],
    "sign": ["fe"],
    "fp2_add": [">fp2 fp2 fp2"],
    "fp2_sub": [">fp2 fp2 fp2"],
    "fp2_conjugate": [">fp2 fp2"],
    "fp2_inv": [">fp2 fp2"],
}
_SAMPLE_FACTS = (
    "on sample sizes and any data: limbs are only copied, and reach kernels within their bounds",
    "no branch or address depends on a secret",
)


class _FieldChecks:
    def __init__(self, glue: Glue, unit: FieldUnit) -> None:
        self.glue, self.unit, self.id = glue, unit, unit.identifier
        self.kernels = {routine.kernel.name: routine.kernel for routine in unit.routines}
        owners = {"fe": ("add", 0), "lazy": ("carry", 1), "wide": ("reduce", 1)}
        owners |= {"fp2": ("fp2_mul", 0)} if unit.i_squared else {}
        self.shapes = {
            kind: glue.shape(self.kernels[name], self.kernels[name].parameters[index])
            for kind, (name, index) in owners.items()
        }
        self.fe, self.lanes = self.shapes["fe"], unit.target.lanes
        self.size = -(-glue.modulus.bit_length() // 8)

    def check(self) -> None:
        glue = self.glue
        for name, kinds in _WRAPPERS.items():
            if self._exists(name):
                facts = f"passes its arguments to the kernel for {name}, and does nothing else"
                with glue.checking(f"{self.id}_{name}", facts, proves=True):
                    self._wrapper(name, kinds.split())
        with glue.checking(f"{self.id}_cswap", "passes its arguments to its kernel", proves=True):
            self._cswap()
        check_powers(glue, self.unit, self.fe)
        with glue.checking(f"{self.id}_inv", "raises to p - 2", "r may be a", proves=True):
            self._inverse()
        self._constants()
        self._encodings()
        for name, samples in _SAMPLES.items():
            if self._exists(name):
                with glue.checking(f"{self.id}_{name}", *_SAMPLE_FACTS):
                    for sample in samples:
                        self._sample(name, sample.split())
                    self._shorten(name)

    def _exists(self, name: str) -> bool:
        return "fp2" in self.shapes or not name.startswith("fp2")

    def _shorten(self, name: str) -> None:
        """A square root can call these two thousands of times. Later samples need only a few."""
        glue, symbol = self.glue, f"{self.id}_{name}"
        any_pointer = PointerTo(Integer(self.fe.bits))

        def few_squarings(values: list[Any]) -> Typed:
            rounds = min(values[2], 2) if isinstance(values[2], int) else values[2]
            return glue.enter(symbol, [*((at, any_pointer) for at in values[:2]), (rounds, SIZE)])

        def any_answer(values: list[Any]) -> Typed:
            cell = Integer(self.fe.bits)
            glue.held(Object("a", cell, glue.read(values[0], cell, self.fe.length)), self.fe)
            return bits.fitted(glue.atoms.named(object(), self.lanes), 32), UNSIGNED

        if name in ("sqr_n", "is_zero"):
            glue.summaries[symbol] = few_squarings if name == "sqr_n" else any_answer

    def _in_order(self, array: Object, shape: Shape) -> list[Any]:
        return list(self.glue.held(array, shape).values())

    def _only_call(self, name: str, inputs: list[Any], outputs: list[Any]) -> None:
        kernel = self.kernels.get(name) or self.kernels[name.removesuffix("_lazy")]
        calls = self.glue.calls
        alone = len(calls) == 1 and calls[0].kernel is kernel
        require(alone, f"it does not make exactly one call, to kernel {kernel.name}")
        given = list(calls[0].given.values())
        require(given[: len(inputs)] == inputs, "the kernel is not given its arguments in order")
        mask = self.glue.atoms.named("mask", 32)
        for lane, flag in enumerate(given[len(inputs) :]):
            right = flag.bits == bits.fitted([mask[lane]], self.fe.bits)
            require(right, f"lane {lane} is not given its own bit of the mask")
        require(outputs == list(calls[0].results.values()), "its result is not the kernel's")

    def _wrapper(self, name: str, kinds: Sequence[str]) -> None:
        glue, shapes = self.glue, [self.shapes[kind] for kind in kinds]
        # Every way in which arrays of one type can coincide: the array that each argument is.
        patterns = [(0, 1, 2), (0, 1, 1), (0, 0, 2), (0, 1, 0), (0, 0, 0)]
        for pattern in sorted({each[: len(kinds)] for each in patterns}):
            if [kinds[i] for i in pattern] != list(kinds):
                continue
            own = [glue.filled("rab"[i], shape) for i, shape in enumerate(shapes)]
            own[0] = own[0] if 0 in pattern[1:] else glue.blank("r", shapes[0])
            for array in own[1:]:
                array.constant = True
            arrays, glue.calls = [own[i] for i in pattern], []
            operands = zip(arrays[1:], shapes[1:], strict=True)
            inputs = [element for each in operands for element in self._in_order(*each)]
            mask = [glue.secret_word("mask")] * (name == "select")
            sizes = [shape.length * shape.bits // 8 for shape in shapes]
            glue.run(f"{self.id}_{name}", *arrays, *mask, sizes=sizes)
            self._only_call(name, inputs, self._in_order(arrays[0], shapes[0]))

    def _cswap(self) -> None:
        glue, fe = self.glue, self.fe
        a, b = glue.filled("a", fe), glue.filled("b", fe)
        inputs = self._in_order(a, fe) + self._in_order(b, fe)
        glue.run(f"{self.id}_cswap", a, b, glue.secret_word("mask"))
        self._only_call("cswap", inputs, self._in_order(a, fe) + self._in_order(b, fe))
        inputs, glue.calls = self._in_order(a, fe), []
        glue.run(f"{self.id}_cswap", a, a, glue.secret_word("mask"))
        last = self._in_order(a, fe)
        first = [e for call in glue.calls for (name, _), e in call.results.items() if name == "a"]
        self._only_call("cswap", inputs * 2, first + last)

    def _inverse(self) -> None:
        glue, fe = self.glue, self.fe
        for aliased in (False, True):
            a = glue.filled("a", fe)
            r, a.constant = a if aliased else glue.blank("r", fe), not aliased
            wanted = [{each: glue.modulus - 2} for each in self._in_order(a, fe)]
            glue.run(f"{self.id}_inv", r, a)
            got = [each.powers for each in self._in_order(r, fe)]
            require(got == wanted, "its result is not a^(p - 2)")

    def _constants(self) -> None:
        glue, p = self.glue, self.glue.modulus
        non_square = next(n for n in count(2) if pow(n, p // 2, p) != 1)
        odd = (p - 1) // ((p - 1) & (1 - p))
        for name, value in {"zero": 0, "one": 1, "root_of_unity": pow(non_square, odd, p)}.items():
            with glue.checking(f"{self.id}_{name}", "gives the recomputed constant", proves=True):
                r = glue.blank("r", self.fe)
                glue.run(f"{self.id}_{name}", r)
                _require_constant(glue.held(r, self.fe), value)
        with glue.checking("byte_radix_limbs", "holds 256^BYTES mod p", proves=True):
            limbs = glue.table("byte_radix_limbs")
            cells = [limb for limb in limbs for _ in range(self.lanes)]
            array = Object("byte_radix_limbs", Integer(self.fe.bits), cells)
            _require_constant(glue.held(array, self.fe), pow(256, self.size, p))
        with glue.checking("limb_masks", "holds the width of each limb", proves=True):
            wanted = list(self.kernels["from_limbs"].parameters[1].bounds)
            require(glue.table("limb_masks") == wanted, "a mask is not its limb's")

    def _encodings(self) -> None:
        glue, fe, width = self.glue, self.fe, 8 * self.size
        with glue.checking(f"{self.id}_from_bytes", "converts each lane's bytes", proves=True):
            r, data = glue.blank("r", fe), glue.secret_bytes("in", self.size * self.lanes)
            glue.run(f"{self.id}_from_bytes", r, data)
            whole = bits.joined(data.cells, 8)
            for (_, lane), element in glue.held(r, fe).items():
                got, plain = element.origin.bits or (), element.origin.form
                wanted = bits.fitted(whole[lane * width :][:width], max(width, len(got)))
                words = plain.positions == tuple(range(0, width, fe.bits)) and not plain.shift
                require(words and got == wanted, f"lane {lane} is not made of its own bytes")
        with glue.checking(f"{self.id}_to_bytes", "gives each lane's canonical bytes", proves=True):
            out, a = Object("out", BYTE, [None] * self.size * self.lanes), glue.filled("a", fe)
            a.constant = True
            glue.run(f"{self.id}_to_bytes", out, a)
            wanted = bits.joined([glue.encoding(e, width) for e in self._in_order(a, fe)], width)
            right = None not in out.cells and bits.joined(out.cells, 8) == wanted
            require(right, "the bytes are not those of the canonical words")

    def _sample(self, name: str, words: Sequence[str]) -> None:
        glue, arguments = self.glue, list[Any]()
        for word in words:
            arguments.append(arguments[0] if word == "=" else self._argument(word))
        data = [each for each in arguments if isinstance(each, Object)]
        secrets = [c for each in data for c in each.cells] + [glue.atoms.named("u64", 64)]
        secrets.append(glue.atoms.named("mask", 32))
        callers = {bit for cell in secrets if isinstance(cell, tuple) for bit in cell}
        glue.calls = []
        glue.run(f"{self.id}_{name}", *arguments)
        for call in glue.calls:
            if call.kernel.name in ("from_words", "from_limbs"):
                given = {bit for element in call.given.values() for bit in element.bits or ()}
                copied = given <= callers | {bits.ZERO, bits.ONE}
                require(
                    copied, "glue computes the words of an element, and does not just copy them"
                )
        for word, array in zip(words, arguments, strict=True):
            if word[0] in ">+" and (shape := self.shapes.get(word[1:].partition("*")[0])):
                for start in range(0, len(array.cells), shape.length):
                    cells = array.cells[start : start + shape.length]
                    glue.held(Object("the result", array.cell, cells), shape)

    def _argument(self, word: str) -> Object | Typed:
        glue, (kind, _, times) = self.glue, word.lstrip(">+").partition("*")
        if kind.isdigit() or kind == "long":
            return self.size + 1 if kind == "long" else int(kind), SIZE
        if kind in ("mask", "u64"):
            return (
                glue.secret_word("mask") if kind == "mask" else (glue.atoms.named(kind, 64), SIZE)
            )
        items, cell = int(times or 1), Integer(self.fe.bits)
        if kind == "bytes":
            array = glue.secret_bytes("bytes", self.size * self.lanes * items)
        elif kind == "limbs":
            cells = [glue.atoms.named(("limbs", i), cell.bits) for i in range(self.fe.length)]
            array = Object(kind, cell, cells)
        else:
            parts = [glue.filled(kind, self.shapes[kind]).cells for _ in range(items)]
            array = Object(kind, cell, [limb for part in parts for limb in part])
        array.constant = word[0] not in ">+"
        if word[0] == ">":
            array.cells = [None] * len(array.cells)
        return array


def _require_constant(held: Held, value: int) -> None:
    require(all(each.residue == value for each in held.values()), f"its value is not {value:#x}")


def check_field(glue: Glue, unit: FieldUnit) -> None:
    _FieldChecks(glue, unit).check()
