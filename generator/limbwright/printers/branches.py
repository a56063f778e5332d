"""A branch as a chain of `if` and `else`, which C, Rust and Go all write alike."""

from collections.abc import Callable, Iterable, Iterator

from limbwright.ir.procedure import Block, Branch


def chain(
    branch: Branch,
    condition: Callable[[Branch], str],
    indented: Callable[[Block], Iterable[str]],
    margin: str = "",
) -> Iterator[str]:
    yield f"{margin}if {condition(branch)} {{"
    yield from indented(branch.then)
    while len(branch.otherwise) == 1 and isinstance(branch.otherwise[0], Branch):
        branch = branch.otherwise[0]
        yield f"{margin}}} else if {condition(branch)} {{"
        yield from indented(branch.then)
    if branch.otherwise:
        yield f"{margin}}} else {{"
        yield from indented(branch.otherwise)
    yield f"{margin}}}"
