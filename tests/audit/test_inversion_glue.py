"""The audit refuses glue that joins the kernels of an inversion in any other way."""

import re
from functools import cache

import pytest

from audit.c_mutants import write_unit
from limbwright.audit.c import audit_c
from support.cases import Case


@cache
def unit_for(method):
    return Case("f", "c64", {"strategy": f"inversion={method}"}, "2^89 - 1").unit()


@pytest.mark.parametrize(
    ("method", "pattern", "replacement"),
    [
        ("divsteps", r"left = (\d+), batches", r"left = \1 - 1, batches"),
        ("divsteps", r"low\[3\] = \{ ", r"\g<0>1 + "),
        ("divsteps", r"first_matrix\[batches - 1\]", "first_matrix[2]"),
        ("divsteps", r"low\[2\] = g\[old\]\[1\]", "low[2] = g[old][2]"),
        ("divsteps", r"(e\[old \^ 1\], d\[old\], e\[old\], matrix) \+ 2", r"\1"),
        ("divsteps", r"\(d\[old \^ 1\], ", "(d[old], "),
        ("divsteps", r"\[1\] >> 1 & 1", "[1] >> 2 & 1"),
        ("divsteps", r"  invert_words\(words\);", r"\g<0> invert_words(words);"),
        ("fermat", r"(void invert\(.*?sqr_n\([^;]*)\);", r"\1 + 1);"),
    ],
)
def test_other_glue_is_refused(method, pattern, replacement, tmp_path):
    unit = unit_for(method)
    path = write_unit(unit, tmp_path)
    text, changes = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.S)
    assert changes
    path.write_text(text)
    assert "invert" in [each.name for each in audit_c(unit, tmp_path) if not each.passed]
