"""Calls with the results that they must give. A whole batch runs in one process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import pytest

from harness.calls import Argument, Call, Same


@dataclass(frozen=True)
class Decoded:
    """An output that has several right forms."""

    decode: Callable[[bytes], object]
    wanted: object


@dataclass(frozen=True)
class Expectation:
    function: str
    args: Sequence[Argument]
    outputs: Mapping[int, bytes | Decoded]  # by argument; every other buffer must stay as it was
    value: int | None = None

    def in_place(self, output, source):
        """The same call, with the output written over that input."""
        args = list(self.args)
        args[source] += args[output][len(args[source]) :]
        args[output] = Same(source)
        return replace(self, args=args)


def stale(size):
    """An output buffer, filled so that a byte that is never written shows."""
    return b"\xa5" * size


def _faults(expectation, result):
    args, outputs = expectation.args, expectation.outputs
    if result.value != expectation.value:
        yield f"returned {result.value}, not {expectation.value}"
    overwritten = {args[index].index for index in outputs if isinstance(args[index], Same)}
    kept = {i: a for i, a in enumerate(args) if isinstance(a, bytes) and i not in overwritten}
    for index, wanted in {**kept, **outputs}.items():
        content = result.buffers[index]
        if isinstance(wanted, Decoded):
            got, wanted = wanted.decode(content), wanted.wanted
        else:
            got, wanted = content[: len(wanted)].hex(), wanted.hex()
        if got != wanted:
            yield f"left {got} in argument {index}, not {wanted}"


def assert_met(build, expectations):
    expectations = list(expectations)
    assert expectations
    results = build.caller.run([Call(each.function, each.args) for each in expectations])
    first_faults = {}
    for expectation, result in zip(expectations, results, strict=True):
        for fault in _faults(expectation, result):
            args = [a.hex()[:300] if isinstance(a, bytes) else a for a in expectation.args]
            first_faults.setdefault(expectation.function, f"{fault[:600]}, given {args}")
    if first_faults:
        pytest.fail("\n".join(f"{name} {fault}" for name, fault in first_faults.items()))
