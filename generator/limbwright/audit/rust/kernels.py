"""What Rust's helpers and intrinsics mean in a kernel. A bool counts as a word that is 0 or 1."""

import re
from collections.abc import Sequence
from typing import Any

from limbwright.audit.c.intrinsics import INTRINSICS, MASK
from limbwright.audit.c.values import INT, Integer, Type, require
from limbwright.audit.findings import Refusal
from limbwright.audit.graph import HALF, WORD
from limbwright.audit.narrow_lanes import lanes_of, words_of
from limbwright.audit.native import syntax as s
from limbwright.audit.native.kernels import KernelRun, Typed

# Values of these types can only be passed on. That they go where their type suits is rustc's check.
_VECTOR = s.Integer("vector", 0)  # a tuple of its lanes
_CHOICE = s.Integer("mask", 0)  # the bit that it is made of
_HELPER = re.compile(r"(hide|mask|select|product|mul_pair|add_carry|sub_borrow)(32|64)")
_LANES = {"128": (2, 64), "256": (4, 64), "512": (8, 64), "_neon": (2, 32)}  # with their bits
_LANES |= {f"{bits}_items": (bits // HALF, HALF) for bits in (128, 256, 512)}
_LANES["_neon_items"] = 4, HALF


def _packing(helper: str) -> int:
    """x86's vectors are 64-bit words, whatever their lanes are."""
    return HALF if helper.endswith("_items") and "neon" not in helper else WORD


class RustKernel(KernelRun):
    def statement(self, statement: s.Statement) -> None:
        match statement:
            case s.Do(s.Primitive(name, (array, index, vector))) if name.startswith("store"):
                words = self._words(name.removeprefix("store"), array, index)
                given = self.of_type(self.value(vector), _VECTOR)
                lanes = lanes_of(self.graph, given, _packing(name))
                require(len(lanes) == len(words), "it stores a vector of another width")
                for (word, kind), lane in zip(words, lanes, strict=True):
                    self._assign(word, Typed(lane, kind))
            case _:
                super().statement(statement)

    def _words(self, width: str, array: s.Expr, index: s.Expr) -> list[tuple[s.Expr, s.Integer]]:
        if width not in _LANES or not isinstance(index, s.Literal):
            raise Refusal("it accesses no fixed vector")
        lanes, bits = _LANES[width]
        first = lanes * index.value
        return [(s.Index(array, s.Literal(first + n)), s.UNSIGNED[bits]) for n in range(lanes)]

    def of_type(self, given: Typed, kind: s.Integer) -> Any:
        if kind in (_VECTOR, _CHOICE):
            require(given.kind == kind, f"it is no {kind.name}")
            return given.value
        return super().of_type(given, kind)

    def _cast(self, given: Typed, kind: s.Integer) -> Typed:
        require(given.kind not in (_VECTOR, _CHOICE), "it converts what is no number")
        return super()._cast(given, kind)

    def _binary(self, sign: str, left: Typed, right: Typed) -> Typed:
        require(not {left.kind, right.kind} & {_VECTOR, _CHOICE}, "what is no number computes")
        return super()._binary(sign, left, right)

    def value(self, node: s.Expr) -> Typed:
        match node:
            case s.Binary("!=", operand, s.Literal(0)):
                word = self.value(operand)
                require(word.kind in (s.UNSIGNED[32], s.UNSIGNED[64]), "it tests no word")
                return Typed(self.graph.nonzero(word.value), word.kind)
        return super().value(node)

    def primitive(self, node: s.Primitive) -> Sequence[Typed]:
        name, arguments = node.name, node.arguments
        require(not name.startswith("checked"), "a check for overflow would branch on a secret")
        if helper := _HELPER.fullmatch(name):
            return self._helper(helper[1], int(helper[2]), arguments)
        if intrinsic := INTRINSICS.get(name):
            require(len(arguments) == len(intrinsic.parameters), f"{name} has other arguments")
            operands = map(self._operand, arguments, intrinsic.parameters)
            return [Typed(tuple(intrinsic.meaning(self.graph, *operands)), _VECTOR)]
        match name, arguments:
            case "hide_vector", (vector,):
                return [Typed(self.of_type(self.value(vector), _VECTOR), _VECTOR)]
            case _, (array, index) if name.startswith("load"):
                words = self._words(name.removeprefix("load"), array, index)
                lanes = [self.of_type(self.value(word), kind) for word, kind in words]
                return [Typed(tuple(words_of(self.graph, lanes, _packing(name))), _VECTOR)]
        raise Refusal(f"a kernel has no {name}")

    def _helper(self, name: str, bits: int, arguments: tuple[s.Expr, ...]) -> Sequence[Typed]:
        word = s.UNSIGNED[bits]
        match name, arguments:
            case "hide", (x,):
                return [Typed(self.of_type(self.value(x), word), word)]
            case "mask", (x,):
                bit = self.of_type(self.value(x), word)
                require(bit.ones <= 1, "a mask is made of a word that may be above 1")
                return [Typed(bit, _CHOICE)]
            case "select", (mask, if_clear, if_set):
                bit = self.of_type(self.value(mask), _CHOICE)
                sides = (self.of_type(self.value(x), word) for x in (if_clear, if_set))
                return [Typed(self.graph.select(bit, *sides), word)]
            case "product", (_, _):
                factors = (Typed(self.of_type(self.value(x), word), word) for x in arguments)
                a, b = (self._cast(each, s.UNSIGNED[2 * bits]) for each in factors)
                return [self._binary("*", a, b)]
            case "mul_pair" | "add_carry" | "sub_borrow", _:
                return super().primitive(s.Primitive(name, arguments, bits))
        raise Refusal(f"{name} has other arguments")

    def _operand(self, node: s.Expr, kind: Type) -> Any:
        match node:
            case s.Literal(number) if kind is MASK:
                return [self.graph.const(number >> lane & 1) for lane in range(8)]
            case s.Literal(number) if kind is INT:
                return number
            case s.Primitive("negative", (s.Literal(number),)) if kind is INT:
                return -number
            case s.Primitive("negative", (s.Literal(number),)) if _is_signed_word(kind):
                require(number <= 2**63, "a literal is out of range")
                return self.graph.const(-number)
            case s.Primitive("signed", (s.Index() as word,)) if _is_signed_word(kind):
                return self.of_type(self.value(word), s.UNSIGNED[64])
        require(kind not in (INT, MASK), "an immediate is no literal")
        wanted = s.UNSIGNED[kind.bits] if isinstance(kind, Integer) else _VECTOR
        return self.of_type(self.value(node), wanted)


def _is_signed_word(kind: Type) -> bool:
    return isinstance(kind, Integer) and kind.signed and kind.bits == 64
