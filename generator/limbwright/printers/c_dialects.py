"""How each operation is spelled in portable C and in each family of intrinsics."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from limbwright.backend.shuffles import pair_shuffle, quad_shuffle
from limbwright.ir.operations import Code, Operation
from limbwright.targets import Target

# Their first operand is cast to double width, or is a function's argument.
_TYPED_ANYWAY = (Code.MUL_WIDE, Code.MUL_PAIR, Code.ADD_CARRY, Code.SUB_BORROW, Code.SELECT)


def literal(number: int) -> str:
    return str(number) if number < 1024 else hex(number)


@dataclass(frozen=True)
class Barrier:
    """A function that hides a value from the optimiser. `c_support.py` defines it."""

    name: str
    c_type: str
    constraint: str  # the class of register, as inline assembly spells it
    attribute: str = ""


def target_attribute(features: Sequence[str]) -> str:
    return f'__attribute__((target("{",".join(features)}")))' if features else ""


class Dialect(ABC):
    """Operands arrive as C expressions that need no further parentheses."""

    mask_barrier: Barrier | None = None  # hides the vector of masks that a TEST makes
    tests_bits = True  # whether a TEST is needed, or a bit serves as a flag as it is

    @abstractmethod
    def type(self, bits: int) -> str: ...

    @abstractmethod
    def constant(self, lanes: Sequence[int], bits: int) -> str: ...

    @abstractmethod
    def load(self, array: str, index: int, shared: bool) -> str: ...

    @abstractmethod
    def store(self, array: str, index: int, value: str) -> str: ...

    @abstractmethod
    def spell(self, operation: Operation, x: Sequence[str]) -> str:
        """For an operation with two results, an expression of double width that holds both."""


class Portable(Dialect):
    tests_bits = False

    def __init__(self, word: int, prefix: str) -> None:
        self.word = word
        self.uint128 = f"{prefix}lw_uint128"
        self.select = f"{prefix}lw_select{word}"
        self._prefix = prefix

    def helper(self, name: str, *arguments: str) -> str:
        """A call of one of those in `c_products.py`."""
        return f"{self._prefix}lw_{name}({', '.join(arguments)})"

    def type(self, bits: int) -> str:
        return self.uint128 if bits == 128 else f"uint{max(bits, self.word)}_t"

    def constant(self, lanes: Sequence[int], bits: int) -> str:
        upper, lower = divmod(lanes[0], 1 << 64)
        if upper:
            return f"(({self.uint128}){literal(upper)}u << 64 | {literal(lower)}u)"
        # By its size and not its type, so that a mask looks the same wherever it is used.
        return f"UINT64_C({literal(lower)})" if lower >> 32 else f"{literal(lower)}u"

    def load(self, array: str, index: int, shared: bool) -> str:
        return f"{array}[{index}]"

    def store(self, array: str, index: int, value: str) -> str:
        return f"{array}[{index}] = {value}"

    def spell(self, operation: Operation, x: Sequence[str]) -> str:
        code, count = operation.code, operation.imm[0] if operation.imm else 0
        wide = f"({self.type(2 * self.word)})"
        bits = operation.operands[0].bits
        if self.word == 32 and code in (Code.MUL_WIDE, Code.MUL_PAIR):
            return self.helper("mul", *x)
        if self.word == 32 and code is Code.MUL and bits == 64:
            return self.helper("mul64", *x)
        if code not in _TYPED_ANYWAY:
            x = [self._at_width(x[0], bits), *x[1:]]
        match code:
            case Code.ADD | Code.SUB | Code.MUL | Code.AND | Code.XOR:
                sign = {"add": "+", "sub": "-", "mul": "*", "and": "&", "xor": "^"}[code.value]
                return f"{x[0]} {sign} {x[1]}"
            case Code.SHL | Code.SHR:
                return f"{x[0]} {'<<' if code is Code.SHL else '>>'} {count}"
            case Code.FUNNEL if x[1] == "0u":
                return f"{x[0]} << {self.word - count}"
            case Code.FUNNEL:
                return f"{x[0]} << {self.word - count} | {self._at_width(x[1], bits)} >> {count}"
            case Code.WIDEN | Code.NARROW:
                return f"({self.type(operation.results[0].bits)}){x[0]}"
            case Code.MUL_WIDE | Code.MUL_PAIR:
                return f"{wide}{x[0]} * {x[1]}"
            case Code.ADD_CARRY | Code.SUB_BORROW:
                terms = [x[0], *(term for term in x[1:] if term != "0u")]
                return wide + (" + " if code is Code.ADD_CARRY else " - ").join(terms)
            case Code.SELECT:
                return f"{self.select}({', '.join(x)})"
        raise ValueError(f"{code} has no scalar form")

    def _at_width(self, text: str, bits: int) -> str:
        """A literal has C's own width, and not that of the value which it stands for."""
        is_narrow = text[0].isdigit() or (text.startswith("UINT64_C") and bits > 64)
        return f"({self.type(bits)}){text}" if is_narrow else text


