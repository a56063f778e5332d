"""Proves a directory's entries, and compares its files with what they yield."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from limbwright import output
from limbwright.emit.sources import render
from limbwright.output import Finding, Product, Request
from limbwright.output.contents import read_file
from limbwright.proving import UnitProof, prove_units
from limbwright.requests import Resolver


@dataclass(frozen=True)
class Entry:
    proof: UnitProof
    command: str
    files: Mapping[str, str]  # as they stand on disk; a missing file is left out
    differing: Sequence[str]  # the files that are not what the entry yields


@dataclass(frozen=True)
class Findings:
    entries: Sequence[Entry]
    differences: Sequence[Finding]

    @property
    def proved(self) -> bool:
        return not any(entry.proof.failures for entry in self.entries)

    @property
    def ok(self) -> bool:
        return self.proved and not self.differences


def examine(directory: Path, progress: bool = False) -> Findings:
    resolver, units, products = Resolver(), [], []

    def produce(request: Request) -> Product:
        units.append(resolver.unit(request))
        files = render(units[-1], request.command(directory))
        products.append(Product(request, files, resolver.fingerprint(request)))
        return products[-1]

    differences = output.check(directory, produce).findings
    entries = []
    for product, proof in zip(products, prove_units(units, progress=progress), strict=True):
        on_disk = {name: read_file(directory / name) for name in product.files}
        files = {
            n: data.decode(errors="replace") for n, data in on_disk.items() if data is not None
        }
        differing = [each.file for each in differences if each.file in product.files]
        entries.append(Entry(proof, product.request.command(directory), files, differing))
    return Findings(entries, differences)
