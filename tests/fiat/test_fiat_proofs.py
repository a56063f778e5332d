"""A wrong kernel, bound or file of a stand-in is not proved."""

import re
from dataclasses import replace
from functools import cache, partial

import pytest

from fiat.running import entry_of
from limbwright.audit.fiat.wrappers import prove_wrapper
from limbwright.audit.findings import Kind, Refusal
from limbwright.audit.native import syntax as s
from limbwright.fiat import arithmetic
from limbwright.ir.operations import Code, Operation
from limbwright.project.cache import kernel_key
from limbwright.project.fiat_auditing import audit_fiat
from limbwright.project.proving import prove_units
from limbwright.prover.verdict import Status, prove_kernel
from support.command_line import limbwright

MONTGOMERY = "word_by_word_montgomery --lang {} p61 32 '2^61 - 1'"
_OPPOSITES = {Code.ADD_CARRY: Code.SUB_BORROW, Code.SUB_BORROW: Code.ADD_CARRY}
_OPPOSITES |= {Code.ADD: Code.SUB, Code.SUB: Code.ADD}


def _kernel(name):
    solinas = "unsaturated_solinas p61 32 3 '2^61 - 1' relax"
    command = solinas if name.endswith("u21") else MONTGOMERY.format("C")
    return next(each for each in entry_of(command).language.kernels if each.name == name)


def _damaged(operation):
    if operation.code is Code.SELECT:
        flag, if_clear, if_set = operation.operands
        return replace(operation, operands=(flag, if_set, if_clear))
    if operation.code in (Code.SHR, Code.FUNNEL):
        return replace(operation, imm=(operation.imm[0] % 31 + 1,))
    if operation.code is Code.CONST and operation.imm[0] > 1:
        return replace(operation, imm=(operation.imm[0] - 2,))
    return operation.code in _OPPOSITES and replace(operation, code=_OPPOSITES[operation.code])


@pytest.mark.parametrize(
    "name",
    [
        *("addcarryx_u32", "subborrowx_u21", "selectznz", "msat", "set_one"),
        pytest.param("divstep", marks=pytest.mark.exhaustive),
    ],
)
def test_each_damaged_operation_is_found(name):
    kernel = _kernel(name)
    assert prove_kernel(kernel).status is Status.PROVED
    changes = {each: _damaged(each) for each in kernel.live_operations() if _damaged(each)}
    assert changes
    for old, new in changes.items():
        body = tuple(new if each is old else each for each in kernel.body)
        assert prove_kernel(replace(kernel, body=body)).status is Status.UNDECIDED, old


def _with_bound(kernel, name, bound):
    changed = (replace(x, bounds=(bound,)) if x.name == name else x for x in kernel.parameters)
    return replace(kernel, parameters=tuple(changed))


def _with_xor(kernel):
    body = (
        replace(each, code=Code.XOR)
        if isinstance(each, Operation) and each.code is Code.AND
        else each
        for each in kernel.body
    )
    return replace(kernel, body=tuple(body))


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("addcarryx_u32", lambda k: _with_bound(k, "c", 2), "a condition"),
        ("mulx_u32", lambda k: _with_bound(k, "high", 2**32 - 3), "the size of high"),
        ("nonzero", lambda k: replace(k, claims=("(= (= r 0) (< a 2))",)), "claim 1"),
        ("nonzero", lambda k: replace(k, claims=("(= r unknown)",)), "claim 1"),
        ("nonzero", lambda k: replace(k, claims=()), "nothing is claimed"),
        ("nonzero", lambda k: replace(k, loop=True), "a loop"),
        ("addcarryx_u21", _with_xor, "no such xor"),
    ],
)
def test_a_contract_that_does_not_hold_is_refused(name, change, reason):
    changed = change(_kernel(name))
    verdict = prove_kernel(changed)
    assert verdict.status is Status.UNDECIDED and reason in verdict.reason
    assert kernel_key(changed) != kernel_key(_kernel(name))


def test_code_for_other_bounds_than_the_contracts_is_not_printed(monkeypatch):
    original = arithmetic._Solinas.__init__

    def with_slack(self, design, limbs):
        original(self, design, replace(limbs, tight=limbs.loose))

    monkeypatch.setattr(arithmetic._Solinas, "__init__", with_slack)
    outcome = limbwright("fiat", "unsaturated_solinas", "x", "64", "3", "2^130 - 5", "carry")
    assert (outcome.status, outcome.out) == (1, "") and "carry: REFUTED" in outcome.err


@cache
def _proved(language):
    entry = entry_of(MONTGOMERY.format(language) + " add selectznz to_bytes from_bytes")
    return entry, prove_units(entry.units)[0]


