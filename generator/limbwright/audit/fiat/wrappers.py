"""Proves that a public function gives its kernel the caller's numbers, and gives back the results.

Such a function only moves bits, so each bit is followed by name. Those above a word's bound are 0:
that is assumed of the caller's inputs, and proved of the kernel's outputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from limbwright.audit.c.values import require
from limbwright.audit.findings import Refusal
from limbwright.audit.native import syntax as s
from limbwright.ir.kernel import Kernel, Parameter

WRAPPER_FACTS = (
    "its kernel gets the caller's numbers, and the caller gets the kernel's",
    "accesses stay in their arrays, and inputs are not written",
    "outputs may alias inputs",
    "it has no branch, and every index is a constant",
)
LISTED = "listed"  # the primitive that makes an array of its arguments

_Bit = tuple[str, int, int] | None  # a kernel's parameter, a word and a place in it; or 0
_Word = tuple[_Bit, ...]  # lowest first


@dataclass
class _Variable:
    kind: s.Type
    cells: list[_Word | None]  # None until it is written
    is_parameter: bool = False
    is_output: bool = False

    @property
    def held(self) -> s.Type:
        return self.kind.to if isinstance(self.kind, s.Pointer) else self.kind


def _resized(bits: Sequence[_Bit], width: int) -> _Word:
    return (*bits, *[None] * width)[:width]


def _words(parameter: Parameter) -> list[_Word]:
    return [
        _resized([(parameter.name, index, at) for at in range(most.bit_length())], parameter.bits)
        for index, most in enumerate(parameter.bounds)
    ]


def _width(kind: s.Type) -> int:
    if not (isinstance(kind, s.Integer) and kind in s.UNSIGNED.values()):
        raise Refusal("something is no unsigned word")
    return kind.bits


def _for_callers(parameter: Parameter, kind: s.Type) -> list[_Word]:
    """The same limbs, or else the same number in cells of another width, lowest first."""
    words, width, count = _words(parameter), _width(s.cell_of(kind)), s.cells_in(kind)
    if (width, count) == (parameter.bits, len(words)):
        return words
    [element] = parameter.elements
    whole_words = tuple((index, 0, index * parameter.bits) for index in range(len(words)))
    bits = [bit for word in words for bit in word]
    fits = element.places == whole_words and not any(bits[width * count :])
    require(fits, f"its type cannot hold the kernel's {parameter.name}")
    return [_resized(bits[width * index :], width) for index in range(count)]


def prove_wrapper(function: s.Function, callee: str, kernel: Kernel) -> None:
    """Raises `Refusal` unless it calls `callee` once, on its own parameters in their order."""
    is_alike = len(dict(function.parameters)) == len(kernel.parameters) and not function.results
    require(is_alike, "its signature does not suit its kernel")
    run, results = _Run(callee, kernel), dict[str, list[_Word]]()
    for (name, kind), parameter in zip(function.parameters, kernel.parameters, strict=True):
        run.variables[name] = variable = _Variable(kind, [], True, parameter.written)
        cells = _for_callers(parameter, variable.held)
        variable.cells += [None] * len(cells) if parameter.written else cells
        if parameter.written:
            require(isinstance(kind, s.Pointer), f"{name} is passed by value")
            results[name] = cells
    for statement in function.body or ():
        run.statement(statement)
    require(run.has_called, "it does not call its kernel")
    for name, cells in results.items():
        require(run.variables[name].cells == cells, f"{name} does not get the kernel's result")


class _Run:
    """Parameters are read up to the call and written from then on, so they may overlap."""

    def __init__(self, callee: str, kernel: Kernel) -> None:
        self.callee, self.kernel, self.has_called = callee, kernel, False
        self.variables: dict[str, _Variable] = {}

    def statement(self, statement: s.Statement) -> None:
        match statement:
            case s.Let((name,), kind, value):
                require(name not in (*self.variables, self.callee), f"{name} hides another name")
                self.variables[name] = self._local(kind, value)
            case s.Do(s.Call(self.callee, arguments)) if not self.has_called:
                self._call(list(map(self._array, arguments)))
            case s.Assign((target,), value) if self.has_called:
                (variable, index), word = self._place(target), self._value(value)
                require(variable.is_output, "it writes to something that is no output")
                require(len(word) == _width(s.cell_of(variable.held)), "a store converts")
                variable.cells[index] = word
            case _:
                raise Refusal("it has a statement that does not belong there")

    def _local(self, kind: s.Type | None, value: s.Expr | None) -> _Variable:
        match kind, value:
            case s.Array(s.Integer(), length), None:
                return _Variable(kind, [None] * length)
            case _, s.Primitive(name, items) if name == LISTED and items:
                words = list(map(self._value, items))
                own = s.Array(s.UNSIGNED[len(words[0])], len(words))
                is_typed = kind in (None, own) and len(set(map(len, words))) == 1
                require(is_typed, "an array's items do not suit its type")
                return _Variable(own, [*words])
        raise Refusal("a variable is no array of words")

    def _call(self, arrays: Sequence[_Variable]) -> None:
        parameters = self.kernel.parameters
        are_distinct = len(set(map(id, arrays))) == len(arrays) == len(parameters)
        require(are_distinct, "its kernel does not get one array for each parameter")
        for array, parameter in zip(arrays, parameters, strict=True):
            words = _words(parameter)
            shape = s.cell_of(array.held), len(array.cells)
            is_given = shape == (s.UNSIGNED[parameter.bits], len(words))
            if parameter.written:
                is_given &= not any(array.cells) and array.is_output == array.is_parameter
            if parameter.read:
                is_given &= array.cells == words
            require(is_given, f"its kernel gets something else for {parameter.name}")
            array.cells = [*words]
        self.has_called = True

    def _variable(self, node: s.Expr) -> _Variable:
        if not (isinstance(node, s.Name) and node.name in self.variables):
            raise Refusal("it uses something that is no variable")
        return self.variables[node.name]

    def _array(self, node: s.Expr) -> _Variable:
        """Any of these that compiles, as a kernel's argument, points at the variable's words."""
        match node:
            case s.Window(inner, None, None) | s.AddressOf(inner) | s.View(_, inner):
                node = inner
        variable = self._variable(node.whole if isinstance(node, s.Field) else node)
        require(isinstance(variable.held, s.Array | s.Struct), "its kernel gets no array")
        return variable

    def _place(self, node: s.Expr) -> tuple[_Variable, int]:
        match node:
            case s.Index(whole, s.Literal(index)):
                variable = self._variable(whole)
                is_inside = isinstance(variable.held, s.Array) and 0 <= index < len(variable.cells)
            case s.Target(pointer):
                variable, index = self._variable(pointer), 0
                is_inside = variable.kind == s.Pointer(s.cell_of(variable.held))
            case _:
                variable, index = self._variable(node), 0
                is_inside = isinstance(variable.kind, s.Integer)
        require(is_inside, "it accesses something other than a word of a variable")
        return variable, index

    def _value(self, node: s.Expr) -> _Word:
        match node:
            case s.Cast(kind, operand):
                return _resized(self._value(operand), _width(kind))
            case s.Primitive("nonzero", (operand,)):
                require(not any((word := self._value(operand))[1:]), "it tests more than a bit")
                return word
            case s.Binary("<<" | ">>" as sign, operand, s.Literal(count)):
                word = self._operand(operand)
                require(0 <= count < len(word), "a shift's count is too large")
                return _resized(word[count:] if sign == ">>" else (None,) * count + word, len(word))
            case s.Binary("|", left, right):
                first, second = self._operand(left), self._operand(right)
                require(len(first) == len(second), "it joins words of two widths")
                pairs = list(zip(first, second, strict=True))
                require(not any(map(all, pairs)), "it joins words that overlap")
                return tuple(a or b for a, b in pairs)
        variable, index = self._place(node)
        require(not (variable.is_parameter and self.has_called), "it reads what may have changed")
        if (found := variable.cells[index]) is None:
            raise Refusal("it reads a word before that is written")
        return found

    def _operand(self, node: s.Expr) -> _Word:
        word = self._value(node)
        require(len(word) >= 32, "it computes with a byte, which C would make a signed int")
        return word
