from contextlib import ExitStack

import pytest
from openai import AsyncOpenAI, DefaultAsyncHttpxClient

from mockserver import MockServer
from tests.reference.helpers import TLS, Host


@pytest.fixture(scope="session")
def server():
    with MockServer() as mock:
        yield mock


@pytest.fixture
async def host(server):
    """`host(*replies)` mounts a script and gives a real client that is pointed at it."""
    responses = []

    async def keep(response):
        responses.append(response)

    async with DefaultAsyncHttpxClient(verify=TLS, event_hooks={"response": [keep]}) as http:
        with ExitStack() as mounts:

            def start(*replies, **script):
                mount = mounts.enter_context(
                    server.mount({"replies": list(replies)} | script if replies else script)
                )
                client = AsyncOpenAI(
                    base_url=mount.base_url, api_key="sk-test", max_retries=0, http_client=http
                )
                return Host(mount, client, responses)

            yield start


@pytest.fixture(params=[False, True], ids=["plain", "streamed"])
def stream(request):
    return request.param
