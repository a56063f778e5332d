"""Runs every public function under valgrind with its secrets marked undefined.

python -m harness.constant_time DIR
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from harness import generated
from harness.errors import HarnessError, RunError
from harness.tools import C_FLAGS, TIMEOUT_SECONDS, compilers, run_tool
from limbwright.bench import processor
from limbwright.errors import InputError
from limbwright.output import read_requests
from limbwright.targets import TARGETS

LEVELS = ("-O1", "-O2", "-O3", "-Os")

_HERE = Path(__file__).resolve().parent
_CONTROLS = {"leaky_branch", "leaky_address"}
_PROTOTYPE = re.compile(r"^(void|unsigned|int) (\w+)\(([^)]*)\);", re.MULTILINE)
_PUBLIC_SIZES = (0, 1, 19)  # the last fills vectors and leaves some over
_DIVISION = re.compile(r"\t(v?[isuf]?div\w*)\s|\b(__\w*(?:div|mod)\w*)")


@dataclass(frozen=True)
class Outcome:
    called: frozenset[str]
    leaking: frozenset[str]  # branched on a secret, or used one in an address
    divisions: frozenset[str]
    log: str  # what valgrind said


def obstacle(target: str) -> str | None:
    """Why valgrind cannot run the target here, or None if it can."""
    if target in TARGETS and TARGETS[target].isa == "avx512":
        return "valgrind has no AVX-512"
    missing = (f"{t} is not installed" for t in ("valgrind", "objdump") if not shutil.which(t))
    return processor.obstacle(target) or next(missing, None)


def divisions(object_file: Path, objdump: str = "objdump") -> set[str]:
    """The division instructions and library routines in an object. Valgrind ignores them."""
    command = [objdump, "--disassemble", "--reloc", "--no-show-raw-insn", str(object_file)]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {instruction or routine for instruction, routine in _DIVISION.findall(listing)}


def examine(
    directory: Path, names: Sequence[str], target: str, cc: str, level: str, work: Path
) -> Outcome:
    """Builds the entries into one program. Raises RunError if valgrind misses a leaky control."""
    directory, work = directory.resolve(), work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    headers = [directory / f"{generated.identifier(name, target)}.h" for name in names]
    sources = [source for name in names for source in generated.sources(directory, name, target)]
    objects = [work / f"{source.stem}.o" for source in sources]
    (work / "calls.c").write_text(_driver(headers))
    run_tool([cc, *C_FLAGS, level, "-c", *sources], work)
    includes = [f"-I{directory}", f"-I{_HERE}"]
    run_tool([cc, *C_FLAGS, "-O0", *includes, "calls.c", *objects, "-o", "driver"], work)

    command = ["valgrind", "--quiet", "--error-limit=no", "--read-inline-info=no", "./driver"]
    done = subprocess.run(
        command, cwd=work, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    if done.returncode:
        raise RunError(f"valgrind exited with {done.returncode}:\n{done.stderr}")
    counts = [line.split() for line in done.stdout.splitlines()]
    leaking = {name for name, errors in counts if int(errors)}
    if missed := _CONTROLS - leaking:
        raise RunError(f"valgrind did not catch {min(missed)}, so its silence means nothing")
    return Outcome(
        frozenset({name for name, _ in counts} - _CONTROLS),
        frozenset(leaking - _CONTROLS),
        frozenset(found for each in objects for found in divisions(each)),
        done.stderr,
    )


def _driver(headers: Sequence[Path]) -> str:
    lines = [f'#include "{name}"' for name in ("constant_time.h", *(h.name for h in headers))]
    lines += ["", "int main(void) {", *(f"    OBSERVE({c}, {c}());" for c in sorted(_CONTROLS))]
    for header in headers:
        for returns, name, parameters in _PROTOTYPE.findall(header.read_text()):
            if name.endswith("_vartime"):  # its arguments are public
                continue
            keep = "" if returns == "void" else "sink = "
            listed = [each.strip() for each in parameters.split(",") if each != "void"]
            calls = dict.fromkeys(_arguments(listed))
            lines += [f"    OBSERVE({name}, {keep}{name}({each}));" for each in calls]
    return "\n".join([*lines, "    return 0;", "}", ""])


def _arguments(parameters: Sequence[str]) -> Iterator[str]:
    """Only sizes, counts and lane numbers are public. Pointers are tried apart and aliased."""
    for size in _PUBLIC_SIZES:
        for aliased in (False, True):
            yield ", ".join(
                f"(void *)secrets[{0 if aliased else index}]"
                if "*" in parameter
                else str(size)
                if parameter.startswith("size_t") or parameter.endswith(" lane")
                else "secret_word"
                for index, parameter in enumerate(parameters)
            )


@click.command()
@click.argument("directory", type=click.Path(path_type=Path))
def main(directory: Path) -> None:
    """Look for secret branches, secret addresses and divisions in DIRECTORY's entries."""
    verdicts = []
    try:
        for request in read_requests(directory):
            name = request.options.get("prefix", "") + request.name
            label = generated.identifier(name, request.target)
            reason = obstacle(request.target)
            if reason or "header-only" in request.options:
                click.echo(f"{label}: skipped: {reason or 'it has no source to compile'}")
                continue
            for cc, level in ((cc, level) for cc in compilers() for level in LEVELS):
                with tempfile.TemporaryDirectory() as work:
                    found = examine(directory, [name], request.target, cc, level, Path(work))
                faults = ", ".join(sorted(found.leaking | found.divisions))
                said = f"FAILED: {faults}" if faults else f"{len(found.called)} functions pass"
                click.echo(f"{label}, {cc} {level}: {said}")
                if found.leaking:
                    click.echo(found.log)
                verdicts.append(not faults)
    except (HarnessError, InputError) as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    if not verdicts:
        click.echo("error: nothing could be run", err=True)
        sys.exit(2)
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
