"""Estimates a kernel's time in cycles. The figures rank candidates; they are not measurements."""

from collections import deque
from collections.abc import Mapping, Sequence

from limbwright.backend.order import demand_order
from limbwright.ir.kernel import Kernel
from limbwright.ir.operations import Code, Operation, Value
from limbwright.targets import Multiplier, Target

Price = tuple[float, float]  # cycles of issue, and of latency

_FREE: Mapping[Code, Price] = dict.fromkeys(
    (Code.LOAD, Code.CONST, Code.WIDEN, Code.NARROW), (0, 0)
)
_SCALAR: Mapping[Code, Price] = {
    **_FREE,
    Code.MUL: (1.0, 3),
    Code.MUL_WIDE: (0.9, 4),
    Code.MUL_PAIR: (0.65, 4),
    Code.ADD_CARRY: (0.42, 0.7),
    Code.SUB_BORROW: (0.35, 0.7),
    Code.FUNNEL: (1.0, 2),
}
# A compiler keeps carries in registers, where assembly has the flags.
_PORTABLE: Mapping[Code, Price] = {
    **_SCALAR,
    Code.MUL_PAIR: (1.0, 4),
    Code.ADD_CARRY: (1.7, 2),
    Code.SUB_BORROW: (1.5, 3),
    Code.SELECT: (0.75, 3),
}
_VECTOR: Mapping[Code, Price] = {
    **dict.fromkeys((Code.LOAD, Code.CONST), (0, 0)),
    **dict.fromkeys((Code.MUL, Code.MUL_WIDE, Code.MUL_LOW32), (0.34, 3)),
    **dict.fromkeys((Code.MADD52_LOW, Code.MADD52_HIGH), (0.6, 2)),
    Code.PERMUTE: (0.3, 3),
    Code.PERMUTE_IF: (1.5, 8),
}
_OTHER: Price = (0.27, 1)
# Each pair is for scalar code, then vector code.
_REGISTER_LIFETIME = (120, 36)  # a value that is needed more operations later than this is spilled
_LATENCY_SHARE = (0.2, 0.15)  # how much of the critical path the other work fails to hide
# With IFMA, lanes that share one computation mostly wait. Fitted to packed formulas on Zen 5.
_FUSED_ISSUE_SHARE, _FUSED_LATENCY_SHARE = 0.55, 1.35
_SPILL = (0.35, 0.1)
_FACTORS_IN_REGISTERS = 15
_ONE_FLAG_PENALTY = 1.5
_CACHED_OPERATIONS = 4200  # a longer vector loop does not fit a first-level cache of 32 KB
_UNCACHED_PENALTY = 2.0
_FULL_WIDTH_PENALTY = 1.4  # 512-bit operations have fewer ports than narrower ones


def estimate(kernel: Kernel, target: Target) -> float:
    operations, vector = demand_order(kernel), target.lanes > 1
    ready: dict[Value, float] = {}
    issue = _memory_traffic(operations, target)
    for operation in operations:
        cost, latency = _price(operation, target)
        issue += cost
        start = max((ready[value] for value in operation.operands), default=0.0)
        ready.update(dict.fromkeys(operation.results, start + latency))
    path, share = max(ready.values()), _LATENCY_SHARE[vector]
    is_uncached = vector and kernel.loop and len(operations) > _CACHED_OPERATIONS
    fetch = _UNCACHED_PENALTY if is_uncached else 1
    width = _FULL_WIDTH_PENALTY if kernel.lanes == 8 else 1
    if not vector:  # a short kernel mostly waits
        total = max(issue + share * path, path + share * issue)
    elif target.multiplier is Multiplier.FUSED_52 and not kernel.lanewise:
        total = _FUSED_ISSUE_SHARE * issue * fetch * width + _FUSED_LATENCY_SHARE * path
    else:
        total = (issue + share * path) * fetch * width
    return round(total, 1)


def _price(operation: Operation, target: Target) -> Price:
    if target.lanes > 1:
        return _VECTOR.get(operation.code, _OTHER)
    has_flags = target.assembly or target.cheap_carries
    cost, latency = (_SCALAR if has_flags else _PORTABLE).get(operation.code, _OTHER)
    if operation.code is Code.ADD_CARRY and target.isa == "x86" and not target.two_carry_flags:
        return _ONE_FLAG_PENALTY * cost, latency
    double_word = any(value.bits > target.word for value in operation.operands)
    if double_word and operation.code is Code.SHR and operation.imm == (target.word,):
        return 0, 0  # the upper word is a register of its own
    if double_word and operation.code is not Code.AND:
        return (4 if operation.code is Code.SHR else 2.4) * cost, 1.5 * latency
    return cost, latency


def _memory_traffic(operations: Sequence[Operation], target: Target) -> float:
    """Spills of values that wait long for a use, and reloads of factors in long columns."""
    lifetime = _REGISTER_LIFETIME[target.lanes > 1]
    born: dict[Value, int] = {}
    factors: deque[Value] = deque(maxlen=_FACTORS_IN_REGISTERS)
    seen: set[Value] = set()
    constants = {each.results[0] for each in operations if each.code is Code.CONST}
    words = 0
    for index, operation in enumerate(operations):
        for value in operation.operands:
            if index - born.get(value, index) > lifetime:
                words += max(1, value.bits // target.word)
                del born[value]
        limb_product = operation.code is Code.MUL_LOW32 and operation.operands[1] not in constants
        if limb_product and target.isa != "avx512":
            factor = operation.operands[0]  # the other can stay in memory
            if factor in factors:
                factors.remove(factor)
            else:
                words += factor in seen
            factors.append(factor)
            seen.add(factor)
        if operation.operands:
            born.update(dict.fromkeys(operation.results, index))
    return _SPILL[target.lanes > 1] * words
