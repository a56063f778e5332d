"""A project that keeps generated sources, met by the real command, Git and signals."""

import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from limbwright.version import VERSION
from output.samples import snapshot
from support.checkout import commit_all
from support.command_line import TINY, limbwright, run_process, succeed

SPEC, OUT = Path("specs/fields.yaml"), Path("vendor/fields")
COMMAND = (sys.executable, "-m", "limbwright")

# Signals itself once the first file is replaced. The system may hand a signal to any thread.
SIGNALLED_IN_MID_WRITE = """
import os, signal, sys, threading, time
from limbwright import cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
number, replace = int(sys.argv.pop(1)), os.replace
def replace_and_signal(source, target):
    replace(source, target)
    if str(target).endswith("small_c64.c"):
        os.kill(os.getpid(), number)
        time.sleep(0.1)
os.replace = replace_and_signal
threading.Thread(target=threading.Event().wait, daemon=True).start()
cli.main()
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project/specs").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    SPEC.write_text("primes:\n  small:\n    modulus: 2^31 - 1\n")
    succeed("generate", "--spec", SPEC, "-o", OUT)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def change_the_spec():
    edit(SPEC, "2^31 - 1", "2^61 - 1")


def kinds():
    outcome = limbwright("check", OUT, "--json")
    assert outcome.status == 1
    return {finding["kind"] for finding in outcome.json()["findings"]}


def test_a_moved_project_checks_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("project").rename("moved on")
    assert "up to date" in succeed("check", "moved on" / OUT).out
    Path("link").symlink_to("moved on" / OUT)
    assert succeed("generate", "-o", "link", "--json").json()["written"] == []
    assert not any(str(tmp_path).encode() in data for data in snapshot(Path("link")).values())


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_fresh_clone_with_crlf_checks_and_is_left_alone(tmp_path, monkeypatch):
    commit_all(".")
    run_process("git", "clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    shutil.rmtree(tmp_path / "project")
    assert all(b"\r\n" in path.read_bytes() for path in (SPEC, *OUT.iterdir()))
    succeed("check", OUT)
    assert succeed("generate", "-o", OUT, "--json").json()["written"] == []


def test_a_comment_or_another_prime_in_the_spec_is_no_drift():
    edit(SPEC, "primes:\n", "# Ours.\nprimes:\n  other: {modulus: 2^61 - 1}\n")
    assert "up to date" in succeed("check", OUT).out


@pytest.mark.parametrize(
    ("kind", "damage"),
    [
        ("missing", lambda: (OUT / "small_c64.h").unlink()),
        ("spec changed", change_the_spec),
        ("stale", lambda: edit(OUT / "limbwright.json", "fields.yaml", "copy.yaml")),
    ],
)
def test_check_names_the_drift_and_generate_mends_it(kind, damage):
    shutil.copy(SPEC, "specs/copy.yaml")
    damage()
    assert kinds() == {kind}
    succeed("generate", "-o", OUT)
    succeed("check", OUT)


def test_an_entry_that_only_a_newer_generator_understands_asks_for_an_upgrade():
    edit(OUT / "limbwright.json", '"options": {}', '"options": {"novel": "1"}')
    assert limbwright("check", OUT).status == 2
    edit(OUT / "limbwright.json", f'"{VERSION}"', '"999.0.0"')
    assert kinds() == {"newer generator"}
    assert "upgrade Limbwright" in limbwright("check", OUT).out


@pytest.mark.parametrize("damage", [SPEC.unlink, lambda: edit(SPEC, "small", "renamed")])
@pytest.mark.parametrize("command", [["check"], ["generate", "-o"]], ids=["check", "generate"])
def test_an_entry_that_lost_its_spec_is_named_with_a_way_out(command, damage):
    damage()
    outcome = limbwright(*command, OUT)
    assert outcome.status == 2
    succeed(*outcome.err.split("`limbwright ")[-1].split("`")[0].split())
    succeed("check", OUT)


def test_a_write_that_runs_out_of_room_changes_nothing():
    change_the_spec()
    before = snapshot(OUT)
    done = subprocess.run(
        [*COMMAND, "generate", "-o", OUT],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "cannot write to this directory" in done.stderr
    assert snapshot(OUT) == before


def signalled(number):
    change_the_spec()
    command = [sys.executable, "-c", SIGNALLED_IN_MID_WRITE, str(int(number))]
    done = subprocess.run([*command, "generate", "-o", OUT], capture_output=True, text=True)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr


@pytest.mark.matrix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda n: n.name)
def test_an_interrupt_in_mid_write_leaves_the_new_folder(number):
    signalled(number)
    assert "up to date" in succeed("check", OUT).out


def test_a_kill_in_mid_write_is_reported_and_then_mended():
    signalled(signal.SIGKILL)
    assert "was killed while writing" in limbwright("check", OUT).err
    succeed("generate", "-o", OUT)
    succeed("check", OUT)


@pytest.mark.matrix
def test_two_commands_at_once_both_land():
    runs = [
        subprocess.Popen([*COMMAND, "generate", *TINY, "-t", target, "-o", OUT])
        for target in ("c64", "c32")
    ]
    assert [run.wait(timeout=300) for run in runs] == [0, 0]
    checked = succeed("check", OUT, "--json").json()["checked"]
    assert {"small_c64.c", "tiny_c64.c", "tiny_c32.c"} <= set(checked)
