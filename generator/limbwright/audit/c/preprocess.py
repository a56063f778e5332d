"""A preprocessor for the little that generated files use. It refuses all else."""

import re
from collections.abc import Collection
from pathlib import Path

from limbwright.audit.c.file_shape import FileShape
from limbwright.audit.c.support import GUARD, SETTLED, with_support_settled
from limbwright.audit.c.values import require
from limbwright.audit.findings import Refusal
from limbwright.targets import Target

VARIANT = "__GNUC__ defined; _MSC_VER, __cplusplus and every LIMBWRIGHT_ option undefined"
_EXTRA_WIPE = "LIMBWRIGHT_EXTRA_WIPE_BYTES"  # the file gives this option its default
_PREDEFINED = {
    "__GNUC__": True,
    "_MSC_VER": False,
    "__cplusplus": False,
    "LIMBWRIGHT_CHECK_BOUNDS": False,
}
_SYSTEM_HEADERS = ("stddef.h", "stdint.h", "string.h", "immintrin.h", "arm_neon.h")

# Compilers disagree on these, or they could move the end of a comment or start a directive.
_AMBIGUOUS = re.compile(r"\?\?[=/'()!<>-]|\\[ \t]+\n|[\x00-\x08\x0b-\x1f]")
_COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"[^"\n]*"', re.DOTALL)
_UNSUPPORTED = re.compile(r"""[^ -~\t\n]|['\\$@`]|%:|<%|%>|<:|:>|R"|/\*""")
_STRING = re.compile(r'"[^"\n]*"')
_WORD = re.compile(r"\b[A-Za-z_]\w*")
_LIBRARY_NAME = re.compile(r"mem(cpy|set)|UINT64_C|u?int\w*_t|size_t|v\w+_[su]\d+")
_CONDITION = re.compile(r"(!?)\s*defined\s*(?:\(\s*(\w+)\s*\)|\s(\w+))")
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\s*\(((?:[^()]|\([^()]*\))*)\)\s*\)")
_HARMLESS_ATTRIBUTE = re.compile(r'(?:noinline|unused|aligned\(\d+\)|target\("([\w,]+)"\))(?:,|$)')
# An empty template, whose outputs are also inputs, changes nothing.
_EMPTY_ASM = re.compile(
    r"""__asm__\s*(?:__volatile__|volatile)?\s*\(\s*""\s*
    (?::\s*(?:"\+[rxwv]"\s*\(\s*\w+\s*\)\s*)?
    (?::\s*(?:"r"\s*\(\s*\w+\s*\)\s*)?
    (?::\s*"memory"\s*)?)?)?\)""",
    re.VERBOSE,
)


def without_comments(text: str, name: str) -> str:
    text = text.replace("\r\n", "\n")
    require(not _AMBIGUOUS.search(text), f"{name} has a trigraph or a stray control character")
    text = text.replace("\\\n", "")
    text = _COMMENT_OR_STRING.sub(lambda m: m[0] if m[0][0] == '"' else " ", text)
    if found := _UNSUPPORTED.search(text):
        raise Refusal(f"{name} has {found[0]!r} outside a comment")
    require('"' not in _STRING.sub("", text), f"{name} has an unfinished string")
    return text


def read_code(directory: Path, name: str) -> str:
    try:
        return without_comments((directory / name).read_bytes().decode("utf-8"), name)
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{name} cannot be read: {error}") from None


