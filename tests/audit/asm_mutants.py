"""Seeded mutants of generated assembly. Those that the audit accepts are run, to confirm it.

Run `python tests/audit/asm_mutants.py COUNT NAME...` with the root and tests/ on PYTHONPATH.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from audit.asm_support import TARGETS, Listing, agrees_with_kernel, listing
from limbwright.audit.assembly import architecture, function_flaw
from limbwright.audit.findings import Refusal
from limbwright.audit.objects import assemble

_FAMILIES = [
    family.split()
    for family in (
        "add adc adcx adox sub sbb and xor",
        "shl shr",
        "shld shrd",
        "cmovc cmovnc",
        "je jnz",
        "addq subq",
        "decq incq",
        "vpaddq vpsubq vpmuludq",
        "vpand vpxor",
        "vpandq vpxorq",
        "vpsllq vpsrlq",
        "vpmadd52luq vpmadd52huq",
        "vpunpcklqdq vpunpckhqdq",
        "add adds adcs sub subs sbcs",
        "mul umulh",
        "lsl lsr",
        "movz movn movk",
        "cbz cbnz",
    )
]
_REGISTER = re.compile(r"%[xyz]mm\d+|%k\d|%r(?!ip)\w+|\bx\d+")
_NUMBER = re.compile(r"(?<![\w%])(0x[0-9a-f]+|\d+)\b")


def _delete(lines, at, rng):
    lines[at] = ""


def _repeat(lines, at, rng):
    lines.insert(at, lines[at])


def _exchange(lines, at, rng):
    lines[at - 1 : at + 1] = lines[at], lines[at - 1]


def _other_mnemonic(lines, at, rng):
    name, _, rest = lines[at].strip().partition(" ")
    others = [each for family in _FAMILIES if name in family for each in family]
    lines[at] = f"\t{rng.choice(others or [name])} {rest}".rstrip()


def _replace_one(pattern, lines, at, rng, replacement):
    if matches := list(pattern.finditer(lines[at])):
        match = rng.choice(matches)
        lines[at] = lines[at][: match.start()] + replacement(match[0]) + lines[at][match.end() :]


def _other_register(lines, at, rng):
    used = sorted(set(_REGISTER.findall("\n".join(lines))))

    def alike(name):
        return rng.choice([each for each in used if name[0] == "x" or each[1] == name[1]])

    _replace_one(_REGISTER, lines, at, rng, alike)


def _other_number(lines, at, rng):
    def near(text):
        return str(abs(int(text, 0) + rng.choice((1, -1, 8, -8, 32, 64))))

    _replace_one(_NUMBER, lines, at, rng, near)


_MUTATIONS = (_delete, _repeat, _exchange, _other_mnemonic, _other_register, _other_number)


def _mutant(body, rng):
    lines = list(body)
    while lines == body:
        at = rng.choice([at for at, line in enumerate(lines) if at and not line.endswith(":")])
        rng.choice(_MUTATIONS)(lines, at, rng)
    return lines


def mutation_counts(code: Listing, count, seed, work):
    """Tries `count` mutants that assemble: how many are rejected, equivalent, wrongly proved."""
    rng, survivors, tried = random.Random(seed), {}, 0
    while tried < count:
        symbol = rng.choice(sorted(code.kernels))
        kernel, target = code.kernels[symbol]
        body = _mutant(code.bodies[symbol], rng)
        try:
            image = assemble(code.file({symbol: body}).encode(), architecture(target))
        except Refusal:
            continue
        tried += 1
        if function_flaw(image, symbol, kernel, target) is None:
            survivors[f"mutant_{tried}"] = (kernel, body)
    source = code.file({name: body for name, (_, body) in survivors.items()})
    kernels = {name: kernel for name, (kernel, _) in survivors.items()}
    equal = sum(agrees_with_kernel(code.target, source, kernels, work).values()) if kernels else 0
    return {
        "rejected": count - len(survivors),
        "equivalent": equal,
        "wrongly proved": len(survivors) - equal,
    }


if __name__ == "__main__":
    total = Counter()
    for name in sys.argv[2:]:
        for target in TARGETS:
            with tempfile.TemporaryDirectory() as work:
                counts = mutation_counts(listing(name, target), int(sys.argv[1]), 1, Path(work))
            total.update(counts)
            print(name, target, counts, flush=True)
    print(dict(total))
    sys.exit(bool(total["wrongly proved"]))
