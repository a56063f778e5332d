import re
import shlex
import sys
from pathlib import Path

import pytest

from harness.runner import PLATFORMS, platform_for
from harness.tools import C_FLAGS, host_compiler, run_tool
from limbwright.kernels.field import A, B, FieldKernels
from limbwright.targets import TARGETS
from support.command_line import TINY, contents, limbwright, run_process, succeed

OUT = Path("out")
MAIN = """
#include "line_c64.h"
#include "small_c64.h"
int main(void) {
    small_c64_fe a;
    uint8_t out[LINE_C64_BYTES], scalar[LINE_C64_SCALAR_BYTES] = {0};
    small_c64_from_u64(&a, 0x7fffffff);
    return line_c64_scalarmult_base(out, scalar) || !small_c64_is_zero(&a);
}
"""


def sources():
    return sorted(path.name for path in OUT.glob("*.[chS]"))


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


@pytest.mark.matrix
def test_a_whole_spec_on_several_targets_builds_with_no_further_flag():
    second = next(
        t for t in ("adx_asm", "arm64_asm", "c32") if platform_for(t) is PLATFORMS["native"]
    )
    succeed("generate", "--spec", "spec.yaml", "--target", f"c64,{second}", "-o", OUT)
    Path("main.c").write_text(MAIN)
    run_tool([*host_compiler(), *C_FLAGS, "-I", OUT, "main.c", *OUT.glob("*.[cS]"), "-o", "main"])
    assert run_process("./main") == ""


def test_entries_are_added_kept_and_removed():
    first = succeed("generate", *TINY, "-o", OUT, "--json").json()
    assert first["ok"]
    assert {"tiny_c64.c", "tiny_c64.h"} <= set(first["written"])
    assert {check["status"] for check in first["proofs"][0]["checks"].values()} == {"proved"}

    succeed("generate", *TINY, "--target", "c32", "-o", OUT)
    assert sources() == ["tiny_c32.c", "tiny_c32.h", "tiny_c64.c", "tiny_c64.h"]

    removal = succeed("generate", "tiny", "--remove", "-o", OUT, "--json").json()
    assert sorted(removal["removed"]) == ["tiny_c64.c", "tiny_c64.h"]
    assert sources() == ["tiny_c32.c", "tiny_c32.h"]
    assert succeed("check", OUT, "--json").json()["checked"] == sources()


def test_check_names_an_edited_file_and_only_force_replaces_it():
    succeed("generate", *TINY, "-o", OUT)
    assert "up to date" in succeed("check", OUT).out
    original = contents(OUT)
    edit(OUT / "tiny_c64.c", "uint64_t", "uint32_t")

    outcome = limbwright("check", OUT)
    assert outcome.status == 1
    assert "tiny_c64.c: edited" in outcome.out
    assert "tiny_c64.h" not in outcome.out

    assert limbwright("generate", "-o", OUT).status == 2
    assert contents(OUT) != original
    succeed("generate", "-o", OUT, "--force")
    assert contents(OUT) == original


def test_after_a_spec_is_edited_check_fails_until_generate_brings_it_up_to_date():
    succeed("generate", "line", "--spec", "spec.yaml", "--layout", "2x16", "-o", OUT)
    edit("spec.yaml", "base: 2", "base: 77")

    outcome = limbwright("check", OUT, "--json")
    assert (outcome.status, outcome.json()["ok"]) == (1, False)
    assert "line_c64.c" in [finding["file"] for finding in outcome.json()["findings"]]

    succeed("generate", "-o", OUT)
    succeed("check", OUT)
    header = (OUT / "line_c64.h").read_text()
    assert "The base point is 77." in header
    assert "2x16" in header


@pytest.mark.matrix
@pytest.mark.parametrize("exists", [True, False], ids=["old folder", "no folder"])
def test_a_failed_proof_leaves_the_folder_as_it_was(exists, monkeypatch):
    if exists:
        succeed("generate", *TINY, "-o", OUT)
    before = exists and contents(OUT)

    def adds_instead(kernels):
        return kernels._closed("sub", "r = a - b", A - B, lambda c, a, b: c.add(a, b, "sum"))

    monkeypatch.setattr(FieldKernels, "sub", adds_instead)
    # Kernels are remembered by design, so no other test may use this prime.
    broken = ("--prime", "2^29 - 3", "--name", "tiny")
    outcome = limbwright("generate", *broken, "-o", OUT)
    assert outcome.status == 1
    assert "tiny_c64: sub: REFUTED" in outcome.out
    assert (OUT.exists() and contents(OUT)) == before

    proof = limbwright("prove", *broken, "--json")
    assert (proof.status, proof.json()["ok"]) == (1, False)
    assert proof.json()["proofs"][0]["checks"]["sub"]["witness"].keys() == {"a", "b"}


@pytest.mark.matrix
def test_output_is_the_same_under_any_hash_seed():
    for seed in ("1", "2"):
        selection = ("--spec", "spec.yaml", "--target", "avx2_asm", "--layout", "2x16")
        command = (sys.executable, "-m", "limbwright", "generate", *selection, "-o", seed)
        run_process(*command, PYTHONHASHSEED=seed)
    assert "line_avx2_asm_asm.S" in contents(Path("1"))
    assert contents(Path("1")) == contents(Path("2"))


@pytest.mark.parametrize(
    "folder", ["a*/int injected;/*b", "a\nint injected;", "a??/\nint injected;", "a*\\\n/injected"]
)
def test_a_hostile_spec_path_stays_in_its_comment(folder):
    Path(folder).mkdir(parents=True)
    spec = Path("spec.yaml").rename(Path(folder, "spec.yaml"))
    succeed("generate", "small", "--spec", spec, "--target", "c64,adx_asm", "-o", OUT)
    for name in sources():
        assert "injected" in (OUT / name).read_text().splitlines()[0]
        code = run_process(*host_compiler(), *C_FLAGS, "-trigraphs", "-E", OUT / name)
        assert "injected" not in code
    succeed("check", OUT)


def test_the_command_in_a_banner_regenerates_the_file(monkeypatch):
    Path("it's */").mkdir()
    spec = Path("spec.yaml").rename("it's */spec.yaml")
    succeed("generate", "small", "--spec", spec, "--strategy", "carry=parallel", "-o", OUT)
    before = contents(OUT)
    command = re.search(r"limbwright (generate .*)", before["small_c64.c"].decode())[1]
    (OUT / "small_c64.c").unlink()
    monkeypatch.chdir(OUT)
    succeed(*shlex.split(command))
    assert contents(Path()) == before


def test_list_shows_the_catalogue_a_spec_and_the_targets():
    listing = succeed("list", "--spec", "spec.yaml", "--json").json()
    names = {title: {entry["name"] for entry in entries} for title, entries in listing.items()}
    assert names["primes"] >= {"small", "p25519"}
    assert names["curves"] >= {"line", "curve448"}
    assert names["targets"] >= set(TARGETS)
    assert set(succeed("list", "--spec", "spec.yaml").out.split()) >= set().union(*names.values())
