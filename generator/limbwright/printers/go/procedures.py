"""Prints a procedure as a Go function, statement for statement, so that an audit can follow it."""

from collections import Counter, deque
from collections.abc import Iterator

from limbwright.ir import data as ir
from limbwright.ir.kernel import Kernel, Parameter
from limbwright.ir.module import expressions_in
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
    pointee,
    walk,
)
from limbwright.passes.go_package import Part
from limbwright.printers.branches import chain
from limbwright.printers.go import syntax
from limbwright.printers.go.expressions import Scope, fixed_length, passed_type, type_text
from limbwright.printers.go.kernels import words_in
from limbwright.printers.go.syntax import Go, call, comment, indented, text


def definition(procedure: Procedure, scope: Scope) -> str:
    part = scope.part
    parameters = ", ".join(
        f"{scope.introduce(each)} {passed_type(each.type, part)}" for each in procedure.parameters
    )
    returns = f" {scope.type(procedure.returns)}" if procedure.returns else ""
    body = list(_Body(procedure).block(procedure.body, scope))
    if procedure.result is not None:
        body.append(f"return {text(scope.value(procedure.result))}")
    head = comment(procedure.summary)
    if procedure.own_frame:
        head += [*["//"] * bool(head), "//go:noinline"]
    head.append(f"func {part.symbol(procedure)}({parameters}){returns} {{")
    return "\n".join([*head, *indented(body), "}"])


def eraser(size: int) -> str:
    return f"erase{size}"


def _target(statement: Statement) -> ir.Place | None:
    if isinstance(statement, Call):
        return statement.result
    return statement.place if isinstance(statement, Assign | Copy | Clear) else None


class _Body:
    def __init__(self, procedure: Procedure) -> None:
        # Go refuses a variable that is declared and assigned, and no more.
        self.reads = Counter(x for x in expressions_in(procedure) if isinstance(x, ir.Variable))
        for each in walk(procedure.body):
            written = each.variable if isinstance(each, Declare) else _target(each)
            if isinstance(written, ir.Variable):
                self.reads[written] -= 1

    def block(self, block: Block, scope: Scope) -> Iterator[str]:
        pending = deque(block)
        while pending:
            match statement := pending.popleft():
                case Declare(variable):
                    yield from self._declaration(variable, pending, scope)
                case Comment(words):
                    yield from comment([words]) if words else [""]
                case Loop():
                    yield from self._loop(statement, scope.nested())
                case Branch():
                    yield from self._branch(statement, scope)
                case _:
                    yield _simple(statement, scope)

    def _declaration(
        self, variable: ir.Variable, pending: deque[Statement], scope: Scope
    ) -> Iterator[str]:
        name, kind = scope.introduce(variable), scope.type(variable.type)
        match pending[0] if pending else None:
            case Assign(place, value) if place is variable and ir.is_fixed(value):
                pending.popleft()
                yield f"{name} := {text(call(kind, scope.value(value)))}"
            case Assign(place, value) if place is variable:
                pending.popleft()
                yield f"{name} := {text(scope.value(value))}"
            case Call(result=result) as first if result is variable:
                pending.popleft()
                yield f"{name} := {text(_call(first, scope))}"
            case _:
                yield f"var {name} {kind}"
        if not self.reads[variable]:
            yield f"_ = {name}"

    def _loop(self, loop: Loop, scope: Scope) -> Iterator[str]:
        start = loop.stop if loop.downward else loop.start
        first = call("uint", scope.value(start)) if ir.is_fixed(start) else scope.value(start)
        i = scope.introduce(loop.index)
        if loop.downward:
            yield f"for {i} := {text(first)}; {i} > 0; {{"
            yield f"\t{i}--"
        else:
            step = "++" if loop.step == ir.Number(1) else f" += {text(scope.value(loop.step))}"
            test = text(scope.condition(loop.index < loop.stop))
            yield f"for {i} := {text(first)}; {test}; {i}{step} {{"
        yield from indented(self.block(loop.body, scope))
        yield "}"

    def _branch(self, branch: Branch, scope: Scope) -> Iterator[str]:
        return chain(
            branch,
            lambda each: text(scope.condition(each.condition)),
            lambda block: indented(self.block(block, scope.nested())),
        )


