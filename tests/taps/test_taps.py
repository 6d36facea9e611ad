import asyncio
import gzip
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import aiohttp
import httpx
import pytest
import requests

from mockserver import MockServer
from mockserver.core.exchange import Answer, Ending, Responder
from mockserver.taps import Redirect, Refuse, Replace, Watch, is_miss, tap
from tests import guard
from tests.taps.clients import BODY, CLIENTS, MOCKED, MOCKS, post

URL = "https://models.example/v1/chat/completions?v=1"

every_client = pytest.mark.parametrize("client", CLIENTS)


class Fixed(Responder):
    def __init__(self, answer):
        self.answer = answer

    def respond(self, request):
        return self.answer

    def unused(self):
        return []


@pytest.fixture(scope="module")
def server():
    with MockServer() as server:
        yield server


@pytest.fixture(autouse=True)
def nothing_leaves():
    before = len(guard.refused)
    yield
    assert guard.refused[before:] == []


def answer(*pieces, status=200, headers=(), **options):
    return Answer(status, list(headers), [(0.0, piece) for piece in pieces], **options)


def outcome(client, url):
    pieces = []
    try:
        return CLIENTS[client](url, pieces), b"".join(pieces)
    except Exception as error:
        return type(error), b"".join(pieces)


@every_client
def test_a_handler_sees_the_request_and_may_answer_it_in_pieces(client):
    calls, pieces = [], []
    with tap(lambda call: calls.append(call) or answer(b"a", b"b", status=201)), ThreadPoolExecutor() as pool:
        assert pool.submit(CLIENTS[client], URL, pieces).result() == 201
    (call,) = calls
    assert pieces == [b"a", b"b"]
    assert (call.method, call.url, call.body, call.read_timeout) == ("POST", URL, BODY, 7)
    assert call.headers["authorization"] == "Bearer sk-own"
    assert (call.request().url, call.request().host) == (URL, "models.example")
    assert repr(call) == "<Call POST https://models.example/v1/chat/completions>"


@every_client
def test_a_severed_answer_raises_what_a_severed_socket_does(client, server):
    severed = Answer(200, [], [(0.0, b"a"), (0.05, b"")], Ending.DISCONNECT)
    with server.mount(Fixed(severed)) as mount:
        error, _ = outcome(client, mount.base_url)
    with tap(lambda _: severed):
        assert outcome(client, URL) == (error, b"a")


@pytest.mark.parametrize(
    ("client", "before_headers", "in_body"),
    [
        ("httpx", httpx.ReadTimeout, httpx.ReadTimeout),
        ("httpx-async", httpx.ReadTimeout, httpx.ReadTimeout),
        ("requests", requests.ReadTimeout, requests.ConnectionError),
        ("aiohttp", aiohttp.SocketTimeoutError, aiohttp.SocketTimeoutError),
    ],
)
def test_a_stall_raises_the_librarys_read_timeout(client, before_headers, in_body):
    with tap(lambda _: answer(status=0, ending=Ending.HANG)):
        assert outcome(client, URL) == (before_headers, b"")
    with tap(lambda _: answer(b"a", ending=Ending.HANG)):
        assert outcome(client, URL) == (in_body, b"a")


@pytest.mark.parametrize("client", ["httpx-async", "aiohttp"])
def test_an_async_request_may_have_async_pieces(client):
    async def pieces():
        await asyncio.sleep(0)
        yield b"a"

    with tap(lambda call: call.is_async and Answer(200, [], pieces())):
        assert post(client, URL) == (200, b"a")


@every_client
def test_a_redirected_request_passes_the_proxy_and_keeps_its_url(client, server, monkeypatch):
    with MockServer() as proxy, server.mount({"replies": ["Hello"]}) as mount:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name.lower(), proxy.origin)
        monkeypatch.setenv("no_proxy", "other.example")
        with tap(lambda call: Redirect(mount.base_url.removesuffix("/v1") + call.target)):
            status, body = post(client, URL)
    (entry,) = mount.requests
    assert (status, json.loads(body)["choices"][0]["message"]["content"]) == (200, "Hello")
    assert (entry.url, entry.path, entry.raw) == (URL, "/v1/chat/completions?v=1", BODY)
    assert proxy.requests == []


