"""Follows a Markdown page as its reader would. docs/development.md gives the rules."""

import re
import shlex
import subprocess
from dataclasses import dataclass, field

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_SAVED_AS = re.compile(r"\bas\s+`([\w./-]+)`:\s*\Z")
_END = "-- the step is done --"


@dataclass
class Step:
    script: str
    shown: list[str] = field(default_factory=list)  # what the page says that it prints


def steps_of(text):
    steps, end = [], 0
    for block in _BLOCK.finditer(text):
        (language, body), prose, end = block.groups(), text[end : block.start()], block.end()
        if saved := _SAVED_AS.search(prose):
            steps.append(Step(f"printf %s {shlex.quote(body)} > {saved[1]}\n"))
        elif language in ("sh", "bash"):
            steps.append(Step(body))
        elif language == "text" and steps:
            steps[-1].shown += [line.strip() for line in body.splitlines() if line.strip() != "..."]
    return steps


def follow(text, folder, environment=None):
    """Runs the steps in one shell. Each must succeed, and print what the page shows."""
    steps = steps_of(text)
    assert steps, "the page shows no command"
    # `set -e` alone would miss a failure in the middle of `a && b`.
    script = "".join(f'{step.script}[ $? = 0 ]\necho "{_END}"\n' for step in steps)
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
    )
    *finished, rest = done.stdout.split(_END)
    assert len(finished) == len(steps), f"this failed:\n{steps[len(finished)].script}{rest}"
    for step, printed in zip(steps, finished, strict=True):
        for line in step.shown:
            assert line in printed, f"{line!r} is not printed by:\n{step.script}{printed}"
