"""From what the user selected to requests, and from a request to its unit."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from limbwright.errors import InputError, Origin
from limbwright.output import Request
from limbwright.spec import (
    SCHEDULES,
    STRATEGY_CHOICES,
    Curve,
    Library,
    Pins,
    Subject,
    parse_layout,
    parse_prime,
)
from limbwright.spec.wording import quoted, suggestion
from limbwright.targets import TARGETS, Target
from limbwright.units.curves import curve_unit
from limbwright.units.fields import field_unit
from limbwright.units.unit import Unit

_OPTIONS = ("layout", "schedule", "strategy")


def _unknown(what: str, word: str, known: Sequence[str], flag: str) -> InputError:
    choices = (
        f"Give a number from {known[0]} to {known[-1]}."
        if known[0].isdigit()
        else f"Choose from: {', '.join(known)}."
    )
    return InputError(
        f"unknown {what} {quoted(word)}", f"{suggestion(word, known)}{choices}", Origin(flag)
    )


def find_target(name: str) -> Target:
    if name not in TARGETS:
        raise _unknown("target", name, list(TARGETS), "--target")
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
        prime = subject.prime if isinstance(subject, Curve) else subject
        facts: list[object] = [prime.modulus, prime.extension]
        for each in (target, TARGETS[target.scalar_partner or target.name]):
            pins = _pins(request, subject, each)
            facts += [
                pins.layout and pins.layout.widths,
                sorted(pins.strategy.items()),
                pins.schedule,
            ]
        if isinstance(subject, Curve):
            facts += [subject.model, sorted(subject.constants.items()), subject.base]
            facts += [*vars(subject.scalars).values(), *vars(subject.orders).values()]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def unit(self, request: Request) -> Unit:
        subject, target = self.subject(request), find_target(request.target)
        if isinstance(subject, Curve):
            return curve_unit(subject, target, partial(_pins, request, subject))
        return field_unit(subject, target, _pins(request, subject, target))


def _pins(request: Request, subject: Subject, target: Target) -> Pins:
    """Flags override a curve's pins, and those its prime's."""
    prime = subject.prime if isinstance(subject, Curve) else subject
    layers = [each.pins[target.name] for each in (prime, subject) if target.name in each.pins]
    if target.name == request.target:
        layers += _flag_pins(request.options, subject, prime.modulus)
    merged = Pins()
    for layer in layers:
        strategy = {**merged.strategy, **layer.strategy}
        merged = Pins(
            layer.layout or merged.layout, strategy, layer.schedule or merged.schedule, layer.origin
        )
    return merged


def _flag_pins(options: Mapping[str, str], subject: Subject, modulus: int) -> list[Pins]:
    layers = []
    for option, text in sorted(options.items(), reverse=True):
        origin = Origin(f"--{option}")
        if option == "layout":
            layers.append(Pins(layout=parse_layout(text, modulus, origin), origin=origin))
        elif option == "strategy":
            layers.append(Pins(strategy=dict(map(_choice, text.split(","))), origin=origin))
        elif option != "schedule":
            raise _unknown("option", option, _OPTIONS, "the manifest")
        elif text not in SCHEDULES:
            raise _unknown("schedule", text, SCHEDULES, "--schedule")
        elif not isinstance(subject, Curve):
            raise InputError(
                f"{subject.name} is a prime, and has no ladder",
                "Name a curve, or drop the flag.",
                origin,
            )
        else:
            layers.append(Pins(schedule=text, origin=origin))
    return layers


def _choice(text: str) -> tuple[str, str | int]:
    choice, _, word = (part.strip() for part in text.partition("="))
    if choice not in STRATEGY_CHOICES:
        raise _unknown("choice", choice, list(STRATEGY_CHOICES), "--strategy")
    allowed: dict[str, str | int] = {str(value): value for value in STRATEGY_CHOICES[choice]}
    if word not in allowed:
        raise _unknown(f"value of {choice},", word, list(allowed), "--strategy")
    return choice, allowed[word]
