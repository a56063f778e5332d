"""What other projects already depend on."""

import re
from datetime import date
from pathlib import Path

import pytest

import limbwright
from support.checkout import CHECKOUT
from support.command_line import succeed

SPEC = CHECKOUT / "tests/support/own_spec.yaml"


def interface(header):
    """The prototypes, and the names of the macros and types."""
    text = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    patterns = (r"^[a-z][^;{}#]*\([^;{}]*\);", r"#define \w+", r"\} \w+;", r"^typedef [^{\n]*;")
    return {" ".join(each.split()) for each in re.findall("|".join(patterns), text, flags=re.M)}


@pytest.mark.parametrize("name", ["own_p61", "own_montgomery"])
def test_every_released_declaration_is_still_there(name):
    lines = Path(__file__).with_name("released_declarations.txt").read_text().splitlines()
    released = {line for line in lines if name in line.lower()}
    selection = limbwright.load(name, specs=SPEC)
    header = selection.resolver.entry(selection[0]).files("")[f"{name}_c64.h"]
    assert len(released) > 10
    assert released - interface(header) == set()


def test_no_file_holds_a_date_or_an_absolute_path(tmp_path):
    spec, out = tmp_path / "spec.yaml", tmp_path / "out"
    spec.write_text("primes: {small: {modulus: 2^31 - 1}}")
    succeed("generate", "--spec", spec, "-t", "adx_asm", "--cmake", "--self-test", "-o", out)
    files = [path for path in out.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".c", ".h", ".S", ".cmake", ".json"}
    for path in files:
        text = path.read_text()
        assert str(tmp_path) not in text and str(CHECKOUT) not in text
        assert not re.search(rf"\b{date.today().year}\b|\d\d:\d\d:\d\d", text)
        assert path.suffix == ".json" or "limbwright generate small" in text.splitlines()[0]
