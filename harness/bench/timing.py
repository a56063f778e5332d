"""For harness.rfc7748: the package's timer, with the harness's errors."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import HarnessError
from limbwright.bench import timing
from limbwright.bench.implementation import Implementation
from limbwright.bench.toolchain import BenchError


def measure(
    groups: Sequence[timing.Group], contenders: Sequence[Implementation], work: Path, rounds: int
) -> list[timing.Timing]:
    try:
        return timing.measure(groups, contenders, work, rounds)
    except BenchError as error:
        raise HarnessError(str(error)) from error
