"""The C compiler must refuse an element whose bounds a function does not accept."""

import pytest

from harness.errors import BuildError
from harness.tools import C_FLAGS, host_compiler, run_tool
from support.builds import write_sources
from support.cases import Case

pytestmark = pytest.mark.xdist_group("element types")

PROGRAM = """
#include "f_c64.h"
void use(f_c64_fe *tight, f_c64_fe_lazy *lazy, f_c64_fe_wide *wide) {
    (void)tight, (void)lazy, (void)wide;
    f_c64_%s;
}
"""


@pytest.fixture(scope="module")
def compile_call(tmp_path_factory):
    directory = tmp_path_factory.mktemp("types")
    write_sources(Case("f", "c64", prime="2^89 - 1").unit(), directory)

    def compile_call(call):
        (directory / "use.c").write_text(PROGRAM % call)
        run_tool([*host_compiler(), *C_FLAGS, "-fsyntax-only", "use.c"], directory)

    return compile_call


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("add(tight, tight, tight)", "add(tight, lazy, tight)"),
        ("add_lazy(lazy, tight, tight)", "add_lazy(lazy, lazy, tight)"),
        ("sub_lazy(lazy, tight, tight)", "sub_lazy(tight, tight, tight)"),
        ("mul_lazy(tight, lazy, lazy)", "mul_lazy(tight, lazy, wide)"),
        ("mul_wide(wide, tight, tight)", "mul_wide(tight, tight, tight)"),
        ("carry(tight, lazy)", "carry(tight, wide)"),
        ("reduce(tight, wide)", "reduce(tight, lazy)"),
        ("is_zero(tight)", "is_zero(lazy)"),
    ],
)
def test_mixing_types_does_not_compile(compile_call, right, wrong):
    compile_call(right)
    with pytest.raises(BuildError, match=r"incompatible.pointer.type"):
        compile_call(wrong)
