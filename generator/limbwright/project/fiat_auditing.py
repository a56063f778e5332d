"""Audits a file that stands in for fiat-crypto's."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from limbwright.audit.fiat.c import read_c
from limbwright.audit.fiat.files import StandIn, read_source
from limbwright.audit.fiat.go import read_go
from limbwright.audit.fiat.rust import read_rust
from limbwright.audit.fiat.wrappers import WRAPPER_FACTS, prove_wrapper
from limbwright.audit.findings import FunctionResult, Kind, Refusal, Status
from limbwright.audit.native.kernels import KERNEL_FACTS
from limbwright.audit.standing import given, standing
from limbwright.fiat.c import C
from limbwright.fiat.entry import FiatEntry
from limbwright.fiat.go import Go
from limbwright.fiat.rust import KERNELS
from limbwright.ir.kernel import Kernel
from limbwright.project.proving import UnitProof

_ASSUMPTION = "The arguments are within the bounds that fiat-crypto states."


def public_names(entry: FiatEntry) -> list[str]:
    return list(map(entry.language.symbol, entry.language.unit.contracts.values()))


def _read(entry: FiatEntry, directory: Path) -> StandIn:
    language = entry.language
    source = read_source(directory / language.command.file)
    if isinstance(language, C):
        ends = language.opening(), language.closing()
        return read_c(source, *ends, language.private, directory)
    if isinstance(language, Go):
        kernels = list(map(language.kernel_symbol, language.kernels))
        raw_header = "\n".join(language.command.raw_header).strip()
        package = language.names.package
        return read_go(source, entry.alone(), package, kernels, language.choose, raw_header)
    return read_rust(source, entry.alone(), KERNELS, language.word)


def _prove(read: StandIn, name: str, callee: str, kernel: Kernel) -> None:
    prove_wrapper(read.public_function(name), callee, kernel)


def audit_fiat(entry: FiatEntry, proof: UnitProof, directory: Path) -> list[FunctionResult]:
    """Its public functions come first."""
    language, file = entry.language, entry.language.command.file
    below, wrappers = list[FunctionResult](), list[FunctionResult]()
    try:
        read = _read(entry, directory)
    except Refusal as refusal:
        below.append(FunctionResult(file, file, refusal.status, refusal.reason, kind=Kind.FILE))
    else:
        for kernel, name in zip(language.kernels, public_names(entry), strict=True):
            symbol = language.kernel_symbol(kernel)
            own = FunctionResult(symbol, file, Status.PROVED, "", KERNEL_FACTS)
            own = own.unless_refused(partial(read.prove_kernel, symbol, kernel))
            below.append(given(own, proof.verdicts[kernel.name]))
            wrapper = FunctionResult(name, file, Status.PROVED, "", WRAPPER_FACTS, arithmetic=False)
            wrappers.append(wrapper.unless_refused(partial(_prove, read, name, symbol, kernel)))
    public = []
    for kernel, name in zip(language.kernels, public_names(entry), strict=True):
        result = standing(name, [language.kernel_symbol(kernel)], wrappers + below, file)
        statement = language.unit.statement(kernel.name)
        public.append(replace(result, statement=statement, assumptions=(_ASSUMPTION,)))
    return public + below
