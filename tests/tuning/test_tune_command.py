import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from limbwright.bench import processor
from limbwright.bench.toolchain import BenchError, WrongResultError
from limbwright.cli.tune import tune
from limbwright.errors import InputError
from limbwright.ir.interpreter import bounds_breach
from limbwright.output import Request
from limbwright.project.requests import Resolver
from limbwright.spec import Library
from limbwright.targets import TARGETS
from limbwright.tuning import calls, measuring
from limbwright.tuning.parts import Variant, Workload
from support.command_line import TINY, contents, succeed

FOREIGN = "neon" if processor.obstacle("neon") else "avx2"
SPEC = """\
primes:
  small: {modulus: 2^61 - 1}  # ours
curves:
  line:
    {model: kummer, prime: small, a2: 5, b2: 3, base: 2, scalars: {multiple: 4, top: 9, free: 9}}
"""

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("spec.yaml").write_text(SPEC)


def invoke(*arguments):
    return CliRunner().invoke(tune, list(map(str, arguments)), catch_exceptions=False)


def assert_reproduced(report, name, target, spec):
    (entry,) = report["entries"]
    assert entry["command"].startswith(
        f"limbwright generate {name} --target {target} --spec {spec}"
    )
    plans = Resolver().unit(Request(name, target, (Path(spec),))).plans
    for plan, part in zip(plans, entry["parts"].values(), strict=True):
        design, tuned = plan.best.design, part["tuned"]
        assert (design.layout.text, plan.best.schedule) == (tuned["layout"], tuned["schedule"])
        assert design.strategy.choices() == tuned["strategy"]


def test_generate_reproduces_a_tuned_prime_without_a_compiler(monkeypatch):
    flags = ("--layout", "2x16", "--budget", 0.5, "-o", "new/tuned.yaml", "--json")
    report = json.loads(invoke(*TINY, *flags).stdout)
    assert report["entries"][0]["parts"]["field"]["tuned"]["layout"] == "2x16"
    assert_reproduced(report, "tiny", "c64", "new/tuned.yaml")
    monkeypatch.setenv("CC", "absent-cc")
    for folder in ("one", "two"):
        assert "2x16" in succeed("generate", "tiny", "--spec", "new/tuned.yaml", "-o", folder).out
    assert contents(Path("one")) == contents(Path("two"))


@pytest.mark.matrix
def test_a_curve_is_tuned_in_its_own_spec():
    target = "c64" if processor.obstacle("avx2_asm") else "avx2_asm"
    result = invoke("line", "-t", target, "--budget", 3, "-o", "spec.yaml", "--json")
    assert_reproduced(json.loads(result.stdout), "line", target, "spec.yaml")
    assert Path("spec.yaml").read_text().startswith(SPEC)


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("name", "spec", "judges"),
    [
        ("quadratic", "support/kinds.yaml", ["mul + sqr"]),
        ("stepped", "support/kinds.yaml", ["formula"]),
        ("small_twisted", "groups/small.yaml", ["add + double", "mul + sqr"]),
    ],
)
def test_every_kind_is_tuned(name, spec, judges):
    if obstacle := processor.obstacle("avx2_asm"):
        pytest.skip(obstacle)
    shutil.copy(Path(__file__).parents[1] / spec, "spec.yaml")
    result = invoke(name, "-t", "avx2_asm", "--budget", 1, "-o", "spec.yaml", "--json")
    report = json.loads(result.stdout)
    assert [part["judged_by"] for part in report["entries"][0]["parts"].values()] == judges
    assert_reproduced(report, name, "avx2_asm", "spec.yaml")


@pytest.mark.matrix
def test_auto_is_tuned_through_its_variants_and_uses_their_records():
    if obstacle := processor.obstacle("adx_asm"):
        pytest.skip(obstacle)
    flags = ("-t", "auto,adx_asm", "--budget", 0.5, "-o", "spec.yaml", "--json")
    report = json.loads(invoke("line", *flags).stdout)
    tuned = {entry["target"]: entry["parts"]["ladder"]["tuned"] for entry in report["entries"]}
    units = Resolver().entry(Request("line", "auto", (Path("spec.yaml"),))).units
    here = [x for x in units if x.target.assembly and not processor.obstacle(x.target.name)]
    assert len(report["entries"]) == len({"adx_asm", *(each.target.name for each in here)})
    for unit in here:
        assert unit.plans[0].best.design.strategy.choices() == tuned[unit.target.name]["strategy"]
    assert report["left_out"][-1].startswith("arm64_asm")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("small", "-t", FOREIGN), "nothing to time"),
        (("small", "--budget", "nan"), "above 0"),
        (("small", "--parts", "laddr"), "unknown part"),
        (("small", "--parts", "ladder"), "no part called ladder"),
        (("small", "--strategy", "carry=up"), "unknown value"),
        (("--prime", "2^31 - 1", "--name", "small"), "already names something else"),
        (("p448", "-o", "."), "not a regular file"),
        (("p448", "-o", "spec.yaml/tuned.yaml"), "cannot write"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(arguments, message):
    with pytest.raises(InputError, match=message):
        invoke("-o", "spec.yaml", *arguments)
    assert contents(Path()) == {"spec.yaml": SPEC.encode()}


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CC", "absent-cc")
    with pytest.raises(InputError, match="absent-cc was not found"):
        invoke(*TINY, "-o", "tuned.yaml")


def routines(name, target):
    return Resolver().unit(Request(name, target, (Path("spec.yaml"),))).routines


@pytest.mark.parametrize(
    "target", [t if t == "c64" else pytest.param(t, marks=pytest.mark.matrix) for t in TARGETS]
)
def test_every_kernel_of_a_curve_can_be_timed_unless_it_needs_an_emulator(target):
    entries = [(r.kernel.name, r.kernel, r.design) for r in routines("line", target)]
    if processor.obstacle(target):
        with pytest.raises(BenchError, match=f"cannot time {target}"):
            measuring.time_kernels(entries, rounds=1)
        return
    times = measuring.time_kernels(entries, rounds=1)
    assert list(times) == [label for label, _, _ in entries] and "ladder" in times


def test_the_base_part_is_judged_by_the_step_with_the_point_built_in():
    step = next(each for each in routines("line", "c64") if each.kernel.name == "base_ladder")
    workload = Workload("base", Library([Path("spec.yaml")]).find("line"), "step")
    (kernel,) = workload.kernels(Variant(step.design, "sequential"))
    assert (kernel.parameters, kernel.equations) == (step.kernel.parameters, step.kernel.equations)


def test_a_kernel_that_is_compiled_wrongly_gets_no_time(monkeypatch):
    mul = next(each for each in routines("small", "c64") if each.kernel.name == "mul")
    printer = measuring.c_body
    monkeypatch.setattr(measuring, "c_body", lambda *a: [*printer(*a), "r[0] ^= 1;"])
    with pytest.raises(WrongResultError, match="slip: the compiled kernel differs"):
        measuring.time_kernels([("slip", mul.kernel, mul.design)])


def test_calls_form_a_chain_on_valid_input():
    kernel = next(each.kernel for each in routines("small", "c64") if each.kernel.name == "mul")
    r, a, b = kernel.parameters
    b = replace(b, elements=(replace(b.elements[0], limit=1000),))
    call = calls.call_of(replace(kernel, parameters=(r, a, b)))
    assert call.offsets[0] == call.offsets[1] != call.offsets[2]
    starts = range(call.offsets[2], len(call.memory), 8)[: len(b.bounds)]
    words = [[int.from_bytes(call.memory[at : at + 8], "little")] for at in starts]
    assert bounds_breach(b, words) is None and words[0] != [0]
