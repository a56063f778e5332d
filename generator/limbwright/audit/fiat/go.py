"""Reads a stand-in in Go."""

import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from limbwright.audit.c.values import require
from limbwright.audit.fiat.files import StandIn, require_same
from limbwright.audit.fiat.wrappers import LISTED
from limbwright.audit.go.files import Declaration, children, declarations, text
from limbwright.audit.go.reading import Reader
from limbwright.audit.native import syntax as s
from limbwright.audit.native.kernels import KernelRun


def read_go(
    source: str, printed: str, package: str, kernels: Sequence[str], choose: str, raw_header: str
) -> StandIn:
    """`raw_header` may hold a build constraint, which the user gave."""

    def declared(text: str) -> dict[str, Declaration]:
        text = text.replace("\r\n", "\n")
        require(text.startswith(raw_header), "its first lines are not those that were given")
        listed = declarations(text.removeprefix(raw_header), "", package, "")
        require(len({each.name for each in listed}) == len(listed), "a name is declared twice")
        return {each.name: each for each in listed}

    def fixed(names: Mapping[str, Declaration]) -> dict[str, object]:
        return {name: x.kind if name in kernels else x.tokens for name, x in names.items()}

    reader = _Reader(declared(source))
    reader.choose = choose
    require_same(fixed(reader.names), fixed(declared(printed)))
    public = _PublicReader(reader.names)
    return StandIn(
        lambda symbol, kernel: KernelRun(kernel, reader.function(reader.names[symbol])).prove(),
        lambda symbol: public.function(public.names[symbol]),
    )


class _Reader(Reader):
    """Its helper for a choice has a name of its own, since other files may be in the package."""

    choose = ""

    def _call(self, callee: str, given: list[Node]) -> s.Expr:
        require(not re.fullmatch(r"choose\d+", callee), f"{callee} is no part of the file")
        is_choice = callee[:-2] == self.choose and callee in self.names
        return super()._call(f"choose{callee[-2:]}" if is_choice else callee, given)


class _PublicReader(Reader):
    """A named type is read as the type that it is made of."""

    def type(self, spelling: str) -> s.Type:
        if named := self._declared(spelling, "type"):
            return self.type(text(named.child_by_field_name("type")))
        return super().type("byte" if spelling == "uint8" else spelling)

    def _statement(self, node: Node) -> s.Statement:
        """An array's items may each have a line."""
        if node.type == "short_var_declaration":
            names, values = map(children, children(node))
            if len(names) == len(values) == 1 and values[0].type == "composite_literal":
                kind, body = children(values[0])
                items = (each for element in children(body) for each in children(element))
                require(all(x.type == "literal_element" for x in children(body)), "it has a key")
                listed = s.Primitive(LISTED, tuple(map(self.expression, items)))
                return s.Let((self._new_name(names[0]),), self.type(text(kind)), listed)
        return super()._statement(node)

    def _call(self, callee: str, given: list[Node]) -> s.Expr:
        if len(given) == 1 and (callee == "uint8" or self._declared(callee, "type")):
            return s.Cast(self.type(callee), self.expression(given[0]))
        return super()._call(callee, given)
