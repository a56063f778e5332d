"""Looks for an input that breaks a contract. Only a replay in the interpreter counts."""

import random
import re
from collections.abc import Callable, Iterator

from limbwright.ir.interpreter import Memory, contract_breach, element_sum
from limbwright.ir.kernel import Kernel
from limbwright.prover import solver
from limbwright.prover.analysis import Analysis
from limbwright.prover.terms import atom_name, monomial_name, scaled

_RANDOM_TRIES = 40
_SOLVER_SECONDS = 5


def bounded_input(kernel: Kernel, pick: Callable[[int], int]) -> dict[str, list[list[int]]]:
    """A valid input, where `pick` chooses each word given its bound."""
    memory, lanes = {}, kernel.distinct_lanes
    for parameter in kernel.parameters:
        if not parameter.read:
            continue
        words = memory[parameter.name] = [
            [pick(bound)] * lanes if parameter.shared else [pick(bound) for _ in range(lanes)]
            for bound in parameter.bounds
        ]
        for element in parameter.elements:
            if element.limit is not None and element_sum(element, words) > element.limit:
                rest = element.limit
                for word, lane, position in reversed(element.places):
                    words[word][lane] = min(rest >> position, parameter.bounds[word])
                    rest -= words[word][lane] << position
    return memory


def edge_biased(generator: random.Random) -> Callable[[int], int]:
    share = generator.choice((0.0, 0.5, 0.9))

    def pick(bound: int) -> int:
        if generator.random() < share:
            return generator.choice((0, min(1, bound), bound, bound, bound))
        return generator.randint(0, bound)

    return pick


def find_witness(
    analysis: Analysis, goal: str | None, definitions: int
) -> tuple[Memory, str] | None:
    """An input and how it breaks the contract. `goal` is what could not be shown."""
    for candidate in _candidates(analysis, goal, definitions):
        if breach := contract_breach(analysis.kernel, candidate):
            return candidate, breach
    return None


def _candidates(analysis: Analysis, goal: str | None, definitions: int) -> Iterator[Memory]:
    kernel = analysis.kernel
    corner = bounded_input(kernel, lambda bound: bound)
    yield corner
    generator = random.Random(0)
    for _ in range(_RANDOM_TRIES):
        yield bounded_input(kernel, edge_biased(generator))
    if goal is None:
        return
    # With all but one operand fixed, a product is linear in the one left.
    for free in [list(corner), *([name] for name in corner if len(corner) > 1)][::-1]:
        if solved := _solve(analysis, goal, definitions, corner, free):
            yield solved


def _solve(
    analysis: Analysis, goal: str, definitions: int, corner: Memory, free: list[str]
) -> Memory | None:
    ledger, inputs = analysis.ledger, analysis.inputs
    assertions = [*ledger.contract, *(each.text for _, each in ledger.definitions[:definitions])]
    assertions += [
        f"(= {monomial_name(m)} {scaled(1, map(atom_name, m))})" for m in ledger.products
    ]
    for name in sorted(corner.keys() - set(free)):
        for atoms, numbers in zip(inputs[name], corner[name], strict=True):
            assertions += [f"(= {atom.text} {n})" for atom, n in zip(atoms, numbers, strict=True)]
    names = " ".join(atom.text for words in inputs.values() for word in words for atom in word)
    lines = [
        *solver.declarations(ledger),
        *(f"(assert {assertion})" for assertion in assertions),
        f"(assert (not {goal}))",
        f"(check-sat) (get-value ({names}))",
    ]
    said = solver.ask("\n".join(lines), _SOLVER_SECONDS)
    if not said.startswith("sat"):
        return None
    model = dict(re.findall(r"\((t\d+)\s+(\d+)\)", said))
    return {
        name: [[int(model.get(atom.text, 0)) for atom in word] for word in words]
        for name, words in inputs.items()
    }
