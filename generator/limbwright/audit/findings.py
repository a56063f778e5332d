"""What the audit found out about one function."""

from dataclasses import dataclass
from enum import Enum
from typing import Any


class Status(Enum):
    PROVED = "proved"
    TESTED = "tested"  # enough only for glue
    FAILED = "failed"
    UNDECIDED = "undecided"


class Refusal(Exception):
    """The code breaks a rule, or does something that the audit does not understand."""

    def __init__(self, reason: str, status: Status = Status.FAILED) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status


@dataclass(frozen=True)
class FunctionResult:
    name: str  # the function's symbol, a table's, or the file's name for a flaw in the whole file
    file: str
    status: Status
    reason: str = ""  # why it is not proved
    checked: tuple[str, ...] = ()  # what the status covers
    variants: tuple[str, ...] = ()  # the preprocessor variants covered
    arithmetic: bool = True  # False for glue, which does no limb arithmetic

    @property
    def passed(self) -> bool:
        tested_glue = self.status is Status.TESTED and not self.arithmetic
        return self.status is Status.PROVED or tested_glue

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "status": self.status.value}
