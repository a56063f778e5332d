"""Times generated code against its installed peers. $LIMBWRIGHT and $CC name the tools."""

import argparse
import json
import platform
import shlex
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from harness import processor
from harness.bench import aws_lc, comparison, faceoff, plot, sections
from harness.bench.timing import Timing
from harness.errors import HarnessError
from harness.tools import host_compiler
from limbwright.spec import Curve

BUILD = Path(__file__).resolve().parents[2] / "build"


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    chosen = [args.section] if args.section else sections.SECTIONS
    targets = [target for word in args.targets for target in word.split(",")]
    if args.plot and "faceoff" not in chosen:
        parser.error("--plot draws the faceoff section")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        plans = [sections.plan(section, args.names, targets) for section in chosen]
    except ValueError as error:
        parser.error(str(error))
    try:
        _run(plans, args)
    except (HarnessError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m harness.bench", description=__doc__)
    add = parser.add_argument
    add("section", nargs="?", choices=sections.SECTIONS, help="default: all three")
    add("names", nargs="*", help="curves or primes of the catalogue")
    add("--targets", nargs="+", default=[], metavar="T", help="separated by spaces or commas")
    add("--rounds", type=int, default=300, help="batches for each row (default: %(default)s)")
    add("--json", type=Path, metavar="FILE", help="also write the figures to this file")
    add("--plot", type=Path, metavar="FILE.svg", help="draw the face-off")
    add("--aws-lc", action="store_true", help="build s2n-bignum with cargo; later runs find it")
    add("--build", type=Path, default=BUILD, metavar="DIR", help="default: build/")
    return parser


def _run(plans: Sequence[sections.Plan], args: argparse.Namespace) -> None:
    build = args.build.resolve()
    if args.aws_lc and not aws_lc.libraries(build / "aws-lc"):
        _progress("Building aws-lc-sys, which takes a few minutes")
        aws_lc.build(build / "aws-lc")

    compiler = shlex.join(host_compiler())
    pinning = "pinned" if platform.system() == "Linux" else "unpinned"
    print(f"Processor: {processor.name()}. Compiler: {compiler}.")
    print(f"Each time is the least of {args.rounds} batches, shuffled in one {pinning} process.")
    results = {}
    for plan in plans:
        print(f"\n## {plan.section.capitalize()}\n", flush=True)
        _progress(f"Generating, building and timing {', '.join(plan.targets)}")
        timings, left_out = sections.run(plan, build, args.rounds)
        _present(plan, timings, args.plot)
        if left_out:
            print("\nLeft out:", *(f"- {line}" for line in left_out), sep="\n")
        rows = [asdict(each) | {"ratio": comparison.ratio(each, timings)} for each in timings]
        results[plan.section] = {"timings": rows, "left_out": left_out}
    if args.json:
        setting = {"processor": processor.name(), "compiler": compiler, "rounds": args.rounds}
        args.json.write_text(json.dumps(setting | results, indent=2) + "\n")


def _present(plan: sections.Plan, timings: Sequence[Timing], plot_file: Path | None) -> None:
    if plan.section == "curves":
        print(comparison.curve_table(timings))
    elif plan.section == "fields":
        print(comparison.field_table(timings))
    else:
        result = faceoff.arrange([s for s in plan.subjects if isinstance(s, Curve)], timings)
        print(faceoff.table(result))
        if plot_file:
            plot_file.write_text(plot.svg(result, processor.name()), encoding="utf-8")


def _progress(message: str) -> None:
    print(f"{message}...", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
