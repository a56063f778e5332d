from dataclasses import replace
from pathlib import Path

import pytest

from limbwright.ir.operations import Code, Operation
from limbwright.project import cache, proving
from limbwright.project.cache import ProofCache, kernel_key
from limbwright.prover.verdict import Status, Verdict
from support.cases import Case
from support.command_line import TINY, succeed

FOLDER = Path("cache/limbwright")
GENERATE = ("generate", *TINY, "-o", "out")


def cached_keys():
    return {path.name for path in FOLDER.glob("*")}


@pytest.fixture
def forged(proved):
    """A cache that claims every kernel, though none has been proved."""
    FOLDER.mkdir(mode=0o700, parents=True)
    routines = Case("tiny", "c64", prime=TINY[1]).unit().routines
    for routine in routines:
        ProofCache().record(kernel_key(routine.kernel), Verdict(Status.PROVED))
    return routines


def test_a_second_run_proves_nothing_and_writes_the_same(proved, monkeypatch):
    succeed(*GENERATE)
    kernels = {kernel_key(kernel) for kernel in proved}
    assert kernels and kernels < cached_keys()
    assert len(cached_keys() - kernels) == 1  # for all the public functions
    proved.clear()
    monkeypatch.setattr(proving, "prove_functions", lambda *_: pytest.fail("proved again"))
    assert succeed(*GENERATE, "--json").json()["written"] == []
    assert proved == []


def test_a_record_that_was_cut_short_proves_nothing(forged, proved):
    (FOLDER / kernel_key(forged[0].kernel)).write_text("")
    succeed(*GENERATE)
    assert [kernel.name for kernel in proved] == [forged[0].kernel.name]


def test_no_cache_records_nothing(proved):
    succeed(*GENERATE, "--no-cache")
    assert proved
    assert cached_keys() == set()


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("command", "mode", "trusted"),
    [
        (GENERATE, 0o700, True),
        (GENERATE, 0o707, False),
        (GENERATE, 0o770, False),
        ((*GENERATE, "--no-cache"), 0o700, False),
        (("prove", *TINY), 0o700, False),
    ],
    ids=["private", "world-writable", "group-writable", "--no-cache", "prove"],
)
def test_only_generate_trusts_only_a_private_cache(command, mode, trusted, forged, proved):
    FOLDER.chmod(mode)
    succeed(*command)
    assert len(proved) == (0 if trusted else len(forged))


def test_an_unusable_cache_folder_is_no_obstacle(proved):
    Path("cache").write_text("a file")
    succeed(*GENERATE)
    assert proved


def test_any_change_to_a_kernel_or_the_checker_changes_the_key(monkeypatch):
    routines = Case("f", "c64", {"layout": "2x45"}, "2^89 - 1").unit().routines
    add, sub = (next(r.kernel for r in routines if r.kernel.name == n) for n in ("add", "sub"))

    def with_first(kind, **changes):
        old = next(each for each in add.body if isinstance(each, Operation) and each.code is kind)
        return replace(add, body=tuple(replace(s, **changes) if s is old else s for s in add.body))

    result, *operands = add.parameters
    variants = [
        add,
        with_first(Code.ADD, code=Code.SUB),
        with_first(Code.SHR, imm=(1,)),
        replace(add, body=add.body[:-1]),
        replace(add, modulus=add.modulus + 2),
        replace(add, equations=sub.equations),
        replace(add, stores={"r": add.stores["r"][::-1]}),
        replace(add, parameters=(replace(result, bounds=(1, 1)), *operands)),
    ]
    keys = {kernel_key(kernel) for kernel in variants}
    assert len(keys) == len(variants)
    assert kernel_key(replace(add)) in keys
    monkeypatch.setattr(cache, "_checker_digest", lambda: b"another prover")
    assert kernel_key(add) not in keys
