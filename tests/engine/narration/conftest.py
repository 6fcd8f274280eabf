import pytest

from tests.engine.narration.stand_in import serving


@pytest.fixture
def server(empty_home):
    with serving() as server:
        yield server
