"""Looks for an input that breaks a contract. Only a replay in the interpreter counts."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from limbwright.ir.divsteps import DivstepKernel
from limbwright.ir.interpreter import Memory, contract_breach, element_sum
from limbwright.ir.kernel import Element, Kernel, Parameter
from limbwright.prover import solver
from limbwright.prover.analysis import Analysis
from limbwright.prover.divsteps import DivstepAnalysis
from limbwright.prover.terms import atom_name, monomial_name, scaled

SOLVER_TRIES = 4
_SOLVER_RESOURCES = 5_000_000
_SOLVER_SECONDS = 20  # z3's non-linear search does not always count its resources
_FEWEST_TRIES, _MOST_TRIES = 60, 400
_INTERPRETED_OPERATIONS = 200_000

_Inputs = dict[str, list[list[int]]]


def bounded_input(kernel: Kernel, pick: Callable[[int], int]) -> _Inputs:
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
                _place(parameter, element, words, element.limit)
    return memory


def _place(parameter: Parameter, element: Element, words: list[list[int]], number: int) -> None:
    """Writes the number into the element's limbs, or as much of it as the bounds allow."""
    rest = max(number if element.limit is None else min(number, element.limit), 0)
    for word, lane, position in reversed(element.places):
        words[word][lane] = min(rest >> position, parameter.bounds[word])
        rest -= words[word][lane] << position


def edge_biased(generator: random.Random) -> Callable[[int], int]:
    share = generator.choice((0.0, 0.5, 0.9, 1.0))

    def pick(bound: int) -> int:
        if generator.random() >= share:
            return generator.randint(0, bound)
        small = generator.getrandbits(generator.randint(0, 6))
        power = (1 << generator.randint(0, bound.bit_length())) - generator.getrandbits(1)
        edge = generator.choice((0, small, power, bound - small, bound, bound, bound))
        return max(0, min(edge, bound))

    return pick


def edge_input(kernel: Kernel, generator: random.Random) -> _Inputs:
    """Limbs near their bounds, and whole elements near the points where carries ripple."""
    memory = bounded_input(kernel, edge_biased(generator))
    share, p = generator.choice((0.0, 0.5, 1.0)), kernel.modulus
    for parameter, element in _operands(kernel):
        if not parameter.shared and generator.random() < share:
            most = sum(parameter.bounds[word] << at for word, _, at in element.places)
            power = 1 << generator.randint(0, most.bit_length())
            centre = generator.choice((0, p, p, 2 * p, 1 << p.bit_length(), most, most, power))
            offset = generator.getrandbits(generator.choice((0, 1, 3, 6, 12)))
            number = centre + generator.choice((-offset, offset))
            _place(parameter, element, memory[parameter.name], number)
    return memory


def _operands(kernel: Kernel) -> list[tuple[Parameter, Element]]:
    """The elements that are read, without the condition bits."""
    read = (each for each in kernel.parameters if each.read and each.bounds != (1,))
    return [(parameter, element) for parameter in read for element in parameter.elements]


def find_witness(
    analysis: Analysis | DivstepAnalysis,
    goal: str | None,
    definitions: int,
    solver_tries: int = SOLVER_TRIES,
) -> tuple[Memory, str] | None:
    """An input and how it breaks the contract. `goal` is what could not be shown."""
    candidates = (
        divstep_inputs(analysis.kernel)
        if isinstance(analysis, DivstepAnalysis)
        else _candidates(analysis, goal, definitions, solver_tries)
    )
    for candidate in candidates:
        if candidate is not None and (breach := contract_breach(analysis.kernel, candidate)):
            return candidate, breach
    return None


def divstep_inputs(kernel: DivstepKernel) -> Iterator[Memory]:
    """Valid inputs, with a delta so small that the steps exchange f and g."""
    generator = random.Random(0)
    for _ in range(_MOST_TRIES):
        memory = bounded_input(kernel, edge_biased(generator))
        memory["low"][1] = [kernel.centre + generator.randint(-kernel.steps, kernel.steps)]
        memory["low"][0][0] |= 1
        yield memory


def _candidates(
    analysis: Analysis, goal: str | None, definitions: int, solver_tries: int
) -> Iterator[Memory | None]:
    kernel = analysis.kernel
    corner = bounded_input(kernel, lambda bound: bound)
    yield corner
    generator = random.Random(0)
    affordable = _INTERPRETED_OPERATIONS // (1 + len(kernel.body))
    for _ in range(min(max(affordable, _FEWEST_TRIES), _MOST_TRIES)):
        yield edge_input(kernel, generator)
    if goal is not None:
        for assertions in islice(_problems(analysis, definitions, corner), solver_tries):
            yield _solve(analysis, [*assertions, f"(not {goal})"])


def _problems(analysis: Analysis, definitions: int, corner: Memory) -> Iterator[list[str]]:
    """The code up to the failure, under each choice of inputs to hold still, the easiest first."""
    ledger, inputs = analysis.ledger, analysis.inputs
    code = [each for _, each in ledger.definitions[:definitions]]
    given = {atom.text for words in inputs.values() for word in words for atom in word}
    known = given.union(*(map(atom_name, each.atoms) for each in code))
    products = [
        f"(= {monomial_name(monomial)} {scaled(1, map(atom_name, monomial))})"
        for monomial in ledger.products
        if known.issuperset(map(atom_name, monomial))
    ]
    assertions = [*ledger.contract, *(each.text for each in code), *products]
    operands = _operands(analysis.kernel)
    if products and len(operands) > 1:
        # With all but one operand fixed, a product is linear in the one left.
        for free in range(len(operands)):
            yield assertions + [
                f"(= {inputs[each.name][word][lane].text} {corner[each.name][word][lane]})"
                for each, element in operands[:free] + operands[free + 1 :]
                for word, lane, _ in element.places
            ]
    yield assertions


def _solve(analysis: Analysis, assertions: Sequence[str]) -> Memory | None:
    inputs = analysis.inputs
    names = " ".join(atom.text for words in inputs.values() for word in words for atom in word)
    lines = [
        *solver.declarations(analysis.ledger, _SOLVER_RESOURCES),
        *(f"(assert {assertion})" for assertion in assertions),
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
