"""Estimates a kernel's time in cycles. The figures rank candidates; they are not measurements."""

from collections.abc import Mapping

from limbwright.backend.order import demand_order
from limbwright.ir.kernel import Kernel
from limbwright.ir.operations import Code, Value
from limbwright.targets import Target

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
    **dict.fromkeys((Code.MUL, Code.MUL_WIDE, Code.MUL_LOW32), (0.37, 3)),
    **dict.fromkeys((Code.MADD52_LOW, Code.MADD52_HIGH), (0.6, 2)),
    Code.PERMUTE: (0.4, 3),
    Code.PERMUTE_IF: (1.5, 8),
}
_OTHER: Price = (0.27, 1)
_REGISTER_LIFETIME = 120  # a value that is needed more operations later than this is spilled
_SPILL = 0.35
_ONE_FLAG_PENALTY = 1.5
_LATENCY_SHARE = 0.2  # how much of the critical path the other work fails to hide
_FULL_WIDTH_PENALTY = 1.4  # 512-bit operations have fewer ports than narrower ones


def estimate(kernel: Kernel, target: Target) -> float:
    table = _VECTOR if target.lanes > 1 else (_SCALAR if target.assembly else _PORTABLE)
    ready: dict[Value, float] = {}
    issue = 0.0
    born: dict[Value, int] = {}
    for index, operation in enumerate(demand_order(kernel)):
        cost, latency = table.get(operation.code, _OTHER)
        if operation.code is Code.ADD_CARRY and not target.two_carry_flags and target.isa == "x86":
            cost *= _ONE_FLAG_PENALTY
        double_word = any(value.bits > target.word for value in operation.operands)
        if double_word and target.lanes == 1 and operation.code is not Code.AND:
            cost, latency = (4 if operation.code is Code.SHR else 2.4) * cost, 1.5 * latency
        for value in operation.operands:
            if index - born.get(value, index) > _REGISTER_LIFETIME:
                cost += _SPILL * value.bits / target.word
                del born[value]
        if operation.operands:
            born.update(dict.fromkeys(operation.results, index))
        issue += cost
        start = max((ready[value] for value in operation.operands), default=0.0)
        ready.update(dict.fromkeys(operation.results, start + latency))
    total = issue + _LATENCY_SHARE * max(ready.values())
    return round(total * (_FULL_WIDTH_PENALTY if kernel.lanes == 8 else 1), 1)
