"""Reads a stand-in in Rust."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from limbwright.audit.fiat.files import StandIn, require_same
from limbwright.audit.fiat.wrappers import LISTED
from limbwright.audit.findings import Refusal
from limbwright.audit.native import syntax as s
from limbwright.audit.rust.files import Item, Path, children, field, items, text, tokens
from limbwright.audit.rust.kernels import RustKernel
from limbwright.audit.rust.reading import Reader


def read_rust(source: str, printed: str, module: str, word: int) -> StandIn:
    """The functions in `module` are the kernels."""

    def fixed(listed: Mapping[Path, Item]) -> Iterator[tuple[str, object]]:
        for path, each in listed.items():
            is_kernel = path[:-1] == (module,) and each.node.type == "function_item"
            yield "::".join(path), (each.attributes, "" if is_kernel else each.tokens)

    found = items(source)
    require_same(dict(fixed(found)), dict(fixed(items(printed))))
    kernels, public = Reader(found, module), _PublicReader(found, module, word)
    return StandIn(
        lambda symbol, kernel: RustKernel(kernel, kernels.function(found[module, symbol])).prove(),
        lambda symbol: public.function(found[(symbol,)]),
    )


class _PublicReader(Reader):
    """Of the functions outside the module, which name its kernels by their paths."""

    def __init__(self, found: Mapping[Path, Item], module: str, word: int) -> None:
        super().__init__(found, module)
        self.own, self._word = {}, s.UNSIGNED[word]
        aliases = (x.node for path, x in found.items() if len(path) == 1)
        self._aliases = {text(field(x, "name")): x for x in aliases if x.type == "type_item"}

    def type(self, node: Node) -> s.Type:
        alias = self._aliases.get(text(node))
        return super().type(field(alias, "type") if alias else node)

    def struct(self, name: str) -> s.Struct:
        form = r"(?:pub )?struct \w+ \( (?:pub )?\[ u(32|64) ; (\d+) \] \) ;"
        if not (found := re.fullmatch(form, self.items[(name,)].tokens)):
            raise Refusal(f"{name} is no array of words")
        return s.Struct(name, (("0", s.Array(s.UNSIGNED[int(found[1])], int(found[2]))),))

    def _let(self, node: Node, line: int) -> s.Let:
        """Zeros count as not written, so only a kernel can use them, which gives them its type."""
        if zeros := re.fullmatch(r"let mut (\w+) = \[ 0 ; (\d+) \] ;", tokens(node)):
            return s.Let((zeros[1],), s.Array(self._word, int(zeros[2])), line=line)
        return super()._let(node, line)

    def value(self, node: Node) -> s.Expr:
        if node.type == "array_expression" and not node.child_by_field_name("length"):
            return s.Primitive(LISTED, tuple(map(self.value, children(node))))
        if node.type == "unary_expression" and text(node).startswith("*"):
            return s.Target(self.value(children(node)[0]))
        return super().value(node)

    def _call(self, callee: Node, given: list[Node]) -> s.Expr:
        module, _, name = text(callee).partition("::")
        if module != self.module:
            raise Refusal(f"{text(callee)[:60]} is no kernel")
        return s.Call(name, tuple(map(self.value, given)))