@pytest.mark.xdist_group("fiat_audit")
@pytest.mark.parametrize(
    ("language", "old", "new", "failing"),
    [
        *((each, "Proved.", "Shown.", 0) for each in ("C", "Rust", "Go")),
        *((each, "0x1fffffff", "0x1ffffffe", 1) for each in ("C", "Rust", "Go")),
        *((each, "r[1] >> 8", "r[0] >> 8", "all") for each in ("C", "Rust", "Go")),
        ("C", "(out1, take_b, arg2, arg3)", "(out1, take_b, arg3, arg2)", "all"),
        ("C", "return if_clear ^ (mask", "return if_set ^ (mask", 3),
        ("C", "element[2];", "element[1];", "all"),
        ("C", "/* Products", "static int stray(void) { return 0; }\n/* Products", "all"),
        ("C", "/* Products", "#define LW_X 1\n/* Products", "all"),
        ("C", "(a0 * b1) << 16", "(a0 * b1) << 15", "all"),
        ("Rust", "if_clear ^ (mask", "if_set ^ (mask", "all"),
        ("Rust", "pub const fn kernel_add(", "#[cfg(any())] pub const fn kernel_add(", "all"),
        ("Rust", "&self.0[i]", "&self.0[0]", "all"),
        ("Go", "return ifClear ^", "return ifSet ^", "all"),
        ("Go", "fiatP61KernelChoose32(takeB", "choose32(takeB", 2),
        ("Go", "type fiat_p61_int1", "func init() {}\n\ntype fiat_p61_int1", "all"),
    ],
)
def test_the_audit_reads_the_file_on_disk(language, old, new, failing, tmp_path):
    entry, proof = _proved(language)
    [(name, text)] = entry.files("limbwright").items()
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new))
    public = [each for each in audit_fiat(entry, proof, tmp_path) if each.kind is Kind.PUBLIC]
    assert sum(not each.passed for each in public) == (len(public) if failing == "all" else failing)


def _audited_as_printed(language, change, directory, monkeypatch):
    """As if the printer wrote the changed text, so that comparing with it finds nothing."""
    entry, proof = _proved(language)
    printer = type(entry.language)
    original = printer.body

    def body(self, contract, callee):
        return change("\n".join(original(self, contract, callee))).split("\n")

    monkeypatch.setattr(printer, "body", body)
    [(name, text)] = entry.files("limbwright").items()
    (directory / name).write_text(text)
    return [each for each in audit_fiat(entry, proof, directory) if not each.passed]


_WRONG_WRAPPERS = [
    (r"r\[1\] >> 8", "r[0] >> 8", "does not get the kernel's result"),
    (r"r\[1\] >> 8", "r[1] >> 9", "does not get the kernel's result"),
    (r"r\[1\] >> 8", "r[1] >> 32", "count is too large"),
    (r"r\[1\] >> 8", "r[2] >> 8", "a word of a variable"),
    (r"r\[1\] >> 8", "arg1[1] >> 8", "may have changed|a word of a variable"),
    (r"\nout1\[7\] = .*", "", "does not get the kernel's result"),
    (r"out1\[7\]", "out1[8]", "a word of a variable"),
    (r"out1\[7\]", "r[0]", "no output"),
    (r"out1\[4\] = .*r\[1\].*?(;?)\n", r"out1[4] = r[1]\1\n", "a store converts"),
    (r"arg1\[5\]", "arg1[6]", "something else for a"),
    (r"<< ?16", "<< 15", "overlap"),
    (r"\|", "^", "no variable"),
    (r"(\(uint32_t\)|uint32)?\(?(arg1\[5\])( as u32)?\)?( ?<<)", r"\2\4", "a byte"),
    (r"arg2, arg3\)", "arg3, arg2)", "something else for a"),
    (r"arg2, arg3\)", "arg2, arg2)", "one array for each"),
    (r"(?i)(kernel_?)add\(", r"\1sub(", "does not belong"),
    (r"(?i).*kernel_?add\(.*", r"\g<0>\n\g<0>", "does not belong"),
    (r"(?i).*kernel_?add\(.*", "", "does not call"),
    (r"(?i)(.*kernel_?to_?bytes.*)\n(.*)", r"\2\n\1", "does not belong"),
]


@pytest.mark.xdist_group("fiat_audit")
@pytest.mark.parametrize("language", ["C", "Rust", "Go"])
@pytest.mark.parametrize(("old", "new", "reason"), _WRONG_WRAPPERS)
def test_the_audit_does_not_trust_the_printer_of_public_functions(
    language, old, new, reason, tmp_path, monkeypatch
):
    failures = _audited_as_printed(language, partial(re.sub, old, new), tmp_path, monkeypatch)
    assert failures
    assert all(each.kind is Kind.PUBLIC and re.search(reason, each.reason) for each in failures)


@pytest.mark.xdist_group("fiat_audit")
def test_limbs_are_not_taken_for_the_bytes_of_a_number():
    entry = entry_of("unsaturated_solinas p61 32 3 '2^61 - 1' carry")
    kernel = entry.language.kernels[-1]
    as_bytes = s.Pointer(s.Array(s.UNSIGNED[8], 12))
    with pytest.raises(Refusal, match="cannot hold"):
        prove_wrapper(s.Function((("out1", as_bytes), ("arg1", as_bytes)), (), ()), "k", kernel)
