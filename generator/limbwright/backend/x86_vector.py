"""AVX2 and AVX-512, at whichever register width the kernel's lanes call for."""

from collections.abc import Sequence

from limbwright.backend.machine import (
    AssemblyBody,
    Constant,
    Frame,
    Instruction,
    InstructionSet,
    Slot,
)
from limbwright.backend.shuffles import half_shuffle, pair_shuffle, quad_shuffle
from limbwright.backend.x86_density import with_short_encodings
from limbwright.backend.x86_frames import aligned_frame, fixed_frame
from limbwright.backend.x86_scalar import ARGUMENTS, counted_loop, memory_operand
from limbwright.ir.kernel import Kernel
from limbwright.ir.operations import Code, Operation, Value
from limbwright.targets import Target

CONDITION = "%k7"
_PATTERN_REGISTERS = 6  # the masks below it, which hold blend patterns
_ALL_ONES = (1 << 64) - 1


class Register(str):
    """With the format `x`, its lowest 128 bits."""

    def __format__(self, spec: str) -> str:
        return f"%x{self[2:]}" if spec == "x" else str(self)


class X86Vector(InstructionSet):
    arguments = ARGUMENTS

    def __init__(
        self, kernel: Kernel, target: Target, pool: dict[Constant, str], frame_pointer: bool = False
    ) -> None:
        super().__init__(kernel, target, pool, frame_pointer)
        self.evex = target.isa == "avx512"
        width = {2: "x", 4: "y", 8: "z"}[kernel.lanes]
        self.registers = [Register(f"%{width}mm{n}") for n in range(32 if self.evex else 16)]
        self.move = "vmovdqu64" if self.evex else "vmovdqu"
        self.setup: list[str] = []  # what goes before the loop
        self._shared: dict[Value, Slot] = {}  # not yet in any register
        self._patterns: dict[int, str] = {}
        self._tested: dict[Value, Value] = {}  # the word behind each flag
        self._in_condition: Value | None = None
        self._made: dict[tuple[object, ...], Value] = {}
        self._swapped: dict[Value, Value] = {}  # what each exchange within pairs was applied to

    def load_word(self, value: Value, parameter: int, index: int) -> None:
        if not self.kernel.parameters[parameter].shared:
            super().load_word(value, parameter, index)
            return
        self._shared[value] = Slot(parameter, 8 * index)

    def emit(self, instruction: Instruction) -> None:
        """A shared word is broadcast just before its first use."""
        for value in instruction.uses:
            if slot := self._shared.pop(value, None):
                word = self.temporary("word")
                self.homes[word] = slot
                super().emit(Instruction("vpbroadcastq {0}, {d0}", (value,), (word,), 0))
        super().emit(instruction)

    def _binary(self, mnemonic: str, result: Value, uses: Sequence[Value]) -> Value:
        commutes = mnemonic.startswith(("vpadd", "vpand", "vpxor", "vpmul"))
        text = f"{mnemonic} {{1}}, {{0}}, {{d0}}"
        self.emit(Instruction(text, (result,), uses, 1, swap=(0, 1) if commutes else None))
        return result

    def select(self, operation: Operation) -> None:
        code, x, imm, result = (
            operation.code,
            operation.operands,
            operation.imm,
            operation.results[0],
        )
        match code:
            case Code.ADD | Code.SUB:
                self._binary(f"vp{code.value}q", result, x)
            case Code.AND if self.number(x[1]) == _ALL_ONES:
                self.emit(Instruction("", (result,), x[:1], tied=True))
            case Code.AND | Code.XOR:
                self._binary(f"vp{code.value}{'q' * self.evex}", result, x)
            case Code.SHL | Code.SHR:
                text = f"{'vpsllq' if code is Code.SHL else 'vpsrlq'} ${imm[0]}, {{0}}, {{d0}}"
                self.emit(Instruction(text, (result,), x, 0 if self.evex else None))
            case Code.MUL_LOW32:
                self._binary("vpmuludq", result, x)
            case Code.MADD52_LOW | Code.MADD52_HIGH:
                text = f"vpmadd52{'l' if code is Code.MADD52_LOW else 'h'}uq {{2}}, {{1}}, {{d0}}"
                self.emit(Instruction(text, (result,), x, 2, swap=(1, 2), tied=True))
            case Code.TEST:
                self._tested[result] = x[0]
            case Code.SELECT:
                self._select(result, *x)
            case Code.BLEND:
                self._blend(result, imm, x)
            case Code.PERMUTE:
                self._permute(result, imm, x[0])
            case Code.PERMUTE_IF:
                self._permute_if(result, imm, *x)
            case _:
                raise ValueError(f"{code} has no vector form")

    def _select(self, result: Value, flag: Value, if_clear: Value, if_set: Value) -> Value:
        word = self._tested[flag]
        if self.evex:
            if self._in_condition is not word:
                self._in_condition = word
                self.emit(Instruction(f"vptestmq {{0}}, {{0}}, {CONDITION}", (), (word,)))
            text = f"vpblendmq {{1}}, {{0}}, {{d0}}{{{{{CONDITION}}}}}"
            # Both are in registers: a processor need not fetch what a mask leaves out.
            self.emit(Instruction(text, (result,), (if_clear, if_set)))
            return result
        if (word,) not in self._made:
            self._made[word,] = self._binary(
                "vpsubq", self.temporary("mask"), (self.constant(0), word)
            )
        uses = (if_clear, if_set, self._made[word,])
        self.emit(Instruction("vpblendvb {2}, {1}, {0}, {d0}", (result,), uses, 1))
        return result

    def _blend(self, result: Value, sides: Sequence[int], x: Sequence[Value]) -> None:
        even, odd = x[sides[0]], x[sides[1]]
        alternates = all(side == sides[lane % 2] for lane, side in enumerate(sides))
        if alternates and even in self._swapped:
            self._binary("vpunpckhqdq", result, (self._swapped[even], odd))
        elif alternates and odd in self._swapped:
            self._binary("vpunpcklqdq", result, (even, self._swapped[odd]))
        elif self.evex:
            self._masked_blend(result, sides, x)
        else:
            pattern = sum(3 * side << 2 * lane for lane, side in enumerate(sides))
            inverse = pattern ^ (1 << 2 * len(sides)) - 1
            text, other = (f"vpblendd ${n:#x}, {{1}}, {{0}}, {{d0}}" for n in (pattern, inverse))
            self.emit(Instruction(text, (result,), x, 1, swap=(0, 1), swapped_text=other))

    def _masked_blend(self, result: Value, sides: Sequence[int], x: Sequence[Value]) -> None:
        """Once the mask registers are taken, a constant serves as the mask."""
        pattern = sum(side << lane for lane, side in enumerate(sides))
        if pattern in self._patterns or len(self._patterns) < _PATTERN_REGISTERS:
            mask = self._patterns.setdefault(pattern, f"%k{len(self._patterns) + 1}")
            self.emit(Instruction(f"vpblendmq {{1}}, {{0}}, {{d0}}{{{{{mask}}}}}", (result,), x, 1))
            return
        taken = self.constant(*(side * _ALL_ONES for side in sides))
        difference = self._binary("vpxorq", self.temporary("difference"), x)
        change = self._binary("vpandq", self.temporary("change"), (difference, taken))
        self._binary("vpxorq", result, (x[0], change))

    def _permute(self, result: Value, sources: Sequence[int], source: Value) -> None:
        if (pattern := pair_shuffle(sources)) is not None:
            if sources[:2] == (1, 0):
                self._swapped[result] = source
            self.emit(
                Instruction(
                    f"vpshufd ${pattern:#x}, {{0}}, {{d0}}", (result,), (source,), 0, optional=True
                )
            )
        elif tuple(sources) == (0, 1, 0, 1):
            text = f"{'vinserti32x4' if self.evex else 'vinserti128'} $1, {{0:x}}, {{0}}, {{d0}}"
            self.emit(Instruction(text, (result,), (source,)))
        elif not self.evex and (pattern := half_shuffle(sources)) is not None:
            text = f"vperm2i128 ${pattern:#x}, {{0}}, {{0}}, {{d0}}"
            self.emit(Instruction(text, (result,), (source,)))
        elif (pattern := quad_shuffle(sources)) is not None:
            self.emit(Instruction(f"vpermq ${pattern:#x}, {{0}}, {{d0}}", (result,), (source,), 0))
        else:
            self._binary("vpermq", result, (self.constant(*sources), source))

    def _permute_if(self, result: Value, imm: Sequence[int], flag: Value, source: Value) -> None:
        lanes, key = self.kernel.lanes, (self._tested[flag], *imm)
        if key not in self._made:
            # Without AVX-512 the permutation moves 32-bit halves, so each lane has two indices.
            indices = [n if self.evex else 2 * n + (2 * n + 1 << 32) for n in imm]
            sides = self.constant(*indices[:lanes]), self.constant(*indices[lanes:])
            self._made[key] = self._select(self.temporary("indices"), flag, *sides)
        self._binary("vpermq" if self.evex else "vpermd", result, (self._made[key], source))

    def address(self, base: str | None, offset: int) -> str:
        return memory_operand(base, offset)

    def constant_operand(self, constant: Constant, immediate: bool) -> str | None:
        return f"{self.label(constant)}(%rip)"

    def copy(self, source: str, register: str) -> str:
        return f"{self.move} {source}, {register}"

    def load(self, address: str, register: str) -> str:
        return self.copy(address, register)

    def load_constant(self, constant: Constant, register: str) -> list[str]:
        if not any(constant):
            return [f"vpxor{'q' * self.evex} {register}, {register}, {register}"]
        return [self.copy(f"{self.label(constant)}(%rip)", register)]

    def store(self, register: str, address: str) -> str:
        return self.copy(register, address)

    def function(self, body: list[str], frame: Frame) -> AssemblyBody:
        size = frame.stack_bytes
        bracket = aligned_frame(size) if size else fixed_frame((), 0, self.frame_pointer)
        enter = [*bracket.enter, *self.setup]
        for pattern, mask in self._patterns.items():
            enter += [f"mov ${pattern:#x}, %eax", f"kmovw %eax, {mask}"]
        count = len(self.kernel.parameters) + self.kernel.loop
        if not self.evex:  # AVX-512 scales its short displacements by itself
            spare = ["%rax", *ARGUMENTS[count:], "%r10", "%r11"]
            setup, body = with_short_encodings(body, self.size, spare)
            enter += setup
        if self.kernel.loop:
            body = counted_loop(body, ARGUMENTS[:count], self.streams())
        lines = [*enter, *body, "vzeroupper", *bracket.leave]
        return AssemblyBody(lines, bracket.frame_bytes, bracket.stack_bytes, frozenset(self.labels))
