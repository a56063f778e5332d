"""The prefix, the subset of functions, the single header and the licence line."""

import json
import shlex
from dataclasses import replace

import pytest

from drop_in.entries import (
    SPEC,
    STRICT,
    assert_passes,
    declared,
    entry,
    program_from,
    self_test,
    sources,
    write,
)
from harness.tools import run_tool
from limbwright.passes.options import Options
from limbwright.printers.sources import render
from support.builds import installed_compiler
from support.cases import tiers
from support.command_line import TINY, limbwright, run_process, succeed

LICENCE = "SPDX-License-Identifier: MIT OR Apache-2.0 © Zoë"


def _texts(directory):
    return {p.name: p.read_text("utf-8") for p in directory.rglob("*") if p.is_file()}


def test_options_are_recorded_and_the_first_line_regenerates(tmp_path, monkeypatch):
    flags = ["--prefix", "my_", "--functions", "mul,from_bytes", "--functions", "to_bytes"]
    flags += ["--header-only", "--cmake", "--self-test", "--licence", LICENCE]
    succeed("generate", *TINY, *flags, "-o", tmp_path)
    before = _texts(tmp_path)
    [recorded] = json.loads(before.pop("limbwright.json"))["entries"]
    assert recorded["options"] == {
        **dict.fromkeys(["cmake", "header-only", "self-test"], "yes"),
        "functions": "mul,from_bytes,to_bytes",
        "licence": LICENCE,
        "prefix": "my_",
    }
    assert sorted(before) == ["my_tiny_c64.cmake", "my_tiny_c64.h", "my_tiny_c64_self_test.c"]
    assert all(f" {LICENCE}\n" in text for text in before.values())
    succeed("check", tmp_path)
    succeed("audit", tmp_path)
    (tmp_path / "again").mkdir()
    monkeypatch.chdir(tmp_path / "again")
    succeed(*shlex.split(before["my_tiny_c64.h"].splitlines()[0].partition(" limbwright ")[2]))
    assert _texts(tmp_path / "again").items() >= before.items()


def test_no_licence_is_added_unasked():
    for text in entry("small_line", "auto").files("").values():
        assert not any(word in text.lower() for word in ("licen", "copyright"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--prefix", "../x"], "cannot start a C identifier"),
        (["--prefix", ""], "cannot start a C identifier"),
        (["--functions", "mull"], "'mul'"),
        (["--functions", "mul,"], "is empty"),
        (["--licence", "a */ int x; /*"], "cannot be a line of a comment"),
        (["--licence", "a\n#error"], "cannot be a line of a comment"),
        (["--licence", "a \\"], "cannot be a line of a comment"),
        (["--header-only", "-t", "adx_asm"], "has assembly"),
    ],
)
def test_a_bad_option_is_explained(flags, cause, tmp_path):
    outcome = limbwright("generate", *TINY, *flags, "-o", tmp_path / "out")
    assert outcome.status == 2
    assert cause in outcome.err
    assert not (tmp_path / "out").exists()


@pytest.mark.matrix
def test_many_primes_targets_and_prefixes_link_into_one_program(tmp_path):
    for name in ("small_field", "dense_field", "small_line"):
        for target in ("c32", "adx_asm", "avx2_asm"):
            write(tmp_path, name, target)
    write(tmp_path, "small_field", "adx_asm", prefix="other_")
    identifier = write(tmp_path, "small_field", "c32", prefix="other_", self_test=True)
    assert_passes(self_test(tmp_path, identifier, "-O0"))


def test_a_subset_drops_the_kernels_and_glue_that_it_does_not_need(tmp_path):
    identifier = write(tmp_path, "small_field", "adx_asm", functions="equal")
    texts = _texts(tmp_path)
    names = list(declared(texts[f"{identifier}.h"], identifier))
    assert names == ["to_bytes", "sub", "equal", "is_zero", "supported"]
    assert texts[f"{identifier}_asm.S"].count(".cfi_startproc") == 2
    assert "kernel_mul" not in texts[f"{identifier}.c"]


@pytest.mark.parametrize(
    "case", tiers([], ["small_curve c64", "small_field adx_asm"], ["small_field avx2"])
)
def test_each_function_alone_builds_without_a_warning(case, tmp_path):
    name, target = case.split()
    whole = entry(name, target)
    header = whole.files("")[f"{whole.identifier}.h"]
    for number, function in enumerate(declared(header, whole.identifier)):
        unit = replace(whole.units[0], prefix=f"n{number}_")
        for file, text in render(unit, "", Options(functions=(function,))).items():
            (tmp_path / file).write_text(text)
    files = list(tmp_path.glob("*.c"))
    for checks in ([], ["-DLIMBWRIGHT_CHECK_BOUNDS"]):
        run_tool([installed_compiler("clang"), *STRICT, *checks, "-fsyntax-only", *files])


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("name", "flag", "old", "new"),
    [
        ("small_curve", "--functions=scalarmult", "bit ^ above", "bit"),
        ("small_field", "--functions=is_zero", "bits |= ", "bits &= "),
        ("small_field", "--functions=add", "void small_field_c64_add", "void f"),
        ("small_field", "--functions=add", "_kernel_add(r->", "_kernel_sub(r->"),
        ("small_field", "--functions=add", "  return 1;", "  return 0;"),
        ("small_field", "--functions=add", "}\n\n#endif", "}\n#else\n#endif"),
        ("small_field", "--header-only", "bits |= ", "bits &= "),
        ("small_field", "--header-only", "difference", "small_field_c64_own_BYTES"),
        ("small_field", "--header-only", "API static inline", "API extern"),
    ],
)
@pytest.mark.usefixtures("remembered_proofs")
def test_the_audit_accepts_a_shape_and_refuses_an_edit(name, flag, old, new, tmp_path):
    succeed("generate", name, "--spec", SPEC, flag, "-o", tmp_path)
    succeed("audit", tmp_path)
    path = tmp_path / f"{name}_c64.{'h' if flag == '--header-only' else 'c'}"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert limbwright("audit", tmp_path).status == 1


@pytest.mark.matrix
@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_single_headers_share_a_translation_unit_and_a_program(family, tmp_path):
    names = [
        write(tmp_path, name, target, header_only=True, self_test=True)
        for name in ("small_field", "small_curve")
        for target in ("c64", "c32", "avx2", "neon")
    ]
    assert sources(tmp_path) == []
    includes = "#define BYTES of the user\n"
    includes += "".join(f'#include "{name}.h"\n' for name in names * 2)
    (tmp_path / "other.c").write_text(includes)
    cc = installed_compiler(family)
    text = includes + "int main(void) { return !small_curve_c32_supported(); }\n"
    assert run_process(program_from(tmp_path, text, [tmp_path / "other.c"], cc=cc)) == ""
    for language in ("-xc++", "-DLIMBWRIGHT_CHECK_BOUNDS"):
        run_tool([cc, language, *STRICT, "-O1", "-c", "other.c"], tmp_path)
    for name in ("small_field_c32", "small_curve_c64"):
        assert_passes(self_test(tmp_path, name, cc=cc))


@pytest.mark.parametrize("flags", [["--functions", "apply"], ["--header-only"]])
@pytest.mark.matrix
def test_the_options_serve_other_kinds_of_unit(flags, tmp_path):
    succeed("generate", "edwards25519_mixed_add", *flags, "-o", tmp_path)
    succeed("audit", tmp_path)
    header = (tmp_path / "edwards25519_mixed_add_c64.h").read_text()
    assert ("_load_inputs(" in header) == (flags == ["--header-only"])
