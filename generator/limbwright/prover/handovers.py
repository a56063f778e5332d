"""Checks that what one kernel writes is valid input for the kernel that reads it."""

from limbwright.ir.kernel import Element, Kernel, Parameter

Held = tuple[Parameter, Element]


def held(kernel: Kernel, element: str) -> Held:
    return next((each, e) for each in kernel.parameters for e in each.elements if e.name == element)


def handover_breach(written: Held, read: Held) -> str | None:
    """The two may lay their limbs out in memory differently, but limb i must mean the same."""
    (source, given), (sink, wanted) = written, read
    positions = [[position for _, _, position in each.places] for each in (given, wanted)]
    if positions[0] != positions[1] or given.shift != wanted.shift or source.bits != sink.bits:
        return "the limbs have different weights"
    for index, (have, want) in enumerate(zip(given.places, wanted.places, strict=True)):
        reach, room = source.bounds[have[0]], sink.bounds[want[0]]
        if reach > room:
            return f"limb {index} can reach {reach:#x}, above {room:#x}"
    largest = sum(source.bounds[word] << position for word, _, position in given.places)
    if given.limit is not None:
        largest = min(largest, given.limit)
    if wanted.limit is not None and largest > wanted.limit:
        return f"the value can exceed {wanted.limit:#x}"
    return None
