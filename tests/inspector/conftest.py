import pytest

from mockserver import MockServer
from tests.inspector.helpers import ANYTHING


@pytest.fixture
def mock():
    with MockServer(ANYTHING) as running:
        yield running


@pytest.fixture
def inspect(mock, tab):
    """Opens the page. At the end, it has fetched nothing but the mock's own routes."""
    yield lambda suffix="": tab.open(f"{mock.origin}/_mock/{suffix}")
    assert [url for url in tab.fetched if not url.startswith(f"{mock.origin}/_mock/")] == []
