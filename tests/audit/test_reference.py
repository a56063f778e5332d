"""A kernel's graph means what the IR's interpreter says."""

import random

import pytest

from audit.asm_support import unit_for, valid_words
from limbwright.audit.graph import Graph, evaluate
from limbwright.audit.reference import Place, first_difference, reference
from limbwright.ir.interpreter import run


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("p25519", "c64"),
        ("p25519", "neon"),
        ("p256", "c32"),
        ("curve25519", "avx2_asm"),
        ("p25519", "ifma_asm"),
    ],
)
def test_the_graph_agrees_with_the_interpreter(name, target):
    rng = random.Random(0)
    for kernel in (routine.kernel for routine in unit_for(name, target).routines):
        stores = reference(kernel, Graph())
        for _ in range(2):
            memory = {each.name: valid_words(kernel, each, rng) for each in kernel.parameters}
            outputs = run(kernel, memory)
            got = evaluate(list(stores.values()), lambda p, m=memory: m[p[0]][p.word][p.lane])
            assert got == [outputs[p.parameter][p.word][p.lane] for p in stores], kernel.name


def test_differences_are_named():
    graph, first, second = Graph(), Place("r", 0, 0), Place("r", 1, 2)
    wanted = {first: graph.one}
    assert first_difference(wanted, wanted) is None
    assert first_difference(wanted, {}) == "word 0 of r is never written"
    assert "not computed" in first_difference(wanted, {first: graph.zero})
    assert first_difference(wanted, wanted | {second: graph.one}).startswith("word 1 of r, lane 2")
