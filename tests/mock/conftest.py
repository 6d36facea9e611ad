from contextlib import ExitStack

import httpx2
import pytest

from mockserver import MockServer
from tests.mock.helpers import Caller
from tests.mock.responses_helpers import Responding


@pytest.fixture(scope="session")
def server():
    with MockServer() as running:
        yield running


@pytest.fixture(scope="session")
def http():
    with httpx2.Client(timeout=30, trust_env=False) as client:
        yield client


@pytest.fixture
def mount(server, http):
    with ExitStack() as stack:
        yield lambda script: Caller(stack.enter_context(server.mount(script)), http)


@pytest.fixture
def responses(mount):
    return lambda script: Responding(mount(script))
