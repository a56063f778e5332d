"""Puts a user's text into error messages: escaped, cut short, and with suggestions."""

import difflib
import heapq
from collections.abc import Collection, Iterable

_LONGEST_QUOTE = 60
_SHORTLIST = 50


def printable(text: str) -> str:
    """The text with everything escaped that a terminal could act on or hide."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str) -> str:
    ellipsis = "..." if len(text) > _LONGEST_QUOTE else ""
    return f"'{printable(text[:_LONGEST_QUOTE])}{ellipsis}'"


def alternatives(words: Iterable[str]) -> str:
    """`a, b or c`."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def suggestion(word: str, known: Collection[str]) -> str:
    """`Did you mean ...? `, to go in front of a remedy. Empty if nothing is close."""
    word = word[:_LONGEST_QUOTE].lower()
    pairs = {word[i : i + 2] for i in range(len(word) - 1)}
    spellings = {name.lower(): name for name in known}
    # difflib alone takes seconds over the thousands of names that a spec can hold.
    shortlist = heapq.nlargest(
        _SHORTLIST, spellings, key=lambda name: (sum(map(name.__contains__, pairs)), -len(name))
    )
    nearest = difflib.get_close_matches(word, shortlist, n=1, cutoff=0.5)
    return f"Did you mean {quoted(spellings[nearest[0]])}? " if nearest else ""
