from textwrap import dedent

import pytest

from limbwright.errors import InputError
from limbwright.spec import load_spec


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes as a spec file, and returns its path."""

    def write(content, name="spec.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    return write


@pytest.fixture
def load(write):
    return lambda content: load_spec(write(content))


@pytest.fixture
def refused(write):
    """Asserts that a spec is refused at a line, with a remedy, in words safe for a terminal."""

    def refused(content, line, *phrases):
        path = write(content)
        with pytest.raises(InputError) as caught:
            load_spec(path)
        error = caught.value
        assert str(error).startswith(f"{path}:{line}: "), str(error)
        assert error.remedy
        assert (error.cause + error.remedy).isprintable()
        assert len(error.cause + error.remedy) < 500
        for phrase in phrases:
            assert phrase in str(error)

    return refused


@pytest.fixture
def curve_text():
    """A spec of one curve `c`, whose keys start on line 3. A value of None drops its key."""

    def curve_text(**changes):
        fields = {
            "model": "montgomery",
            "prime": "p25519",
            "A": 486662,
            "base": 9,
            "scalars": "{multiple: 8, top: 251, free: 251}",
        } | changes
        lines = [f"    {key}: {value}\n" for key, value in fields.items() if value is not None]
        return "curves:\n  c:\n" + "".join(lines)

    return curve_text
