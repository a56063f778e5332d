"""What AVX2 and AVX-512 instructions mean, on 64-bit words that may each be two lanes."""

from collections.abc import Callable, Sequence
from functools import partial

from limbwright.audit.findings import Refusal
from limbwright.audit.graph import HALF, WORD, Node
from limbwright.audit.machine import Lanes
from limbwright.audit.narrow_lanes import (
    in_lanes,
    lanes_of,
    minimum,
    signed_greater,
    two_from_each,
    words_of,
)
from limbwright.audit.x86 import UNKNOWN, X86, is_vector
from limbwright.audit.x86_decoding import Bank, Instruction, Memory, Register, is_general

_MOST_LANES = 8
_MASK_BITS = 16
_LANE_BITS = {"d": HALF, "q": WORD}  # by the last letter of a mnemonic


class X86Vector(X86):
    """A vector register is eight words, and a mask register its sixteen low bits."""

    def execute(self, name: str, code: Instruction) -> None:
        graph = self.graph
        if not name.startswith(("v", "k")):
            super().execute(name, code)
        elif code.zeroes or bool(code.mask) != (name in ("vpblendmd", "vpblendmq")):
            raise Refusal("uses a mask in a way that the audit does not know")
        elif name == "vzeroupper":
            for register in self.cells.keys() & {f"zmm{number}" for number in range(16)}:
                self.cells[register] = self.cells[register][:2] + (graph.zero,) * 6
        elif name == "kmovw" and is_general(code.operands[1], 4):
            word = self.read(code, 1, allow_32=True)
            flags = (graph.truncate(graph.shr(word, lane), 1) for lane in range(_MASK_BITS))
            self.cells[_target(code, Bank.MASK).whole] = tuple(flags)
        elif name == "vptestmq":
            both = map(graph.and_, self._vector(code, 1), self._vector(code, 2))
            self._fill(_target(code, Bank.MASK).whole, list(map(graph.nonzero, both)), _MASK_BITS)
        elif name in ("vpcmpltud", "vpcmpltuq") and len(code.operands) == 3:
            bits = _LANE_BITS[name[-1]]
            a, b = (lanes_of(graph, self._vector(code, side), bits) for side in (1, 2))
            answers = list(map(partial(graph.less, bits=bits), a, b))
            self._fill(_target(code, Bank.MASK).whole, answers, _MASK_BITS)
        elif name in ("vmovdqu", "vmovdqu64", "vmovdqa", "vmovdqa64"):
            self._move(code, aligned=name.startswith("vmovdqa"))
        elif len(code.operands) > 1:
            target = _target(code, Bank.VECTOR)
            self._fill(target.whole, self._compute(name, code, target.size // 8))
        else:
            raise Refusal(UNKNOWN)

    def _fill(self, register: str, lanes: Sequence[Node], size: int = _MOST_LANES) -> None:
        self.cells[register] = (*lanes, *[self.graph.zero] * (size - len(lanes)))

    def _vector(self, code: Instruction, index: int, aligned: bool = False) -> Lanes:
        match code.operands[index]:
            case Register(whole, size, Bank.VECTOR):
                return self.lanes(whole, _MOST_LANES)[: size // 8]
            case Memory(size, broadcasts=False) if size and size % 8 == 0:
                return self.load(self.address(code), size // 8, size if aligned else 1)
        raise Refusal(UNKNOWN)

    def _move(self, code: Instruction, aligned: bool) -> None:
        lanes = self._vector(code, 1, aligned)
        if is_vector(code.operands[0]):
            self._fill(_target(code, Bank.VECTOR).whole, lanes)
        else:
            self.store(self.address(code), lanes, 8 * len(lanes) if aligned else 1)

    def _compute(self, name: str, code: Instruction, size: int) -> Sequence[Node]:
        graph, x = self.graph, partial(self._vector, code)
        last = code.operands[-1]
        number = last & 0xFF if isinstance(last, int) else None
        match name:
            case "vpaddq":
                return list(map(graph.add, x(1), x(2)))
            case "vpsubq":
                return list(map(graph.sub, x(1), x(2)))
            case "vpand" | "vpandq":
                return list(map(graph.and_, x(1), x(2)))
            case "vpxor" | "vpxorq":
                return list(map(graph.xor, x(1), x(2)))
            case "vpmuludq":
                return list(map(graph.mul_low32, x(1), x(2)))
            case "vpmadd52luq" | "vpmadd52huq":
                fused = partial(graph.madd52, high=name == "vpmadd52huq")
                return list(map(fused, x(0), x(1), x(2)))
            case "vpsllq" if number is not None and number < 64:
                return [graph.shl(lane, number) for lane in x(1)]
            case "vpsrlq" if number is not None and number < 64:
                return [graph.shr(lane, number) for lane in x(1)]
            case "vpbroadcastq":
                return [x(1)[0]] * size
            case "vpblendmd" | "vpblendmq" if code.mask:
                mask, width = self.lanes(code.mask.whole, _MASK_BITS, bits=1), _LANE_BITS[name[-1]]
                if not is_vector(code.operands[2]) and not {*mask} <= {graph.zero, graph.const(1)}:
                    raise Refusal("reads memory under a mask that may be secret")
                sides = lanes_of(graph, x(1), width), lanes_of(graph, x(2), width)
                return words_of(graph, list(map(graph.select, mask, *sides)), width)
            case "vpaddd" | "vpsubd" | "vpmulld":
                how = {"vpaddd": graph.add, "vpsubd": graph.sub, "vpmulld": graph.mul}[name]
                return in_lanes(graph, HALF, partial(how, bits=HALF), x(1), x(2))
            case "vpslld" if number is not None and number < HALF:
                return in_lanes(graph, HALF, lambda a: graph.shl(a, number, HALF), x(1))
            case "vpsrld" if number is not None and number < HALF:
                return in_lanes(graph, HALF, lambda a: graph.shr(a, number), x(1))
            case "vpminud":
                return in_lanes(graph, HALF, partial(minimum, graph, bits=HALF), x(1), x(2))
            case "vpcmpgtd" | "vpcmpgtq":
                width = _LANE_BITS[name[-1]]
                return in_lanes(
                    graph, width, partial(signed_greater, graph, bits=width), x(1), x(2)
                )
            case "vmovshdup":
                return [graph.pair(high, high) for _, high in map(graph.halves, x(1))]
            case "vshufps" if number is not None:
                return two_from_each(graph, x(1), x(2), number)
            case "vpblendvb":
                bits = [_known(graph.mask_bit(lane)) for lane in x(3)]
                return list(map(graph.select, bits, x(1), x(2)))
            case "vpunpcklqdq" | "vpunpckhqdq":
                both, upper = (x(1), x(2)), name == "vpunpckhqdq"
                return [both[lane % 2][lane - lane % 2 + upper] for lane in range(size)]
            case "vpermq" if number is None:
                source = x(2)
                return [_known(graph.by_cases(each, lambda n: source[n % size])) for each in x(1)]
            case "vpermd":
                pick = partial(self._indexed_halves, x(2))
                return [_known(graph.by_cases(each, pick)) for each in x(1)]
        if number is None:
            raise Refusal(UNKNOWN)
        return self._shuffle(name, x, number, size)

    def _indexed_halves(self, source: Lanes, indices: int) -> Node:
        halves = 2 * len(source)
        return self.graph.half_pair(source, indices % halves, (indices >> 32) % halves)

    def _shuffle(
        self, name: str, x: Callable[[int], Lanes], number: int, size: int
    ) -> Sequence[Node]:
        fields = [number >> 2 * position & 3 for position in range(4)]
        source = x(1)
        match name:
            case "vpermq":
                return [source[lane - lane % 4 + fields[lane % 4]] for lane in range(size)]
            case "vinserti128" | "vinserti32x4":
                start = 2 * (number % (size // 2))
                return source[:start] + x(2) + source[start + 2 :]
            case "vperm2i128" if not number & 0x88:  # those bits would clear a half
                source += x(2)
                return [source[2 * fields[lane - lane % 2] + lane % 2] for lane in range(size)]
            case "vpshufd":
                halves = [half - half % 4 + fields[half % 4] for half in range(2 * size)]
            case "vpblendd":
                source += x(2)
                halves = [half + 2 * size * (number >> half & 1) for half in range(2 * size)]
            case _:
                raise Refusal(UNKNOWN)
        return list(map(partial(self.graph.half_pair, source), halves[::2], halves[1::2]))


def _target(code: Instruction, bank: Bank) -> Register:
    target = code.operands[0]
    if not isinstance(target, Register) or target.bank is not bank:
        raise Refusal(UNKNOWN)
    return target


def _known(node: Node | None) -> Node:
    if node is None:
        raise Refusal("has a selector that is neither a constant nor a choice on one bit")
    return node
