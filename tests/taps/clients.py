"""One way to send a request with each client library, and one way to mock it with each mocking library."""

import asyncio
import contextlib

import aiohttp
import httpx
import httpx2
import requests
import responses
import respx
import trio
import vcr

BODY = b'{"model": "gpt-4.1", "messages": [{"role": "user", "content": "Hi"}]}'
HEADERS = {"authorization": "Bearer sk-own", "content-type": "application/json"}


def _httpx(library):
    def post(url, into):
        with (
            library.Client(timeout=7) as client,
            client.stream("POST", url, content=BODY, headers=HEADERS) as r,
        ):
            for data in r.iter_bytes():
                into.append(data)
        return r.status_code

    return post


def _httpx_async(library, run):
    async def post(url, into):
        async with library.AsyncClient(timeout=7) as client:
            request = client.build_request("POST", url, content=BODY, headers=HEADERS)
            response = await client.send(request, stream=True)
            async with contextlib.aclosing(response):
                async for data in response.aiter_bytes():
                    into.append(data)
        return response.status_code

    return lambda url, into: run(post, url, into)


def _on_asyncio(function, *args):
    return asyncio.run(function(*args))


def _requests(url, into):
    with requests.post(url, data=BODY, headers=HEADERS, timeout=(3, 7), stream=True) as response:
        for data in response.iter_content(None):
            into.append(data)
    return response.status_code


async def _aiohttp(url, into):
    session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(sock_read=7), trust_env=True)
    async with session, session.post(url, data=BODY, headers=HEADERS) as response:
        async for data in response.content.iter_any():
            into.append(data)
    return response.status


CLIENTS = {
    "httpx": _httpx(httpx),
    "httpx-async": _httpx_async(httpx, _on_asyncio),
    "httpx-trio": _httpx_async(httpx, trio.run),
    "httpx2": _httpx(httpx2),
    "httpx2-async": _httpx_async(httpx2, _on_asyncio),
    "requests": _requests,
    "aiohttp": lambda url, into: _on_asyncio(_aiohttp, url, into),
}


def post(client, url):
    pieces = []
    return CLIENTS[client](url, pieces), b"".join(pieces)


@contextlib.contextmanager
def _respx(url, _folder):
    with respx.mock(assert_all_called=False) as router:
        router.post(url).respond(content=b"own")
        yield


@contextlib.contextmanager
def _responses(url, _folder):
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        mock.post(url, body=b"own")
        yield


def _vcr(url, folder):
    request = {"method": "POST", "uri": url, "body": "", "headers": {}}
    response = {"status": {"code": 200, "message": "OK"}, "headers": {}, "body": {"string": "own"}}
    cassette = folder / "own.yaml"
    cassette.write_text(repr({"version": 1, "interactions": [{"request": request, "response": response}]}))
    return vcr.use_cassette(str(cassette), record_mode="none")


MOCKS = {"respx": _respx, "responses": _responses, "vcr": _vcr}
MOCKED = [
    ("httpx", "respx"),
    ("httpx-async", "respx"),
    ("requests", "responses"),
    *((client, "vcr") for client in ("httpx", "httpx2-async", "requests", "aiohttp")),
]
