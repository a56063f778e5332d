import re

import pytest

from limbwright.errors import InputError
from limbwright.maths.shape import family
from limbwright.prover.verdict import Status, prove_kernel
from support.cases import Case, assert_proved
from support.command_line import succeed


@pytest.mark.parametrize(("name", "limbs"), [("p448", 16), ("p521", 18)])
def test_the_planner_finds_the_published_limb_count(name, limbs):
    assert len(Case(name, "avx2").unit().design.layout) == limbs


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("prime", "target", "layout", "word"),
    [("2^130 - 5", "avx2", "5x32", 64), ("2^127 - 1", "c64", "2x63.5", 128)],
)
def test_an_overflow_is_refused_with_a_layout_that_works(prime, target, layout, word):
    with pytest.raises(InputError) as refusal:
        Case("f", target, {"layout": layout}, prime).unit()
    said = str(refusal.value)
    excess = re.search(r"`\w+\d+`.* 2\^([\d.]+), ([\d.]+) bits more than (\d+)", said)
    assert excess, said
    assert float(excess[1]) - float(excess[2]) == pytest.approx(word) == int(excess[3])

    advised = re.search(r"Layout (\S+) works", said)[1]
    unit = Case("f", target, {"layout": advised}, prime).unit()
    assert unit.design.layout.text == advised
    assert_proved(unit)


@pytest.mark.parametrize(
    ("modulus", "expected"),
    [
        (2**521 - 1, "Mersenne"),
        (2**255 - 19, "pseudo-Mersenne"),
        (2**256 - 2**32 - 977, "pseudo-Mersenne"),
        (2**448 - 2**224 - 1, "golden-ratio Solinas"),
        (2**224 - 2**96 + 1, "Solinas"),
        (2**256 - 2**224 + 2**192 + 2**96 - 1, "Solinas"),
        (2**384 - 2**128 - 2**96 + 2**32 - 1, "Solinas"),
        (2**372 * 3**239 - 1, "Montgomery-friendly"),
        (2**511 + 111, "general"),
    ],
    ids=lambda each: each if isinstance(each, str) else each.bit_length(),
)
def test_a_family_is_recognised_from_hex(modulus, expected):
    assert family(Case("f", "c64", prime=hex(modulus)).subject().modulus) == expected


def test_hex_is_planned_like_an_expression():
    spellings = ("2^89 - 1", hex(2**89 - 1))
    plans = [succeed("explain", "--prime", p, "--name", "f", "--json").json() for p in spellings]
    assert plans[0] == plans[1]
    assert plans[0][0]["family"] == "Mersenne"


def test_explain_ranks_the_candidates_and_says_why_each_lost():
    selection = ("explain", "poly1305", "--target", "sse2")
    [plan] = succeed(*selection, "--json").json()
    chosen, *losers = plan["candidates"]
    assert chosen["outcome"] == "chosen"
    assert chosen["layout"] == Case("poly1305", "sse2").unit().design.layout.text
    assert chosen["headroom"] >= 0
    costs = [each["cost"] for each in plan["candidates"] if each["cost"] is not None]
    assert costs == sorted(costs)
    assert len(costs) > 1
    for loser in losers:
        assert (loser["cost"] is None) != loser["outcome"].startswith(("costs", "ties"))

    text = succeed(*selection).out
    assert all(each["outcome"] in text for each in plan["candidates"])
    assert "estimates" in text


def test_explain_shows_each_part_of_a_curve():
    plans = succeed("explain", "kl2519_81_20", "-t", "sse2", "--layout", "9x28", "--json").json()
    parts = ["ladder", "batch ladder", "scalar field, on c64", "base ladder"]
    assert [plan["part"] for plan in plans] == parts
    schedules = [plan["candidates"][0]["schedule"] for plan in plans]
    assert schedules == ["2-way", "sequential", None, "2-way"]


def test_a_flag_overrides_only_its_own_pin_in_a_spec(tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text(
        "primes:\n  f:\n    modulus: 2^89 - 1\n"
        "    layouts: {c64: 3x30}\n    strategies: {c64: {carry: parallel}}\n"
    )
    for flags, layout in (((), "3x30"), (("--layout", "4x23"), "4x23")):
        [plan] = succeed("explain", "--spec", spec, "--json", *flags).json()
        tried = {(each["layout"], each["strategy"]["carry"]) for each in plan["candidates"]}
        assert tried == {(layout, "parallel")}


def test_a_fold_is_proved_where_a_word_of_its_constant_recurs():
    pins = {"layout": "12x32", "strategy": "reduction=fold"}
    [reduce] = (x for x in Case("p384", "c32", pins).unit().routines if x.kernel.name == "reduce")
    assert prove_kernel(reduce.kernel).status is Status.PROVED
