"""The application under servers other than the mock's own, and the short cut that its own takes."""

import asyncio
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx2
import pytest
import uvicorn

from mockserver import MockServer, load_script
from mockserver.responders.scripted import ScriptResponder
from mockserver.server.app import App
from mockserver.server.delivery import Delivery
from mockserver.server.mounts import Mounts
from mockserver.server.running import listen, origin_of
from tests.mock.helpers import WEATHER, always, body, chunks_of, request_bytes, tool
from tests.mock.test_connections import CLOSE, exchange

PATH = "/v1/chat/completions"
FIXED = {"seed": 1, "clock": 1_700_000_000}


def app_for(script):
    return App(Mounts(ScriptResponder(load_script(script))))


def through_httpx(app, *requests, root_path=""):
    async def ask():
        transport = httpx2.ASGITransport(app, root_path=root_path)
        async with httpx2.AsyncClient(transport=transport, base_url=f"http://localhost{root_path}") as client:
            return [
                await client.request("POST" if json else "GET", path, json=json) for path, json in requests
            ]

    return asyncio.run(ask())


@pytest.mark.parametrize("root_path", ["", "/openai"])
def test_it_answers_under_asgi_transport(root_path):
    app = app_for({"replies": ["plain", {"pieces": ["a", "b"], "stream": {"chunk_delay": 0.001}}]})
    requests = (PATH, body()), (PATH, body(stream=True)), ("/_mock/scripts/default/journal", None)
    plain, stream, journal = through_httpx(app, *requests, root_path=root_path)
    assert plain.json()["choices"][0]["message"]["content"] == "plain"
    assert [chunk["choices"][0]["delta"]["content"] for chunk in chunks_of(stream.text)[1:3]] == ["a", "b"]
    assert [(entry["path"], entry["response_text"]) for entry in journal.json()["entries"]] == [
        (PATH, plain.text),
        (PATH, stream.text),
    ]


def test_a_cut_reaches_the_caller_under_asgi_transport():
    app = app_for(always({"content": "a b", "fault": {"disconnect_after": 1}}))
    with pytest.raises(ConnectionError):
        through_httpx(app, (PATH, body(stream=True)))
    assert app.mounts.default.journal.entries()[0].ending == "disconnect"


@contextmanager
def under_uvicorn(app, http):
    server = uvicorn.Server(uvicorn.Config(app, http=http, lifespan="on", ws="none", log_config=None))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield origin_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.parametrize("protocol", ["h11", "httptools"])
def test_it_answers_under_plain_uvicorn(http, protocol):
    app = app_for({"replies": ["hi", {"content": "a b", "fault": {"disconnect_after": 1}}]})
    with under_uvicorn(app, protocol) as origin:
        assert http.post(origin + PATH, json=body()).json()["choices"][0]["message"]["content"] == "hi"
        with pytest.raises(httpx2.RemoteProtocolError):
            http.post(origin + PATH, json=body(stream=True))


def test_importing_the_server_touches_no_logger_and_needs_no_uvicorn():
    check = """
import logging, sys
import mockserver.in_process, mockserver.cli.serve
assert not [name for name in logging.root.manager.loggerDict if name.startswith(("uvicorn", "mockserver"))]
assert not logging.root.handlers and "uvicorn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", check], check=True)


def sent_and_journalled(script, payload, headers, keep_alive):
    with MockServer({**script, **FIXED}, keep_alive=keep_alive) as mock:
        url = mock.base_url.replace(mock.origin, "http://localhost")
        sent = request_bytes(url, payload, headers) + request_bytes(url, payload, CLOSE)
        response = exchange(mock.base_url, sent)
    entries = [entry.to_json() | {"time": 0, "duration": bool(entry.duration)} for entry in mock.requests]
    for entry in entries:
        entry["events"] = [event["text"] for event in entry["events"]]
    return response, entries, mock.problems, mock.warnings


@pytest.mark.parametrize(
    ("headers", "keep_alive"),
    [("", True), ("", False), ("Origin: http://localhost\r\n", True), ("Origin: null\r\n", True)],
)
@pytest.mark.parametrize(
    ("script", "payload"),
    [
        (always("hi"), body()),
        (always("a b c"), body(stream=True)),
        (always({"tool_calls": [WEATHER]}), body(tools=[tool()])),
        (always({"content": "hi", "headers": {"X-Mine": "1", "Connection": "close"}}), body()),
        (always({"raw": ""}), body()),
        (always("hi", dialect="azure"), body()),
        (always("hi"), body(functions=[])),
        ({}, body()),
    ],
)
def test_the_short_cut_gives_the_bytes_and_the_journal_that_asgi_does(
    monkeypatch, script, payload, headers, keep_alive
):
    with monkeypatch.context() as patch:
        patch.delattr(Delivery, "run")
        short_cut = sent_and_journalled(script, payload, headers, keep_alive)
    monkeypatch.setattr(Delivery, "at_once", lambda _: None)
    assert sent_and_journalled(script, payload, headers, keep_alive) == short_cut
    assert short_cut[0].startswith(b"HTTP/1.1 ") and short_cut[1]
