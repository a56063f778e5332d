import json
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from limbwright import api
from limbwright.bench import groups, processor, s2n_bignum
from limbwright.bench.implementation import ARRAY_OPERATIONS, FIELD_OPERATIONS
from limbwright.bench.kinds import kind_of
from limbwright.bench.toolchain import compile_c, run
from limbwright.cli.bench import bench
from limbwright.errors import InputError
from limbwright.spec import Library, parse_prime
from support.checkout import CHECKOUT
from support.command_line import TINY

FOREIGN = "neon" if processor.obstacle("neon") else "avx2"
NO_ARCHIVES = s2n_bignum.Archives()

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def invoke(*arguments):
    return CliRunner().invoke(bench, list(map(str, arguments)), catch_exceptions=False)


def test_an_own_prime_gets_figures_and_a_foreign_target_gets_none(tmp_path):
    flags = ("-t", f"c64,{FOREIGN}", "--rounds", 1, "--json", "--plot", tmp_path / "plot.svg")
    report = json.loads(invoke(*TINY, *flags).stdout)
    ours = {(row["contender"], row["operation"]) for row in report["timings"] if not row["peer"]}
    assert ours == {("c64", each) for each in (*FIELD_OPERATIONS, *ARRAY_OPERATIONS)}
    assert f"{FOREIGN}: {processor.obstacle(FOREIGN)}" in report["left_out"]
    words = {each.text for each in ElementTree.parse(tmp_path / "plot.svg").findall("{*}text")}
    assert words >= {"tiny, mul", "c64"} and FOREIGN not in words


@pytest.mark.matrix
def test_a_field_on_auto_is_timed_in_one_lane():
    rows = json.loads(invoke(*TINY, "-t", "auto", "--rounds", 1, "--no-peers", "--json").stdout)
    assert {(row["contender"], row["lanes"]) for row in rows["timings"]} == {("auto", 1)}


def test_each_kind_in_a_spec_gets_its_table(tmp_path):
    (tmp_path / "spec.yaml").write_text(
        "primes: {small: {modulus: 2^31 - 1}}\n"
        "curves: {line: {model: kummer, prime: small, a2: 5, b2: 3, base: 2,"
        " scalars: {multiple: 4, top: 9, free: 9}}}\n"
    )
    text = invoke("--spec", tmp_path / "spec.yaml", "--rounds", 1, "--no-peers").stdout
    assert "| small | mul " in text and "| line  | variable base " in text
    assert "GMP" not in text


FORMULAS = """\
primes: {small: {modulus: 2^31 - 1}}
formulas:
  once: {prime: small, extension: 2, inputs: [a, b], outputs: [d, c], bit: s,
         code: "c = a*b; d = select(s, a, c)"}
  loop: {prime: small, inputs: [x, h], outputs: [g], bit: s, feedback: {h: g},
         code: "g = select(s, h*x, h*h + x)"}
  closed: {prime: small, inputs: [u, v], outputs: [u, v], feedback: [u, v], pack: 2,
           code: "u = u*v; v = v*v + 1"}
"""


def test_formulas_are_checked_and_timed(tmp_path):
    (tmp_path / "spec.yaml").write_text(FORMULAS)
    vector = "sse2" if processor.obstacle("neon") else "neon"
    flags = ("--spec", tmp_path / "spec.yaml", "-t", vector, "--rounds", 1, "--json")
    rows = json.loads(invoke("once", "loop", "closed", *flags).stdout)["timings"]
    assert [(row["subject"], row["operation"], row["lanes"]) for row in rows] == [
        ("once", "apply", 2),
        ("loop", "iterate", 2),
        ("closed", "iterate", 1),
    ]


def test_a_formula_that_differs_from_python_gets_no_figure(tmp_path, monkeypatch):
    (tmp_path / "spec.yaml").write_text(FORMULAS)
    monkeypatch.setattr(groups, "CHECKED_CALLS", groups.CHECKED_CALLS + 1)
    result = invoke("loop", "--spec", tmp_path / "spec.yaml", "--rounds", 1)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "differs from that of Python's integers" in result.stderr


@pytest.mark.matrix
@pytest.mark.parametrize("name", ["small_twisted", "small_a0"])
def test_groups_are_checked_and_timed(name):
    text = invoke(name, "--spec", CHECKOUT / "tests/groups/small.yaml", "--rounds", 1).stdout
    assert f"| {name} | mul " in text and f"| {name} | mul_base " in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-t", FOREIGN), "nothing to time"),
        (("--plot", "absent/plot.svg"), "a folder that exists"),
        (("--plot", "spec.yaml"), "ends in .svg"),
        (("--s2n-bignum", "absent.a"), "cannot read"),
        (("--s2n-bignum", __file__), "no archive with s2n-bignum"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        invoke(*TINY, *arguments)


def test_code_that_is_not_proved_gets_no_figure(monkeypatch):
    monkeypatch.setattr(api, "generate", lambda *_, **__: api.Generation([], None))
    result = invoke(*TINY)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "tiny for c64 is not proved" in result.stderr


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="a kind that cannot be measured"):
        kind_of(replace(Library([]).find("curve25519"), model="hessian"))


@pytest.mark.matrix
def test_every_name_in_the_catalogue_has_a_kind_and_operands():
    for subject in Library([]).subjects():
        kind = kind_of(subject)
        operations = {group.operation for group in kind.groups(subject)}
        assert operations and operations <= set(kind.operations)


def test_peers_go_by_what_a_subject_is():
    def labels(subject):
        return {peer.label for peer in kind_of(subject).peers(subject, NO_ARCHIVES)}

    curve = Library([]).find("curve25519")
    assert "OpenSSL" in labels(parse_prime("2^255 - 19", "mine"))
    assert "OpenSSL" not in labels(parse_prime("2^127 - 1", "p25519"))
    assert "OpenSSL" in labels(replace(curve, name="mine")) & labels(Library([]).find("curve448"))
    assert not labels(replace(curve, base=10))


@pytest.mark.skipif(not shutil.which("ar"), reason="needs ar")
@pytest.mark.parametrize("prefix", ["", "aws_lc_1_2_"])
def test_an_archive_is_found_with_its_prefix(prefix, tmp_path):
    (tmp_path / "a.c").write_text(f"void {prefix}bignum_montmul_p384(void) {{}}\n")
    compile_c("-c", tmp_path / "a.c", "-o", tmp_path / "a.o")
    run(["ar", "rcs", tmp_path / "lib.a", tmp_path / "a.o"])
    assert s2n_bignum.locate([tmp_path]) == s2n_bignum.Archives((str(tmp_path / "lib.a"),), prefix)
