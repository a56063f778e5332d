"""Gives every part of a Go package its verdict. "Proved" here means equal to the IR."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from limbwright.audit.c.values import require
from limbwright.audit.findings import FunctionResult, Kind, Refusal, Status
from limbwright.audit.go.assembly import ASSEMBLY_FACTS, prove_assembly
from limbwright.audit.go.files import Declaration, checked_lines, declarations
from limbwright.audit.go.helpers import has_known_text, is_helper
from limbwright.audit.go.listing import Text, assembled
from limbwright.audit.go.reading import PREDECLARED, Reader
from limbwright.audit.go.surface import ERRORS, WRAPPER_FACT, check_wrapper
from limbwright.audit.native import syntax as s
from limbwright.audit.native.kernels import KERNEL_FACTS, KernelRun, check_signature
from limbwright.audit.native.naming import Naming
from limbwright.audit.native.procedures import PROCEDURE_FACTS, compare_procedure
from limbwright.ir.data import Struct
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Procedure
from limbwright.passes import go_package
from limbwright.passes.go_package import Package, Part

_BUILT = ".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .for .f90 .s .sx .swig .swigcxx .syso"
# These ask the processor. They are compared with the generator's text, and no proof rests on them.
_QUESTIONS = ("Supported", "Target", go_package.QUESTION, "askProcessor", "processorAnswer")
_TESTED_FACT = "it is the generator's text, comments aside"
_LOOP_FACT = "runs count rounds, and its streams advance by their strides"


class _Naming(Naming):
    hides = False  # Go has no barrier, and its compiler makes no branch of a mask

    def __init__(self, part: Part) -> None:
        self.part = part

    def symbol(self, callee: Procedure | Kernel) -> str:
        return self.part.symbol(callee)

    def struct_name(self, struct: Struct) -> str:
        return self.part.type_name(struct)

    def member_name(self, name: str) -> str:
        return go_package.member_name(name)

    def signature(self, callee: Procedure | Kernel) -> tuple[s.Type, ...]:
        if isinstance(callee, Kernel) or (home := self.part.home_of(callee))[0] is self.part:
            return super().signature(callee)
        return _Naming(home[0]).signature(home[1])


def _judged(
    name: str, file: str, kind: Kind, facts: tuple[str, ...], check: Callable[[], object]
) -> FunctionResult:
    proved = FunctionResult(name, file, Status.PROVED, "", facts, (), kind is Kind.KERNEL, kind)
    return proved.unless_refused(check)


class _Audit:
    """Making one raises `Refusal` if the package as a whole cannot be read."""

    def __init__(self, package: Package, folder: Path, printed: Mapping[str, str]) -> None:
        self.package, self.printed = package, printed
        self.constraints = {name: each for name, each in package.files.items() if name in printed}
        self.sources: dict[str, str] = {}
        self.files: dict[str, list[Declaration]] = {}
        for name, constraint in self.constraints.items():
            try:
                self.sources[name] = (folder / name).read_bytes().decode("utf-8-sig")
                if name.endswith(".go"):
                    self.files[name] = self._parsed(self.sources[name], name)
                else:
                    checked_lines(self.sources[name], constraint)
            except (OSError, UnicodeDecodeError, Refusal) as error:
                raise Refusal(f"in {name}: {error}") from None
        for path in sorted(folder.iterdir()):
            is_built = path.suffix.lower() in _BUILT.split() and not path.name.endswith("_test.go")
            if is_built and path.name not in self.constraints:
                raise Refusal(f"{path.name} is no part of the package", Status.UNDECIDED)
        # A dispatcher's names may mean other things in other builds, so no variant sees them.
        self.shared = self._reader(None)
        self.readers = {each: self._reader(each) for each in package.dispatchers}
        self.seen: set[tuple[str, str]] = set()

    def _parsed(self, source: str, file: str) -> list[Declaration]:
        return declarations(source, file, self.package.name, self.constraints[file])

    def _reader(self, front: Part | None) -> Reader:
        """Only the dispatchers, of which a build has one, may use the same names."""
        others = {each.file for each in self.package.dispatchers if each is not front}
        names: dict[str, Declaration] = {}
        for each in (d for file, own in self.files.items() if file not in others for d in own):
            is_new = each.name not in names and each.name not in PREDECLARED
            require(is_new, f"in {each.file}: {each.name} is declared again")
            names[each.name] = each
        return Reader(names)

    def _function(self, reader: Reader, name: str, file: str) -> s.Function:
        found = reader.names.get(name)
        if found is None or found.file != file:
            raise Refusal("the file does not define it")
        self.seen.add((file, name))
        return reader.function(found)

    def results(self) -> Iterator[FunctionResult]:
        package = self.package
        for root in package.public.roots:
            name = go_package.qualified_name(root)
            check = partial(self._wrapper, name, root)
            yield _judged(name, package.api_file, Kind.PUBLIC, (WRAPPER_FACT,), check)
        facts = ("its constants and types are the module's",)
        yield _judged(package.api_file, package.api_file, Kind.FILE, facts, self._surface)
        for part in (*package.variants, *package.dispatchers):
            yield from self._part(part, self.readers.get(part, self.shared))
        for file, own in self.files.items():
            others = (each for each in own if (file, each.name) not in self.seen)
            # A type or a number does nothing unless it is read, or stands in for a helper.
            acting = (x for x in others if x.kind in ("func", "var") or is_helper(x.name))
            yield from map(self._other, acting)
        for file in package.processor_files:
            yield self._tested(file, file, Kind.FILE, self._is_as_printed(file))

    def _wrapper(self, name: str, root: Procedure) -> None:
        for front, reader in (self.readers or {self.package.front: self.shared}).items():
            function = self._function(reader, name, self.package.api_file)
            check_wrapper(function, root, _Naming(front))

    def _surface(self) -> None:
        reader = self.shared
        for macro, value in self.package.public.macros.items():
            name = go_package.macro_name(macro)
            require(reader.number(name) == value, f"{name} is not {value}")
        for name in ERRORS:
            found = reader.names.get(name)
            is_error = found and found.tokens[:7] == (name, "=", "errors", ".", "New", "(", '"')
            require(is_error and found and len(found.tokens) == 10, f"{name} is no plain error")
            self.seen.add((self.package.api_file, name))
        for struct in self.package.front.public_types:
            wanted = _Naming(self.package.front).type(struct)
            require(reader.type(self.package.front.type_name(struct)) == wanted, "a type differs")

    def _part(self, part: Part, reader: Reader) -> Iterator[FunctionResult]:
        naming, tables = _Naming(part), dict[str, s.Table]()

        def constant(name: str, wanted: s.Table) -> None:
            found = reader.names.get(name)
            if not found or (found.kind, found.file) != ("var", part.file):
                raise Refusal("the file does not define it")
            self.seen.add((part.file, name))
            require(reader.table(found) == wanted, "the module has another type or other words")
            tables[name] = wanted

        def procedure(own: Procedure) -> None:
            function = self._function(reader, part.symbol(own), part.file)
            compare_procedure(function, own, naming, tables)

        for each in part.module.constants:
            name, fact = part.constant_name(each), "has the type and words of the module's"
            check = partial(constant, name, naming.table(each))
            result = _judged(name, part.file, Kind.CONSTANT, (fact,), check)
            yield result if result.passed else replace(result, kind=Kind.FILE)  # it may run code
        for own in (each for each in part.module.procedures if not each.external):
            check = partial(procedure, own)
            yield _judged(part.symbol(own), part.file, Kind.PROCEDURE, PROCEDURE_FACTS, check)
        texts: dict[str, Text] = {}
        if file := part.assembly_file:
            fact = "holds the kernels and their tables, and no more"
            yield _judged(
                file, file, Kind.FILE, (fact,), partial(self._assemble, part, file, texts)
            )
        for kernel in part.module.kernels:
            in_assembly = part.target_of(kernel).assembly
            facts = (
                *(ASSEMBLY_FACTS if in_assembly else KERNEL_FACTS),
                *[_LOOP_FACT] * kernel.loop,
            )
            check = partial(self._kernel, part, kernel, reader, texts)
            where = file if file and in_assembly else part.file
            yield _judged(part.symbol(kernel), where, Kind.KERNEL, facts, check)

    def _assemble(self, part: Part, file: str, texts: dict[str, Text]) -> None:
        assert part.unit
        lines = checked_lines(self.sources[file], part.constraint)
        texts |= assembled(lines, part.unit.target.by_architecture(**go_package.GOARCH))
        kernels = (each for each in part.module.kernels if part.target_of(each).assembly)
        for stray in sorted(texts.keys() - map(part.symbol, kernels)):
            raise Refusal(f"{stray} is not one of the proved kernels")

    def _kernel(
        self, part: Part, kernel: Kernel, reader: Reader, texts: Mapping[str, Text]
    ) -> None:
        symbol, target = part.symbol(kernel), part.target_of(kernel)
        function = self._function(reader, symbol, part.file)
        if not target.assembly:
            KernelRun(kernel, function).prove()
            return
        check_signature(function, kernel)
        require(function.body is None and symbol in texts, "the assembly does not define it")
        prove_assembly(texts[symbol], kernel, target)

    def _other(self, found: Declaration) -> FunctionResult:
        """Code that is not accounted for could change a table, and so any function's meaning."""
        name, file = found.name, found.file
        if is_helper(name) and has_known_text(found):
            facts = ("has the known text",)
            return FunctionResult(name, file, Status.PROVED, "", facts, (), False, Kind.HELPER)
        expected = {each.name: each.tokens for each in self._parsed(self.printed[file], file)}
        is_question = name in _QUESTIONS or file in self.package.processor_files
        kind = Kind.PUBLIC if name[0].isupper() else Kind.HELPER
        return self._tested(name, file, kind, is_question and expected.get(name) == found.tokens)

    def _is_as_printed(self, file: str) -> bool:
        def code(source: str) -> list[list[str]]:
            lines = (line.partition("//")[0].split() for line in source.splitlines())
            return list(filter(None, lines))

        return code(self.sources[file]) == code(self.printed[file])

    def _tested(self, name: str, file: str, kind: Kind, is_known: bool) -> FunctionResult:
        tested = FunctionResult(name, file, Status.TESTED, "", (_TESTED_FACT,), (), False, kind)
        if is_known:
            return tested
        stray = replace(tested, kind=Kind.FILE)
        return stray.refused("it is no part of the package as generated", Status.UNDECIDED)


def audit_go(package: Package, directory: Path, printed: Mapping[str, str]) -> list[FunctionResult]:
    """A result for each part of the package, as it stands on disk.

    `printed` holds the generator's files, by their names in the package. Only what asks the
    processor is compared with those.
    """
    try:
        audit = _Audit(package, directory / package.name, printed)
    except Refusal as refusal:
        flawed = FunctionResult(package.name, package.name, Status.FAILED, kind=Kind.FILE)
        return [flawed.refused(refusal.reason, refusal.status)]
    return list(audit.results())
