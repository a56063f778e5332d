import pytest

from support.command_line import succeed

SPEC = """
primes:
  p61: {modulus: 2^61 - 1}
formulas:
  once:
    prime: p61
    bit: b
    inputs: [X, Y, Z]
    outputs: [R, S]
    code: R = select(b, X*Y, Z^2); S = X - 5*Y
  again:
    prime: p61
    program: montgomery_three_point_any
    feedback: [X0, Z0, X1, Z1, X2, Z2]
    pack: 4
"""


@pytest.fixture(scope="session")
def own_spec(tmp_path_factory):
    path = tmp_path_factory.mktemp("formulas") / "spec.yaml"
    path.write_text(SPEC)
    return path


@pytest.fixture(scope="session")
def sources(own_spec):
    """Generates both formulas for a target, once."""

    def sources(target):
        directory = own_spec.parent / target
        if not directory.exists():
            succeed("generate", "once", "again", "--spec", own_spec, "-t", target, "-o", directory)
        return directory

    return sources