class X86Intrinsics(Dialect):
    def __init__(self, target: Target, lanes: int, prefix: str) -> None:
        self.lanes = lanes
        self.evex = target.isa == "avx512"
        self.baseline = target.isa == "sse2"
        self.bits = 64 * lanes
        self.stem = "_mm" if lanes == 2 else f"_mm{self.bits}"
        self.hide = f"{prefix}lw_hide{self.bits}"
        attribute = target_attribute(target.features[:1])
        self.mask_barrier = Barrier(self.hide, self.type(64), "x", attribute)

    def call(self, name: str, *arguments: object) -> str:
        return f"{self.stem}_{name}({', '.join(map(str, arguments))})"

    def type(self, bits: int) -> str:
        return f"__m{self.bits}i"

    def constant(self, lanes: Sequence[int], bits: int) -> str:
        signed = [
            str(n - 2**64) if n > 2**64 - 1024 else f"{'(long long)' * (n >> 63)}{literal(n)}"
            for n in lanes
        ]
        suffix = "epi64" if self.lanes == 8 else "epi64x"
        return self.call(f"set{'1' * (len(lanes) == 1)}_{suffix}", *reversed(signed))

    def load(self, array: str, index: int, shared: bool) -> str:
        if shared:
            return self.call(f"set1_epi64{'x' * (self.lanes < 8)}", f"(long long){array}[{index}]")
        return self.call(f"loadu_si{self.bits}", f"(const __m{self.bits}i *){array} + {index}")

    def store(self, array: str, index: int, value: str) -> str:
        return self.call(f"storeu_si{self.bits}", f"(__m{self.bits}i *){array} + {index}", value)

    def spell(self, operation: Operation, x: Sequence[str]) -> str:
        code, imm = operation.code, operation.imm
        match code:
            case Code.ADD | Code.SUB:
                return self.call(f"{code.value}_epi64", *x)
            case Code.AND | Code.XOR:
                return self.call(f"{code.value}_si{self.bits}", *x)
            case Code.SHL | Code.SHR:
                return self.call("slli_epi64" if code is Code.SHL else "srli_epi64", x[0], imm[0])
            case Code.MUL_LOW32:
                return self.call("mul_epu32", *x)
            case Code.MADD52_LOW | Code.MADD52_HIGH:
                return self.call(f"madd52{'lo' if code is Code.MADD52_LOW else 'hi'}_epu64", *x)
            case Code.TEST:
                return f"{self.hide}({self.call('sub_epi64', self.constant([0], 64), x[0])})"
            case Code.SELECT:
                return self._select(*x)
            case Code.BLEND:
                return self._blend(imm, *x)
            case Code.PERMUTE:
                return self._permute(imm, x[0])
            case Code.PERMUTE_IF:
                return self._permute_if(imm, *x)
        raise ValueError(f"{code} has no vector form")

    def _select(self, flag: str, if_clear: str, if_set: str) -> str:
        """Never by a mask register, or a compiler could load an operand under the secret."""
        if not self.baseline and not self.evex:
            return self.call("blendv_epi8", if_clear, if_set, flag)
        kept = self.call(f"andnot_si{self.bits}", flag, if_clear)
        return self.call(f"or_si{self.bits}", kept, self.call(f"and_si{self.bits}", flag, if_set))

    def _blend(self, sides: Sequence[int], a: str, b: str) -> str:
        if self.baseline:
            upper, lower = (f"_mm_castsi128_pd({(a, b)[side]})" for side in reversed(sides))
            return f"_mm_castpd_si128(_mm_move_sd({upper}, {lower}))"
        if self.lanes == 8:
            return self.call(
                "mask_blend_epi64", hex(sum(s << i for i, s in enumerate(sides))), a, b
            )
        return self.call("blend_epi32", a, b, hex(sum(3 * s << 2 * i for i, s in enumerate(sides))))

    def _permute(self, sources: Sequence[int], a: str) -> str:
        if (pattern := pair_shuffle(sources)) is not None:
            return self.call(
                "shuffle_epi32", a, f"{'(_MM_PERM_ENUM)' * (self.lanes == 8)}{pattern:#x}"
            )
        if (pattern := quad_shuffle(sources)) is not None:
            return self.call(
                "permute4x64_epi64" if self.lanes == 4 else "permutex_epi64", a, hex(pattern)
            )
        return self.call("permutexvar_epi64", self.constant(sources, 64), a)

    def _permute_if(self, imm: Sequence[int], flag: str, a: str) -> str:
        # Without AVX-512 the permutation moves 32-bit halves, so each lane has two indices.
        indices = [n if self.evex else 2 * n + (2 * n + 1 << 32) for n in imm]
        sides = (self.constant(part, 64) for part in (indices[: self.lanes], indices[self.lanes :]))
        if self.evex:
            return self.call("permutexvar_epi64", self._select(flag, *sides), a)
        return self.call("permutevar8x32_epi32", a, self._select(flag, *sides))


