"""128-bit values as pairs of nodes, in the form that add and adc on register pairs also reach."""

from typing import NamedTuple

from limbwright.audit.graph import WORD, Graph, Node


class Wide(NamedTuple):
    low: Node
    high: Node


def const(graph: Graph, number: int) -> Wide:
    return Wide(graph.const(number), graph.const(number >> WORD))


def extend(graph: Graph, word: Node) -> Wide:
    return Wide(word, graph.zero)


def add(graph: Graph, a: Wide, b: Wide) -> Wide:
    low, carry = graph.add_carry(a.low, b.low)
    return Wide(low, graph.linear(((a.high, 1), (b.high, 1), (carry, 1))))


def sub(graph: Graph, a: Wide, b: Wide) -> Wide:
    low, borrow = graph.sub_borrow(a.low, b.low)
    return Wide(low, graph.linear(((a.high, 1), (b.high, -1), (borrow, -1))))


def mul(graph: Graph, a: Wide, b: Wide) -> Wide:
    parts = graph.mul_high(a.low, b.low), graph.mul(a.high, b.low), graph.mul(a.low, b.high)
    return Wide(graph.mul(a.low, b.low), graph.linear((part, 1) for part in parts))


def and_(graph: Graph, a: Wide, b: Wide) -> Wide:
    return Wide(*map(graph.and_, a, b))


def or_(graph: Graph, a: Wide, b: Wide) -> Wide:
    return Wide(*map(graph.or_, a, b))


def xor(graph: Graph, a: Wide, b: Wide) -> Wide:
    return Wide(*map(graph.xor, a, b))


def shl(graph: Graph, a: Wide, count: int) -> Wide:
    if count >= WORD:
        return Wide(graph.zero, graph.shl(a.low, count - WORD))
    return Wide(graph.shl(a.low, count), graph.funnel(a.high, a.low, WORD - count))


def shr(graph: Graph, a: Wide, count: int) -> Wide:
    if count >= WORD:
        return Wide(graph.shr(a.high, count - WORD), graph.zero)
    return Wide(graph.funnel(a.high, a.low, count), graph.shr(a.high, count))
