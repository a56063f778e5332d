"""How each operation is spelled in portable Rust, and where intrinsics differ from C's."""

from collections.abc import Sequence

from limbwright.ir.operations import FLAG, Code, Operation
from limbwright.printers.c_dialects import Dialect, Neon, X86Intrinsics, literal
from limbwright.targets import Target


def grouped(text: str) -> str:
    """In brackets, unless it is one term."""
    depth = 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == " " and not depth:
            return f"({text})"
    return text


def typed(text: str, kind: str) -> str:
    """A term that has its type even if it is a literal."""
    return f"{text}_{kind}" if text[0].isdigit() and text.isalnum() else grouped(text)


class Portable(Dialect):
    """A carry is a bool. Nothing here is checked for overflow, in any profile."""

    def __init__(self, word: int) -> None:
        self.word = word

    def type(self, bits: int) -> str:
        return "bool" if bits == FLAG else f"u{bits}"

    def constant(self, lanes: Sequence[int], bits: int) -> str:
        return ("false", "true")[lanes[0]] if bits == FLAG else literal(lanes[0])

    def load(self, array: str, index: int, shared: bool) -> str:
        return f"{array}[{index}]"

    def store(self, array: str, index: int, value: str) -> str:
        return f"{array}[{index}] = {value}"

    def spell(self, operation: Operation, x: Sequence[str]) -> str:
        """An operation with two results gives a pair. SELECT takes a mask for its flag."""
        code, count = operation.code, operation.imm[0] if operation.imm else 0
        bits = operation.operands[0].bits
        first = typed(x[0], self.type(bits))
        match code:
            case Code.ADD | Code.SUB | Code.MUL:
                return f"{first}.wrapping_{code.value}({x[1]})"
            case Code.AND | Code.XOR:
                return f"{first} {'&' if code is Code.AND else '^'} {grouped(x[1])}"
            case Code.SHL | Code.SHR:
                return f"{first} {'<<' if code is Code.SHL else '>>'} {count}"
            case Code.FUNNEL if x[1] == "0":
                return f"{first} << {bits - count}"
            case Code.FUNNEL:
                return f"({first} << {bits - count}) | ({typed(x[1], self.type(bits))} >> {count})"
            case Code.WIDEN | Code.NARROW:
                return f"{first} as {self.type(operation.results[0].bits)}"
            case Code.MUL_WIDE:
                return f"product{bits}({x[0]}, {x[1]})"
            case Code.MUL_PAIR:
                return f"mul_pair{bits}({x[0]}, {x[1]})"
            case Code.ADD_CARRY | Code.SUB_BORROW:
                return f"{code.value}{bits}({', '.join([*x, 'false'][:3])})"
            case Code.TEST:
                return f"{first} != 0"
            case Code.SELECT:
                return f"select{operation.results[0].bits}({', '.join(x)})"
        raise ValueError(f"{code} has no scalar form")


class RustX86(X86Intrinsics):
    def __init__(self, target: Target, lanes: int) -> None:
        super().__init__(target, lanes, "")
        self.hide = "hide_vector"

    def call(self, name: str, *arguments: object) -> str:
        # An immediate has an integer's type here.
        return super().call(name, *(str(x).removeprefix("(_MM_PERM_ENUM)") for x in arguments))

    def constant(self, lanes: Sequence[int], bits: int) -> str:
        signed = [f"-{literal(2**64 - n)}" if n >> 63 else literal(n) for n in lanes]
        suffix = "epi64" if self.lanes == 8 else "epi64x"
        return self.call(f"set{'1' * (len(lanes) == 1)}_{suffix}", *reversed(signed))

    def load(self, array: str, index: int, shared: bool) -> str:
        if shared:
            return self.call(f"set1_epi64{'x' * (self.lanes < 8)}", f"{array}[{index}] as i64")
        return f"load{self.bits}({array}, {index})"

    def store(self, array: str, index: int, value: str) -> str:
        return f"store{self.bits}({array}, {index}, {value})"


class RustNeon(Neon):
    unsigned = ""

    def __init__(self) -> None:
        super().__init__("")
        self.hide = "hide_vector"

    def load(self, array: str, index: int, shared: bool) -> str:
        return f"vdup_n_u32({array}[{index}])" if shared else f"load_neon({array}, {index})"

    def store(self, array: str, index: int, value: str) -> str:
        return f"store_neon({array}, {index}, {value})"


def dialect_for(target: Target, lanes: int) -> Dialect:
    if target.isa == "portable":
        return Portable(target.word)
    return RustNeon() if target.isa == "neon" else RustX86(target, lanes)
