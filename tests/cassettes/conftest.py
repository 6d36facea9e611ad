import pytest

from mockserver import MockServer


@pytest.fixture(scope="module")
def server():
    with MockServer() as running:
        yield running
