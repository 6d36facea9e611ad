import asyncio

import msgspec
import pytest

from conformance.adapters.reference import perform
from conformance.adapters.reference.client import shared_client
from conformance.protocol.wire import Observation
from mockserver import MockServer


@pytest.fixture(scope="module")
def mock():
    with MockServer() as server:
        yield server


@pytest.fixture(scope="module")
def observe():
    """Performs a job with the reference's adapter in this process, so that the kernel is imported once."""

    def observe(job):
        reported = msgspec.json.encode(loop.run_until_complete(perform(job)))
        return msgspec.json.decode(reported, type=list[Observation])

    loop = asyncio.new_event_loop()
    shared_client.cache_clear()  # its connections belong to one event loop
    yield observe
    loop.run_until_complete(shared_client().close())
    shared_client.cache_clear()
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
