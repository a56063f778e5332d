"""The pin `formulas`, which says whether a point formula inlines the field's kernels."""

import pytest

import limbwright
from support.checkout import CHECKOUT

SMALL = CHECKOUT / "tests/groups/small.yaml"


def inlines(name, **selection):
    requests = limbwright.load(name, **selection)
    kernels = [routine.kernel for routine in requests.resolver.unit(requests[0]).routines]
    return any(kernel.name == "point_double" for kernel in kernels)


@pytest.mark.parametrize("name", ["small_twisted", "small_a3"])
def test_the_flag_decides(name):
    assert inlines(name, specs=SMALL)
    assert inlines(name, specs=SMALL, strategy="formulas=inlined")
    assert not inlines(name, specs=SMALL, strategy="formulas=called")


def test_a_spec_decides_for_one_target_and_the_flag_overrides_it(tmp_path):
    spec = tmp_path / "spec.yaml"
    pin = "    strategies: {c64: {formulas: called}}\n"
    spec.write_text(SMALL.read_text().replace("  one_limb:\n", pin + "  one_limb:\n"))
    assert not inlines("small_a0", specs=spec)
    assert inlines("small_a0", specs=spec, targets="c32")
    assert inlines("small_a0", specs=spec, strategy="formulas=inlined")


@pytest.mark.matrix
def test_a_large_multiplication_is_called_unless_pinned():
    assert not inlines("nistp256", targets="c32")
    assert inlines("nistp256", targets="c32", strategy="formulas=inlined")


def test_another_word_is_refused():
    with pytest.raises(limbwright.InputError, match="Choose from: inlined, called"):
        inlines("small_a0", specs=SMALL, strategy="formulas=fused")
