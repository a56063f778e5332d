"""The `tune` command."""

import json
import math
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from limbwright import api
from limbwright.bench import processor
from limbwright.bench.running import runnable
from limbwright.bench.toolchain import BenchError, host_compiler
from limbwright.cli.selection import PATH, selection_options
from limbwright.errors import InputError, Origin
from limbwright.output import Request
from limbwright.printers.summary import aligned
from limbwright.project.pinning import pins_for, unknown_word
from limbwright.project.requests import Selection
from limbwright.project.workers import worker_pool
from limbwright.spec import Library, Prime, Subject, parse_prime
from limbwright.spec.choices import PARTS
from limbwright.spec.source import is_stream
from limbwright.targets import AUTO, TARGETS
from limbwright.tuning import records
from limbwright.tuning.lab import Processor
from limbwright.tuning.standings import Finish
from limbwright.tuning.tuner import Outcome, Tuner, Tuning

_BAR = "{desc} {bar} {n:.0f}/{total:.0f} s"


@dataclass(frozen=True)
class _Job:
    request: Request  # as `generate` will be given it
    subject: Subject
    definition: records.Edits  # of a prime that no spec has yet

    def edits(self, tuning: Tuning) -> records.Edits:
        record = records.tuning(*self.request.key, processor.name(), tuning.record)
        return {**self.definition, **record}

    def command(self) -> str:
        request = self.request
        words = ["limbwright", "generate", request.name, "--target", request.target]
        for spec in request.specs:  # `generate` takes no pipe
            words += ["--spec", "SAVED_SPEC" if is_stream(spec) else str(spec)]
        words += [word for key, text in request.options.items() for word in (f"--{key}", text)]
        return shlex.join([*words, "-o", "DIR"])


@click.command()
@selection_options
@click.option(
    "-o", "--output", required=True, type=PATH, metavar="FILE.yaml", help="The spec to update."
)
@click.option(
    "--budget",
    type=float,
    default=30,
    metavar="SECONDS",
    help="For the search, for each name and target. Default: 30.",
)
@click.option("--parts", multiple=True, metavar="P,...", help=f"Only some of {', '.join(PARTS)}.")
def tune(
    output: Path, budget: float, parts: Sequence[str], as_json: bool, **selection: Any
) -> None:
    """Search for the fastest proved code for NAMES on this processor, and record the choices."""
    if not 0 < budget < math.inf:
        raise InputError("the budget must be above 0", "Give it in seconds.", Origin("--budget"))
    only = [part for listed in parts for part in listed.split(",")]
    for part in only:
        if part not in PARTS:
            raise unknown_word("part", part, PARTS, "--parts")
    jobs, skipped = _jobs(output, **selection)
    host_compiler()
    for job in jobs:
        records.update(output, job.edits(Tuning([], {})), dry_run=True)

    entries, failures = [], []
    for job, result in _tuned(jobs, budget, only):
        if isinstance(result, BenchError):
            failures.append(f"{job.request.name} for {job.request.target}: {result}")
            click.echo(f"error: {failures[-1]}", err=True)
            continue
        records.update(output, job.edits(result))
        entries.append(_entry_json(job, result))
        if not as_json:
            click.echo("\n".join([*_lines(job, result), ""]))
    if as_json:
        data = {"ok": not failures, "processor": processor.name(), "entries": entries}
        click.echo(json.dumps(data | {"left_out": skipped, "failures": failures}, indent=2))
    else:
        for line in skipped:
            click.echo(f"Left out {line}")
    sys.exit(1 if failures else 0)


def _jobs(
    output: Path, names: Sequence[str], specs: Sequence[Path], **selection: Any
) -> tuple[list[_Job], list[str]]:
    """The output is read as the last spec, so that its names, pins and records count."""
    others = [spec for spec in specs if os.path.realpath(spec) != os.path.realpath(output)]
    every = [*others, output] if records.has_entries(output) else others
    selected = api.load(*names, specs=every if names else specs, **selection)
    requests, skipped = runnable(_with_variants(selected))
    library, jobs = selected.resolver.library(every), []
    for request in requests:
        subject, definition = _subject(request, library)
        pins_for(request, subject, TARGETS[request.target])  # a bad flag is reported at once
        jobs.append(
            _Job(replace(request, specs=(*others, output), prime=None), subject, definition)
        )
    return jobs, skipped


