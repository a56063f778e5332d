"""From what the user selected to requests, and from a request to its unit."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from limbwright.output import Request
from limbwright.pinning import PIN_OPTIONS, pin_facts, pins_for, unknown_word
from limbwright.spec import Library, Subject, parse_prime
from limbwright.targets import TARGETS, Target
from limbwright.units.building import build_unit
from limbwright.units.unit import Unit

_OPTIONS = PIN_OPTIONS


def find_target(name: str) -> Target:
    if name not in TARGETS:
        raise unknown_word("target", name, list(TARGETS), "--target")
    return TARGETS[name]


def select(
    names: Sequence[str] = (),
    targets: Sequence[str] = (),
    specs: Sequence[Path] = (),
    prime: str | None = None,
    options: Mapping[str, str] | None = None,
) -> list[Request]:
    """One request for each name and target. With `prime`, the last name is the one that it gets."""
    library, names = Library(specs), list(names)
    chosen = [find_target(target).name for target in targets or ["c64"]]
    bases = []
    if prime is not None:
        own = parse_prime(prime, names.pop())
        bases.append(Request(own.name, "", prime=own.expression))
    elif not names:
        names = [subject.name for subject in library.user_subjects()]
    for name in dict.fromkeys(names):
        library.find(name)
        bases.append(Request(name, "", tuple(specs) if library.source(name) else ()))
    return [
        replace(base, target=t, options=options or {})
        for base in bases
        for t in dict.fromkeys(chosen)
    ]


class Resolver:
    """Builds units, and reads each set of spec files only once."""

    def __init__(self) -> None:
        self._libraries: dict[tuple[Path, ...], Library] = {}

    def subject(self, request: Request) -> Subject:
        if request.prime is not None:
            return parse_prime(request.prime, request.name)
        if request.specs not in self._libraries:
            self._libraries[request.specs] = Library(request.specs)
        return self._libraries[request.specs].find(request.name)

    def fingerprint(self, request: Request) -> str:
        """A digest of all in the spec that bears on the request."""
        subject, target = self.subject(request), find_target(request.target)
        facts: list[object] = [subject.prime.modulus, subject.prime.extension]
        for each in (target, TARGETS[target.scalar_partner or target.name]):
            facts += pin_facts(pins_for(request, subject, each))
        facts += subject.facts()
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def unit(self, request: Request) -> Unit:
        subject, target = self.subject(request), find_target(request.target)
        for option in sorted(request.options.keys() - _OPTIONS):
            raise unknown_word("option", option, _OPTIONS, "the manifest")
        return build_unit(subject, target, partial(pins_for, request, subject))
