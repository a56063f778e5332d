"""Recognises `id_supported`, whose inline assembly the audit cannot run, by its exact text."""

import re

from limbwright.audit.c.values import require
from limbwright.targets import Target

SUPPORT_FACT = "its text is the known test of cpuid and xgetbv for the target's features"
GUARD = "\x01"  # stands for the target's condition; no accepted file holds this character
SETTLED = "\x02"  # likewise; it marks the function, which must not be in code that is skipped

_LEAF_7 = {
    "sse2": 0,
    "avx2": 0x20,
    "bmi2": 0x100,
    "adx": 0x80000,
    "avx512f": 0x10020,  # with AVX2
    "avx512ifma": 0x200000,
    "avx512vl": 0x80000000,
}


def _cpuid(leaf: int) -> str:
    return f'__asm__ volatile("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"({leaf}), "c"(0));'


def _statements(target: Target) -> list[str]:
    mask = sum(_LEAF_7[feature] for feature in target.features)
    if not mask:
        return ["return 1;"]
    state = {"avx2": 0x6, "avx512": 0xE6}.get(target.isa, 0)
    registers = [
        _cpuid(1),
        "if ((c & 0x18000000) != 0x18000000) return 0;",
        '__asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));',
        f"if ((a & {state:#x}) != {state:#x}) return 0;",
    ]
    start = ["uint32_t a, b, c, d;", _cpuid(0), "if (a < 7) return 0;"]
    return [*start, *registers * bool(state), _cpuid(7), f"return (b & {mask:#x}) == {mask:#x};"]


def with_support_settled(text: str, identifier: str, target: Target) -> str:
    """`text` has no comments. The function becomes plain C, and the condition after it GUARD."""
    opening, lines = f"int {identifier}_supported(void) {{", _statements(target)
    if target.condition:
        test = f"#if {target.condition}"
        lines = [opening, test, *lines, "#else", "return 0;", "#endif", "}", test]
    else:
        lines = [opening, *lines, "}"]
    pattern = r"\s*\n\s*".join(r"[ \t]+".join(map(re.escape, line.split())) for line in lines)
    found = re.search(rf"^{pattern}[ \t]*$", text, re.MULTILINE)
    require(found, f"{identifier}_supported, or the condition after it, is not as generated")
    assert found
    before, guard = text[: found.start()], f"\n#if {GUARD}" * bool(target.condition)
    require(before.count("{") == before.count("}"), f"{identifier}_supported is inside a block")
    return f"{before}{opening} return 1; }}{SETTLED}{guard}{text[found.end() :]}"
