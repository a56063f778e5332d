"""What the audit found out about one function."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

RESTS_ON = "it rests on "  # opens the reason of a function that fails only by others' flaws


class Status(Enum):
    PROVED = "proved"
    TESTED = "tested"  # enough only for what asks the processor
    FAILED = "failed"
    UNDECIDED = "undecided"


class Kind(Enum):
    PUBLIC = "public function"
    PROCEDURE = "procedure"
    KERNEL = "kernel"
    HELPER = "helper"
    CONSTANT = "constant"
    FILE = "file"  # a flaw here may change what any function means
    FACT = "fact"  # about the IR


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
    arithmetic: bool = True  # whether it does limb arithmetic
    kind: Kind = Kind.KERNEL
    # Of a public function: its postcondition, all that it reaches, and what its proof trusts.
    statement: str = ""
    calls: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        tested = self.status is Status.TESTED and not self.arithmetic
        return self.status is Status.PROVED or tested

    def refused(self, reason: str, status: Status = Status.FAILED) -> "FunctionResult":
        return replace(self, status=status, reason=reason, checked=())

    def unless_refused(self, check: Callable[[], object]) -> "FunctionResult":
        try:
            check()
        except Refusal as refusal:
            return self.refused(refusal.reason, refusal.status)
        except RecursionError:
            return self.refused("it nests too deeply")
        return self

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "status": self.status.value, "kind": self.kind.value}
