"""Runs the command as a user would."""

import contextlib
import gc
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from unittest import mock

from limbwright import cli

TINY = ("--prime", "2^31 - 1", "--name", "tiny")  # planned and proved in a moment


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


def limbwright(*arguments):
    """In this process, so that what would be a traceback is raised into the test."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["limbwright", *map(str, arguments)]),
        mock.patch.object(gc, "set_threshold"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            cli.main()
        except SystemExit as ending:
            status = int(ending.code or 0)
    return Outcome(status, out.getvalue(), err.getvalue())


def succeed(*arguments):
    outcome = limbwright(*arguments)
    assert outcome.status == 0, outcome.out + outcome.err
    return outcome


def run_process(*command, cwd=None, **environment):
    """The standard output of a command that must succeed."""
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}
