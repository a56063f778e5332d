"""Lifts a kernel's C to a dataflow graph, and compares that with the proved kernel's."""

from dataclasses import dataclass
from typing import Any

from pycparser import c_ast

from limbwright.audit import wide, words
from limbwright.audit.c.expressions import public
from limbwright.audit.c.interpreter import Function, Interpreter, Program
from limbwright.audit.c.intrinsics import INTRINSICS, MASK, TRANSFERS, Transfer
from limbwright.audit.c.parsing import HIDE
from limbwright.audit.c.values import (
    INT,
    SIZE_T,
    UINT,
    VOID,
    Integer,
    Object,
    Pointer,
    PointerTo,
    Type,
    Typed,
    require,
)
from limbwright.audit.findings import Refusal
from limbwright.audit.graph import HALF, WORD, Graph, Node
from limbwright.audit.narrow_lanes import lanes_of, words_of
from limbwright.audit.reference import Place, first_difference, places, reference
from limbwright.ir.kernel import Kernel


@dataclass(frozen=True)
class _Remaining:
    """A loop's count, less a constant. Nothing else can be computed from it."""

    less: int = 0


class Lifter(Interpreter):
    def __init__(self, program: Program, graph: Graph) -> None:
        super().__init__(program)
        self.graph = graph
        self._arrays: set[Object] = set()
        self._stored: dict[int, set[Object]] = {}  # by index: the parameters written there

    def _word(self, value: Any) -> Node:
        require(isinstance(value, int | Node), "the count of rounds is used as data")
        return self.graph.const(value) if isinstance(value, int) else value

    def _pair(self, value: Any) -> Any:
        return wide.const(self.graph, value) if isinstance(value, int) else value

    def binary(self, sign: str, left: Typed, right: Typed) -> Typed:
        if isinstance(left[0], _Remaining) and sign == "-" and right == (1, INT):
            return _Remaining(left[0].less + 1), SIZE_T
        return super().binary(sign, left, right)

    def symbolic(self, sign: str, left: Any, right: Any, kind: Integer) -> Any:
        require(not kind.signed, "a secret is in signed arithmetic, which could overflow")
        operand = self._pair if kind.bits > WORD else self._word
        left, right = operand(left), right if sign in ("<<", ">>") else operand(right)
        return words.operated(self.graph, sign, left, right, kind.bits)

    def resize(self, value: Any, source: Integer, target: Integer) -> Any:
        require(not source.signed or target.bits <= source.bits, "a secret is sign-extended")
        word = value.low if source.bits > WORD else self._word(value)
        if target.bits > WORD:
            return wide.extend(self.graph, word)
        return self.graph.truncate(word, target.bits)

    def read(self, at: Pointer, cell: Type, length: int) -> list[Any]:
        if self._stored and at.object in self._arrays:
            span = at.span(cell, length)
            for index in range(span.start, span.stop):
                if self._stored.get(index, set()) - {at.object}:
                    raise Refusal(f"{at.object.name} is read after a store that may alias it")
        return at.object.cells[at.span(cell, length)]

    def write(self, at: Pointer, cell: Type, cells: list[Any]) -> None:
        super().write(at, cell, cells)
        if at.object in self._arrays:
            span = at.span(cell, len(cells))
            for index in range(span.start, span.stop):
                self._stored.setdefault(index, set()).add(at.object)

    def dispatch(self, name: str, arguments: list[Typed], nested: bool) -> Typed:
        if name == HIDE:
            return None, VOID
        if macro := self.program.macros.get(name):
            return macro.apply(self, arguments)
        if intrinsic := INTRINSICS.get(name):
            require(len(arguments) == len(intrinsic.parameters), f"{name} has other arguments")
            operands = map(self._operand, arguments, intrinsic.parameters)
            return tuple(intrinsic.meaning(self.graph, *operands)), intrinsic.result
        if name in TRANSFERS:
            require(not (nested and TRANSFERS[name].stores), f"{name} is in a larger expression")
            return self._transfer(name, TRANSFERS[name], arguments)
        pure = not any(isinstance(kind, PointerTo) for _, kind in arguments)
        require(pure, f"a kernel passes a pointer to {name}")
        if arguments and isinstance(bit := arguments[0][0], Node) and bit.ones == 1:
            # By cases, which shows what a masked select does. Both stay nodes, and so secret.
            (if_clear, kind), (if_set, _) = (
                self.enter(name, [(case, arguments[0][1]), *arguments[1:]])
                for case in (self.graph.zero, self.graph.one)
            )
            return self.graph.select(bit, self._word(if_clear), self._word(if_set)), kind
        return self.enter(name, arguments)

    def _operand(self, argument: Typed, kind: Type) -> Any:
        if kind is MASK and isinstance(argument[0], int):
            return [self.graph.const(argument[0] >> lane & 1) for lane in range(8)]
        value = self.convert(argument, kind)
        if kind is INT:
            return public(value, "an immediate")
        return self._word(value) if isinstance(kind, Integer) else value

    def _transfer(self, name: str, transfer: Transfer, arguments: list[Typed]) -> Typed:
        valid = len(arguments) == 1 + transfer.stores and isinstance(arguments[0][1], PointerTo)
        require(valid, f"{name} has other arguments")
        at = arguments[0][0]
        # x86's vectors may alias any array. Two 32-bit words are then one lane, lowest first.
        is_packed = transfer.bits == WORD and at.object.cell == UINT[HALF]
        cell, width = (UINT[HALF], HALF) if is_packed else (UINT[transfer.bits], WORD)
        if transfer.stores:
            lanes = self.convert(arguments[1], transfer.vector)
            self.write(at, cell, lanes_of(self.graph, lanes, width))
            return None, VOID
        cells = self.read(at, cell, transfer.vector.size // cell.size)
        require(None not in cells, f"{at.object.name} is read before it is written")
        return tuple(words_of(self.graph, list(map(self._word, cells)), width)), transfer.vector

    def lift(self, function: Function, kernel: Kernel) -> dict[Place, Node]:
        """What one round leaves in the written parameters."""
        check_prototype(function, kernel)
        arrays = []
        for each in kernel.parameters:
            cells = [
                self.graph.input(place, each.bits) if each.read else None
                for place in places(kernel, each)
            ]
            arrays.append(Object(each.name, UINT[each.bits], cells, not each.written))
        self._arrays = set(arrays)
        arguments: list[Typed] = [(Pointer(each), PointerTo(each.cell)) for each in arrays]
        if kernel.loop:
            self._one_round(function, kernel, arguments)
        else:
            self.enter(function.name, arguments)
        return {
            place: self._word(cell)
            for each, array in zip(kernel.parameters, arrays, strict=True)
            if each.written
            for place, cell in zip(places(kernel, each), array.cells, strict=True)
            if cell is not None
        }

    def _one_round(self, function: Function, kernel: Kernel, arguments: list[Typed]) -> None:
        """The step of an induction: only the parameters live from one round to the next."""
        items = function.body.block_items if function.body else None
        loop, counter = items[0] if items and len(items) == 1 else None, function.parameters[-1][0]
        if not isinstance(loop, c_ast.For | c_ast.While) or getattr(loop, "init", None):
            raise Refusal("the body is not a single loop")
        counted = isinstance(loop.cond, c_ast.ID) and loop.cond.name == counter
        require(counted, f"the loop does not run until {counter} is 0")
        with self.scope(self.program.names):
            given = [*arguments, (_Remaining(), SIZE_T)]
            for (name, kind), argument in zip(function.parameters, given, strict=True):
                self.store((self.allocate(name, kind), kind), argument)
            for part in (loop.stmt, getattr(loop, "next", None)):
                require(not (part and self.execute(part)), "the loop returns early")
            *pointers, left = (self.load(self.lookup(name))[0] for name, _ in function.parameters)
        require(left == _Remaining(1), f"a round does not take 1 from {counter}")
        for each, (start, _), now in zip(kernel.parameters, arguments, pointers, strict=True):
            stride = len(places(kernel, each)) * each.stream
            wanted = start.moved(stride * each.bits // 8)
            require(now == wanted, f"a round does not advance {each.name} by {stride} words")


def check_prototype(function: Function, kernel: Kernel) -> None:
    arrays = (PointerTo(UINT[each.bits], not each.written) for each in kernel.parameters)
    wanted = (VOID, *arrays, *([SIZE_T] if kernel.loop else []))
    require(function.signature == wanted, "its prototype is not the kernel's")


def prove_kernel(program: Program, function: Function, kernel: Kernel) -> set[str]:
    """Raises `Refusal` unless the function computes the kernel. Gives the functions that ran."""
    graph = Graph()
    wanted, lifter = reference(kernel, graph), Lifter(program, graph)
    if difference := first_difference(wanted, lifter.lift(function, kernel)):
        raise Refusal(difference)
    return lifter.entered
