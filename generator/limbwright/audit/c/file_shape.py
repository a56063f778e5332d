"""How an entry's options change what the audit must read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileShape:
    """A subset is completed with the C that it lacks, so that every check can run as usual.

    That C is audited with the rest, and the file may not refer to it.
    """

    header_only: bool = False
    absent: frozenset[str] = frozenset()
    completion: str = ""  # defines what is absent

    def file(self, identifier: str) -> str:
        return f"{identifier}.{'h' if self.header_only else 'c'}"


WHOLE = FileShape()
