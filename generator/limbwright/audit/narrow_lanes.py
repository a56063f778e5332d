"""What x86 does to 32-bit lanes, and how it compares. A vector is its 64-bit words' nodes."""

from collections.abc import Callable, Sequence

from limbwright.audit.graph import HALF, WORD, Graph, Node

Words = Sequence[Node]


def lanes_of(graph: Graph, words: Words, bits: int) -> list[Node]:
    return [*words] if bits == WORD else [half for word in words for half in graph.halves(word)]


def words_of(graph: Graph, lanes: Sequence[Node], bits: int) -> list[Node]:
    return [*lanes] if bits == WORD else list(map(graph.pair, lanes[::2], lanes[1::2]))


def in_lanes(graph: Graph, bits: int, how: Callable[..., Node], *vectors: Words) -> list[Node]:
    """`how` takes a lane of each, and must give no more than so many bits."""
    return words_of(graph, list(map(how, *(lanes_of(graph, x, bits) for x in vectors))), bits)


def minimum(graph: Graph, a: Node, b: Node, bits: int) -> Node:
    return graph.select(graph.less(b, a, bits), a, b)


def mask_of(graph: Graph, bit: Node, bits: int) -> Node:
    return graph.select(bit, graph.zero, graph.const((1 << bits) - 1))


def signed_greater(graph: Graph, a: Node, b: Node, bits: int) -> Node:
    """A mask. Flipping the top bit, by adding it or by xor, turns signed order into unsigned."""
    flip, top = graph.add if bits == WORD else graph.xor, graph.const(1 << bits - 1)
    return mask_of(graph, graph.less(flip(b, top), flip(a, top), bits), bits)


def two_from_each(graph: Graph, a: Words, b: Words, pattern: int) -> list[Node]:
    """shufps: in each group of four lanes, two of a's and then two of b's."""
    sides = lanes_of(graph, a, HALF), lanes_of(graph, b, HALF)
    places = ((i // 4 * 4, i % 4) for i in range(2 * len(a)))
    chosen = [sides[own // 2][group + (pattern >> 2 * own & 3)] for group, own in places]
    return words_of(graph, chosen, HALF)
