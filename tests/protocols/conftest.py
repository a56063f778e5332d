from functools import cache

import pytest

from protocols.programs import Program


@pytest.fixture(scope="session")
def _build(tmp_path_factory):
    @cache
    def build(case):
        name, _, target = case.partition(":")
        return Program(name, target or "c64", tmp_path_factory.mktemp(name))

    return build


@pytest.fixture
def program(request, _build):
    """Each is generated and built once."""
    return _build(request.param)
