"""Prints a flattened procedure, statement for statement, so that an audit can follow it."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping

from limbwright.ir.data import SIZE, Array, Binary, Compare, Expr, Part, Variable, Word, fixed
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import (
    Assign,
    Block,
    Branch,
    Call,
    Comment,
    Copy,
    Declare,
    Erase,
    Loop,
    Procedure,
    Statement,
    is_written,
    walk,
    written_places,
)
from limbwright.passes.flattening import REST
from limbwright.printers.branches import chain
from limbwright.printers.rust.expressions import Names, Scope, is_secret, type_text
from limbwright.printers.rust.layout import comment, indented, signature
from limbwright.units.unit import Routine


class ProcedurePrinter:
    def __init__(
        self, procedure: Procedure, names: Names, routines: Mapping[str, Routine], aligns: bool
    ) -> None:
        self.procedure, self.names, self.routines, self.aligns = procedure, names, routines, aligns
        self.writes = Counter(p for each in walk(procedure.body) for p in written_places(each))

    def function(self, keyword: str) -> list[str]:
        procedure, scope = self.procedure, Scope(self.names)
        parameters = [f"{scope.introduce(x)}: {_passed(x)}" for x in procedure.parameters]
        result = f" -> {type_text(procedure.returns)}" if procedure.returns else ""
        head = f"{'pub ' * procedure.exported}{keyword} {procedure.name}"
        body = list(self._block(procedure.body, scope))
        if procedure.result is not None and procedure.returns:
            body.append(scope.value(procedure.result, procedure.returns))
        return [*signature(head, parameters, f"{result} {{", 1), *indented(body), "}"]

    def _block(self, block: Block, scope: Scope) -> Iterator[str]:
        pending = deque(block)
        while pending:
            match statement := pending.popleft():
                case Declare(Variable(kind=Array() as kind) as variable):
                    zeros = f"[0_{type_text(kind.item)}; {fixed(kind.length)}]"
                    zeros = f"Aligned({zeros}).0" if kind.aligned and self.aligns else zeros
                    yield f"let {scope.introduce(variable)} = &mut {zeros};"
                case Declare(variable):
                    is_set = bool(pending) and _initialises(pending[0], variable)
                    first = self._source(pending.popleft(), scope) if is_set else "0"
                    name = "mut " * (self.writes[variable] > is_set) + scope.introduce(variable)
                    yield f"let {name}: {type_text(variable.type)} = {first};"
                case Comment(text):
                    yield from comment([text]) if text else [""]
                case Loop():
                    yield from self._loop(statement, scope.nested())
                case Branch():
                    yield from self._branch(statement, scope)
                case _:
                    yield f"{self._simple(statement, scope)};"

    def _loop(self, loop: Loop, scope: Scope) -> Iterator[str]:
        """A const fn has no `for`."""
        i = scope.introduce(loop.index)
        yield f"let mut {i}: usize = {scope.value(loop.stop if loop.downward else loop.start)};"
        test = loop.index > 0 if loop.downward else loop.index < loop.stop
        body = list(self._block(loop.body, scope.nested()))
        body = (
            [f"{i} -= 1;", *body] if loop.downward else [*body, f"{i} += {scope.value(loop.step)};"]
        )
        yield from (f"while {scope.condition(test)} {{", *indented(body), "}")

    def _branch(self, branch: Branch, scope: Scope) -> Iterator[str]:
        def condition(each: Branch) -> str:
            assert isinstance(each.condition, Compare)
            return scope.condition(each.condition)

        return chain(branch, condition, lambda block: indented(self._block(block, scope.nested())))

    def _simple(self, statement: Statement, scope: Scope) -> str:
        match statement:
            case Assign(place, Binary(sign, left, right, word) as value) if left == place:
                if not (sign in "+-*" and is_secret(value)):
                    operand = scope.value(right, SIZE if sign in ("<<", ">>") else word)
                    return f"{scope.value(place)} {sign}= {operand}"
            case Copy(Part(length=length) as place, source):
                ends = scope.window(place, True, False), scope.window(source, False, False)
                return f"copy({', '.join(ends)}, {scope.value(length)})"
            case Erase(size):
                return f"erase::<{size}>()"
        results = written_places(statement)[-1:] if _has_value(statement) else []
        return "".join(f"{scope.value(x)} = " for x in results) + self._source(statement, scope)

    def _source(self, statement: Statement, scope: Scope) -> str:
        match statement:
            case Assign(place, value) if isinstance(place.type, Word):
                return scope.value(value, place.type)
            case Call(Kernel() as kernel, arguments):
                return self._kernel_call(kernel, arguments, scope)
            case Call(Procedure() as callee, arguments):
                given = (
                    scope.value(each, parameter.type)
                    if isinstance(parameter.type, Word)
                    else self._array(each, parameter, callee, scope)
                    for each, parameter in zip(arguments, callee.parameters, strict=True)
                )
                name = self.names.externals[callee.name] if callee.external else callee.name
                return f"{name}({', '.join(given)})"
        raise TypeError(f"Rust has no spelling for a {type(statement).__name__}")

    def _array(self, argument: Expr, parameter: Variable, callee: Procedure, scope: Scope) -> str:
        assert isinstance(argument, Part)
        if callee.external and argument.length is not REST:
            # A variant that this build lacks stands for another, whose types may be shorter.
            return f"at{'_mut' * is_written(parameter)}({scope.value(argument.whole)}, 0)"
        return scope.window(argument, is_written(parameter))

    def _kernel_call(self, kernel: Kernel, arguments: tuple[Expr, ...], scope: Scope) -> str:
        arrays = [each for each in arguments if isinstance(each, Part)]
        pairs = list(zip(arrays, kernel.parameters, strict=True))
        if not self.routines[kernel.name].design.target.assembly:
            given = [scope.window(each, parameter.written) for each, parameter in pairs]
            return f"kernel_{kernel.name}({', '.join(given)})"
        # A shared borrow would not outlive a write through another pointer to the same array.
        written = {each.root for each, parameter in pairs if parameter.written}
        given = [
            f"pointer{'_mut' * (x.root in written)}({scope.value(x.whole)}, {scope.value(x.start)})"
            for x in arrays
        ]
        given += map(scope.value, arguments[len(arrays) :])
        return f"unsafe {{ kernel_{kernel.name}({', '.join(given)}) }}"


def _passed(parameter: Variable) -> str:
    text = type_text(parameter.type)
    return text if isinstance(parameter.type, Word) else f"&{'mut ' * is_written(parameter)}{text}"


def _has_value(statement: Statement) -> bool:
    return isinstance(statement, Assign) or (isinstance(statement, Call) and bool(statement.result))


def _initialises(statement: Statement, variable: Variable) -> bool:
    return _has_value(statement) and written_places(statement)[-1] is variable
