"""Damages proved kernels at random, and counts the prover's verdicts.

Run it as `PYTHONPATH=tests python -m prover.ir_mutants --count 600`.
"""

import argparse
import random
import sys
from collections import Counter
from dataclasses import replace
from functools import cache

from limbwright.ir.interpreter import contract_breach
from limbwright.ir.operations import LANE_CROSSING, Code, Operation
from limbwright.ir.wellformed import check_shape
from limbwright.prover.verdict import Status, prove_kernel
from limbwright.prover.witness import bounded_input, edge_input
from prover.specimens import (
    UNSATURATED,
    field,
    last_round,
    rewired,
    skipping,
    small_ladder,
    with_statement,
)

OUTCOMES = ("refuted", "undecided", "equivalent", "wrongly proved")
CONFIRMING_INPUTS = 500
_CHAINS = (Code.ADD_CARRY, Code.SUB_BORROW)
_CARRIES = (Code.SHR, Code.NARROW)


@cache
def originals():
    """Small kernels of each family, by family."""

    def usual(kernels):
        return [kernels.mul(), kernels.sqr(), kernels.add(), kernels.sub(), kernels.to_words()]

    p, generic = 2**130 - 5, 2**128 - 2**97 - 1
    unfriendly = 0xC90FDAA22168C234C4C6628B80DC1DAF
    return {
        "saturated": usual(field(2**127 - 1, "adx_asm", "2x64"))
        + usual(field(2**189 - 25, "c64", "3x64")),
        "unsaturated": usual(field(p, "c64", "44,43,43", **UNSATURATED))
        + usual(field(p, "avx2", "5x26", **UNSATURATED)),
        "Montgomery": usual(field(unfriendly, "adx_asm", "2x64", reduction="montgomery", block=1))
        + usual(field(generic, "c64", "3x44", reduction="montgomery", carry="serial")),
        "IFMA": usual(field(p, "ifma", "44,43,43", fold="after", carry="serial")),
        "4-way ladder": [small_ladder(), small_ladder(name="kl25519_82_77")],
    }


def _sites(kernel, codes):
    live = {operation.results[0] for operation in kernel.live_operations()}
    return [
        (position, each)
        for position, each in enumerate(kernel.body)
        if isinstance(each, Operation) and each.code in codes and each.results[0] in live
    ]


def _makers(kernel):
    return {each.results[0]: (at, each) for at, each in _sites(kernel, set(Code))}


def _with_constant(kernel, value, change):
    """Changes the constant for every operation that reads it."""
    position, constant = _makers(kernel)[value]
    imm = tuple(change(number) % 2**value.bits for number in constant.imm)
    return with_statement(kernel, position, replace(constant, imm=imm))


def _is_made_by(makers, value, codes):
    return value in makers and makers[value][1].code in codes


# Each mutation lists the mutants that it can make, as functions that build them.


def dropped_carry(kernel, generator):
    makers = _makers(kernel)
    for at, each in _sites(kernel, _CHAINS):
        if len(each.operands) == 3:
            shorter = replace(each, operands=each.operands[:2])
            yield lambda at=at, shorter=shorter: with_statement(kernel, at, shorter)
    for _, each in _sites(kernel, {Code.ADD}):
        if _is_made_by(makers, each.operands[1], _CARRIES):
            yield lambda each=each: skipping(kernel, [each])


def wrong_shift(kernel, generator):
    for at, each in _sites(kernel, {Code.SHL, Code.SHR, Code.FUNNEL}):
        count = each.imm[0] + generator.choice((-1, 1))
        if 0 < count < each.results[0].bits:
            shifted = replace(each, imm=(count,))
            yield lambda at=at, shifted=shifted: with_statement(kernel, at, shifted)


def wrong_mask(kernel, generator):
    for _, each in _sites(kernel, {Code.AND}):
        change = generator.choice((lambda m: m >> 1, lambda m: 2 * m + 1, lambda m: m ^ 1))
        yield lambda mask=each.operands[1], change=change: _with_constant(kernel, mask, change)


def swapped_lane(kernel, generator):
    for at, each in _sites(kernel, LANE_CROSSING):
        imm = list(each.imm)
        i, j = generator.sample(range(len(imm)), 2)
        imm[i], imm[j] = imm[j], imm[i]
        swapped = replace(each, imm=tuple(imm))
        if swapped != each:
            yield lambda at=at, swapped=swapped: with_statement(kernel, at, swapped)


