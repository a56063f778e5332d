"""The benchmark's three sections: what each generates, and whom it is set against."""

import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import processor
from harness.bench import aws_lc, faceoff, peers
from harness.bench.groups import curve_groups, field_groups
from harness.bench.implementation import CURVE_OPERATIONS, generated_curve, generated_field
from harness.bench.timing import Timing, measure
from harness.tools import run_tool
from limbwright.spec import Curve, Library, Prime, Subject
from limbwright.targets import TARGETS

SECTIONS = ("curves", "fields", "faceoff")

_DEFAULT_NAMES = {
    "curves": ("curve25519", "curve448"),
    "fields": ("p25519", "p448", "p384", "p521", "bn254", "bls12_381", "p751"),
}


@dataclass(frozen=True)
class Plan:
    section: str
    subjects: list[Subject]
    targets: list[str]
    skipped: list[str]  # a line for each target that was asked for, and cannot run here


def plan(section: str, names: Sequence[str], targets: Sequence[str]) -> Plan:
    """Fills in the defaults. Raises ValueError for a name or target that does not belong."""
    kind = Prime if section == "fields" else Curve
    known = {each.name: each for each in Library([]).subjects() if isinstance(each, kind)}
    names = list(dict.fromkeys(names or _DEFAULT_NAMES.get(section) or known))
    _require_among(names, list(known), kind.__name__.lower())
    _require_among(targets, [*TARGETS, *(["auto"] if kind is Curve else [])], "target")

    skipped = [f"{each}: {reason}" for each in targets if (reason := processor.obstacle(each))]
    wanted = targets or (faceoff.default_targets() if section == "faceoff" else list(TARGETS))
    runnable = [each for each in dict.fromkeys(wanted) if processor.obstacle(each) is None]
    if not runnable:
        raise ValueError(f"nothing to time ({'; '.join(skipped)})")
    return Plan(section, [known[name] for name in names], runnable, skipped)


def run(plan: Plan, build: Path, rounds: int) -> tuple[list[Timing], list[str]]:
    """Returns the times, and a line for each target or peer that was left out."""
    work = build / "bench" / plan.section
    directory = work / "generated"
    _generate(plan, directory)

    operations = faceoff.OPERATIONS if plan.section == "faceoff" else tuple(CURVE_OPERATIONS)
    groups, contenders = [], []
    for subject in plan.subjects:
        if isinstance(subject, Curve):
            groups += curve_groups(subject, operations)
            contenders += [generated_curve(directory, subject.name, t) for t in plan.targets]
        else:
            groups += field_groups(subject)
            contenders += [generated_field(directory, subject.name, t) for t in plan.targets]

    compared = [] if plan.section == "faceoff" else plan.subjects
    rivals, missing = peers.find(compared, aws_lc.libraries(build / "aws-lc"), work)
    return measure(groups, contenders + rivals, work, rounds), plan.skipped + missing


def _generate(plan: Plan, directory: Path) -> None:
    command = shlex.split(os.environ.get("LIMBWRIGHT", "")) or [sys.executable, "-m", "limbwright"]
    names = [subject.name for subject in plan.subjects]
    targets = [word for target in plan.targets for word in ("--target", target)]
    run_tool([*command, "generate", *names, *targets, "-o", directory])


def _require_among(words: Sequence[str], known: Sequence[str], kind: str) -> None:
    for word in words:
        if word not in known:
            raise ValueError(f"{word} is not a {kind} here; choose from {', '.join(known)}")
