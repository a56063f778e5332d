"""Normalisation keeps values: random programs run on nodes and on plain numbers side by side."""

import random

import pytest

from limbwright.audit import wide
from limbwright.audit.graph import ONES, Graph, evaluate

M32, M52 = 2**32 - 1, 2**52 - 1
EDGES = [0, 1, 2, 19, M32, 2**32, M52, 2**63, ONES - 1, ONES]


def _mask(g, bit, bits=64):
    return g.neg(g.truncate(bit, 1), bits)


def _mask32(g, bit):
    return g.select(g.truncate(bit, 1), g.zero, g.const(M32))


def _by_masks(g, mask, a, b, bits=64):
    return g.or_(g.and_(a, g.not_(mask, bits)), g.and_(b, mask))


def _halves(a, b, low, high):
    both = a | b << 64
    return both >> 32 * low & M32 | (both >> 32 * high & M32) << 32


# Each takes three operands and a count from 0 to 63.
OPERATIONS = [
    (lambda g, a, b, c, n: g.add(a, b), lambda a, b, c, n: a + b),
    (lambda g, a, b, c, n: g.sub(a, b), lambda a, b, c, n: a - b),
    (lambda g, a, b, c, n: g.sub(a, b, 32), lambda a, b, c, n: a - b & M32),
    (lambda g, a, b, c, n: g.neg(a), lambda a, b, c, n: -a),
    (lambda g, a, b, c, n: g.mul(a, b), lambda a, b, c, n: a * b),
    (lambda g, a, b, c, n: g.mul_high(a, b), lambda a, b, c, n: a * b >> 64),
    (lambda g, a, b, c, n: g.mul_low32(a, b), lambda a, b, c, n: (a & M32) * (b & M32)),
    (lambda g, a, b, c, n: g.madd52(c, a, b, False), lambda a, b, c, n: c + (a * b & M52)),
    (
        lambda g, a, b, c, n: g.madd52(c, a, b, True),
        lambda a, b, c, n: c + ((a & M52) * (b & M52) >> 52),
    ),
    (lambda g, a, b, c, n: g.add_carry(a, b, c)[0], lambda a, b, c, n: a + b + c),
    (lambda g, a, b, c, n: g.add_carry(a, b, c)[1], lambda a, b, c, n: a + b + c >> 64),
    (lambda g, a, b, c, n: g.sub_borrow(a, b, c)[1], lambda a, b, c, n: -(a - b - c >> 64)),
    (
        lambda g, a, b, c, n: g.add_carry(a, b, g.shr(c, 63))[1],
        lambda a, b, c, n: a + b + (c >> 63) >> 64,
    ),
    (
        lambda g, a, b, c, n: g.sub_borrow(a, b, g.shr(c, 63))[1],
        lambda a, b, c, n: int(a < b + (c >> 63)),
    ),
    (lambda g, a, b, c, n: g.shl(a, n), lambda a, b, c, n: a << n),
    (lambda g, a, b, c, n: g.shr(a, n), lambda a, b, c, n: a >> n),
    (lambda g, a, b, c, n: g.funnel(a, b, n), lambda a, b, c, n: (a << 64 | b) >> n),
    (lambda g, a, b, c, n: g.truncate(a, n), lambda a, b, c, n: a % 2**n),
    (lambda g, a, b, c, n: g.and_(a, b), lambda a, b, c, n: a & b),
    (lambda g, a, b, c, n: g.or_(a, b), lambda a, b, c, n: a | b),
    (lambda g, a, b, c, n: g.xor(a, b), lambda a, b, c, n: a ^ b),
    (lambda g, a, b, c, n: g.not_(a), lambda a, b, c, n: ~a),
    (lambda g, a, b, c, n: g.not_(a, 32), lambda a, b, c, n: ~a & M32),
    (lambda g, a, b, c, n: g.nonzero(a), lambda a, b, c, n: int(a != 0)),
    (lambda g, a, b, c, n: g.select(c, a, b), lambda a, b, c, n: b if c else a),
    (lambda g, a, b, c, n: g.xor(g.nonzero(a), g.one), lambda a, b, c, n: int(a == 0)),
    (lambda g, a, b, c, n: _mask(g, a), lambda a, b, c, n: -(a & 1)),
    (lambda g, a, b, c, n: _mask32(g, a), lambda a, b, c, n: (a & 1) * M32),
    (lambda g, a, b, c, n: _by_masks(g, _mask(g, c), a, b), lambda a, b, c, n: b if c & 1 else a),
    (
        lambda g, a, b, c, n: _by_masks(g, _mask32(g, c), a, b, 32),
        lambda a, b, c, n: (b if c & 1 else a) & M32,
    ),
    (
        lambda g, a, b, c, n: g.xor(a, g.and_(g.xor(a, b), _mask(g, c))),
        lambda a, b, c, n: b if c & 1 else a,
    ),
    (
        lambda g, a, b, c, n: g.half_pair([a, b], n % 4, n // 4 % 4),
        lambda a, b, c, n: _halves(a, b, n % 4, n // 4 % 4),
    ),
]


def _number(rng):
    return rng.choice([rng.choice(EDGES), rng.getrandbits(64), rng.getrandbits(rng.randint(1, 64))])


def _mismatches(graph_type, seed):
    """Nodes whose value, or whose claim about possible bits, is wrong."""
    rng, graph = random.Random(seed), graph_type()
    widths = (64, 64, 32, 1)
    points = [[_number(rng) % 2**bits for bits in widths] for _ in range(6)]
    nodes = [graph.input(name, bits) for name, bits in enumerate(widths)]
    values = list(zip(*points, strict=True))
    for number in (_number(rng) for _ in range(3)):
        nodes.append(graph.const(number))
        values.append([number] * len(points))
    for _ in range(25):
        (on_nodes, on_numbers), count = rng.choice(OPERATIONS), rng.randrange(64)
        picks = [-rng.randint(1, rng.choice((3, len(nodes)))) for _ in range(3)]
        nodes.append(on_nodes(graph, *(nodes[at] for at in picks), count))
        columns = zip(*(values[at] for at in picks), strict=True)
        values.append([on_numbers(*column, count) & ONES for column in columns])
    return [
        node
        for at, point in enumerate(points)
        for node, got, row in zip(nodes, evaluate(nodes, point.__getitem__), values, strict=True)
        if got != row[at] or got & ~node.ones
    ]


def test_random_programs_keep_their_values():
    assert [seed for seed in range(1500) if _mismatches(Graph, seed)] == []


def test_an_unsound_rule_is_caught():
    class Careless(Graph):
        def add_carry(self, a, b, carry=None):
            low, out = super().add_carry(a, b, carry)
            return low, self.assume_bit(out)  # false if the third operand is a whole word

    assert any(_mismatches(Careless, seed) for seed in range(1500))


@pytest.mark.parametrize(
    ("on_pairs", "on_numbers"),
    [
        (wide.add, int.__add__),
        (wide.sub, int.__sub__),
        (wide.mul, int.__mul__),
        (wide.and_, int.__and__),
        (wide.or_, int.__or__),
        (wide.xor, int.__xor__),
        (wide.shl, int.__lshift__),
        (wide.shr, int.__rshift__),
    ],
)
def test_pairs_compute_modulo_2_to_the_128(on_pairs, on_numbers):
    rng, graph = random.Random(0), Graph()
    a, b = (wide.Wide(graph.input(at), graph.input(at + 1)) for at in (0, 2))
    for count in range(128):
        words, shifts = [_number(rng) for _ in range(4)], on_pairs in (wide.shl, wide.shr)
        low, high = evaluate(on_pairs(graph, a, count if shifts else b), words.__getitem__)
        right = count if shifts else words[2] | words[3] << 64
        assert low | high << 64 == on_numbers(words[0] | words[1] << 64, right) % 2**128


def test_spellings_of_one_value_meet():
    g = Graph()
    a, b, c, bit = g.input("a"), g.input("b"), g.input("c"), g.input("bit", 1)
    assert g.add(g.add(a, b), c) is g.add(a, g.add(c, b))
    assert g.mul(a, b) is g.mul(b, a)
    assert g.shl(a, 1) is g.add(a, a)
    assert _by_masks(g, _mask(g, bit), a, b) is g.select(bit, a, b)
    assert g.xor(a, g.and_(g.xor(a, b), _mask(g, bit))) is g.select(bit, a, b)
    in_c = wide.add(g, wide.add(g, wide.extend(g, a), wide.extend(g, b)), wide.extend(g, bit))
    assert tuple(in_c) == g.add_carry(b, a, bit)
    assert g.sub(a, b) is not g.sub(b, a)
    assert g.unknown("rax") is not g.unknown("rax")
