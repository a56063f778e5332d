"""Checks a kernel's types and shape, on which the meaning of its operations rests."""

from limbwright.ir.kernel import Claim, Kernel, Parameter, Statement, Step, Vanishes
from limbwright.ir.operations import FLAG, LANE_CROSSING, Code, Operation, Value


class Malformed(Exception):
    pass


# Operand and result widths: w is the word, d twice that, and f a flag.
_SIGNATURES = {
    Code.LOAD: (">w",),
    Code.CONST: (">w",),
    Code.ADD: ("ww>w",),
    Code.SUB: ("ww>w",),
    Code.MUL: ("ww>w",),
    Code.SHL: ("w>w",),
    Code.SHR: ("w>w",),
    Code.AND: ("ww>w",),
    Code.XOR: ("ww>w",),
    Code.FUNNEL: ("ww>w",),
    Code.WIDEN: ("w>d",),
    Code.NARROW: ("d>w",),
    Code.MUL_WIDE: ("ww>d",),
    Code.MUL_PAIR: ("ww>ww",),
    Code.MUL_LOW32: ("ww>w",),
    Code.MADD52_LOW: ("www>w",),
    Code.MADD52_HIGH: ("www>w",),
    Code.ADD_CARRY: ("ww>wf", "wwf>wf"),
    Code.SUB_BORROW: ("ww>wf", "wwf>wf"),
    Code.TEST: ("w>f",),
    Code.SELECT: ("fww>w",),
    Code.PERMUTE: ("w>w",),
    Code.PERMUTE_IF: ("fw>w",),
    Code.BLEND: ("ww>w",),
}


def check_shape(kernel: Kernel) -> None:
    """Raises `Malformed` unless the kernel is well typed, in SSA form and fully specified."""
    defined: set[Value] = set()
    for statement in kernel.body:
        _require(defined.issuperset(_uses(statement)), "a value is used before it is defined")
        if isinstance(statement, Operation):
            _check_operation(kernel, statement)
            for result in statement.results:
                _require(result not in defined, f"{result.name} is defined twice")
                defined.add(result)
    _require(len({value.number for value in defined}) == len(defined), "values share a number")
    _require(kernel.modulus % 2 == 1, "the modulus is even")
    names = [element.name for each in kernel.parameters for element in each.elements]
    _require(len(set(names)) == len(names), "two elements share a name")
    for parameter in kernel.parameters:
        _check_parameter(kernel, parameter, defined)
    written = {each.name for each in kernel.parameters if each.written}
    _require(written == set(kernel.stores), "the stores are not those of the written parameters")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Malformed(otherwise)


def _uses(statement: Statement) -> list[Value]:
    match statement:
        case Operation():
            return list(statement.operands)
        case Step():
            return [value for value, _, _ in statement.limbs]
        case Claim():
            factors = [term for each in statement.products for term in each.left + each.right]
            return [value for value, _ in (*statement.terms, *factors)]
        case Vanishes():
            return [statement.value]


def _check_operation(kernel: Kernel, operation: Operation) -> None:
    code, imm, lanes = operation.code, operation.imm, kernel.lanes
    word = min(
        (v.bits for v in operation.operands + operation.results if v.bits != FLAG), default=0
    )
    letters = {FLAG: "f", word: "w", 2 * word: "d"}
    signature = ">".join(
        "".join(letters.get(value.bits, "?") for value in side)
        for side in (operation.operands, operation.results)
    )
    valid = signature in _SIGNATURES[code] and word in (32, 64, 128)
    if code is Code.LOAD:
        source = kernel.parameters[imm[0]]
        valid &= source.read and source.bits == word and 0 <= imm[1] < len(source.bounds)
    elif code is Code.CONST:
        valid &= len(imm) in (1, kernel.distinct_lanes) and all(0 <= n < 1 << word for n in imm)
    elif code in (Code.SHL, Code.SHR, Code.FUNNEL):
        valid &= 0 < imm[0] < word
    elif code in (Code.MUL_LOW32, Code.MADD52_LOW, Code.MADD52_HIGH):
        valid &= word == 64
    elif code in LANE_CROSSING:
        choices = 2 if code is Code.BLEND else lanes
        valid &= not kernel.lanewise and all(0 <= choice < choices for choice in imm)
        valid &= len(imm) == lanes * (2 if code is Code.PERMUTE_IF else 1)
    _require(valid, f"bad types or immediates in a {code.value} of {operation.phase}")


def _check_parameter(kernel: Kernel, parameter: Parameter, defined: set[Value]) -> None:
    name = parameter.name
    _require(all(bound < 1 << parameter.bits for bound in parameter.bounds), f"{name} is too wide")
    if not parameter.written:
        return
    _require(not (parameter.shared or parameter.stream), f"{name} cannot be written")
    words = kernel.stores.get(name, ())
    _require(
        len(words) == len(parameter.bounds)
        and all(word in defined and word.bits == parameter.bits for word in words),
        f"the stores to {name} do not match its type",
    )
    for element in parameter.elements:
        _require(element.name in kernel.equations, f"{element.name} has no equation")
