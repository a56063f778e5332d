"""Joins a header and its source into one file, which any number of others may stand beside."""

import re

from limbwright.emit.declarations import COMMENT_OR_STRING, Kind, split
from limbwright.emit.folding import folded_statement

_WORD = re.compile(rf"{COMMENT_OR_STRING.pattern}|#include <.*?>|\b[A-Za-z_]\w*", re.DOTALL)


def single_header(header: str, source: str, identifier: str) -> str:
    """Public functions become static, and every private name takes the identifier."""
    source = source.partition(f'#include "{identifier}.h"\n')[2]
    public = {part.names[0] for part in split(header) if part.kind is Kind.FUNCTION}
    private = {
        name: f"{identifier}_own_{name}"
        for part in split(source)
        for name in part.names
        if not name.startswith(f"{identifier}_")
    }
    source = _WORD.sub(lambda word: private.get(word[0], word[0]), source)
    source = "".join(map(_folded, source.splitlines(True)))
    whole = header.removesuffix("\n#endif\n") + source + "\n#endif\n"
    return "".join(
        f"{part.comment}{identifier.upper()}_API\n{part.text}"
        if public.intersection(part.names)
        else str(part)
        for part in split(whole)
    )


def _folded(line: str) -> str:
    is_statement = line.startswith("  ") and not line.endswith("\\\n")
    return folded_statement(line[:-1]) + "\n" if is_statement else line
