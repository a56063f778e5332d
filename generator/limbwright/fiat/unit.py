"""The unit of a stand-in: one kernel for each function, under that function's contract."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from limbwright.errors import InputError, Origin
from limbwright.fiat.arithmetic import cheapest_kernel, designs
from limbwright.fiat.command import Command
from limbwright.fiat.contracts import Contract, Contracts
from limbwright.fiat.exact import exact_kernel
from limbwright.ir.data import WORDS, Array, Number, Role, Variable
from limbwright.ir.kernel import Kernel
from limbwright.ir.module import Module
from limbwright.ir.polynomial import Polynomial
from limbwright.ir.procedure import Call, Procedure
from limbwright.limbs.builder import Unworkable
from limbwright.planner.plan import Candidate, Plan
from limbwright.units.unit import Routine, Unit


@dataclass(frozen=True)
class FiatUnit(Unit):
    """A function only hands its operands to its kernel, as the audit shows of the printed file."""

    kind = "fiat"

    command: Command
    contracts: Mapping[str, Contract]  # by the name of the function and of its kernel

    @property
    def identifier(self) -> str:
        return self.subject.name

    def statement(self, function: str) -> str:
        return self.contracts[function].text


def fiat_unit(command: Command) -> FiatUnit:
    contracts = Contracts(command.limbs)
    primitives = [each for each in contracts.primitives() if _is_offered(each, command)]
    chosen = {each.name: each for each in (*primitives, *map(contracts.of, command.operations))}
    routines = [_routine(each, contracts) for each in chosen.values()]
    design = next((x.design for x in routines if "_mul" in f"_{x.kernel.name}"), routines[0].design)
    roots = tuple(_calling(each.kernel) for each in routines)
    module = Module(f"Arithmetic mod {command.prime.expression}.", (), {}, (), roots)
    plans = [Plan("field", "field", (Candidate(design, cost=0),))]
    return FiatUnit(command.prime, design.target, plans, module, routines, {}, command, chosen)


def _is_offered(primitive: Contract, command: Command) -> bool:
    """On whole words, Go has math/bits in their place."""
    on_whole_words = command.limbs.is_montgomery and not primitive.name.startswith("cmovznz")
    return not (command.language == "Go" and on_whole_words)


def _routine(contract: Contract, contracts: Contracts) -> Routine:
    """Whatever its builder believed, the kernel is proved under the contract's own terms."""
    limbs = contracts.limbs
    if not isinstance(contract.meaning, Polynomial):
        return Routine(exact_kernel(contract, contract.meaning, limbs), next(designs(limbs)))
    try:
        kernel, design = cheapest_kernel(contract, contracts)
    except Unworkable as reason:
        raise InputError(
            f"{contract.name} cannot keep fiat-crypto's bounds on these limbs: {reason}",
            "Give another number of limbs, or keep fiat-crypto's file.",
            Origin("fiat"),
        ) from None
    bound = replace(
        kernel,
        name=contract.name,
        summary=kernel.summary or contract.name,
        modulus=limbs.modulus,
        parameters=contract.parameters(limbs.word),
        equations={"r": contract.meaning},
    )
    return Routine(bound, design)


def _calling(kernel: Kernel) -> Procedure:
    parameters = tuple(
        Variable(
            each.name,
            Array(WORDS[each.bits], Number(len(each.bounds))),
            Role.OUT if each.written else Role.IN,
        )
        for each in kernel.parameters
    )
    return Procedure(kernel.name, parameters, (Call(kernel, parameters),), exported=True)
