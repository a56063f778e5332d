"""`limbwright fiat` takes fiat-crypto's command line, and its files compute what that states."""

import shlex

import pytest

from fiat.running import check_outputs, entry_of, need, outputs_of
from limbwright.project.cache import ProofCache
from limbwright.project.fiat_auditing import audit_fiat
from limbwright.project.proving import prove_units
from support.cases import tiers
from support.command_line import limbwright, run_process, succeed

SOLINAS = "unsaturated_solinas {} poly 64 3 '2^130 - 5'"
NARROW = "unsaturated_solinas {} --tight-bounds-mul-by 11/10 p89 32 4 '2^89 - 1' relax sub "
NARROW += "carry_mul carry_scmul121666 to_bytes from_bytes"
MONTGOMERY = "word_by_word_montgomery {} p89 32 '2^89 - 36085'"
ONE_WORD = "word_by_word_montgomery {} --no-field-element-typedefs full 64 '2^64 - 59'"
IN_C, IN_RUST, IN_GO = "--static --inline", "--lang Rust", "--lang Go --package-name main"
SMALL = (SOLINAS, NARROW, MONTGOMERY, ONE_WORD)


@pytest.mark.parametrize(
    "command",
    tiers(
        [each.format(IN_C) for each in SMALL],
        [each.format(flags) for each in (NARROW, MONTGOMERY) for flags in (IN_RUST, IN_GO)],
        [each.format(flags) for each in SMALL for flags in ("", IN_RUST, IN_GO)],
    ),
)
def test_the_printed_file_is_right_audited_and_clean(command, tmp_path):
    entry = entry_of(command)
    language = entry.language
    source = tmp_path / language.command.file
    source.write_text(succeed("fiat", *shlex.split(command)).out)
    check_outputs(language, outputs_of(language, source, tmp_path))
    [proof] = prove_units(entry.units, ProofCache())
    assert [each for each in audit_fiat(entry, proof, tmp_path) if not each.passed] == []
    if source.suffix == ".go":
        assert run_process("gofmt", "-l", source) == ""
        run_process("go", "vet", tmp_path / "main.go", source)
    elif source.suffix == ".rs":
        need("clippy-driver")
        lint = ("--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings")
        run_process("clippy-driver", *lint, source, cwd=tmp_path)
        run_process("rustfmt", "--check", source)


def test_two_files_of_c_can_be_included_together(tmp_path):
    texts = (entry_of(each.format("--static")).alone() for each in (SOLINAS, MONTGOMERY))
    (tmp_path / "both.c").write_text("".join(texts))
    run_process("cc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", tmp_path / "both.c")


@pytest.mark.parametrize(
    ("arguments", "widths", "loose"),
    [
        ("64 '(auto)' '2^255 - 19'", (51,) * 5, 3 << 51),
        ("32 '(auto)' '2^255 - 19'", (26, 25) * 5, 3 << 26),
        ("64 '(auto1)' '2^255 - 19'", (43, 42) * 3, 3 << 43),
        ("32 '(auto)' '2^130 - 5'", (26,) * 5, 3 << 26),
        ("64 '(auto)' '2^521 - 1'", (58,) * 8 + (57,), 3 << 58),
    ],
)
def test_limbs_are_counted_as_fiat_crypto_counts_them(arguments, widths, loose):
    limbs = entry_of(f"unsaturated_solinas x {arguments} relax").language.limbs
    assert (limbs.widths, limbs.loose[0]) == (widths, loose)


def test_names_follow_the_flags_for_case():
    flags = (
        "--lang Go --internal-static --no-prefix-fiat --public-function-case UpperCamelCase "
        "--private-function-case camelCase --public-type-case UpperCamelCase "
        "--private-type-case camelCase --package-name poly --doc-prepend-header 'Ours.'"
    )
    text = entry_of(f"src/unsaturated_solinas {flags} '' 64 3 '2^130 - 5' carry_scmul7").alone()
    assert text.startswith("// Ours.\n") and "\npackage poly\n" in text
    assert "func CarryScmul7(out1 *TightFieldElement, arg1 *LooseFieldElement) {" in text
    assert "func cmovznzU64(out1 *uint64, arg1 uint1, arg2 uint64, arg3 uint64) {" in text


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dettman_multiplication x 64 5 48 2 '2^256 - 4294968273'", "no stand-in"),
        (SOLINAS.format("--lang Zig"), "Choose from: C, Rust, Go"),
        (SOLINAS.format("--only-signed"), "--only-signed: this cannot be honoured"),
        (SOLINAS.format("--widen-carry"), "--widen-carry: this cannot be honoured"),
        (SOLINAS.format("--no-wide-int"), "--no-wide-int: this cannot be honoured"),
        (SOLINAS.format("--hints-file x.asm"), "--hints-file: this cannot be honoured"),
        (SOLINAS.format("--relax-primitive-carry-to-bitwidth 64"), "only Go"),
        (SOLINAS.format("--doc-prepend-header-raw '#define a b'"), "only comments"),
        (SOLINAS.format("--doc-prepend-header '*/ int x;'"), "cannot stand in a comment"),
        (SOLINAS.format("--tight-bounds-mul-by 1/0"), "cannot scale"),
        (SOLINAS.format("--statik"), "--statik"),
        (SOLINAS.format("") + " carry_mull", "carry_mul"),
        ("unsaturated_solinas ../x 64 3 '2^130 - 5'", "cannot be part of a name"),
        ("unsaturated_solinas x 16 3 '2^130 - 5'", "machine_wordsize"),
        ("unsaturated_solinas x 64 2 '2^130 - 5'", "do not fit in 64 bits"),
        ("unsaturated_solinas x 64 0 '2^130 - 5'", "no number of limbs"),
        ("unsaturated_solinas x 64 '(auto9)' '2^130 - 5'", "finds none"),
        ("unsaturated_solinas x 32 16 '2^480 - 2^240 - 1' carry_mul", "cannot keep"),
        ("unsaturated_solinas x 64 2 '2^64 + 13'", "use word_by_word_montgomery"),
        ("word_by_word_montgomery x 64 '2^130 - 4'", "the prime: "),
        ("word_by_word_montgomery --no-prefix-fiat 25519 64 '2^61 - 1'", "a digit"),
        ("word_by_word_montgomery x 64", "required"),
    ],
)
def test_what_cannot_be_done_is_explained(command, cause, tmp_path):
    outcome = limbwright("fiat", *shlex.split(command), "-o", tmp_path / "out")
    assert (outcome.status, outcome.out) == (2, "") and cause in outcome.err
    assert not (tmp_path / "out").exists()


def test_its_entry_is_checked_updated_reported_and_removed_like_any(tmp_path):
    out = tmp_path / "out"
    succeed("fiat", *shlex.split(SOLINAS.format("") + " add"), "-o", out)
    source = out / "fiat_poly_64.c"
    text = source.read_text()
    succeed("check", out)
    succeed("report", out, "-o", tmp_path / "page.html")
    source.write_text(text + "\n")
    assert limbwright("check", out).status == 1
    succeed("generate", "-o", out, "--force")
    assert source.read_text() == text
    succeed("generate", "fiat_poly_64", "-t", "fiat", "--remove", "-o", out)
    assert not source.exists()
