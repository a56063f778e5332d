"""`auto` in Go gives the same results in every build, and bears moving stacks and signals."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from go.packages import flaws, go, require_tool, write, write_module
from limbwright.bench import processor

pytestmark = [
    pytest.mark.matrix,
    pytest.mark.xdist_group("go_auto"),
    pytest.mark.skipif(platform.machine() != "x86_64", reason="the builds are chosen for x86-64"),
]

FIELD = "go_dense auto functions=" + ",".join(
    "from_bytes to_bytes one add sub mul sqr inv inv_batch select sqrt".split()  # noqa: SIM905
)
CASES = [FIELD, "go_curve auto", "small_twisted auto functions=add,mul,mul_base,to_affine"]


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    require_tool("go")
    write_module(CASES, directory := tmp_path_factory.mktemp("go_auto"))
    shutil.copy(Path(__file__).with_name("auto_test.go"), directory)
    return directory


def outcome(module, *flags, **settings):
    """The digest and the target."""
    return re.search(
        r"digest (\w+) on (\w+)", go("test", "-v", *flags, ".", cwd=module, **settings)
    ).groups()


@pytest.fixture(scope="module")
def portable(module):
    return outcome(module, "-tags=purego")


def test_purego_is_portable_and_the_default_is_the_fastest(module, portable):
    native = [each for each in ("adx_asm", "bmi2_asm", "c64") if each in processor.native_targets()]
    assert portable[1] == "c64"
    assert outcome(module) == (portable[0], native[0])


@pytest.mark.exhaustive  # each compiles much of Go's library again
@pytest.mark.parametrize(
    ("goarch", "emulator", "target"),
    [
        ("arm64", "qemu-aarch64", "arm64_asm"),
        ("arm", "qemu-arm", "c32"),
        ("s390x", "qemu-s390x", "c64"),
    ],
)
def test_other_architectures_agree(module, portable, goarch, emulator, target):
    require_tool(emulator)
    assert outcome(module, f"-exec={emulator}", GOARCH=goarch) == (portable[0], target)


def test_it_is_clean_and_builds_for_arm64(module):
    said = subprocess.run(["gofmt", "-d", "."], cwd=module, capture_output=True, text=True)
    assert said.stdout + said.stderr == ""
    go("vet", "./go_dense", "./go_curve", "./small_twisted", cwd=module)
    go("build", "./go_dense", cwd=module, GOARCH="arm64")


def test_the_audit_reads_every_variant_and_dispatcher(module):
    assert [flaw for case in CASES for flaw in flaws(case, module)] == []


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("on_arm64.go", "arm64Mul(", "arm64Add(", "the procedure calls arm64Mul"),
        ("on_32bit.go", "unsafe.Pointer(b)", "unsafe.Pointer(a)", "another place"),
        ("on_64bit.go", " && !((amd64 || arm64) && gc && !purego)", "", "constraint differs"),
        (
            "on_amd64.go",
            "usable := uint32(0)",
            "usable := uint32(4)",
            "askProcessor: it is no part",
        ),
        ("cpu_amd64.s", "\tXGETBV\n", "", "cpu_amd64.s: it is no part"),
    ],
)
def test_an_edit_for_any_build_is_refused(file, old, new, reason, tmp_path):
    case = "go_dense auto functions=mul,add"
    write(case, tmp_path)
    path = tmp_path / f"go_dense/go_dense_{file}"
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    assert reason in "\n".join(flaws(case, tmp_path))


def test_a_variant_cannot_use_a_number_that_differs_between_builds(tmp_path):
    case = "go_dense auto functions=mul,add"
    write(case, tmp_path)
    for path in tmp_path.glob("*/*_on_*.go"):
        path.write_text(f"{path.read_text()}\nconst first = {int('amd64' not in path.name)}\n")
    assert flaws(case, tmp_path) == []
    [path] = tmp_path.glob("*/*_c64_code.go")
    path.write_text(path.read_text().replace("r[0] =", "r[first] ="))
    assert "fixed word" in flaws(case, tmp_path)[0]


def test_a_field_without_c32_has_c64_on_every_architecture(tmp_path):
    write_module([case := "p480 auto functions=add"], tmp_path)
    assert not list(tmp_path.glob("p480/*c32*"))
    assert flaws(case, tmp_path) == []
    go("build", "./p480", cwd=tmp_path, GOARCH="arm64")
    go("build", "./p480", cwd=tmp_path, GOARCH="arm")
