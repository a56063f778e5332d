"""What the commands do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from limbwright import output
from limbwright.cache import ProofCache
from limbwright.emit.sources import render
from limbwright.emit.summary import proof_summary
from limbwright.errors import InputError, Origin
from limbwright.output import CheckReport, Product, Request, WriteReport
from limbwright.proving import UnitProof, prove_units
from limbwright.requests import Resolver
from limbwright.units.unit import Unit


@dataclass(frozen=True)
class Generation:
    proofs: Sequence[UnitProof]
    report: WriteReport | None  # None if a proof failed, and so nothing was written


def _product(resolver: Resolver, request: Request, unit: Unit, directory: Path) -> Product:
    return Product(request, render(unit, request.command(directory)), resolver.fingerprint(request))


def generate(
    requests: Sequence[Request],
    directory: Path,
    force: bool = False,
    use_cache: bool = True,
    summaries: Path | None = None,
    progress: bool = False,
) -> Generation:
    """Proves, and only then writes."""
    resolver = Resolver()
    units = [resolver.unit(request) for request in requests]
    products = [
        _product(resolver, r, unit, directory) for r, unit in zip(requests, units, strict=True)
    ]
    output.preflight(directory, products, (), force)
    # A summary counts obligations, which the cache does not hold.
    cache = ProofCache() if use_cache and not summaries else None
    proofs = prove_units(units, cache, progress=progress)
    if any(proof.failures for proof in proofs):
        return Generation(proofs, None)
    report = output.write(directory, products, force=force)
    _save_summaries(proofs, summaries)
    return Generation(proofs, report)


def prove(
    requests: Sequence[Request],
    smt2: Path | None = None,
    summaries: Path | None = None,
    progress: bool = False,
) -> list[UnitProof]:
    """Always asks z3 afresh."""
    resolver = Resolver()
    units = [resolver.unit(request) for request in requests]
    proofs = prove_units(units, keep_scripts=smt2 is not None, progress=progress)
    _save_summaries(proofs, summaries)
    for proof in proofs:
        for name, verdict in proof.verdicts.items():
            if smt2 and verdict.script:
                _save(smt2 / f"{proof.unit.identifier}_{name}.smt2", verdict.script)
    return proofs


def check(directory: Path) -> CheckReport:
    """Generates again in memory and compares. It does not prove."""
    resolver = Resolver()
    return output.check(directory, lambda r: _product(resolver, r, resolver.unit(r), directory))


def _save_summaries(proofs: Sequence[UnitProof], folder: Path | None) -> None:
    if folder is None:
        return
    for proof in proofs:
        _save(folder / f"{proof.unit.identifier}.txt", proof_summary(proof.unit, proof.verdicts))


def _save(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        remedy = "Name a folder that can be written to."
        raise InputError(f"cannot write: {error.strerror}", remedy, Origin(str(path))) from None