def _simple(statement: Statement, scope: Scope) -> str:
    def assignment(place: ir.Place, value: Go, sign: str = "") -> str:
        return f"{text(scope.value(place))} {sign}= {text(value)}"

    match statement:
        case Assign(place, ir.Binary(sign, left, right)) if left == place:
            return assignment(place, scope.value(right), sign)
        case Assign(place, value):
            return assignment(place, scope.value(value))
        case Copy(place, source) if pointee(place.type) != pointee(source.type):
            raise TypeError(f"{place.root.name} is copied from another type")
        case Copy(place, source) if not isinstance(place.type, ir.Array):
            return assignment(place, scope.value(scope.first(source)))
        case Copy(place, source) if not isinstance(source.type, ir.Array):
            return assignment(scope.first(place), scope.value(source))
        case Copy(place, source) if scope.is_whole(place) and scope.is_whole(source):
            return assignment(place, scope.value(source))
        case Copy(place, source):
            return text(call("copy", scope.window(place), scope.tail(source)))
        case Clear(place) if isinstance(place.type, ir.Word):
            return assignment(place, "0")
        case Clear(place) if scope.is_whole(place):
            return assignment(place, f"{scope.type(place.type)}{{}}")
        case Clear(place):
            return text(call("clear", scope.window(place)))
        case Call(result=None):
            return text(_call(statement, scope))
        case Call(result=ir.Place() as result):
            return assignment(result, _call(statement, scope))
        case Erase(size):
            return f"{eraser(size)}()"
    raise TypeError(f"Go has no spelling for a {type(statement).__name__}")


def _call(statement: Call, scope: Scope) -> Go:
    callee, given = statement.callee, statement.arguments
    if isinstance(callee, Kernel):
        arrays = zip(given, callee.parameters, strict=False)
        arguments = [_words(each, callee, parameter, scope) for each, parameter in arrays]
        arguments += [scope.value(given[-1])] if callee.loop else []
    else:
        owner, own = scope.part.home_of(callee)
        typed = zip(given, own.parameters, strict=True)
        arguments = [_argument(each, parameter.type, owner, scope) for each, parameter in typed]
    return syntax.Call(scope.part.symbol(callee), arguments)


def _argument(argument: ir.Expr, kind: ir.Type, owner: Part, scope: Scope) -> Go:
    if isinstance(kind, ir.Word):
        return scope.value(argument)
    assert isinstance(argument, ir.Place)
    item, is_array = type_text(pointee(kind), owner), isinstance(kind, ir.Array)
    if item != scope.type(pointee(argument.type)) or (is_array and _is_struct(argument)):
        return _recast(argument, type_text(kind, owner), scope)
    return (
        scope.passed(argument, fixed_length(kind))
        if is_array
        else scope.pointer(scope.first(argument))
    )


def _words(argument: ir.Expr, kernel: Kernel, parameter: Parameter, scope: Scope) -> Go:
    assert isinstance(argument, ir.Place)
    length, place = None if parameter.stream else words_in(kernel, parameter), argument.words
    if isinstance(pointee(place.type), ir.Word):
        return scope.passed(place, length)
    return _recast(argument, f"[{length or ''}]uint{parameter.bits}", scope)


def _is_struct(place: ir.Place) -> bool:
    return isinstance(place.type, ir.Struct)


def _recast(place: ir.Place, kind: str, scope: Scope) -> Go:
    """A struct has no padding, so a callee may take its memory for another type."""
    if not kind.startswith("[]"):
        return call(f"(*{kind})", call("unsafe.Pointer", scope.pointer(scope.first(place))))
    items = (
        call("unsafe.Slice", scope.pointer(place), "1") if _is_struct(place) else scope.tail(place)
    )
    return items if kind[2:] == scope.type(place.type) else call(f"recast[{kind[2:]}]", items)
