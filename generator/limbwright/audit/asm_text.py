"""Checks that a .S file holds the same instructions under every compiler and flag.

Only the ELF variant is assembled. So conditionals may choose how symbols and sections are
spelled, and nothing else.
"""

import re

from limbwright.audit.findings import Refusal, Status

VARIANTS = ("ELF, assembled", "others differ only in how symbols and sections are spelled")

_PREPROCESSOR = re.compile(
    r"#\s*(if\w*|el\w+|endif|define|undef|include\w*|import|embed|pragma|error|(un)?assert)\b"
)
# Each conditional that is allowed, as a whole, with what it amounts to in every variant.
_CONDITIONALS = {
    r"#if defined\(__APPLE__\)\n#define SYMBOL\(name\) _##name\n#define LOCAL\(name\) L##name\n"
    r"#else\n#define SYMBOL\(name\) name\n#define LOCAL\(name\) \.L##name\n#endif": "",
    r"#if defined\(__ELF__\)\n"
    r"((\.hidden \w+|\.type \w+, %function|\.size \w+, \. - \w+)\n)*#endif": "",
    r"#if defined\(__APPLE__\)\n\.const\n#else\n\.section \.rodata\n#endif": ".section .rodata",
    r'#if defined\(__ELF__\)\n\.section \.note\.GNU-stack, "", %progbits\n#endif\Z': "",
}
# Any other directive might test the assembler, define a macro or read a file.
_DIRECTIVES = re.compile(
    r"L\w*|cfi_\w+|text|section|rodata|globl|global|hidden|type|size|p2align|balign"
    r"|quad|long|byte|inst"
)
_COMMENT_OR_QUOTE = re.compile(r"""/\*.*?\*/|//[^\n]*|["'][^\n]*""", re.DOTALL)


def check_variants(source: str, x86: bool) -> None:
    """Raises `Refusal` if another build might assemble other instructions or constants."""
    text = "\n".join(filter(None, _lines(source)))
    for pattern, meaning in _CONDITIONALS.items():
        text = re.sub(f"^{pattern}$", meaning, text, flags=re.MULTILINE)
    for line in text.split("\n"):
        if not _is_plain(line, x86):
            raise _uncovered(line)


def _is_plain(line: str, x86: bool) -> bool:
    if _PREPROCESSOR.match(line):
        return False
    code = line.partition("#")[0] if x86 or line.startswith("#") else line
    directives = re.findall(r"(?<![\w.])\.(\w+)", code)
    predefined = re.search(r"""(?<!\w)(_|linux\b|unix\b)|%:|["'\\]""", code)
    return not predefined and all(map(_DIRECTIVES.fullmatch, directives))


def _lines(source: str) -> list[str]:
    """Without comments, as the preprocessor sees them."""
    if hazard := re.search(r"\?\?[=/']|\\[ \t\f\v]*[\r\n]|\x00", source):
        raise _uncovered(hazard[0])

    def blank(match: re.Match[str]) -> str:
        if match[0][0] == "/":
            return " "
        if "/*" in match[0]:  # after a quote, compilers disagree on whether a comment starts
            raise _uncovered(match[0])
        return match[0]

    text = _COMMENT_OR_QUOTE.sub(blank, source.replace("\r", "\n"))
    return [" ".join(line.split()) for line in text.split("\n")]


def _uncovered(text: str) -> Refusal:
    reason = f"{text.strip()[:60]!r} could give other code in a variant that is not audited"
    return Refusal(reason, Status.UNDECIDED)
