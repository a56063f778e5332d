"""A hash-consed dataflow graph over numbers below 2^64.

Constructors normalise, so that two computations of one value usually end in the same node. If
they do, they are equal on every input. A node is a number and has no type: zero extension does
nothing, and a narrower operation is the 64-bit one followed by `truncate`.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

WORD = 64
ONES = 2**WORD - 1
HALF = WORD // 2


class Node:
    """`number` is a constant's value, a shift's count or the constant part of a sum or an xor."""

    __slots__ = ("args", "index", "number", "ones", "op")

    def __init__(self, op: str, args: Any, number: int, ones: int, index: int) -> None:
        self.op = op
        self.args = args  # an input's name, a sum's (node, factor) pairs, or else nodes
        self.number = number
        self.ones = ones  # the bits that may be set
        self.index = index

    @property
    def value(self) -> int | None:
        return self.number if self.op == "const" else None

    @property
    def operands(self) -> list["Node"]:
        if self.op == "sum":
            return [node for node, _ in self.args]
        return [] if self.op == "input" else list(self.args)

    def __repr__(self) -> str:
        known = {"const": hex(self.number), "input": repr(self.args)}
        return known.get(self.op, f"{self.op}#{self.index}")


def _cover(largest: int) -> int:
    return (1 << min(largest.bit_length(), WORD)) - 1


def _ordered(a: Node, b: Node) -> tuple[Node, Node]:
    return (a, b) if a.index <= b.index else (b, a)


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[str, Any, int], Node] = {}
        self.zero, self.one = self.const(0), self.const(1)

    def _node(self, op: str, args: Any, number: int, ones: int) -> Node:
        if not ones and op != "const":
            return self.zero
        key = op, args, number
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Node(op, args, number, ones, len(self._nodes))
        return node

    def const(self, number: int) -> Node:
        return self._node("const", (), number & ONES, number & ONES)

    def input(self, name: Hashable, bits: int = WORD) -> Node:
        return self._node("input", name, 0, (1 << bits) - 1)

    def unknown(self, what: str, bits: int = WORD) -> Node:
        """A value that equals no other, such as that of a register that was never set."""
        return self.input(("unknown", what, len(self._nodes)), bits)

    def assume_bit(self, node: Node) -> Node:
        """Records that the node is 0 or 1. The caller must have proved it."""
        if node.op != "const":
            node.ones &= 1
        return node

    def linear(self, parts: Iterable[tuple[Node, int]], constant: int = 0) -> Node:
        """The constant plus each node times its factor, mod 2^64."""
        terms: dict[Node, int] = {}
        for part, factor in parts:
            if part.op in ("sum", "const"):
                constant += part.number * factor
                for node, inner in part.args:
                    terms[node] = terms.get(node, 0) + inner * factor
            else:
                terms[part] = terms.get(part, 0) + factor
        constant &= ONES
        pairs = [(node, factor & ONES) for node, factor in terms.items() if factor & ONES]
        if not pairs:
            return self.const(constant)
        if len(pairs) == 1 and pairs[0][1] == 1 and not constant:
            return pairs[0][0]
        largest = constant + sum(node.ones * factor for node, factor in pairs)
        return self._node("sum", frozenset(pairs), constant, _cover(largest))

    def add(self, a: Node, b: Node, bits: int = WORD) -> Node:
        return self.truncate(self.linear(((a, 1), (b, 1))), bits)

    def sub(self, a: Node, b: Node, bits: int = WORD) -> Node:
        return self.truncate(self.linear(((a, 1), (b, -1))), bits)

    def neg(self, a: Node, bits: int = WORD) -> Node:
        return self.sub(self.zero, a, bits)

    def mul(self, a: Node, b: Node, bits: int = WORD) -> Node:
        if a.op == "const":
            product = self.linear(((b, a.number),))
        elif b.op == "const":
            product = self.linear(((a, b.number),))
        else:
            product = self._node("mul", _ordered(a, b), 0, _cover(a.ones * b.ones))
        return self.truncate(product, bits)

    def _binary(self, op: str, a: Node, b: Node, ones: int, count: int = 0) -> Node:
        if a.op == b.op == "const":
            return self.const(_MEANINGS[op](count, a.number, b.number))
        return self._node(op, (a, b), count, ones)

    def mul_high(self, a: Node, b: Node, shift: int = WORD) -> Node:
        """The whole product shifted right, and cut to 64 bits."""
        return self._binary("high", *_ordered(a, b), _cover(a.ones * b.ones >> shift), shift)

    def mul_low32(self, a: Node, b: Node) -> Node:
        return self.mul(self.truncate(a, 32), self.truncate(b, 32))

    def madd52(self, total: Node, a: Node, b: Node, high: bool) -> Node:
        """Adds the low or the high 52 bits of the product of the low 52 bits of a and b."""
        a, b = self.truncate(a, 52), self.truncate(b, 52)
        return self.add(total, self.mul_high(a, b, 52) if high else self.mul(a, b, 52))

    def carry(self, a: Node, b: Node) -> Node:
        """1 if a + b >= 2^64."""
        return self._binary("carry", *_ordered(a, b), a.ones + b.ones >> WORD)

    def borrow(self, a: Node, b: Node) -> Node:
        """1 if a < b."""
        return self._binary("borrow", a, b, int(a is not b and b.ones > 0))

    def add_carry(self, a: Node, b: Node, carry: Node | None = None) -> tuple[Node, Node]:
        """The low word of a + b + carry, and what is above it."""
        return self._chain(self.add, self.carry, a, b, carry or self.zero)

    def sub_borrow(self, a: Node, b: Node, borrow: Node | None = None) -> tuple[Node, Node]:
        """The low word of a - b - borrow, and how many times 2^64 was borrowed."""
        return self._chain(self.sub, self.borrow, a, b, borrow or self.zero)

    def _chain(
        self,
        wrap: Callable[[Node, Node], Node],
        excess: Callable[[Node, Node], Node],
        a: Node,
        b: Node,
        flag: Node,
    ) -> tuple[Node, Node]:
        partial = wrap(a, b)
        out = self.add(excess(a, b), excess(partial, flag))
        # After a first step that wraps, a second step of at most 1 cannot.
        return wrap(partial, flag), self.assume_bit(out) if flag.ones <= 1 else out

    def shl(self, a: Node, count: int, bits: int = WORD) -> Node:
        return self.truncate(self.linear(((a, 1 << count),)), bits)

    def pair(self, low: Node, high: Node) -> Node:
        """The word with these halves. Its halves are found again by `shr` and `and_`."""
        low, high = self.truncate(low, HALF), self.truncate(high, HALF)
        if high is self.zero:
            return low
        return self._binary("pair", low, high, low.ones | high.ones << HALF)

    def halves(self, a: Node) -> tuple[Node, Node]:
        if a.op == "pair":
            return a.args[0], a.args[1]
        return self.truncate(a, HALF), self.shr(a, HALF)

    def _by_halves(self, how: Callable[[Node, Node], Node], a: Node, b: Node) -> Node | None:
        """A bitwise operation on a pair is one on each half."""
        if "pair" not in (a.op, b.op):
            return None
        return self.pair(*map(how, self.halves(a), self.halves(b)))

    def less(self, a: Node, b: Node, bits: int) -> Node:
        """1 if a < b, for numbers of 32 or 64 bits. Of 32, that is bit 32 of their difference."""
        if bits == WORD:
            return self.borrow(a, b)
        return self.truncate(self.shr(self.linear(((a, 1), (b, -1))), bits), 1)

    def shr(self, a: Node, count: int) -> Node:
        if a.op == "pair" and count >= HALF:
            return self.shr(a.args[1], count - HALF)
        if a.op == "const":
            return self.const(a.number >> count)
        if a.op == "shr":
            a, count = a.args[0], count + a.number
        return self._node("shr", (a,), count, a.ones >> count) if count else a

    def funnel(self, high: Node, low: Node, count: int, bits: int = WORD) -> Node:
        """The pair shifted right by 0 to `bits` places, and cut to one word."""
        return self.or_(self.shl(high, bits - count, bits), self.shr(low, count))

    def truncate(self, a: Node, bits: int) -> Node:
        return self.and_(a, self.const((1 << bits) - 1)) if a.ones >> bits else a

    def mask_bit(self, a: Node, bits: int = WORD) -> Node | None:
        """The bit b for which a is `bits` copies of b, if that is plain to see."""
        full = (1 << bits) - 1
        if a.op == "const":
            return {0: self.zero, full: self.one}.get(a.number)
        if a.op == "select" and {a.args[1].value, a.args[2].value} == {0, full}:
            bit: Node = a.args[0]
            return self.xor(bit, self.one) if a.args[1].number else bit
        if bits == WORD and a.op == "sum" and all(factor == ONES for _, factor in a.args):
            bit = self.neg(a)
            return bit if bit.ones <= 1 else None
        return None

    def and_(self, a: Node, b: Node) -> Node:
        if a.op == "const":
            a, b = b, a
        if a is b or (b.op == "const" and not a.ones & ~b.number):
            return a
        if whole := self._by_halves(self.and_, a, b):
            return whole
        for mask, other in ((a, b), (b, a)):
            if mask.op != "const" and (bit := self.mask_bit(mask, _width(mask, other))):
                return self.select(bit, self.zero, other)
        if a.op == "and" and b.op == a.args[1].op == "const":
            return self.and_(a.args[0], self.const(a.args[1].number & b.number))
        pair = (a, b) if b.op == "const" else _ordered(a, b)
        return self._binary("and", *pair, a.ones & b.ones)

    def or_(self, a: Node, b: Node) -> Node:
        if a is b or self.zero in (a, b):
            return b if a is self.zero else a
        if a.op == b.op == "select" and a.args[0] is b.args[0]:
            return self.select(a.args[0], *map(self.or_, a.args[1:], b.args[1:]))
        return self._binary("or", *_ordered(a, b), a.ones | b.ones)

    def xor(self, a: Node, b: Node) -> Node:
        if whole := self._by_halves(self.xor, a, b):
            return whole
        # This is how a ^ ((a ^ b) & mask) becomes a select. The later node is the masked one.
        other, masked = _ordered(a, b)
        if masked.op == "select" and masked.args[1] is self.zero:
            inner = masked.args[2]
            if inner.op == "xor" and _xor_terms(other) and _xor_terms(other) <= inner.args:
                return self.select(masked.args[0], other, self.xor(other, inner))
        constant = 0
        for part in (a, b):
            constant ^= part.number if part.op in ("const", "xor") else 0
        terms = _xor_terms(a) ^ _xor_terms(b)
        if not terms:
            return self.const(constant)
        if len(terms) == 1 and not constant:
            return next(iter(terms))
        ones = constant
        for term in terms:
            ones |= term.ones
        return self._node("xor", terms, constant, ones)

    def not_(self, a: Node, bits: int = WORD) -> Node:
        full = self.const((1 << bits) - 1)
        if a.op != "const" and (bit := self.mask_bit(a, bits)):
            return self.select(bit, full, self.zero)
        return self.truncate(self.xor(a, full), bits)

    def nonzero(self, a: Node) -> Node:
        return a if a.ones <= 1 else self.borrow(self.zero, a)

    def select(self, bit: Node, if_clear: Node, if_set: Node) -> Node:
        """Any condition but 0 counts as set."""
        bit = self.nonzero(bit)
        if bit.op == "const" or if_clear is if_set:
            return if_set if bit is self.one else if_clear
        if bit.op == "xor" and bit.number == 1:
            bit, if_clear, if_set = self.xor(bit, self.one), if_set, if_clear
        if if_clear is self.zero and if_set is self.one:
            return bit
        return self._node("select", (bit, if_clear, if_set), 0, if_clear.ones | if_set.ones)

    def by_cases(self, index: Node, pick: Callable[[int], Node]) -> Node | None:
        """`pick(index)`, if the index is a constant or a choice among constants."""
        if index.op == "const":
            return pick(index.number)
        if index.op != "select":
            return self.select(index, pick(0), pick(1)) if index.ones <= 1 else None
        if_clear, if_set = (self.by_cases(side, pick) for side in index.args[1:])
        return self.select(index.args[0], if_clear, if_set) if if_clear and if_set else None

    def half_pair(self, lanes: Sequence[Node], low: int, high: int) -> Node:
        """A word made of two 32-bit halves of the lanes, where half 2i is lane i's lower one."""
        if low % 2 == 0 and high == low + 1:
            return lanes[low // 2]
        return self.pair(*(self.halves(lanes[half // 2])[half % 2] for half in (low, high)))


def _width(a: Node, b: Node) -> int:
    return WORD if (a.ones | b.ones) >> 32 else 32


def _xor_terms(a: Node) -> frozenset[Node]:
    return frozenset(a.args if a.op in ("xor", "const") else (a,))


_MEANINGS: Mapping[str, Callable[..., int]] = {
    "const": lambda number: number,
    "mul": lambda _, a, b: a * b,
    "high": lambda count, a, b: a * b >> count,
    "carry": lambda _, a, b: a + b >> WORD,
    "borrow": lambda _, a, b: int(a < b),
    "shr": lambda count, a: a >> count,
    "and": lambda _, a, b: a & b,
    "pair": lambda _, low, high: low | high << HALF,
    "or": lambda _, a, b: a | b,
    "select": lambda _, bit, if_clear, if_set: if_set if bit else if_clear,
}


def cone(roots: Iterable[Node]) -> list[Node]:
    """Every node that the roots depend on, each after its operands."""
    seen = set(roots)
    pending = list(seen)
    while pending:
        fresh = set(pending.pop().operands) - seen
        seen |= fresh
        pending += fresh
    return sorted(seen, key=lambda node: node.index)


def evaluate(roots: Sequence[Node], inputs: Callable[[Any], int]) -> list[int]:
    """The value of each root. `inputs` gives the value of an input from its name."""
    values: dict[Node, int] = {}
    for node in cone(roots):
        number = node.number
        if node.op == "input":
            number = inputs(node.args)
        elif node.op == "sum":
            number += sum(values[term] * factor for term, factor in node.args)
        elif node.op == "xor":
            for term in node.args:
                number ^= values[term]
        else:
            number = _MEANINGS[node.op](number, *(values[each] for each in node.args))
        values[node] = number & ONES
    return [values[root] for root in roots]
