"""The dispatcher of `auto` does no arithmetic, and is only compared with the generator's text."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from limbwright.audit.c.preprocess import read_code, without_comments
from limbwright.audit.findings import FunctionResult, Refusal, Status

_FACTS = ("it is the generator's text, comments aside; its choice is not proved",)


def audit_dispatcher(expected: Mapping[str, str], directory: Path) -> Iterator[FunctionResult]:
    for name, text in expected.items():
        try:
            if _lines(read_code(directory, name)) != _lines(without_comments(text, name)):
                raise Refusal("it is not the generator's text", Status.UNDECIDED)
            yield FunctionResult(name, name, Status.TESTED, "", _FACTS, arithmetic=False)
        except Refusal as refusal:
            yield FunctionResult(name, name, refusal.status, refusal.reason, arithmetic=False)


def _lines(code: str) -> list[list[str]]:
    return [words for line in code.split("\n") if (words := line.split())]
