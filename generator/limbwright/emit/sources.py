"""Fills the templates with a unit's kernels and constants."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from limbwright.backend.assembly import assembly_body
from limbwright.backend.c_dialects import literal
from limbwright.backend.c_printer import c_body
from limbwright.backend.machine import Constant
from limbwright.emit import notation
from limbwright.emit.bounds_checks import BoundsChecks
from limbwright.emit.folding import folded, folded_statement, with_folded_signatures
from limbwright.emit.stack_depths import (
    POINTS_PER_INVERSION,
    STEPS_PER_CALL,
    spill_bytes,
    stack_depths,
)
from limbwright.maths.shape import trailing_zeros
from limbwright.resources import TEMPLATES
from limbwright.spec.model import Curve
from limbwright.targets import Target
from limbwright.units.curves import CurveUnit
from limbwright.units.unit import Routine, Unit

_SCALAR_FEATURES = ("bmi2", "adx")  # no intrinsic needs these


@dataclass(frozen=True)
class Function:
    symbol: str
    prototype: str
    contract: list[str]
    target: Target
    attribute: str  # for the compiler, where the body has intrinsics
    body: list[str]
    stack_bytes: int  # exact for assembly, and an estimate for C


def _numbers(values: Iterable[int], indent: int = 2) -> str:
    text, margin = ", ".join(map(literal, values)), " " * indent
    return textwrap.fill(text, 100, initial_indent=margin, subsequent_indent=margin)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=False,  # the output is C, and user text reaches it only through `notation`
    )
    environment.filters |= {
        "numbers": _numbers,
        "folded": folded,
        "folded_statement": folded_statement,
        "argument_name": lambda declaration: declaration.split()[-1].lstrip("*"),
        "literal": literal,
        "limb_bounds": notation.limb_bounds,
        "value_bound": notation.value_bound,
        "design": notation.design_text,
        "comment_lines": notation.comment_lines,
        "little_endian": lambda number, size: number.to_bytes(size, "little"),
        "bytes_for": lambda number: -(-number.bit_length() // 8),
        "trailing_zeros": trailing_zeros,
    }
    return environment


def _function(unit: Unit, routine: Routine, pool: dict[Constant, str]) -> Function:
    kernel, target = routine.kernel, routine.design.target
    symbol = f"{unit.identifier}_kernel_{kernel.name}"
    parameters = [
        f"{'const ' * (not p.written)}uint{p.bits}_t *{p.name}" for p in kernel.parameters
    ]
    features = [feature for feature in target.features if feature not in _SCALAR_FEATURES]
    body = (
        assembly_body(kernel, target, pool, routine.design.strategy)
        if target.assembly
        else c_body(kernel, target)
    )
    return Function(
        symbol,
        f"void {symbol}({', '.join(parameters + ['size_t count'] * kernel.loop)})",
        notation.kernel_contract(kernel),
        target,
        f'__attribute__((target("{",".join(features)}")))' if features else "",
        body,
        spill_bytes(kernel, target, body),
    )


def render(unit: Unit, command: str) -> dict[str, str]:
    """The text of each file, by name. `command` is the one that regenerates them."""
    subject, pool = unit.subject, dict[Constant, str]()
    kind, prime = unit.kind, subject.prime
    functions = [_function(unit, routine, pool) for routine in unit.routines]
    context = {
        "unit": unit,
        "id": unit.identifier,
        "ID": unit.identifier.upper(),
        "prime": prime,
        "target": unit.target,
        "command": notation.shell_comment(command),
        "functions": functions,
        "kernels": [routine.kernel.name for routine in unit.routines],
        "pool": sorted(pool.items(), key=lambda entry: -len(entry[0])),  # the widest stay aligned
        "power": pow,
        "checks": BoundsChecks([routine.kernel for routine in unit.routines]),
    }
    if isinstance(unit, CurveUnit) and isinstance(subject, Curve):
        spills = {
            r.kernel.name: f.stack_bytes for r, f in zip(unit.routines, functions, strict=True)
        }
        scalar_bytes = -(-subject.scalars.largest.bit_length() // 8)
        context["stack_depths"] = stack_depths(unit, scalar_bytes, spills)
        context |= {"steps_per_call": STEPS_PER_CALL, "points_per_inversion": POINTS_PER_INVERSION}
    templates = {".h": f"{kind}.h.j2", ".c": f"{kind}.c.j2"}
    if unit.target.assembly:
        templates["_asm.S"] = "kernels.S.j2"
    return {
        unit.identifier + suffix: with_folded_signatures(
            _environment().get_template(template).render(context)
        )
        for suffix, template in templates.items()
    }
