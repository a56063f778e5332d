"""Calls C functions from Python, in batches, on any platform.

mul = Function("f_mul", [Buffer(40), Buffer(40), Buffer(40)])
caller = Caller(platform, ["f.h"], [mul], sources, [directory], work)
[result] = caller.run([Call("f_mul", [b"", a, Same(1)])])
square = result.buffers[0]
"""

import random
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.errors import OverrunError
from harness.runner import Platform

_MAX_ARGUMENTS = 16
_ALIGNMENT = 64
_GUARD_SIZE = 64
_RETURN_SIZE = 16
# Stray writes are mostly 0x00 or 0xff, so no guard holds either.
_GUARD_BYTES = bytes([0x5A, *range(1, 255), 0xA5])


@dataclass(frozen=True)
class Buffer:
    """A pointer to `size` bytes. Shorter content is padded with zeros; longer makes it longer."""

    size: int = 0


@dataclass(frozen=True)
class Integer:
    """An integer of any C type up to 64 bits."""


@dataclass(frozen=True)
class Function:
    name: str
    parameters: Sequence[Buffer | Integer]
    returns: bool = False  # an integer, of any type


@dataclass(frozen=True)
class Same:
    """The very pointer that is passed as the argument of this index."""

    index: int


Argument = bytes | int | Same | None  # None is a null pointer


@dataclass(frozen=True)
class Call:
    name: str
    args: Sequence[Argument]


@dataclass(frozen=True)
class Result:
    value: int | None  # None from a void function
    buffers: dict[int, bytes]  # by the index of the argument, aliases included


class Caller:
    """One built driver. A source that is among `includes` is not compiled a second time."""

    def __init__(
        self,
        platform: Platform,
        includes: Sequence[str],
        functions: Sequence[Function],
        sources: Iterable[Path],
        include_dirs: Iterable[Path],
        work: Path,
        cc: str | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        self._functions = {each.name: (index, each) for index, each in enumerate(functions)}
        work.mkdir(parents=True, exist_ok=True)
        dispatcher = work / "harness_dispatch.c"
        dispatcher.write_text(_dispatcher(includes, functions))
        included = {Path(name).name for name in includes}
        separate = [source for source in sources if source.name not in included]
        driver = [Path(__file__).with_suffix(".c"), dispatcher]
        self._program = platform.build([*driver, *separate], include_dirs, work, cc, flags)

    def run(self, calls: Sequence[Call]) -> list[Result]:
        """Makes the calls in order. Raises OverrunError if one writes outside its buffers."""
        memory, words, placed = _Memory(), [], []
        for call in calls:
            if call.name not in self._functions:
                raise ValueError(f"{call.name} is not one of this caller's functions")
            number, function = self._functions[call.name]
            places = _place_buffers(function, call.args, memory)
            words += [number, len(call.args)]
            for index, argument in enumerate(call.args):
                words.append(places[index].start if index in places else _word(argument))
            placed.append((function, places))

        size = len(memory.content)
        request = _pack([size, len(calls)]) + memory.content + _pack(words)
        reply = self._program.run(request, size + _RETURN_SIZE * len(calls))

        results = []
        for number, (function, places) in enumerate(placed):
            for index, place in places.items():
                if side := memory.damaged_side(place, reply):
                    raise OverrunError(
                        f"call {number}: {function.name} wrote {side} the {len(place)} bytes"
                        f" of argument {index}"
                    )
            at = size + _RETURN_SIZE * number
            value = int.from_bytes(reply[at : at + _RETURN_SIZE], "little", signed=True)
            buffers = {index: reply[place.start : place.stop] for index, place in places.items()}
            results.append(Result(value if function.returns else None, buffers))
        return results


class _Memory:
    """The buffers of a batch, each aligned and between two guards of its own."""

    def __init__(self) -> None:
        self.content = bytearray()
        # Equal guards would hide a copy that runs from one buffer's guard into another's.
        self._noise = random.Random(0)

    def add(self, content: bytes) -> range:
        self._add_guard(_GUARD_SIZE)
        start = len(self.content)
        self.content += content
        self._add_guard(_GUARD_SIZE + -len(content) % _ALIGNMENT)
        return range(start, start + len(content))

    def damaged_side(self, place: range, final: bytes) -> str | None:
        guards = {
            "after": slice(place.stop, place.stop + _GUARD_SIZE + -len(place) % _ALIGNMENT),
            "before": slice(place.start - _GUARD_SIZE, place.start),
        }
        return next((side for side, at in guards.items() if final[at] != self.content[at]), None)

    def _add_guard(self, size: int) -> None:
        self.content += self._noise.randbytes(size).translate(_GUARD_BYTES)


def _place_buffers(
    function: Function, arguments: Sequence[Argument], memory: _Memory
) -> dict[int, range]:
    """Checks the arguments against the function, and says where each pointer points."""
    if len(arguments) != len(function.parameters):
        raise ValueError(f"{function.name} takes {len(function.parameters)} arguments")
    contents = {i: each for i, each in enumerate(arguments) if isinstance(each, bytes)}
    owners = {}
    for index, (parameter, argument) in enumerate(zip(function.parameters, arguments, strict=True)):
        if isinstance(parameter, Integer) != isinstance(argument, int):
            raise ValueError(f"argument {index} of {function.name} does not fit {parameter}")
        if isinstance(parameter, Buffer) and argument is not None:
            owner = owners[index] = argument.index if isinstance(argument, Same) else index
            if owner not in contents:
                raise ValueError(f"argument {index} of {function.name} leads to no bytes")
            contents[owner] = contents[owner].ljust(parameter.size, b"\0")
    places = {index: memory.add(content) for index, content in contents.items()}
    return {index: places[owner] for index, owner in owners.items()}


def _word(argument: Argument) -> int:
    value = argument if isinstance(argument, int) else 0
    if not -(2**63) <= value < 2**64:
        raise ValueError(f"{value} does not fit 64 bits")
    return value % 2**64


def _pack(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}Q", *words)


def _dispatcher(includes: Sequence[str], functions: Sequence[Function]) -> str:
    lines = [f'#include "{name}"' for name in ("calls.h", *includes)]
    lines += ["", "void harness_dispatch(struct harness_call *call) {"]
    lines += ["    switch (call->function) {"]
    for number, function in enumerate(functions):
        if len(function.parameters) > _MAX_ARGUMENTS:
            raise ValueError(f"{function.name} has more than {_MAX_ARGUMENTS} parameters")
        arguments = ", ".join(
            f"call->{'pointers' if isinstance(parameter, Buffer) else 'integers'}[{index}]"
            for index, parameter in enumerate(function.parameters)
        )
        statement = f"{function.name}({arguments})"
        if function.returns:
            statement = f"HARNESS_RETURN(call, {statement})"
        lines.append(f"    case {number}: {statement}; break;")
    return "\n".join([*lines, "    }", "}", ""])
