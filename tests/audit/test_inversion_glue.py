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
        ("divsteps", r"done < (\d+); done\+\+, other", r"done < \1 - 1; done++, other"),
        ("divsteps", r"low\[3\] = \{ 0, ", r"\g<0>1 + "),
        ("divsteps", r"first_matrix\[kind\]", "first_matrix[1]"),
        ("divsteps", r"low\[2\] = g\[now\]\[1\]", "low[2] = g[now][2]"),
        ("divsteps", r"de\[other\],\s+matrix\[other\]", "de[other], matrix[now]"),
        ("divsteps", r"\(f\[other\], g\[other\]", "(f[now], g[other]"),
        ("divsteps", r"low\[0\] >> 1 & 1", "low[0] >> 2 & 1"),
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