@every_client
def test_a_refused_request_raises_a_connection_error(client):
    with tap(lambda _: Refuse("Not here")), pytest.raises(Exception, match="Not here") as raised:
        post(client, URL)
    assert "Connect" in raised.typename


@every_client
@pytest.mark.parametrize("compressed", [False, True])
def test_a_live_reply_is_watched_and_replaced(client, compressed, server):
    sent = answer(gzip.compress(b"live"), headers=[(b"content-encoding", b"gzip")])
    seen = []
    with server.mount(Fixed(sent if compressed else answer(b"live"))) as mount:
        with tap(lambda _: Watch(seen.append)):
            assert post(client, mount.base_url) == (200, b"live")
        with tap(lambda _: Replace(lambda reply: answer(reply.body.upper(), headers=reply.headers))):
            assert post(client, mount.base_url) == (200, b"LIVE")
        with tap(lambda _: Replace(lambda _: None)):
            assert post(client, mount.base_url) == (200, b"live")
    (reply,) = seen
    assert (reply.status, reply.body, reply.complete, reply.live) == (200, b"live", True, True)


@pytest.mark.parametrize(("client", "mock"), MOCKED)
@pytest.mark.parametrize("tap_first", [False, True])
def test_the_tap_is_above_a_mock_whichever_came_first(client, mock, tap_first, tmp_path):
    replies = []

    def handler(_):
        return Replace(lambda reply: replies.append(reply) or answer(b"changed"))

    with ExitStack() as stack:
        for start in [lambda: MOCKS[mock](URL, tmp_path), lambda: tap(handler)][:: -1 if tap_first else 1]:
            stack.enter_context(start())
        assert post(client, URL) == post(client, URL + "&other") == (200, b"changed")
    hit, miss = replies
    assert (hit.body, hit.error, hit.live) == (b"own", None, False)
    assert is_miss(miss.error)


@pytest.mark.parametrize(("client", "mock"), MOCKED)
@pytest.mark.parametrize("route", [Redirect("http://127.0.0.1:1/"), Refuse("Not here")])
def test_a_mock_answers_before_a_route_is_followed(client, mock, route, tmp_path):
    with MOCKS[mock](URL, tmp_path), tap(lambda _: route):
        assert post(client, URL) == (200, b"own")


def test_the_tap_is_above_an_old_vcr_which_replaces_send(monkeypatch):
    stubs = {"__name__": "vcr.stubs.httpx_stubs", "httpx": httpx}
    monkeypatch.setattr(httpx.Client, "send", eval("lambda *_, **__: httpx.Response(200, text='own')", stubs))
    with tap(lambda _: Replace(lambda reply: answer(reply.body.upper()))):
        assert httpx.post(URL).text == "OWN"


def test_the_newest_handler_is_outermost():
    def adding(data):
        return lambda _: Replace(lambda reply: answer(reply.body + data))

    client = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(200, content=b"own")))
    with tap(adding(b" inner")), tap(adding(b" outer")):
        assert client.post(URL).text == "own inner outer"
    assert client.post(URL).text == "own"


def test_aiohttp_checks_the_status_that_the_app_gets(server):
    async def status_of(url):
        async with aiohttp.ClientSession(raise_for_status=True) as session, session.post(url, json={}) as r:
            return r.status

    with server.mount(Fixed(answer(status=500))) as mount, tap(lambda _: Replace(lambda _: answer())):
        assert asyncio.run(status_of(mount.base_url)) == 200
    with tap(lambda _: answer(status=429)), pytest.raises(aiohttp.ClientResponseError):
        asyncio.run(status_of(URL))


def test_a_library_is_tapped_when_it_is_imported_and_nothing_is_left_behind():
    program = f"""
import sys, tests.guard
from mockserver.core.exchange import Answer
from mockserver.taps import tap

finders = list(sys.meta_path)
with tap(lambda call: Answer(200, [], [(0, b"tapped")])):
    assert not {{"httpx", "httpx2", "requests", "aiohttp"}} & set(sys.modules)
    import httpx, requests
    assert httpx.get({URL!r}).text == requests.get({URL!r}).text == "tapped"
assert sys.meta_path == finders and type(httpx.__loader__).__name__ == "SourceFileLoader"
assert "__getattribute__" not in vars(httpx.Client) and "aiohttp" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
