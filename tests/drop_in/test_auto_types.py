"""`auto` gives fields, groups and formulas one set of types, and keeps each with its variant."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import limbwright
from drop_in.entries import assert_passes, entry, program_from, self_test, sources, write
from harness.runner import PLATFORMS
from limbwright.audit.c import audit_c
from limbwright.ir.data import extent, word_of
from limbwright.library.writer import Writer, array
from limbwright.passes.dispatch import Dispatch
from limbwright.passes.padding import with_room
from limbwright.passes.shared_types import Disagreement
from limbwright.passes.subset import subset
from limbwright.project.auditing import dispatcher_source
from support.builds import installed
from support.command_line import run_process

GROUPS = Path(__file__).parents[1] / "groups" / "small.yaml"
SIZES = """#include <stdio.h>
#include "small_field.h"
int main(void) {
  small_field_fe a[3], r[3];
  uint8_t out[SMALL_FIELD_BYTES];
  for (unsigned i = 0; i < 3; i++) small_field_from_u64(&a[i], i + 2);
  small_field_inv_batch(r, a, 3);
  small_field_fp2 z = {a[0], r[2]};
  small_field_fp2_sqr(&z, &z);
  small_field_to_bytes(out, &z.c1); /* 2 * 2 / 4 */
  return printf("%d %d %d", out[0], (int)sizeof a, (int)sizeof(small_field_fe_wide)) < 0;
}
"""

pytestmark = pytest.mark.xdist_group("auto_types")


@cache
def _auto(name, specs=()):
    selection = limbwright.load(name, targets="auto", specs=specs)
    return selection.resolver.entry(selection[0])


def _order(dispatch, function):
    return [unit.target.name for unit in dispatch.routes[function]]


def _only(dispatch, function, *targets):
    route = tuple(unit for unit in dispatch.units if unit.target.name in targets)
    return {**dispatch.routes, function: route}


@pytest.mark.matrix
def test_the_types_are_the_same_whichever_variant_runs(tmp_path):
    write(tmp_path, "small_field", "auto", self_test=True)
    said = set()
    for flags in ([], ["-DLIMBWRIGHT_NO_ASM"], ["-DLIMBWRIGHT_NO_ASM", "-U__SIZEOF_INT128__"]):
        said.add(run_process(program_from(tmp_path, SIZES, sources(tmp_path), "-O0", *flags)))
    assert len(said) == 1 and said.pop().startswith("1 ")


@pytest.mark.exhaustive
@pytest.mark.parametrize("platform", ["aarch64", "arm32", "s390x"])
def test_a_field_runs_on_other_architectures(platform, tmp_path):
    machine = installed(PLATFORMS[platform])
    write(tmp_path, "small_field", "auto", self_test=True)
    flags = ("-static", "-O2", "-flto")
    program = self_test(tmp_path, "small_field", *flags, cc=machine.compiler()[0])
    assert_passes(*machine.emulator, program)


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("name", "function", "order"),
    [
        ("curve448", "scalarmult", "ifma_asm avx2_asm adx_asm"),
        ("babybear", "array_mul", "ifma_asm avx2_asm adx_asm bmi2_asm"),
        ("goldilocks2", "array_add", "ifma_asm avx2_asm adx_asm bmi2_asm"),
        ("jubjub", "mul", "adx_asm bmi2_asm"),
    ],
)
def test_close_estimates_fall_in_the_order_that_was_measured(name, function, order):
    assert _order(_auto(name).dispatch, function) == [*order.split(), "arm64_asm", "c64", "c32"]


def test_variants_of_one_layout_may_share_a_value_and_others_may_not():
    dispatch = entry("small_field", "auto").dispatch
    assert _order(dispatch, "mul") == ["adx_asm", "bmi2_asm", "arm64_asm", "c64", "c32"]
    assert dispatch.module.macros["LANES"] == 1 and "LIMBS" not in dispatch.module.macros
    wide = dispatch.among(["adx_asm", "c64"])
    Dispatch("f", _only(wide, "neg", "c64"))
    with pytest.raises(Disagreement, match="another variant's fe"):
        Dispatch("f", _only(dispatch, "neg", "adx_asm", "c32"))


@pytest.mark.parametrize(
    "change",
    [
        lambda encoding: replace(encoding, shift=encoding.shift + 1),
        lambda encoding: replace(encoding, bounds=tuple(b + 1 for b in encoding.bounds)),
        lambda encoding: replace(encoding, positions=(0, 44)),
    ],
)
def test_the_same_words_with_another_meaning_are_refused(change):
    wide = entry("small_field", "auto").dispatch.among(["adx_asm", "c64"])
    [_, c64] = wide.units
    one = next(root for root in c64.module.roots if root.name == "one")
    [r] = one.parameters
    [(member, limbs)] = r.kind.members
    slots = tuple(replace(slot, encoding=change(slot.encoding)) for slot in limbs.shape.slots)
    limbs = replace(limbs, shape=replace(limbs.shape, slots=slots))
    one = replace(one, parameters=(replace(r, kind=replace(r.kind, members=((member, limbs),))),))
    other = replace(c64, module=replace(c64.module, roots=(one,)))
    with pytest.raises(Disagreement, match="another variant's fe"):
        Dispatch("f", {"mul": wide.routes["mul"], "one": (other,)})


def test_a_member_cannot_have_two_sizes():
    adx = entry("small_field", "auto").dispatch.routes["mul"][0]
    longer = entry("small_field", "c64", layout="3x30").units[0]
    Dispatch("f", {"mul": (adx, longer)})
    with pytest.raises(Disagreement, match="its size depends on the variant"):
        Dispatch("f", {"fp2_mul": (adx, longer)})


def test_a_kernel_cannot_take_an_array_that_is_spaced_out():
    module = entry("small_field", "auto").units[-1].module
    assert with_room(subset(module, ["inv_batch"]), {"fe": 32}, 8).roots
    with pytest.raises(ValueError, match="as one array of words"):
        with_room(subset(module, ["array_add"]), {"item": 32}, 8)


def test_an_array_that_is_spaced_out_cannot_be_copied_as_plain_words():
    module = entry("small_field", "auto").units[-1].module
    fe, w = module.types[0], Writer("flatten", "")
    w.copy(w.writes("r", array(word_of(fe), 2 * extent(fe))), w.reads("a", array(fe, 2)))
    with pytest.raises(ValueError, match="would change its length"):
        with_room(replace(module, roots=(w.done(),)), {"fe": 32}, 8)


def test_a_variant_with_more_lanes_cannot_stand_in():
    scalar, vector = entry("small_field", "auto").units[-1], entry("small_field", "sse2").units[0]
    with pytest.raises(Disagreement, match="different parameters"):
        Dispatch("f", {"mul": (vector, scalar)})


@pytest.mark.parametrize(
    ("suffix", "old", "new", "culprit"),
    [
        (".c", "Threads that race", "Callers that race", None),
        (".h", "typedef struct SMALL_FIELD_SHARED {", "typedef struct {", ".h"),
        (".h", "__attribute__((may_alias))", "", ".h"),
        (".h", "limb[2];\n} small_field_fe_lazy", "limb[1];\n} small_field_fe_lazy", ".h"),
        (
            ".c",
            "c64_neg((auto_small_field_c64_fe *)r",
            "c64_neg((auto_small_field_c64_fe *)a",
            "_neg",
        ),
        (
            ".c",
            "c64_one((auto_small_field_c64_fe *)r",
            "c64_one((auto_small_field_c32_fe *)r",
            "_one",
        ),
        (".c", "c64_one((auto_small_field_c64", "c32_one((auto_small_field_c32", "_one"),
    ],
)
def test_the_audit_reads_the_types_and_their_casts(suffix, old, new, culprit, tmp_path):
    field = entry("small_field", "auto", functions="one,neg,carry")
    for name, text in field.dispatcher("limbwright").items():
        assert old in text or not name.endswith(suffix)
        (tmp_path / name).write_text(text.replace(old, new) if name.endswith(suffix) else text)
    failed = [each.name for each in audit_c(dispatcher_source(field), tmp_path) if not each.passed]
    assert failed[:1] == ([f"small_field{culprit}"] if culprit else [])


def test_a_weierstrass_curve_takes_scalar_code():
    order = _order(_auto("small_a3", GROUPS).dispatch, "mul")
    assert order == ["adx_asm", "bmi2_asm", "arm64_asm", "c64", "c32"]


@pytest.mark.matrix
def test_vectors_come_first_only_where_they_pay():
    assert _order(_auto("edwards25519").dispatch, "add")[:3] == ["ifma_asm", "avx2_asm", "adx_asm"]
    assert _order(_auto("edwards25519_double").dispatch, "apply")[0] == "adx_asm"
    tiny = entry("small_line", "auto").dispatch
    assert _order(tiny, "scalarmult_batch").index("avx2_asm") == 1
