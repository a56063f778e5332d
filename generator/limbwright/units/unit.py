"""What fields and curves have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

from limbwright.arithmetic.design import Design
from limbwright.ir.kernel import Kernel
from limbwright.maths.chains import Chain, find_chain
from limbwright.planner.plan import Plan
from limbwright.prover.handovers import Held
from limbwright.prover.laws import Law
from limbwright.spec.model import Subject
from limbwright.targets import Target


@dataclass(frozen=True)
class Routine:
    """A kernel as it ships."""

    kernel: Kernel
    design: Design
    law: Law | None = None  # what a ladder step's equations must follow


@dataclass(frozen=True)
class Power:
    """A fixed power, computed by a chain of calls."""

    name: str
    formula: str
    exponent: int

    @property
    def chain(self) -> Chain:
        return find_chain(self.exponent)


@dataclass(frozen=True)
class Handover:
    """The glue passes an element from one kernel's array to another's."""

    what: str
    written: Held
    read: Held


@dataclass(frozen=True)
class Unit:
    subject: Subject
    target: Target
    plans: Sequence[Plan]
    routines: Sequence[Routine]
    powers: Sequence[Power]
    handovers: Sequence[Handover]

    @property
    def identifier(self) -> str:
        return f"{self.subject.name}_{self.target.name}"


def held(kernel: Kernel, element: str) -> Held:
    return next((each, e) for each in kernel.parameters for e in each.elements if e.name == element)


def type_handovers(kernels: Sequence[Kernel]) -> list[Handover]:
    """Callers may pass any output to any input of the same C type."""
    parameters = [
        (k.name, each) for k in kernels for each in k.parameters if each.type_name.startswith("f")
    ]
    distinct = {
        (p.type_name, p.bounds, p.elements[0].places, p.elements[0].limit, p.written, p.read): (
            name,
            p,
        )
        for name, p in parameters
    }
    kinds = {"fp2": "fe"}  # a pair of elements
    return [
        Handover(f"{writer} to {reader}", (source, source.elements[0]), (sink, sink.elements[0]))
        for writer, source in distinct.values()
        for reader, sink in distinct.values()
        if source.written and sink.read
        if kinds.get(source.type_name, source.type_name)
        == kinds.get(sink.type_name, sink.type_name)
    ]
