"""Gives every part of a C file its verdict. "Proved" here means equal to the IR."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from limbwright.audit.c.dispatcher import DISPATCH_FACT, with_question_settled
from limbwright.audit.c.header import check_header
from limbwright.audit.c.intended import Naming
from limbwright.audit.c.interpreter import Function, Program
from limbwright.audit.c.kernels import Lifter, check_prototype, prove_kernel
from limbwright.audit.c.lifting import Located
from limbwright.audit.c.parsing import Declaration, parse
from limbwright.audit.c.preprocess import VARIANT, Preprocessed, preprocess
from limbwright.audit.c.procedures import compare_procedure
from limbwright.audit.c.products import SPLIT_FACTS, SPLIT_VARIANT, SplitProducts
from limbwright.audit.c.support import SUPPORT_FACT, with_support_settled
from limbwright.audit.c.terms import Address
from limbwright.audit.c.values import CHAR, INT, PointerTo, Type, require
from limbwright.audit.findings import FunctionResult, Kind, Refusal, Status
from limbwright.audit.graph import Graph
from limbwright.ir.kernel import Kernel
from limbwright.ir.module import Module
from limbwright.ir.procedure import Procedure
from limbwright.targets import Target

_KERNEL_FACTS = (
    "computes the proved kernel",
    "accesses stay in their arrays, and inputs are not written",
    "outputs may alias inputs",
    "no branch, address or division depends on a secret",
)
_LOOP_FACT = "runs count rounds, and its streams advance by their strides"
_PROCEDURE_FACT = "is the procedure, statement for statement, for every size"
_HEADER_FACTS = (
    "its macros, types and prototypes are the module's",
    "LIMBWRIGHT_FIXED_TIMING has the known text",
)


@dataclass(frozen=True)
class Source:
    """What a C file and its header should hold."""

    module: Module
    naming: Naming
    target: Target | None  # a dispatcher has none
    dispatcher_text: str = ""
    shared_alignment: int = 0  # of a dispatcher's types
    in_assembly: frozenset[str] = frozenset()  # the symbols of the kernels that C only declares

    def read(self, directory: Path) -> Preprocessed:
        identifier = self.naming.identifier
        if self.target:
            settle = partial(with_support_settled, identifier=identifier, target=self.target)
        else:
            symbols = list(map(self.naming.symbol, self.module.roots))
            settle = partial(
                with_question_settled,
                expected=self.dispatcher_text,
                identifier=identifier,
                symbols=symbols,
            )
        return preprocess(directory, self.naming, self.target, settle)

    @property
    def tested(self) -> Mapping[str, tuple[Type, ...]]:
        """The public functions that are no procedures, with their signatures."""
        own: dict[str, tuple[Type, ...]] = {"supported": (INT,)}
        own |= {} if self.target else {"target": (PointerTo(CHAR, const=True),)}
        return {f"{self.naming.identifier}_{name}": each for name, each in own.items()}


class CAudit:
    """Making one raises `Refusal` if the file as a whole cannot be read."""

    def __init__(self, source: Source, directory: Path) -> None:
        self.source, self.naming, self.text = source, source.naming, source.read(directory)
        self.program = Program(macros=dict(self.text.products))
        self._split = SplitProducts(self.text.split, self.text.products)
        self._reader, self._used = Lifter(self.program, Graph()), set[str]()
        externals = self._externals()
        self.program.functions |= externals
        for declaration in parse(self.text.header, self.program.names):
            self._reader.define(declaration)
        self._header = Program(dict(self.program.names), dict(self.program.functions))
        if not source.target:  # each variant's own header declares its types
            for struct in (each for each in source.module.structs if not each.exported):
                require(struct.name not in self.program.names, f"{struct.name} is declared again")
                self.program.names[struct.name] = self.naming.type(struct)
        for declaration in parse(self.text.source, self.program.names):
            self._reader.define(declaration)
        for name, function in externals.items():
            require(self.program.functions[name] is function, f"{name} is declared again")
        helpers = self.text.products.keys() | self._split.program.functions.keys()
        for name in sorted(helpers & {*self.program.functions, *self.program.names}):
            raise Refusal(f"{name} is declared again")
        self._constants = {
            name: Located(Address(((meaning[1], tuple(meaning[0].object.cells)),)), meaning[1])
            for name, meaning in self.program.names.items()
            if isinstance(meaning, tuple)
        }

    def _externals(self) -> dict[str, Function]:
        """A variant's header, which is audited with the variant, declares its functions."""
        found, unseen = {}, Declaration(None, "")
        for each in (each for each in self.source.module.procedures if each.external):
            result, *kinds = self.naming.signature(each)
            unnamed = tuple(("", kind) for kind in kinds)
            found[each.name] = Function(
                each.name, result, unnamed, None, False, unseen, frozenset()
            )
        return found

    def _result(self, name: str, kind: Kind, *facts: str) -> FunctionResult:
        file, arithmetic = self.naming.file, kind is Kind.KERNEL
        variants = (VARIANT, SPLIT_VARIANT) if self.text.products else (VARIANT,)
        return FunctionResult(name, file, Status.PROVED, "", facts, variants, arithmetic, kind)

    def _function(self, symbol: str) -> Function:
        require(symbol in self.program.functions, "it is not declared")
        return self.program.functions[symbol]

    def header(self) -> FunctionResult:
        name, source = f"{self.naming.identifier}.h", self.source
        proved = replace(self._result(name, Kind.FILE, *_HEADER_FACTS), file=name)
        given = self._header, self.text.macros, source.module, self.naming, source.target
        return proved.unless_refused(
            lambda: check_header(*given, source.tested, source.shared_alignment)
        )

    def kernel(self, kernel: Kernel) -> FunctionResult:
        """Of one in assembly, only the prototype."""
        symbol = self.naming.symbol(kernel)

        def check() -> None:
            function = self._function(symbol)
            if symbol in self.source.in_assembly:
                check_prototype(function, kernel)
                require(not function.body and not function.static, "C defines it, not the assembly")
            else:
                self._used |= prove_kernel(self.program, function, kernel)

        facts = [*_KERNEL_FACTS, *([_LOOP_FACT] if kernel.loop else [])]
        return self._result(symbol, Kind.KERNEL, *facts).unless_refused(check)

    def procedure(self, procedure: Procedure) -> FunctionResult:
        symbol, target = self.naming.symbol(procedure), self.source.target
        models = {"LP64": 64} if target and target.architecture else {"LP64": 64, "ILP32": 32}

        def check() -> None:
            function = self._function(symbol)
            require(function.body, "it is not defined")
            require(procedure.exported or function.static, "it is not static")
            for model, bits in models.items():
                try:
                    used = compare_procedure(
                        self._reader, procedure, self.naming, self._constants, bits
                    )
                except Refusal as refusal:
                    where = "" if model == "LP64" else f"as {model}, "
                    raise Refusal(where + refusal.reason) from None
                for late in sorted(used & self.program.functions.keys() - function.sees):
                    raise Refusal(f"it calls {late} before that is declared")
                self._used |= used

        kind = Kind.PUBLIC if procedure.exported else Kind.PROCEDURE
        facts = _PROCEDURE_FACT, f"as {' and as '.join(models)}"
        return self._result(symbol, kind, *facts).unless_refused(check)

    def constants(self) -> Iterator[FunctionResult]:
        wanted = set(map(self.naming.constant, self.source.module.constants))
        for name, found in self._constants.items():
            proved = self._result(name, Kind.CONSTANT, "has the type and words of the module's")
            known = found.address in wanted
            yield proved if known else proved.refused("the module has no such type and words")

    def products(self) -> Iterator[FunctionResult]:
        for name in self.text.products:
            proved = self._result(name, Kind.HELPER, *SPLIT_FACTS)
            yield proved.unless_refused(partial(self._split.prove, name))

    def results(self) -> list[FunctionResult]:
        module, target = self.source.module, self.source.target
        results = [self.header(), *map(self.kernel, module.kernels), *self.constants()]
        results += [self.procedure(each) for each in module.procedures if not each.external]
        results += self.products()
        fact = SUPPORT_FACT if target else DISPATCH_FACT
        for name in self.source.tested:
            results.append(replace(self._result(name, Kind.PUBLIC, fact), status=Status.TESTED))
        if not target:
            whole = self._result(self.naming.file, Kind.FILE, fact)
            results.append(replace(whole, status=Status.TESTED))
        known = {each.name for each in results} | set(map(self.naming.symbol, module.procedures))
        # A function that fails has not shown which helpers it calls.
        complete = all(each.passed for each in results)
        for name in sorted(self.program.functions.keys() - known):
            helper = self._result(name, Kind.HELPER, "checked as part of each caller")
            function = self.program.functions[name]
            if name in self._used and function.static:
                results.append(helper)
            elif complete or not function.static or "lw_" not in name:
                stray = replace(helper, kind=Kind.FILE)
                results.append(stray.refused("it is no part of the module", Status.UNDECIDED))
        # The assembly's own audit speaks for its kernels.
        return [
            each for each in results if not (each.name in self.source.in_assembly and each.passed)
        ]


def audit_c(source: Source, directory: Path) -> list[FunctionResult]:
    """A result for each part of the C, as it stands on disk."""
    file = source.naming.file
    flawed = FunctionResult(file, file, Status.FAILED, variants=(VARIANT,), kind=Kind.FILE)
    try:
        audit = CAudit(source, directory)
    except Refusal as refusal:
        return [flawed.refused(refusal.reason, refusal.status)]
    return audit.results()