class _Preprocessor:
    def __init__(self, directory: Path, identifier: str, target: Target, shape: FileShape) -> None:
        self.identifier, self.target, self.shape = identifier, target, shape
        self.directory, self.header = directory, f"{identifier}.h"
        self.prefixes = (f"{identifier.upper()}_", "LW_", _EXTRA_WIPE)
        self.guard = f"{identifier.upper()}_H"
        self.macros: dict[str, str] = {}
        self.lines: list[str] = []
        self.included = shape.header_only

    def read(self, name: str) -> None:
        text = read_code(self.directory, name)
        if name == self.shape.file(self.identifier):
            text = with_support_settled(text, self.identifier, self.target)
        self.run(text, name)

    def run(self, text: str, name: str) -> None:
        taken: list[bool] = []
        guarded = 0  # the depth of the target's condition, which may have no #else
        for line in text.split("\n"):
            directive = re.fullmatch(r"\s*#\s*(\w*)\s*(.*?)\s*", line)
            if not directive:
                if all(taken):
                    self.lines.append(self._expand(line))
                continue
            word, rest = directive.groups()
            if word in ("if", "ifdef", "ifndef"):
                test = {"if": rest, "ifdef": f"defined {rest}", "ifndef": f"!defined {rest}"}[word]
                taken.append(all(taken) and (test == GUARD or self._holds(test)))
                guarded = len(taken) if test == GUARD else guarded
            elif word == "else" and taken and not rest and len(taken) != guarded:
                taken[-1] = not taken[-1]
            elif word == "endif" and taken and not rest:
                guarded = 0 if len(taken) == guarded else guarded
                taken.pop()
            elif word not in ("include", "define"):
                raise Refusal(f"{name}: unknown directive `{line.strip()}`")
            elif all(taken):
                (self._include if word == "include" else self._define)(rest)
        require(not taken, f"{name} has an unfinished conditional")

    def _holds(self, test: str) -> bool:
        match = _CONDITION.fullmatch(test)
        name = (match[2] or match[3]) if match else ""
        if not match or (name not in (*_PREDEFINED, self.guard, _EXTRA_WIPE)):
            raise Refusal(f"unknown conditional `{test}`")
        return _PREDEFINED.get(name, name in self.macros) != bool(match[1])

    def _include(self, what: str) -> None:
        if what == f'"{self.header}"' and not self.included:
            require(not "".join(self.lines).strip() and not self.macros, "code precedes the header")
            self.included = True
            self.read(self.header)
            return
        name = what[1:-1]
        require(what == f"<{name}>" and name in _SYSTEM_HEADERS, f"unknown include {what}")
        require(not (self.directory / name).exists(), f"a local {name} hides the compiler's")

    def _define(self, definition: str) -> None:
        match = re.fullmatch(r"([A-Z0-9_]+)(?:\s+([^#]*))?", definition)
        if not match or not match[1].startswith(self.prefixes) or match[1] in self.macros:
            raise Refusal(f"unknown macro `{definition}`")
        body = match[2] or ""
        if self.shape.header_only and match[1] == f"{self.identifier.upper()}_API":
            require(body == "static inline", f"unknown macro `{definition}`")
            body = ""  # the functions that it marks are the interface
        # So one pass of expansion is all that there is.
        nested = any(word.startswith(self.prefixes) for word in _WORD.findall(body))
        require(not nested, f"macro {match[1]} uses another")
        self.macros[match[1]] = body

    def _expand(self, line: str) -> str:
        require("#" not in line, "a # stands inside a line")
        if not any(prefix in line for prefix in self.prefixes):
            return line
        return _WORD.sub(lambda m: f" {self.macros[m[0]]} " if m[0] in self.macros else m[0], line)


def _without_extensions(text: str, features: Collection[str]) -> str:
    def attribute(match: re.Match[str]) -> str:
        inner = "".join(match[1].split())
        require(not _HARMLESS_ATTRIBUTE.sub("", inner), f"unknown attribute {inner}")
        for each in _HARMLESS_ATTRIBUTE.findall(inner):
            known = not each or set(each.split(",")) <= set(features)
            require(known, f"the target does not have all of {each}")
        return " "

    text = _EMPTY_ASM.sub("(void)0", _ATTRIBUTE.sub(attribute, text))
    return re.sub(r"\b__extension__\b", " ", text)


def _with_plain_names(text: str, identifier: str) -> str:
    """Undoes a single header's renaming, which keeps its meaning if no two names become one."""
    prefix, words = f"{identifier}_own_", set(_WORD.findall(text))
    plain = {word: word.removeprefix(prefix) for word in words if word.startswith(prefix)}
    for name in plain.values():
        free = name not in words and name[:1].isalpha() and not _LIBRARY_NAME.fullmatch(name)
        require(free, f"{prefix}{name} could be taken for {name}")
    return _WORD.sub(lambda word: plain.get(word[0], word[0]), text)


def preprocess(directory: Path, identifier: str, target: Target, shape: FileShape) -> list[str]:
    """As plain C: the file with its header, then what completes a subset."""
    reader = _Preprocessor(directory, identifier, target, shape)
    reader.read(shape.file(identifier))
    require(reader.included, f"{identifier}.c does not include its header")
    own, reader.lines = "\n".join(reader.lines), []
    require(SETTLED in own, f"{identifier}_supported is not as generated")
    own = own.replace(SETTLED, "")
    reader.run(without_comments(shape.completion, "the completion"), "the completion")
    own = _with_plain_names(own, identifier) if shape.header_only else own
    return [_without_extensions(text, target.features) for text in (own, "\n".join(reader.lines))]
