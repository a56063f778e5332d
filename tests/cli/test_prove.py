import re
from pathlib import Path

import pytest

from limbwright.project.proving import public_key
from limbwright.prover import solver
from limbwright.prover.postconditions.ladders import LADDER
from support.command_line import TINY, contents, succeed


def test_prove_writes_nothing_unasked():
    assert re.match(r"\w+: \d+ functions and \d+ kernels proved", succeed("prove", *TINY).out)
    assert list(Path().iterdir()) == [Path("spec.yaml")]


def test_scripts_replay_and_the_summary_names_every_check():
    flags = ("--smt2", "scripts", "--summary", "summaries", "--json")
    [proof] = succeed("prove", "line", "--spec", "spec.yaml", *flags).json()["proofs"]
    kernels = {name: check for name, check in proof["checks"].items() if check["obligations"]}
    assert "ladder" in kernels
    assert contents(Path("scripts")).keys() == {f"line_c64_{name}.smt2" for name in kernels}
    for name in kernels:
        answers = solver.ask(Path(f"scripts/line_c64_{name}.smt2").read_text()).split()
        assert "unsat" in answers
        assert not {"unknown", "(error"} & set(answers)
        assert answers.count("sat") == kernels[name]["obligations"]["inputs exist"]

    summary = Path("summaries/line_c64.txt").read_text()
    functions, _, rest = summary.partition("\nkernel ")
    assert f"{len(LADDER)} functions and {len(kernels)} kernels proved" in functions
    for name, statement in LADDER.items():
        assert re.search(rf"\n{name}\(.*\): proved: {re.escape(statement.text)}\n", functions)
    cited = set(re.findall(r"\[\d+\]", " ".join(re.findall(r"\n  assumes (.*)", functions))))
    assert cited and cited == set(re.findall(r"\n(\[\d+\]) \w", functions))
    others = proof["checks"].keys() - set(map(public_key, LADDER))
    assert "every output is valid input for what reads it" in others
    assert all(f"{name}: proved" in rest for name in others)


@pytest.mark.matrix
def test_generate_writes_the_summary_that_prove_does_even_with_a_warm_cache():
    succeed("generate", *TINY, "-o", "out")
    succeed("generate", *TINY, "-o", "out", "--summary", "by_generate")
    succeed("prove", *TINY, "--summary", "by_prove")
    summaries = contents(Path("by_generate"))
    assert summaries
    assert summaries == contents(Path("by_prove"))
