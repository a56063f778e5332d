import pytest

from support.builds import Build


@pytest.fixture(scope="module")
def build(request, tmp_path_factory):
    """Takes its case from indirect parametrisation. The tests of a case share one build."""
    return Build(request.param, tmp_path_factory.mktemp("build"))
