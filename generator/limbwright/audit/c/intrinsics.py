"""The audit's own meanings of the vector intrinsics. A vector is a tuple of its lanes' nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from limbwright.audit.c.parsing import VECTOR_TYPES
from limbwright.audit.c.values import INT, LONG, UINT, UNSIGNED, Opaque, Type, require
from limbwright.audit.findings import Refusal
from limbwright.audit.graph import HALF, WORD, Graph, Node
from limbwright.audit.narrow_lanes import (
    in_lanes,
    lanes_of,
    mask_of,
    minimum,
    signed_greater,
    two_from_each,
    words_of,
)

Lanes = Sequence[Node]
MASK = VECTOR_TYPES["__mmask8"]
_NARROW, _BROAD = VECTOR_TYPES["uint32x2_t"], VECTOR_TYPES["uint64x2_t"]
_DENSE = VECTOR_TYPES["uint32x4_t"]


@dataclass(frozen=True)
class Intrinsic:
    result: Type
    parameters: tuple[Type, ...]  # an int is an immediate, which must be public
    meaning: Callable[..., Any]  # takes the graph, then the arguments


@dataclass(frozen=True)
class Transfer:
    """A load or a store of adjacent words."""

    vector: Opaque
    bits: int
    stores: bool


INTRINSICS: dict[str, Intrinsic] = {}
TRANSFERS = {
    "vld1_u32": Transfer(_NARROW, 32, False),
    "vst1_u32": Transfer(_NARROW, 32, True),
    "vld1q_u32": Transfer(_DENSE, 32, False),
    "vst1q_u32": Transfer(_DENSE, 32, True),
}


def _define(name: str, result: Type, parameters: Sequence[Type], how: Callable[..., Any]) -> None:
    INTRINSICS[name] = Intrinsic(result, tuple(parameters), how)


def _each(how: Callable[..., Node]) -> Callable[..., Lanes]:
    """Lane by lane, with any immediate passed to every lane."""

    def meaning(graph: Graph, *arguments: Any) -> Lanes:
        return [
            how(graph, *(each if isinstance(each, int) else each[lane] for each in arguments))
            for lane in range(len(arguments[0]))
        ]

    return meaning


def _within(number: int, low: int, high: int) -> int:
    require(low <= number <= high, f"the immediate {number} is out of range")
    return number


def _by_mask(graph: Graph, mask: Node, if_clear: Node, if_set: Node, bits: int = 64) -> Node:
    bit = graph.mask_bit(mask, bits)
    if bit is None:
        raise Refusal("a mask is not known to be zero or all ones")
    return graph.select(bit, if_clear, if_set)


def _gather(graph: Graph, indices: Lanes, pick: Callable[[int], Node]) -> Lanes:
    lanes = [graph.by_cases(index, pick) for index in indices]
    require(all(lanes), "a permutation is not a choice among constant ones")
    return [lane for lane in lanes if lane]


def _halves(graph: Graph, source: Lanes, halves: Sequence[int]) -> Lanes:
    return [graph.half_pair(source, *halves[i : i + 2]) for i in range(0, len(halves), 2)]


def _in_fours(pattern: int, length: int) -> list[int]:
    """Two bits of the pattern pick each item from its own group of four."""
    return [i // 4 * 4 + (_within(pattern, 0, 255) >> 2 * (i % 4) & 3) for i in range(length)]


def _x86(prefix: str, lanes: int) -> None:
    bits = 64 * lanes
    v, x = VECTOR_TYPES[f"__m{bits}i"], "x" * (lanes < 8)
    TRANSFERS[f"{prefix}_loadu_si{bits}"] = Transfer(v, 64, False)
    TRANSFERS[f"{prefix}_storeu_si{bits}"] = Transfer(v, 64, True)

    def define(name: str, parameters: Sequence[Type], how: Callable[..., Lanes]) -> None:
        _define(f"{prefix}_{name}", v, parameters, how)

    define(f"set1_epi64{x}", [LONG], lambda g, word: [word] * lanes)
    define(f"set_epi64{x}", [LONG] * lanes, lambda g, *words: words[::-1])
    define("add_epi64", [v, v], _each(Graph.add))
    define("sub_epi64", [v, v], _each(Graph.sub))
    define("mul_epu32", [v, v], _each(Graph.mul_low32))
    define(f"and_si{bits}", [v, v], _each(Graph.and_))
    define(f"or_si{bits}", [v, v], _each(Graph.or_))
    define(f"xor_si{bits}", [v, v], _each(Graph.xor))
    define(f"andnot_si{bits}", [v, v], _each(lambda g, a, b: g.and_(g.not_(a), b)))
    define("slli_epi64", [v, INT], _each(lambda g, a, n: g.shl(a, _within(n, 0, 63))))
    define("srli_epi64", [v, INT], _each(lambda g, a, n: g.shr(a, _within(n, 0, 63))))
    define("shuffle_epi32", [v, INT], lambda g, a, n: _halves(g, a, _in_fours(n, 2 * lanes)))
    define("madd52lo_epu64", [v, v, v], _each(lambda g, s, a, b: g.madd52(s, a, b, high=False)))
    define("madd52hi_epu64", [v, v, v], _each(lambda g, s, a, b: g.madd52(s, a, b, high=True)))
    # Bits of a mask above the number of lanes are ignored.
    define("mask_blend_epi64", [MASK, v, v], lambda g, k, a, b: list(map(g.select, k, a, b)))
    _define(
        f"{prefix}_test_epi64_mask",
        MASK,
        [v, v],
        lambda g, a, b: [*map(g.nonzero, map(g.and_, a, b)), *[g.zero] * (8 - lanes)],
    )
    if lanes < 8:
        define("blendv_epi8", [v, v, v], _each(lambda g, a, b, mask: _by_mask(g, mask, a, b)))
        define(
            "blend_epi32",
            [v, v, INT],
            lambda g, a, b, n: _halves(
                g,
                [*a, *b],
                [i + 2 * lanes * (_within(n, 0, 255) >> i & 1) for i in range(2 * lanes)],
            ),
        )
    if lanes > 2:
        define(
            "permute4x64_epi64" if lanes == 4 else "permutex_epi64",
            [v, INT],
            lambda g, a, n: [a[i] for i in _in_fours(n, lanes)],
        )
        define("permutexvar_epi64", [v, v], lambda g, i, a: _gather(g, i, lambda n: a[n % lanes]))
    if lanes == 4:
        define(
            "permutevar8x32_epi32",
            [v, v],
            lambda g, a, i: _gather(g, i, lambda n: g.half_pair(a, n & 7, n >> 32 & 7)),
        )
    if lanes == 2:
        doubles = VECTOR_TYPES["__m128d"]
        define("castpd_si128", [doubles], lambda g, a: a)
        _define("_mm_castsi128_pd", doubles, [v], lambda g, a: a)
        _define("_mm_move_sd", doubles, [doubles, doubles], lambda g, a, b: [b[0], a[1]])


def _x86_dense(prefix: str, words: int) -> None:
    """On 32-bit lanes, and comparisons. A type with no name in C can only be passed straight on."""
    size = 64 * words
    v, floats = VECTOR_TYPES[f"__m{size}i"], Opaque(f"__m{size}", 8 * words)

    def define(name: str, bits: int, how: Callable[..., Node]) -> None:
        def meaning(g: Graph, a: Lanes, b: Lanes) -> Lanes:
            return in_lanes(g, bits, lambda x, y: how(g, x, y, bits), a, b)

        _define(f"{prefix}_{name}{bits}", v, [v, v], meaning)

    def shift(name: str, how: Callable[[Graph, Node, int], Node]) -> None:
        def meaning(g: Graph, a: Lanes, count: int) -> Lanes:
            return in_lanes(g, HALF, lambda x: how(g, x, _within(count, 0, HALF - 1)), a)

        _define(f"{prefix}_{name}_epi32", v, [v, INT], meaning)

    def repeated(g: Graph, number: int) -> Lanes:
        return [g.pair(g.const(number), g.const(number))] * words

    def shuffled(g: Graph, a: Lanes, b: Lanes, pattern: int) -> Lanes:
        return two_from_each(g, a, b, _within(pattern, 0, 255))

    for name, how in (("add", Graph.add), ("sub", Graph.sub), ("mullo", Graph.mul)):
        define(f"{name}_epi", HALF, how)
    define("min_epu", HALF, minimum)
    shift("slli", lambda g, x, count: g.shl(x, count, HALF))
    shift("srli", Graph.shr)
    _define(f"{prefix}_set1_epi32", v, [INT], repeated)
    _define(f"{prefix}_castsi{size}_ps", floats, [v], lambda g, a: a)
    _define(f"{prefix}_castps_si{size}", v, [floats], lambda g, a: a)
    _define(f"{prefix}_shuffle_ps", floats, [floats, floats, INT], shuffled)
    for bits in (HALF, WORD):
        if words < 8:
            define("cmpgt_epi", bits, signed_greater)
        else:
            _x86_comparison(v, bits)


def _x86_comparison(v: Opaque, bits: int) -> None:
    answers = Opaque(f"a comparison of {bits}-bit lanes", 2)

    def less(g: Graph, a: Lanes, b: Lanes) -> Lanes:
        return list(map(partial(g.less, bits=bits), lanes_of(g, a, bits), lanes_of(g, b, bits)))

    def kept(g: Graph, mask: Lanes, a: Lanes) -> Lanes:
        pairs = zip(mask, lanes_of(g, a, bits), strict=True)
        return words_of(g, [g.select(bit, g.zero, lane) for bit, lane in pairs], bits)

    _define(f"_mm512_cmplt_epu{bits}_mask", answers, [v, v], less)
    _define(f"_mm512_maskz_mov_epi{bits}", v, [answers, v], kept)


def _neon_dense(v: Opaque) -> None:
    """Four 32-bit lanes."""

    def define(name: str, how: Callable[..., Node]) -> None:
        _define(f"{name}q_u32", v, [v, v], _each(lambda g, a, b: how(g, a, b, HALF)))

    for name, how in (("vadd", Graph.add), ("vsub", Graph.sub), ("vmul", Graph.mul)):
        define(name, how)
    define("vmin", minimum)
    define("vclt", lambda g, a, b, bits: mask_of(g, g.less(a, b, bits), bits))
    _define("vandq_u32", v, [v, v], _each(Graph.and_))
    _define("vdupq_n_u32", v, [UNSIGNED], lambda g, a: [a] * 4)
    _define("vshlq_n_u32", v, [v, INT], _each(lambda g, a, n: g.shl(a, _within(n, 0, 31), HALF)))
    _define("vshrq_n_u32", v, [v, INT], _each(lambda g, a, n: g.shr(a, _within(n, 1, HALF))))
    _define("vget_low_u32", _NARROW, [v], lambda g, a: a[:2])
    _define("vget_high_u32", _NARROW, [v], lambda g, a: a[2:])
    _define("vreinterpretq_u32_u64", v, [_BROAD], lambda g, a: lanes_of(g, a, HALF))
    _define("vuzp1q_u32", v, [v, v], lambda g, a, b: [*a, *b][::2])
    _define("vuzp2q_u32", v, [v, v], lambda g, a, b: [*a, *b][1::2])


def _with_lane(vector: Lanes, lane: int, word: Node) -> Lanes:
    return [word, vector[1]] if _within(lane, 0, 1) == 0 else [vector[0], word]


def _neon(v: Opaque, bits: int) -> None:
    q, word = ("q", UINT[64]) if bits == 64 else ("", UNSIGNED)

    def define(stem: str, kind: str, parameters: Sequence[Type], how: Callable[..., Lanes]) -> None:
        _define(f"{stem}{q}{kind}_u{bits}", v, parameters, how)

    define("vdup", "_n", [word], lambda g, a: [a, a])
    define("vadd", "", [v, v], _each(lambda g, a, b: g.add(a, b, bits)))
    define("vsub", "", [v, v], _each(lambda g, a, b: g.sub(a, b, bits)))
    define("vand", "", [v, v], _each(Graph.and_))
    define("veor", "", [v, v], _each(Graph.xor))
    define("vshl", "_n", [v, INT], _each(lambda g, a, n: g.shl(a, _within(n, 0, bits - 1), bits)))
    define("vshr", "_n", [v, INT], _each(lambda g, a, n: g.shr(a, _within(n, 1, bits))))
    define("vbsl", "", [v, v, v], _each(lambda g, mask, a, b: _by_mask(g, mask, b, a, bits)))
    define(
        "vtst",
        "",
        [v, v],
        _each(lambda g, a, b: g.select(g.and_(a, b), g.zero, g.const((1 << bits) - 1))),
    )
    define("vext", "", [v, v, INT], lambda g, a, b, n: [*a, *b][_within(n, 0, 1) :][:2])
    define("vset", "_lane", [word, v, INT], lambda g, a, into, n: _with_lane(into, n, a))
    define("vdup", f"_lane{q}", [v, INT], lambda g, a, n: [a[_within(n, 0, 1)]] * 2)
    define(
        "vcopy",
        f"_lane{q}",
        [v, INT, v, INT],
        lambda g, into, n, a, m: _with_lane(into, n, a[_within(m, 0, 1)]),
    )


for _prefix, _lanes in (("_mm", 2), ("_mm256", 4), ("_mm512", 8)):
    _x86(_prefix, _lanes)
    _x86_dense(_prefix, _lanes)
_neon_dense(_DENSE)
_neon(_NARROW, 32)
_neon(_BROAD, 64)
_SINGLE = Opaque("uint64x1_t", 8)
_define("vcreate_u64", _SINGLE, [UINT[64]], lambda g, a: [a])
_define("vcombine_u64", _BROAD, [_SINGLE, _SINGLE], lambda g, low, high: [*low, *high])
_define("vmul_u32", _NARROW, [_NARROW, _NARROW], _each(lambda g, a, b: g.mul(a, b, 32)))
_define("vmull_u32", _BROAD, [_NARROW, _NARROW], _each(Graph.mul))
_define("vmovl_u32", _BROAD, [_NARROW], lambda g, a: a)
_define("vmovn_u64", _NARROW, [_BROAD], _each(lambda g, a: g.truncate(a, 32)))
