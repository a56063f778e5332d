"""Reads a stand-in in C."""

import re
from pathlib import Path

from pycparser import c_ast

from limbwright.audit.c.expressions import literal
from limbwright.audit.c.interpreter import Program
from limbwright.audit.c.kernels import Lifter, prove_kernel
from limbwright.audit.c.parsing import LIBRARY_TYPES, parse, tokens
from limbwright.audit.c.preprocess import preprocess_text, without_comments
from limbwright.audit.c.products import SplitProducts
from limbwright.audit.c.values import Syntax, require
from limbwright.audit.fiat.files import StandIn
from limbwright.audit.fiat.wrappers import LISTED
from limbwright.audit.findings import Refusal
from limbwright.audit.graph import Graph
from limbwright.audit.native import syntax as s
from limbwright.ir.kernel import Kernel

# The directives, and the macros that they define, none of which changes what a function does.
_DECORATION = re.compile(r"^#.*|\b\w*FIAT_(EXTENSION|INLINE|UNUSED)\b", re.MULTILINE)
_INTEGERS = {f"uint{bits}_t": s.UNSIGNED[bits] for bits in (8, 32, 64)}
_INTEGERS["unsigned char"] = s.UNSIGNED[8]


def _lines(text: str) -> list[str]:
    return [line for line in without_comments(text, "the file").split("\n") if line.strip()]


def read_c(source: str, opening: str, closing: str, private: str, directory: Path) -> StandIn:
    """What lies between the two known texts may define only names that start with `private`."""
    lines, first, last = _lines(source), _lines(opening), _lines(closing)
    ends = lines[: len(first)] + lines[-len(last) :]
    same = list(map(str.split, ends)) == list(map(str.split, first + last))
    require(same, "its types or its public functions are not the generator's text")
    inner = "\n".join(["#include <stdint.h>", *lines[len(first) : -len(last)]])
    text = preprocess_text(inner, directory)
    program, known = Program(macros=dict(text.products)), set(Program().names)
    reader = Lifter(program, Graph())
    for declaration in parse(text.source, program.names):
        reader.define(declaration)
    split, used = SplitProducts(text.split, text.products), set(tokens("\n".join(last)))
    for name in text.products:
        split.prove(name)
    helpers = text.products.keys() | split.program.functions.keys()
    own = program.functions.keys() | program.names.keys() - known
    require(helpers.isdisjoint(own) and helpers.isdisjoint(used), "a helper is declared again")
    for name in sorted(helpers | own | text.macros.keys()):
        require(name.startswith(private), f"{name} is no part of the file")
    require(all(each.static for each in program.functions.values()), "a kernel is not static")

    def check(symbol: str, kernel: Kernel) -> None:
        require(symbol in program.functions, "the file does not define it")
        prove_kernel(program, program.functions[symbol], kernel)

    return StandIn(check, _Reader("\n".join(ends)).function)


class _Reader:
    """Of the types and the public functions."""

    def __init__(self, text: str) -> None:
        nodes = [each.node for each in parse(_DECORATION.sub("", text), LIBRARY_TYPES)]
        self._typedefs = {x.name: x.type for x in nodes if isinstance(x, c_ast.Typedef)}
        self._functions = {x.decl.name: x for x in nodes if isinstance(x, c_ast.FuncDef)}

    def function(self, symbol: str) -> s.Function:
        require(symbol in self._functions, "the file does not define it")
        node = self._functions[symbol]
        form, parameters = node.decl.type, []
        require(getattr(form.type.type, "names", ()) == ["void"], "it returns a value")
        for each in form.args.params:
            kind = self._type(each.type)
            parameters.append((each.name, s.Pointer(kind) if isinstance(kind, s.Array) else kind))
        body = tuple(map(self._statement, node.body.block_items or ()))
        return s.Function(tuple(parameters), (), body)

    def _type(self, node: Syntax) -> s.Type:
        match node:
            case c_ast.TypeDecl() | c_ast.Typename():
                return self._type(node.type)
            case c_ast.IdentifierType(names=[name]) if name in self._typedefs:
                return self._type(self._typedefs[name])
            case c_ast.IdentifierType(names=names) if " ".join(names) in _INTEGERS:
                return _INTEGERS[" ".join(names)]
            case c_ast.PtrDecl() if isinstance(word := self._type(node.type), s.Integer):
                return s.Pointer(word)
            case c_ast.ArrayDecl(dim=c_ast.Constant(value=length)):
                return s.Array(self._type(node.type), literal(length)[0])
        raise Refusal("a type is not understood")

    def _statement(self, node: Syntax) -> s.Statement:
        match node:
            case c_ast.Decl(storage=[], init=None):
                return s.Let((node.name,), self._type(node.type))
            case c_ast.Decl(storage=[], init=c_ast.InitList(exprs=items)):
                kind = self._type(node.type)
                words = tuple(self._item(each, s.cell_of(kind)) for each in items)
                return s.Let((node.name,), kind, s.Primitive(LISTED, words))
            case c_ast.FuncCall(name=c_ast.ID(name=callee), args=c_ast.ExprList(exprs=given)):
                return s.Do(s.Call(callee, tuple(map(self._value, given))))
            case c_ast.Assignment(op="="):
                return s.Assign((self._value(node.lvalue),), self._value(node.rvalue))
        raise Refusal(f"a {type(node).__name__} is not understood")

    def _item(self, node: Syntax, kind: s.Type) -> s.Expr:
        """An initialiser converts, as a cast does."""
        match node:
            case c_ast.UnaryOp(op="!", expr=c_ast.UnaryOp(op="!", expr=operand)):
                return s.Cast(kind, s.Primitive("nonzero", (self._value(operand),)))
        return s.Cast(kind, self._value(node))

    def _value(self, node: Syntax) -> s.Expr:
        match node:
            case c_ast.ID():
                return s.Name(node.name)
            case c_ast.Constant():
                return s.Literal(literal(node.value)[0])
            case c_ast.ArrayRef():
                return s.Index(self._value(node.name), self._value(node.subscript))
            case c_ast.UnaryOp(op="*"):
                return s.Target(self._value(node.expr))
            case c_ast.Cast():
                return s.Cast(self._type(node.to_type), self._value(node.expr))
            case c_ast.BinaryOp():
                return s.Binary(node.op, self._value(node.left), self._value(node.right))
        raise Refusal(f"a {type(node).__name__} is not understood")
