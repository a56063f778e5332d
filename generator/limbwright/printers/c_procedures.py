"""Prints a procedure as a C function, statement for statement, so that an audit can follow it."""

from collections import deque
from collections.abc import Iterator

from limbwright.ir.data import Binary, Expr, Number, Place, Struct, Variable, Word, word_of
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import (
    Assign,
    Block,
    Branch,
    Call,
    Clear,
    Comment,
    Copy,
    Declare,
    Erase,
    Loop,
    Procedure,
    Statement,
    is_written,
    pointee,
)
from limbwright.printers.branches import chain
from limbwright.printers.c_expressions import Scope
from limbwright.printers.c_names import Names
from limbwright.printers.c_support import NOINLINE, eraser
from limbwright.printers.folding import folded_signature, folded_statement
from limbwright.printers.notation import block_comment

_INDENT = "  "


def prototype(procedure: Procedure, names: Names) -> str:
    return folded_signature(f"{_signature(procedure, Scope(names))};")


def definition(procedure: Procedure, names: Names) -> str:
    """With no final newline. The header describes a public function, so it has no comment here."""
    scope = Scope(names)
    storage = "" if procedure.exported else "static "
    if procedure.own_frame:
        storage = f"{NOINLINE} {storage}"
    lines = [folded_signature(f"{storage}{_signature(procedure, scope)} {{")]
    body = list(_block(procedure.body, scope, 1))
    if procedure.result is not None:
        body.append(f"{_INDENT}return {scope.value(procedure.result)};")
    if procedure.summary and not procedure.exported:
        lines.insert(0, block_comment(procedure.summary))
    return "\n".join([*lines, *map(folded_statement, body), "}"])


def _signature(procedure: Procedure, scope: Scope) -> str:
    names = scope.names
    returns = names.type(procedure.returns) if procedure.returns else "void"
    parameters = ", ".join(_parameter(each, scope) for each in procedure.parameters)
    return f"{returns} {names.symbol(procedure)}({parameters or 'void'})"


def _parameter(parameter: Variable, scope: Scope) -> str:
    kind, name = scope.names.type(parameter.type), scope.introduce(parameter)
    if not isinstance(parameter.type, Word):
        return f"{'' if is_written(parameter) else 'const '}{kind} *{name}"
    if is_written(parameter):
        raise TypeError(f"{name} is passed by value, so it cannot be written")
    return f"{kind} {name}"


def _block(block: Block, scope: Scope, depth: int) -> Iterator[str]:
    margin = _INDENT * depth
    pending = deque(block)
    while pending:
        match statement := pending.popleft():
            case Declare(variable) if pending and _initialises(pending[0], variable):
                scope.introduce(variable)
                first = _simple(pending.popleft(), scope)
                yield f"{margin}{scope.names.type(variable.type)} {first};"
            case Comment(text):
                yield block_comment([text], margin) if text else ""
            case Loop():
                inner = scope.nested()
                yield f"{margin}for ({_loop_control(statement, inner)}) {{"
                yield from _block(statement.body, inner, depth + 1)
                yield f"{margin}}}"
            case Branch():
                yield from _branch(statement, scope, depth)
            case _:
                yield f"{margin}{_simple(statement, scope)};"


def _initialises(statement: Statement, variable: Variable) -> bool:
    match statement:
        case Assign(place, _) | Call(result=place):
            return place is variable
    return False


def _loop_control(loop: Loop, scope: Scope) -> str:
    i, start, stop = scope.introduce(loop.index), scope.value(loop.start), scope.value(loop.stop)
    if loop.downward:
        if (loop.start, loop.step) != (Number(0), Number(1)):
            raise ValueError("a downward loop must go one by one to 0")
        return f"size_t {i} = {stop}; {i}-- > 0;"
    advance = f"{i}++" if loop.step == Number(1) else f"{i} += {scope.value(loop.step)}"
    return f"size_t {i} = {start}; {scope.condition(loop.index < loop.stop)}; {advance}"


def _branch(branch: Branch, scope: Scope, depth: int) -> Iterator[str]:
    return chain(
        branch,
        lambda each: f"({scope.condition(each.condition)})",
        lambda block: _block(block, scope.nested(), depth + 1),
        _INDENT * depth,
    )


def _simple(statement: Statement, scope: Scope) -> str:
    match statement:
        case Declare(variable):
            return scope.declaration(variable.type, scope.introduce(variable))
        case Assign(place, Binary(sign, left, right)) if left == place:
            return f"{scope.value(place)} {sign}= {scope.value(right)}"
        case Assign(place, value):
            return f"{scope.value(place)} = {scope.value(value)}"
        case Copy(place, source):
            return _copy(place, source, scope)
        case Clear(place):
            return f"LW_MEMSET({scope.pointer(place)}, 0, {scope.size(place.type)})"
        case Call():
            return _call(statement, scope)
        case Erase(size):
            return f"{scope.names.helper(eraser(size))}()"
    raise TypeError(f"C has no spelling for a {type(statement).__name__}")


def _copy(place: Place, source: Place, scope: Scope) -> str:
    if pointee(place.type) != pointee(source.type):
        raise TypeError(f"{place.root.name} is copied from another type")
    if isinstance(place.type, Struct):  # unlike memcpy, this allows the two to be the same
        return f"{scope.value(place)} = {scope.value(source)}"
    return f"LW_MEMCPY({scope.pointer(place)}, {scope.pointer(source)}, {scope.size(place.type)})"


def _call(call: Call, scope: Scope) -> str:
    callee, given = call.callee, call.arguments
    if isinstance(callee, Kernel):
        arrays = zip(given[: len(given) - callee.loop], callee.parameters, strict=True)
        arguments = [_words(each, parameter.written, scope) for each, parameter in arrays]
        arguments += [scope.value(given[-1])] if callee.loop else []
    else:
        typed = zip(given, callee.parameters, strict=True)
        arguments = [_argument(each, parameter, scope) for each, parameter in typed]
    result = "" if call.result is None else f"{scope.value(call.result)} = "
    return f"{result}{scope.names.symbol(callee)}({', '.join(arguments)})"


def _argument(argument: Expr, parameter: Variable, scope: Scope) -> str:
    if isinstance(parameter.type, Word):
        return scope.value(argument)
    assert isinstance(argument, Place)
    if isinstance(given := pointee(argument.type), Struct) and given.shared:
        const = "" if is_written(parameter) else "const "
        return f"({const}{scope.names.type(parameter.type)} *){scope.pointer(argument)}"
    return scope.pointer(argument)


def _words(argument: Expr, written: bool, scope: Scope) -> str:
    """A struct has no padding, so a kernel may take all its members as one array."""
    assert isinstance(argument, Place)
    if isinstance(pointee(argument.type), Word):
        return scope.pointer(argument)
    word = scope.names.type(word_of(argument.type))
    return f"({'' if written else 'const '}{word} *){scope.pointer(argument)}"
