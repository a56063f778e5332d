"""The papers' results replay in two solvers, and fail once an algorithm is weakened."""

import re
from pathlib import Path

import pytest

from limbwright.prover import solver

PAPERS = Path(__file__).parents[2] / "proofs" / "papers"
WEAKENINGS = {
    "p448_theorem_1": ("(+ v3 (* two32 v7) (carry z2.sum))", "v3"),
    "p448_theorem_2": ("d2 () Int (borrow v6.t)", "d2 () Int 0"),
    "p448_three_steps": ("(below (fold after19) two448)", "(below after19 two448)"),
    "four_way_columns": ("k () Int 173", "k () Int 17300000"),
    "four_way_carries": ("k () Int 173", "k () Int 160"),
    "face_off_columns": ("(+ r8 (* 2 s8))", "(+ r8 s8)"),
    "face_off_carries": ("r17 () Int (mod s17 two28)", "r17 () Int (mod s17 (* 1024 two28))"),
    "kummer_overflow": ("h () Int 608", "h () Int 1216"),
    "kummer_expand": ("(mod (+ c10 s0) two26)", "(+ c10 s0)"),
}
NON_LINEAR = ("four_way_columns", "face_off_columns", "kummer_overflow")


def script(name):
    return (PAPERS / f"{name}.smt2").read_text()


def expected(name):
    return re.findall(r"^; expect (\w+)\.", script(name), re.MULTILINE)


def test_every_script_is_replayed_and_explained():
    assert {path.stem for path in PAPERS.glob("*.smt2")} == WEAKENINGS.keys()
    pages = "".join(path.read_text() for path in PAPERS.glob("*.md"))
    assert all(f"{name}.smt2" in pages for name in WEAKENINGS)


@pytest.mark.parametrize("name", WEAKENINGS)
def test_z3_gives_the_marked_answers(name):
    assert solver.ask(script(name)).split() == expected(name)


@pytest.mark.parametrize("name", WEAKENINGS)
def test_a_weakened_version_has_a_counterexample(name):
    old, new = WEAKENINGS[name]
    assert script(name).count(old) == 1
    answers = solver.ask(script(name).replace(old, new)).split()
    assert ("unsat", "sat") in zip(expected(name), answers, strict=True)


@pytest.mark.parametrize("name", [name for name in WEAKENINGS if name not in NON_LINEAR])
def test_cvc5_gives_the_marked_answers(name):
    cvc5 = pytest.importorskip("cvc5", reason="the second solver is missing: pip install cvc5")
    second = cvc5.Solver(cvc5.TermManager())
    second.setOption("incremental", "true")
    parser = cvc5.InputParser(second)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script(name), name)
    answers = []
    while not (command := parser.nextCommand()).isNull():
        answers += command.invoke(second, parser.getSymbolManager()).split()
    assert answers == expected(name)
