"""HTTP itself, on bare sockets: unusual clients, clients that vanish, and signals."""

import asyncio
import json
import re
import signal
import socket
import struct
import subprocess
import sys
import time
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest

from mockserver import MockServer, limits
from mockserver.core.exchange import Answer, Responder
from tests.mock.helpers import always, body, chunks_of, open_request, request_bytes, serving, wait_until

OFFER = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"
CLOSE = "Connection: close\r\n"


def connect(base_url):
    connection = socket.create_connection(("127.0.0.1", urlsplit(base_url).port), timeout=20)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def everything(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


def exchange(base_url, *packets):
    """All that the server says until it closes the connection."""
    with connect(base_url) as connection:
        for packet in packets:
            connection.sendall(packet)
            time.sleep(0.002)
        return everything(connection)


def content_of(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return json.loads(response.read())["choices"][0]["message"]["content"]


def contents(responses):
    return re.findall(r'"content": "(\w+)"', responses.decode())


@pytest.mark.parametrize("offer", [OFFER, OFFER.lower(), "connection: upgrade\r\nUPGRADE:  websocket\r\n"])
@pytest.mark.parametrize("packet_size", [7, 100_000])
def test_an_offer_to_upgrade_is_declined_however_it_arrives(server, offer, packet_size):
    with server.mount({"replies": ["one", "two", "three"]}) as mock:
        sent = request_bytes(mock.base_url, body(), offer) * 2 + request_bytes(mock.base_url, body(), CLOSE)
        packets = [sent[start : start + packet_size] for start in range(0, len(sent), packet_size)]
        assert contents(exchange(mock.base_url, *packets)) == ["one", "two", "three"]


def test_a_chunked_request_that_offers_an_upgrade_keeps_its_body(server):
    with server.mount(always("hi")) as mock, connect(mock.base_url) as connection:
        raw = json.dumps(body()).encode()
        head = request_bytes(mock.base_url, {}, OFFER).partition(b"Content-Length")[0]
        connection.sendall(
            head + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(raw), raw)
        )
        assert content_of(connection) == "hi" and mock.requests[0].raw == raw


@pytest.mark.parametrize("header", ["", "Connection: keep-alive\r\n"])
@pytest.mark.parametrize(
    ("reply", "fields"),
    [
        ({}, {}),
        ({"delay": 0.001}, {}),
        ({}, {"stream": True}),
        ({"stream": {"chunk_delay": 0.001}}, {"stream": True}),
        ({}, {"functions": []}),
    ],
)
def test_an_http_1_0_client_gets_no_chunks(server, header, reply, fields):
    with server.mount(always({"content": "a b", **reply})) as mock:
        sent = request_bytes(mock.base_url, body(**fields), header).replace(b"HTTP/1.1", b"HTTP/1.0")
        head, _, rest = exchange(mock.base_url, sent).partition(b"\r\n\r\n")
        assert b"transfer-encoding" not in head and b"connection: close" in head
        assert rest.decode() == mock.requests[0].response_text != ""


def test_a_client_that_waits_for_100_continue_gets_it_in_its_turn(server):
    with server.mount({"replies": [{"content": "one", "delay": 0.01}, "two"]}) as mock:
        second = request_bytes(mock.base_url, body(), "Expect: 100-Continue\r\n" + CLOSE)
        head, _, raw = second.partition(b"\r\n\r\n")
        with connect(mock.base_url) as connection, connection.makefile("rb") as stream:
            connection.sendall(request_bytes(mock.base_url, body()) + head + b"\r\n\r\n")
            before = b"".join(iter(stream.readline, b"HTTP/1.1 100 Continue\r\n"))
            connection.sendall(raw)
            assert (contents(before), contents(stream.read())) == (["one"], ["two"])


def test_a_response_to_head_has_no_body(server):
    with server.mount(always("hi")) as mock:
        head = f"HEAD {mock.base_url}/mod%65ls HTTP/1.1\r\nHost: x\r\n\r\n".encode()
        first, second, *_ = exchange(mock.base_url, head, request_bytes(mock.base_url, body(), CLOSE)).split(
            b"\r\n\r\n"
        )
        assert b"chunked" not in first and second.startswith(b"HTTP/1.1 200 OK")
        assert mock.requests[0].path == "/v1/models"


@pytest.mark.parametrize(
    "mistake",
    [
        b"\x16\x03\x01\x02\x00\x01",
        b"CONNECT localhost:1 HTTP/1.1\r\n\r\n",
        b"POST / HTTP/1.1\r\nContent-Length: x\r\n\r\n",
        b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    ],
)
def test_what_is_not_http_gets_a_400_after_the_answers_before_it(server, mistake):
    with server.mount(always({"content": "hi", "delay": 0.01})) as mock:
        responses = exchange(mock.base_url, request_bytes(mock.base_url, body()) + mistake)
    assert re.findall(rb"HTTP/1.1 (\d+)", responses) == [b"200", b"400"] and b"mock_bad_request" in responses


def test_a_client_that_sends_too_much_still_reads_its_refusal(server, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 1000)
    with server.mount(always("hi")) as mock:
        response = exchange(mock.base_url, request_bytes(mock.base_url, body("x" * 8_000_000), CLOSE))
    assert response.startswith(b"HTTP/1.1 413") and len(mock.problems) == 1


class Fixed(Responder):
    def __init__(self, headers):
        self.headers = headers

    def respond(self, _):
        return Answer(200, self.headers, [(0, b"four")])

    def unused(self):
        return []


@pytest.mark.parametrize("header", [(b"x", b"a\r\nb: c"), (b"x y", b"a"), (b"x", b"a\0")])
def test_a_header_that_would_break_the_response_is_not_sent(mount, header):
    assert mount(Fixed([header])).post().json()["error"]["code"] == "mock_internal_error"


def test_a_wrong_content_length_ends_the_connection(server):
    with server.mount(Fixed([(b"Content-Length", b"9")])) as mock:
        assert exchange(mock.base_url, request_bytes(mock.base_url, body()) * 2).count(b"four") == 1


@pytest.mark.parametrize("reply", [{}, {"delay": 0.0001}])
def test_a_long_pipeline_waits_for_its_reader_and_loses_nothing(server, reply):
    with server.mount(always({"content": "x" * 10_000, **reply})) as mock:
        sent = request_bytes(mock.base_url, body()) * 1200 + request_bytes(mock.base_url, body(), CLOSE)
        assert exchange(mock.base_url, sent).count(b"HTTP/1.1 200 OK") == 1201


@pytest.mark.parametrize("reset", [False, True])
@pytest.mark.parametrize(
    "reply",
    [
        {"content": "a b c d", "stream": {"chunk_delay": 0.02}},
        {"fault": {"hang": True}},
        {"raw": "x" * 4_000_000},
    ],
    ids=["paced", "hang", "unread"],
)
def test_a_pipelining_client_that_vanishes_leaves_nothing_behind(caplog, reply, reset):
    with MockServer(always(reply)) as mock:
        loop = mock._running.loop
        with connect(mock.base_url) as connection:
            connection.sendall(request_bytes(mock.base_url, body(stream=True)) * 500)
            wait_until(lambda: mock.requests)
            if reset:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        wait_until(lambda: len(asyncio.all_tasks(loop)) == 1)
    assert mock.requests[-1].number < 500 and all(entry.ending for entry in mock.requests)
    assert not caplog.records


BUSY_SERVER = """
import re, sys
from mockserver import load_script
from mockserver.responders.scripted import ScriptResponder
from mockserver.server import running
from mockserver.server.app import App
from mockserver.server.mounts import Mounts

def busy(_):
    print("busy", flush=True)
    re.match("(a+)+b", "a" * 100)  # never ends, and never lets another thread run

running._SECONDS_TO_STOP = 0.1
listener = running.listen("127.0.0.1", 0)
server = running.Server(App(Mounts(ScriptResponder(load_script({"replies": [busy]})))), listener)
print(running.origin_of(listener), flush=True)
server.run_until_signalled()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_server_whose_loop_is_busy(number):
    with subprocess.Popen([sys.executable, "-c", BUSY_SERVER], stdout=subprocess.PIPE, text=True) as process:
        try:
            with open_request(process.stdout.readline().strip(), body()):
                assert process.stdout.readline() == "busy\n"
                process.send_signal(number)
                assert process.wait(20) == 1
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_uvicorn_workers_answer_and_stop_with_a_stream_open(tmp_path, number):
    rules = [
        {"when": {"stream": True}, "reply": {"content": "a b", "fault": {"hang_after": 1}}},
        {"reply": "hi"},
    ]
    (tmp_path / "script.json").write_text(json.dumps({"rules": rules}))
    with serving(tmp_path / "script.json", "--workers", 2) as process:
        with open_request(process.base_url, body(), OFFER.lower()) as connection:
            assert content_of(connection) == "hi"
            connection.sendall(request_bytes(process.base_url, body(stream=True)))
            connection.recv(1)
            process.send_signal(number)
            assert len(chunks_of(everything(connection).decode())) == 1
        assert (process.wait(20), process.stderr.read()) == (0, "")