def smaller_multiple_of_p(kernel, generator):
    """Takes p off the bias that keeps the limbs of a difference from going below zero."""
    makers, p = _makers(kernel), kernel.modulus
    if kernel.name != "sub" or _sites(kernel, _CHAINS):
        return
    positions = [at for _, _, at in kernel.parameters[0].elements[0].places]
    digits = [(p % 2**end) >> at for at, end in zip(positions, [*positions[1:], 999], strict=True)]
    bias = [
        (at, each, value)
        for at, each in _sites(kernel, {Code.ADD, Code.SUB})
        for value in each.operands
        if _is_made_by(makers, value, {Code.CONST})
    ][: len(digits)]

    def build(times):
        mutant = kernel
        for (at, each, old), digit in reversed(list(zip(bias, digits, strict=True))):
            new = replace(old, number=-1 - at)
            lowered = (makers[old][1].imm[0] - times * digit) % 2**old.bits
            operands = tuple(new if value is old else value for value in each.operands)
            constant = Operation(Code.CONST, (new,), (), (lowered,))
            mutant = with_statement(mutant, at, constant, replace(each, operands=operands))
        return mutant

    for times in (1, 2):
        yield lambda times=times: build(times)


def missing_round(kernel, generator):
    """Leaves out a last correction or the end of one, or one limb's carry step as a whole."""
    if _sites(kernel, {Code.SELECT}):
        chain = last_round(kernel)
        for start in range(len(chain)):
            yield lambda start=start: skipping(kernel, chain[start:])
    masks = {each.operands[0]: each for _, each in _sites(kernel, {Code.AND})}
    makers = _makers(kernel)
    for _, each in _sites(kernel, {Code.ADD}):
        carry = makers[each.operands[1]][1] if each.operands[1] in makers else each
        if carry.code is Code.SHR and carry.operands[0] in masks:
            yield lambda step=(each, masks[carry.operands[0]]): skipping(kernel, step)
    for _, each in _sites(kernel, {Code.SELECT}):
        yield lambda each=each: rewired(kernel, {each.results[0]: each.operands[2]})


def swapped_operand(kernel, generator):
    """Exchanges two operands whose order matters, or reads a neighbouring value instead."""
    ordered = {Code.SUB, Code.SUB_BORROW, Code.FUNNEL, Code.BLEND, Code.SELECT}
    earlier = []
    for at, each in _sites(kernel, set(Code)):
        operands = list(each.operands)
        if each.code in ordered:
            first = int(each.code is Code.SELECT)
            operands[first : first + 2] = operands[first + 1], operands[first]
        elif operands:
            index = generator.randrange(len(operands))
            alike = [value for value in earlier if value.bits == operands[index].bits]
            operands[index] = generator.choice(alike[-8:] or [operands[index]])
        if tuple(operands) != each.operands:
            changed = replace(each, operands=tuple(operands))
            yield lambda at=at, changed=changed: with_statement(kernel, at, changed)
        earlier += each.results


MUTATIONS = (
    dropped_carry,
    wrong_shift,
    wrong_mask,
    swapped_lane,
    smaller_multiple_of_p,
    missing_round,
    swapped_operand,
)


def mutants(count, seed=0):
    """Distinct well-formed mutants, as (family, mutation, kernel). The families take turns."""
    generator, seen, families = random.Random(seed), set(), list(originals().items())
    for _ in range(100 * count):
        if len(seen) == count:
            return
        family, kernels = families[len(seen) % len(families)]
        kernel, mutation = generator.choice(kernels), generator.choice(MUTATIONS)
        if builders := list(mutation(kernel, generator)):
            mutant = generator.choice(builders)()
            key = repr((mutant.body, mutant.stores))
            if key not in seen and mutant != kernel:
                seen.add(key)
                check_shape(mutant)
                yield family, mutation.__name__.replace("_", " "), mutant
    raise ValueError(f"the kernels have fewer than {count} mutants")


def outcome(mutant, prove=prove_kernel):
    """A proved mutant is equivalent only if it keeps its contract on many edge inputs."""
    verdict = prove(mutant, solver_tries=1)
    if verdict.status is not Status.PROVED:
        return verdict.status.value
    generator = random.Random(1)
    inputs = [edge_input(mutant, generator) for _ in range(CONFIRMING_INPUTS)]
    inputs.append(bounded_input(mutant, lambda bound: bound))
    broken = any(contract_breach(mutant, each) for each in inputs)
    return "wrongly proved" if broken else "equivalent"


def trial(count, seed=0):
    """Counts by (family, mutation, outcome)."""
    return Counter((*labels, outcome(mutant)) for *labels, mutant in mutants(count, seed))


def table(counts):
    rows = {}
    for side in (0, 1, None):
        for key, number in sorted(counts.items()):
            rows.setdefault("all" if side is None else key[side], Counter())[key[2]] += number
    lines = [f"{'':22}" + "".join(f"{name:>16}" for name in OUTCOMES)]
    lines += [
        f"{label:22}" + "".join(f"{row[name]:16}" for name in OUTCOMES)
        for label, row in rows.items()
    ]
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    counts = trial(**vars(parser.parse_args()))
    print(table(counts))
    return any(result == "wrongly proved" for _, _, result in counts)


if __name__ == "__main__":
    sys.exit(main())