class Neon(Dialect):
    """Two 32-bit limbs in a 64-bit register, and their two columns in a 128-bit one."""

    unsigned = "u"  # a literal's suffix

    def __init__(self, prefix: str) -> None:
        self.hide = f"{prefix}lw_hide64"
        self.mask_barrier = Barrier(self.hide, self.type(32), "w")

    def type(self, bits: int) -> str:
        return "uint64x2_t" if bits == 64 else "uint32x2_t"

    def constant(self, lanes: Sequence[int], bits: int) -> str:
        numbers = [literal(n) + self.unsigned for n in lanes]
        if len(lanes) == 1:
            return f"vdupq_n_u64({numbers[0]})" if bits == 64 else f"vdup_n_u32({numbers[0]})"
        if bits == 64:
            return f"vcombine_u64(vcreate_u64({numbers[0]}), vcreate_u64({numbers[1]}))"
        return f"vset_lane_u32({numbers[1]}, vdup_n_u32({numbers[0]}), 1)"

    def load(self, array: str, index: int, shared: bool) -> str:
        return f"vdup_n_u32({array}[{index}])" if shared else f"vld1_u32({array} + {2 * index})"

    def store(self, array: str, index: int, value: str) -> str:
        return f"vst1_u32({array} + {2 * index}, {value})"

    def spell(self, operation: Operation, x: Sequence[str]) -> str:
        code, imm = operation.code, operation.imm
        bits = operation.operands[-1].bits

        def call(stem: str, *arguments: object, kind: str = "") -> str:
            return f"{stem}{'q' * (bits == 64)}{kind}_u{bits}({', '.join(map(str, arguments))})"

        match code:
            case Code.ADD | Code.SUB | Code.AND | Code.MUL:
                return call(f"v{code.value}", *x)
            case Code.XOR:
                return call("veor", *x)
            case Code.SHL | Code.SHR:
                return call(f"v{code.value}", x[0], imm[0], kind="_n")
            case Code.WIDEN:
                return call("vmovl", *x)
            case Code.NARROW:
                return f"vmovn_u64({x[0]})"
            case Code.MUL_WIDE:
                return call("vmull", *x)
            case Code.TEST:
                return f"{self.hide}(vtst_u32({x[0]}, {x[0]}))"
            case Code.SELECT:
                return call("vbsl", x[0], x[2], x[1])
            case Code.PERMUTE if imm[0] == imm[1]:
                return call("vdup", x[0], imm[0], kind="_laneq" if bits == 64 else "_lane")
            case Code.PERMUTE:
                return call("vext", x[0], x[0], 1)
            case Code.BLEND:
                kind = "_laneq" if bits == 64 else "_lane"
                return call("vcopy", x[imm[0]], 1, x[imm[1]], 1, kind=kind)
        raise ValueError(f"{code} has no NEON form")


def dialect_for(target: Target, lanes: int, prefix: str) -> Dialect:
    """`prefix` goes before the names of the helpers."""
    match target.isa:
        case "portable":
            return Portable(target.word, prefix)
        case "sse2" | "avx2" | "avx512":
            return X86Intrinsics(target, lanes, prefix)
        case "neon":
            return Neon(prefix)
    raise ValueError(f"there is no C dialect for {target.name}")
