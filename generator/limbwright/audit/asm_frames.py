"""Checks what a function tells the Windows entry about itself against its machine code."""

from iced_x86 import (
    Decoder,
    Instruction,
    InstructionInfoFactory,
    Mnemonic,
    OpAccess,
    OpKind,
    Register,
    RegisterExt,
)

from limbwright.audit.asm_text import WindowsEntry
from limbwright.audit.objects import Object

_PAGE = 4096
_SLACK = 128  # which the entry adds for the return address, saved registers and alignment
_IMMEDIATES = (OpKind.IMMEDIATE8TO64, OpKind.IMMEDIATE32TO64)
_STACK_POINTERS = (Register.RSP, Register.ESP, Register.SP, Register.SPL)
_READS = (OpAccess.READ, OpAccess.COND_READ)


def windows_flaw(image: Object, symbol: str, entry: WindowsEntry | None) -> str | None:
    """For an x86-64 function that is otherwise proved."""
    if entry is None:
        return "it has no entry for the Windows convention"
    span, describe = image.functions[symbol], InstructionInfoFactory().info
    instructions = list(Decoder(64, image.code[span.start : span.stop]))
    starts, depth = {instruction.ip for instruction in instructions}, 8
    for instruction in instructions:
        if instruction.near_branch_target not in starts:  # which is 0 for what is no branch
            return "it jumps into the middle of an instruction"
        if instruction.op0_kind == OpKind.NEAR_BRANCH64 and not instruction.near_branch_target:
            return "it jumps to its start, which could give other code on Windows"
        used = describe(instruction).used_registers()
        if not entry.vectors and any(RegisterExt.is_vector_register(u.register) for u in used):
            return "it uses vector registers that its Windows entry does not save"
        if any(u.register in _STACK_POINTERS and u.access not in _READS for u in used):
            growth = _growth(instruction)
            if growth is None:
                return f"the depth of `{instruction}` is not known, which Windows needs"
            depth += growth
    if depth > max(entry.frame + _SLACK, _PAGE - 1):
        return "its frame is deeper than its Windows entry probes"
    return None


def _growth(instruction: Instruction) -> int | None:
    """The most by which it can lower the stack pointer."""
    mnemonic = instruction.mnemonic
    if mnemonic in (Mnemonic.PUSH, Mnemonic.POP, Mnemonic.LEAVE, Mnemonic.RET):
        return 8 * (mnemonic == Mnemonic.PUSH)
    if instruction.op0_register != Register.RSP or instruction.op1_kind not in _IMMEDIATES:
        return None
    number = (instruction.immediate(1) + 2**63) % 2**64 - 2**63
    if mnemonic == Mnemonic.AND:
        return ~number if number < 0 else None
    return {Mnemonic.SUB: max(number, 0), Mnemonic.ADD: max(-number, 0)}.get(mnemonic)
