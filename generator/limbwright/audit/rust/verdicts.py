"""Gives every part of a Rust file its verdict. "Proved" here means equal to the IR.

Kernels, procedures, tables, types and public functions are read, and compared with the IR. All else
must be the generator's own text: the attributes, the imports, the helpers of rust_support.rs.j2 and
the operators and accessors of rust_traits.rs.j2. So no item can be added, hidden or built in
another way.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path as FilePath

from limbwright.audit.assembly import architecture, function_flaw
from limbwright.audit.c.values import require
from limbwright.audit.findings import FunctionResult, Kind, Refusal, Status
from limbwright.audit.native import syntax as s
from limbwright.audit.native.kernels import KERNEL_FACTS
from limbwright.audit.native.procedures import PROCEDURE_FACTS, compare_procedure
from limbwright.audit.objects import Object
from limbwright.audit.rust import assembly
from limbwright.audit.rust.files import Item, Path, items
from limbwright.audit.rust.kernels import RustKernel
from limbwright.audit.rust.procedures import RustNaming, RustWalk
from limbwright.audit.rust.reading import Reader, numbers
from limbwright.audit.rust.surface import WRAPPER_FACT, check_optional, check_wrapper
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Procedure
from limbwright.passes.flattening import words_of
from limbwright.passes.rust_parts import Part, asks_processor, external_paths, made_by
from limbwright.passes.signatures import (
    CONSTANT_TIME,
    Signature,
    public_structs,
    signatures,
    type_name,
)

_ASSEMBLY_FACTS = (
    "its assembled bytes compute the proved kernel, for any count",
    "stays inside its buffers and frame, and restores registers and stack",
    "no secret branch or address",
)
_FIXED_FACT = "its attributes, imports, helpers and operators are the generator's text"
_QUESTIONS = ("supported", "target")


class _Audit:
    def __init__(self, parts: Sequence[Part], identifier: str, found: Mapping[Path, Item]) -> None:
        self.parts, self.found, self.file = parts, found, f"{identifier}.rs"
        self.externals, self.front = external_paths(identifier, parts), parts[-1]
        self.read: set[Path] = set()  # the items whose meaning has been looked at

    def judged(
        self, name: str, kind: Kind, facts: tuple[str, ...], check: Callable[[], object]
    ) -> FunctionResult:
        proved = FunctionResult(
            name, self.file, Status.PROVED, "", facts, (), kind is Kind.KERNEL, kind
        )
        return proved.unless_refused(check)

    def item(self, *path: str) -> Item:
        require(path in self.found, "the file does not define it")
        self.read.add(path)
        return self.found[path]

    def public(self) -> Iterator[FunctionResult]:
        macros, asks = self.front.shipped.macros, asks_processor(self.front)

        def plain(own: Signature, name: str) -> None:
            check_wrapper(self.item(*_home(own), name), own, macros, self.front.name, asks)

        def optional(own: Signature) -> None:
            check_optional(self.item(*_home(own), own.name), own, macros)

        for own in signatures(self.front.shipped.roots):
            ending = CONSTANT_TIME * own.is_optional
            if own.is_optional:
                yield self.judged(own.path, Kind.PUBLIC, (WRAPPER_FACT,), partial(optional, own))
            check = partial(plain, own, own.name + ending)
            yield self.judged(own.path + ending, Kind.PUBLIC, (WRAPPER_FACT,), check)
            if (*_home(own), own.name.upper()) in self.found:
                name, fact = (
                    own.path.removesuffix(own.name) + own.name.upper(),
                    f"is what {own.name} gives",
                )
                yield self.judged(name, Kind.CONSTANT, (fact,), partial(self._constant, own))

    def _constant(self, own: Signature) -> None:
        tokens = self.item(*_home(own), own.name.upper()).tokens
        found = re.fullmatch(r"pub const \w+ : Self = Self \( \[ (.*) \] \) ;", tokens)
        is_made = found and not own.parameters and len(own.procedure.parameters) == 1
        wanted = made_by(self.parts, own.procedure.name) if is_made else None
        require(found and list(numbers(found[1])) == wanted, "it has other words")

    def types_and_numbers(self) -> None:
        reader = Reader(self.found, self.front.name)
        naming = RustNaming(self.front, self.externals)
        for name, value in self.front.shipped.macros.items():
            require(reader.number(self.item(name)) == value, f"{name} is not {value}")
        for struct in public_structs(self.front.shipped.roots):
            self.item(name := type_name(struct))
            wanted = s.Struct(name, (("0", naming.type(words_of(struct))),))
            require(reader.struct(name) == wanted, f"{name} has other words")

    def private(self, part: Part) -> Iterator[FunctionResult]:
        reader, naming = Reader(self.found, part.name), RustNaming(part, self.externals)
        tables, image = dict[str, s.Table](), list[Object]()

        def constants() -> None:
            """A table goes by its words, so a wrong one fails the procedures that use it."""
            for name, each in reader.own.items():
                if each.node.type == "const_item":
                    self.item(part.name, name)
                    if table := reader.table(each):
                        tables[name] = table
                    require(table or reader.number(each) is not None, f"{name} is not understood")

        def procedure(own: Procedure) -> None:
            function = reader.function(self.item(part.name, own.name))
            compare_procedure(function, own, naming, tables, RustWalk)

        def assemble() -> None:
            names = [f"kernel_{x.name}" for x in part.module.kernels if naming.in_assembly(x)]
            if names and part.unit:
                pool = self.item(part.name, "POOL") if "POOL" in reader.own else None
                functions = {name: self.item(part.name, name) for name in names}
                image.append(assembly.assembled(functions, pool, architecture(part.unit.target)))

        def kernel(own: Kernel) -> None:
            name, target = f"kernel_{own.name}", part.routines[own.name].design.target
            item = self.item(part.name, name)
            function = reader.function(item, has_body=not target.assembly)
            if not target.assembly:
                RustKernel(own, function).prove()
                return
            assembly.check_signature(item, function, own, architecture(target))
            require(image, "its module does not assemble")
            if flaw := function_flaw(image[0], name, own, target):
                raise Refusal(flaw)

        yield self.judged(part.name, Kind.FILE, ("its constants are plain",), constants)
        yield self.judged(part.name, Kind.FILE, ("its assembly, if any, is plain",), assemble)
        for each in (x for x in part.module.procedures if not x.external):
            check = partial(procedure, each)
            yield self.judged(naming.symbol(each), Kind.PROCEDURE, PROCEDURE_FACTS, check)
        for own in part.module.kernels:
            facts = _ASSEMBLY_FACTS if naming.in_assembly(own) else KERNEL_FACTS
            yield self.judged(naming.symbol(own), Kind.KERNEL, facts, partial(kernel, own))

    def the_rest(self, printed: Mapping[Path, Item]) -> None:
        """Call it last."""
        for path in [*self.found, *printed]:
            found, wanted = self.found.get(path), printed.get(path)
            is_same = found and wanted and found.attributes == wanted.attributes
            if found and wanted and path not in self.read:
                is_same = is_same and found.tokens == wanted.tokens
            if not is_same:
                line = f"at line {found.node.start_point.row + 1}, " if found else ""
                reason = f"{line}`{'::'.join(path)[:60]}` is not as it was generated"
                raise Refusal(reason, Status.UNDECIDED)


def _home(own: Signature) -> Path:
    return (f"impl {type_name(own.owner)}",) if own.owner else ()


def audit_rust(
    parts: Sequence[Part], identifier: str, path: FilePath, printed: str
) -> list[FunctionResult]:
    """A result for each part of the file on disk. `printed` is the generator's text."""
    try:
        audit = _Audit(parts, identifier, items(path.read_bytes().decode("utf-8-sig")))
    except (OSError, UnicodeDecodeError, RecursionError, Refusal) as error:
        reason = f"it cannot be read: {error}"
        return [FunctionResult(path.name, path.name, Status.FAILED, reason, kind=Kind.FILE)]
    facts = ("its types and numbers are the module's",)
    results = [
        *audit.public(),
        audit.judged(path.name, Kind.FILE, facts, audit.types_and_numbers),
        *(result for part in parts for result in audit.private(part)),
        audit.judged(path.name, Kind.FILE, (_FIXED_FACT,), partial(audit.the_rest, items(printed))),
    ]
    status = Status.TESTED if results[-1].passed else Status.UNDECIDED
    for name in _QUESTIONS[: 1 + (len(parts) > 1)]:
        reason, facts = results[-1].reason, ("it is the generator's text",)
        results.append(
            FunctionResult(name, path.name, status, reason, facts, (), False, Kind.PUBLIC)
        )
    return results
