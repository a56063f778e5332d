"""Errors that are the user's to fix. The command line prints them without a traceback."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """Where a piece of input came from: a file and line, or a flag such as `--prime`."""

    source: str
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class InputError(Exception):
    """Bad input or usage: exit status 2."""

    def __init__(self, cause: str, remedy: str, origin: Origin | None = None) -> None:
        super().__init__(cause, remedy, origin)
        self.cause = cause
        self.remedy = remedy
        self.origin = origin

    def __str__(self) -> str:
        where = f"{self.origin}: " if self.origin else ""
        return f"{where}{self.cause}\n  {self.remedy}"
