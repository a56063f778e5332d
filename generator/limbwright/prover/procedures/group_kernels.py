"""What kernels do to the points of a group.

Each rule gives the outputs by name, or None if it does not apply to these inputs. The lemmas behind
it are those of `laws.law_breach`.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

from limbwright.ir.kernel import Kernel
from limbwright.prover.laws import Law
from limbwright.prover.procedures.algebra import UNIVERSE, Gap, Sym
from limbwright.prover.procedures.groups import Coordinates, Curve
from limbwright.prover.procedures.logic import ZERO


def by_law(curve: Curve, law: Law, given: Mapping[str, Sym]) -> dict[str, Sym] | None:
    inputs, outputs, operands, letters = _roles(curve, law)
    found, values = [], (given[name] for name in inputs)
    is_projective, is_jacobian = law.points is not None, law.kind.startswith("jacobian")
    for own in operands:
        coordinates = dict(zip(own, values, strict=False))
        if not (held := curve.found(coordinates, is_projective, is_jacobian)):
            return None
        found.append(held)
    points = [each.point for each in found]
    is_doubtful = any(each.is_doubtful or curve.is_outsider(each.point) for each in found)
    total = curve.reduced(2 * points[0] if "double" in law.kind else sum(points, ZERO))
    spell: Callable[[Sym, str], Coordinates] = curve.coordinates
    if is_jacobian:
        if is_doubtful:
            return None
        met = [*points, total, *(points[0] - each for each in points[1:])]
        if any(each.may_fail for each in found) or not _are_finite(curve, met):
            spell = curve.unless_zero
    elif "mixed" in law.kind and not _are_finite(curve, points[1:]):
        return None
    elif is_doubtful and is_projective:
        spell = curve.doubtful
    result = spell(total, letters[: len(outputs)])
    return {name: result[letter] for name, letter in zip(outputs, letters, strict=False)}


def _are_finite(curve: Curve, points: Sequence[Sym]) -> bool:
    return all(curve.is_infinite(curve.reduced(each)) == 0 for each in points)


def _roles(curve: Curve, law: Law) -> tuple[Sequence[str], Sequence[str], Sequence[str], str]:
    """The kernel's inputs and outputs; the letters of each operand, and of the result."""
    own = law.points.constants if law.points else {k: (v,) for k, v in law.constants.items()}
    wanted = {key: (value,) for key, value in curve.inner.items()}
    if own != wanted or law.kind.startswith(("edwards", "cache")) != curve.is_edwards:
        raise Gap(f"the law {law.kind} is for another curve")
    if law.odd_order and not curve.spec.subgroup_only:
        raise Gap(f"the law {law.kind} is claimed only for points of odd order")
    cached = "MPDK" if curve.is_twisted else "XYZK"
    operands, letters = {
        "edwards-cached-add": (["XYZT", cached], "XYZT"),
        "edwards-mixed-add": (["XYZT", cached[:2] + "K"], "XYZT"),
        "edwards-double": (["XYZ"], "XYZT"),
        "weierstrass-add": (["XYZ", "XYZ"], "XYZ"),
        "weierstrass-mixed-add": (["XYZ", "XY"], "XYZ"),
        "weierstrass-double": (["XYZ"], "XYZ"),
        "cache": (["XYZT"], cached),
        "jacobian_start": (["XY"], "XWZ"),
        "jacobian_double": (["XWZ"], "XWZ"),
        "jacobian_add": (["XWZ", "XY"], "XWZ"),
        "jacobian_finish": (["XWZ"], "XYZ"),
    }[law.kind]
    if law.points:
        has_operands = len(law.points.inputs) == len("".join(operands))
        if not (law.complete and law.points.name == law.kind and has_operands):
            raise Gap(f"the law {law.kind} is not claimed for every point")
        return law.points.inputs, law.points.outputs, operands, letters
    inputs = [c + ("2" if own == "XY" else "1") for own in operands for c in own]
    return inputs, [f"{letter}3" for letter in letters], operands, letters


def is_selection(curve: Curve, kernel: Kernel) -> bool:
    """Whether, for each value of its bits, it gives one of its points or the negative."""
    if (key := (is_selection, id(kernel))) not in UNIVERSE.remembered:
        UNIVERSE.remembered[key] = _selections(curve, kernel)
    return bool(UNIVERSE.remembered[key])


def by_selection(curve: Curve, kernel: Kernel, given: Mapping[str, Sym]) -> dict[str, Sym] | None:
    names, cases = UNIVERSE.remembered[is_selection, id(kernel)]
    letters, bits = "".join(name[0] for name in kernel.equations), list[Sym]()
    for name in reversed(names):  # a bit that is known leaves half of the cases
        value, half = curve.facts.simplified(given[name]), 1 << names.index(name)
        if not value.lies_in(0, 1):
            return None
        if value.number is None:
            bits.insert(0, value)
        else:
            cases = [case for i, case in enumerate(cases) if i // half % 2 == value.number]
    found = [curve.found({c: given[c + suffix] for c in letters}) for suffix, _ in cases]
    if len(held := list(filter(None, found))) < len(found):
        return None
    points = [each.point * sign for each, (_, sign) in zip(held, cases, strict=True)]
    are_affine = all(each.is_affine for each in held)
    result = curve.coordinates(curve.chosen(bits, points), letters, are_affine)
    return {name: result[name[0]] for name in kernel.equations}


def _selections(curve: Curve, kernel: Kernel) -> tuple[list[str], list[tuple[str, int]]] | None:
    """The kernel's bits; and for each index, the suffix of the point's names and its sign."""
    flags = (each for each in kernel.parameters if each.read and max(each.bounds) == 1)
    names = [element.name for each in flags for element in each.elements]
    letters = [name[0] for name in kernel.equations]
    distinct = set(letters)
    if len(distinct) < len(letters) or not distinct & set("YP") or distinct - set("XYZTMPDK"):
        return None
    negated, cases = "XTK" if curve.is_edwards else "Y", []
    for values in product((0, 1), repeat=len(names)):
        clear = {name for name, value in zip(names, values[::-1], strict=True) if not value}
        results = {}
        for name, equation in kernel.equations.items():
            terms: dict[tuple[str, ...], int] = {}
            for monomial, factor in equation.terms.items():
                if clear.isdisjoint(monomial):
                    rest = tuple(each for each in monomial if each not in names)
                    terms[rest] = (terms.get(rest, 0) + factor) % curve.p
            results[name[0]] = {m: factor for m, factor in terms.items() if factor}
        suffix = next((m[0][1:] for m in results[letters[0]] if m), "")
        same = {c: {(c + suffix,): 1} for c in letters}
        opposite = {
            c: {({"M": "P", "P": "M"}.get(c, c) + suffix,): curve.p - 1 if c in negated else 1}
            for c in letters
        }
        if results not in (same, opposite):
            return None
        cases.append((suffix, 1 if results == same else -1))
    return names, cases