def _with_variants(selected: Selection) -> list[Request]:
    """`auto` stands for its variants in assembly, whose records it uses."""
    requests: dict[tuple[str, str], Request] = {}
    for request in selected:
        targets = [request.target]
        if request.target == AUTO:
            units = selected.resolver.entry(request).units
            targets = [each.target.name for each in units if each.target.assembly]
        requests |= {(request.name, each): replace(request, target=each) for each in targets}
    return list(requests.values())


def _subject(request: Request, library: Library) -> tuple[Subject, records.Edits]:
    if request.prime is None:
        return library.find(request.name), {}
    prime = parse_prime(request.prime, request.name)
    known = next((s for s in library.subjects() if s.name.lower() == prime.name.lower()), None)
    if known is None:
        return prime, records.definition(prime.name, prime.expression)
    if not (
        isinstance(known, Prime) and (known.name, known.modulus) == (prime.name, prime.modulus)
    ):
        raise InputError(
            f"{known.name} already names something else", "Give another --name.", known.origin
        )
    return known, {}


def _tuned(
    jobs: Sequence[_Job], budget: float, only: Sequence[str]
) -> Iterator[tuple[_Job, Tuning | BenchError]]:
    with worker_pool() as pool:
        for job in jobs:
            result: Tuning | BenchError
            with (
                tempfile.TemporaryDirectory(prefix="limbwright-") as work,
                tqdm(total=budget, leave=False, disable=None, bar_format=_BAR) as bar,
            ):
                lab_for = partial(Processor, pool=pool, work=Path(work))
                tuner = Tuner(lab_for, partial(_show, bar, job.request))
                try:
                    result = tuner.tune(job.request, job.subject, budget, only)
                except BenchError as error:
                    result = error
            yield job, result


def _show(bar: "tqdm[Any]", request: Request, doing: str, seconds: float) -> None:
    bar.n = min(seconds, bar.total or 0)
    bar.set_description_str(f"{request.name} for {request.target}: {doing}")


def _lines(job: _Job, tuning: Tuning) -> Iterator[str]:
    yield f"{job.request.name} for {job.request.target}: proved and recorded"
    header = ["part", "judged by", "variants", "untuned ns", "tuned ns", "ratio", "choice"]
    yield from aligned([header, *map(_row, tuning.outcomes)])
    for outcome in tuning.outcomes:
        yield from (f"A faster {outcome.part} was rejected: {why}" for why in outcome.rejected)
    yield f"To use it: {job.command()}"


def _row(outcome: Outcome) -> list[str]:
    before, after = outcome.untuned.nanoseconds, outcome.tuned.nanoseconds
    figures = [str(outcome.timed), f"{before:.1f}", f"{after:.1f}", f"{after / before:.3f}"]
    unchanged = " (the planner's)" * (outcome.tuned == outcome.untuned)
    return [outcome.part, outcome.workload, *figures, f"{outcome.tuned.variant}{unchanged}"]


def _entry_json(job: _Job, tuning: Tuning) -> dict[str, object]:
    parts = {
        outcome.part: {
            "judged_by": outcome.workload,
            "variants": outcome.timed,
            "untuned": _finish_json(outcome.untuned),
            "tuned": _finish_json(outcome.tuned),
            "rejected": outcome.rejected,
        }
        for outcome in tuning.outcomes
    }
    name, target = job.request.key
    return {"name": name, "target": target, "parts": parts, "command": job.command()}


def _finish_json(finish: Finish) -> dict[str, object]:
    design = finish.variant.design
    return {
        "nanoseconds": finish.nanoseconds,
        "layout": design.layout.text,
        "strategy": design.strategy.choices(),
        "schedule": finish.variant.schedule,
    }
