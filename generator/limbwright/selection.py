"""The arguments by which a command selects names, targets and pins."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from limbwright.errors import InputError
from limbwright.output import Request
from limbwright.requests import select

Command = TypeVar("Command", bound=Callable[..., None])
PATH = click.Path(path_type=Path, readable=False)

_DECORATORS = (
    click.argument("names", nargs=-1),
    click.option(
        "--spec",
        "specs",
        multiple=True,
        type=PATH,
        metavar="FILE",
        help="A spec file. May be repeated.",
    ),
    click.option("--prime", metavar="EXPR", help="A modulus, such as '2^255 - 19'."),
    click.option("--name", help="The name for --prime."),
    click.option(
        "-t",
        "--target",
        "targets",
        multiple=True,
        metavar="T",
        help="May be repeated. Default: c64.",
    ),
    click.option("--layout", metavar="L", help="Pin the limb layout, such as 5x51."),
    click.option("--strategy", metavar="K=V,...", help="Pin choices, such as carry=serial."),
    click.option("--schedule", metavar="S", help="Pin the ladder schedule, such as 4-way."),
    click.option("--json", "as_json", is_flag=True, help="Report as JSON."),
)


def selection_options(command: Command) -> Command:
    for decorate in reversed(_DECORATORS):
        command = decorate(command)
    return command


def selected_requests(
    names: Sequence[str],
    specs: Sequence[Path],
    prime: str | None,
    name: str | None,
    targets: Sequence[str],
    **options: str | None,
) -> list[Request]:
    if (prime is None) != (name is None):
        raise InputError(
            "--prime and --name go together", "Give both, as in --prime '2^127 - 1' --name p127."
        )
    chosen = {option: text for option, text in options.items() if text is not None}
    targets = [target for listed in targets for target in listed.split(",")]
    requests = select([*names, *([] if name is None else [name])], targets, specs, prime, chosen)
    if not requests:
        raise InputError(
            "nothing is selected",
            "Give a name from `limbwright list`, --spec FILE, or --prime and --name.",
        )
    return requests
