"""Many clients at once, and clients that behave badly. Nothing here is timed."""

import asyncio
import gc
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from mockserver import MockServer
from mockserver.server.delivery import Delivery
from mockserver.server.running import accepting_bursts, listen
from tests.mock.helpers import Caller, always, body, chunks_of, open_request, request_bytes, wait_until


def response_of(connection):
    with connection, connection.makefile("rb") as stream:
        return stream.read().decode()


def test_200_concurrent_mounts_never_meet(server):
    with ExitStack() as stack:
        reply = {"stream": {"first_chunk_delay": 0.05, "chunk_delay": 0.01}}
        mounts = [
            stack.enter_context(server.mount({"replies": [{**reply, "pieces": [f"m{n}"]}]}))
            for n in range(200)
        ]
        connections = [
            open_request(mount.base_url, body(f"q{n}", stream=True), "Connection: close\r\n")
            for n, mount in enumerate(mounts)
        ]
        for n, (mount, connection) in enumerate(zip(mounts, connections, strict=True)):
            assert chunks_of(response_of(connection))[1]["choices"][0]["delta"]["content"] == f"m{n}"
            assert [entry.body["messages"][0]["content"] for entry in mount.requests] == [f"q{n}"]


def test_an_ordered_reply_is_given_exactly_once(mount):
    mock = mount({"replies": [{"content": str(n), "delay": 0.002} for n in range(150)]})
    with ThreadPoolExecutor(16) as pool:
        responses = list(pool.map(lambda _: mock.post(), range(170)))
    given = [int(r.json()["choices"][0]["message"]["content"]) for r in responses if r.is_success]
    assert sorted(given) == list(range(150))


def test_a_burst_of_connections_is_accepted_in_one_turn_of_the_loop():
    accepted = []

    class Counted(asyncio.Protocol):
        def connection_made(self, transport):
            accepted.append(transport)
            transport.close()

    async def one_turn(listener):
        async with accepting_bursts(listener, Counted):
            while not accepted:
                await asyncio.sleep(0)

    uvloop = pytest.importorskip("uvloop")
    with listen("127.0.0.1", 0) as listener, ExitStack() as clients:
        for _ in range(50):
            clients.enter_context(socket.create_connection(listener.getsockname()))
        uvloop.run(one_turn(listener))
    assert len(accepted) == 50


def test_pipelined_requests_are_answered_in_order(server):
    with server.mount({"replies": ["one", {"content": "two", "delay": 0.01}, "three", "four"]}) as mock:
        connection = open_request(mock.base_url, body())
        for headers in ("", "", "Connection: close\r\n"):
            connection.sendall(request_bytes(mock.base_url, body(), headers))
        responses = response_of(connection).split("\r\n0\r\n\r\n")[:-1]
    assert all(response.startswith("HTTP/1.1 200 OK\r\n") for response in responses)
    assert [re.search(r'"content": "(\w+)"', each)[1] for each in responses] == [
        "one",
        "two",
        "three",
        "four",
    ]


@pytest.mark.parametrize(
    ("version", "header", "reply"),
    [
        ("1.0", "", {}),
        ("1.1", "Connection: Close\r\n", {}),
        ("1.1", "", {"headers": {"Connection": "close"}}),
    ],
)
def test_a_connection_that_will_close_says_only_that(server, version, header, reply):
    with server.mount(always({"content": "hi", **reply})) as mock:
        connection = socket.create_connection(("127.0.0.1", urlsplit(mock.base_url).port))
        connection.sendall(request_bytes(mock.base_url, body(), header).replace(b"1.1", version.encode(), 1))
        assert re.findall(r"(?i)connection: (.*)\r", response_of(connection)) == ["close"]


def test_a_late_stream_catches_up_in_one_write_and_loses_nothing(mount):
    pieces = [f"{number} " for number in range(50)]
    mock = mount(always({"pieces": pieces, "stream": {"chunk_delay": 1e-12}}))
    assert [delta.get("content") for delta in mock.deltas()] == ["", *pieces, None]
    assert len(mock.mount.requests[0].writes) == 1


async def never(_):
    await asyncio.Event().wait()


@pytest.mark.parametrize(
    "reply",
    [
        {"fault": {"hang": True}},
        {"content": "a b", "stream": {"chunk_delay": 3600}},
        {"raw": "x" * 4_000_000, "stream": {"write_size": 50_000}, "fault": {"hang_after": 1}},
        never,
    ],
    ids=["hang", "paced", "unread", "function"],
)
def test_clients_that_stall_hold_up_nobody_and_leave_nothing_behind(http, reply):
    with MockServer({"rules": [{"when": {"stream": True}, "reply": reply}, {"reply": "fine"}]}) as mock:
        loop = mock._running.loop
        idle = len(asyncio.all_tasks(loop))  # before any request: accepting one can outlast its reply
        assert Caller(mock, http).text() == "fine"
        stalled = [open_request(mock.base_url, body(stream=True)) for _ in range(5)]
        stalled.append(open_request(mock.base_url, body(), length=10_000))
        wait_until(lambda: len(asyncio.all_tasks(loop)) >= idle + 15)
        assert Caller(mock, http).text() == "fine"
        for connection in stalled:
            connection.close()
        wait_until(lambda: len(asyncio.all_tasks(loop)) <= idle)
        assert [entry.ending for entry in mock.requests if entry.body.get("stream")] == ["client_left"] * 5
        gc.collect()
        assert not [each for each in gc.get_objects() if type(each) is Delivery]


def test_closing_the_server_severs_open_streams():
    with MockServer(always({"fault": {"hang_after": 1}})) as mock:
        connection = open_request(mock.base_url, body(stream=True))
        assert connection.recv(12) == b"HTTP/1.1 200"
    assert "[DONE]" not in response_of(connection)
    assert mock.requests[0].ending == "client_left"


def test_a_server_can_be_stopped_as_soon_as_it_starts():
    for _ in range(20):
        with MockServer() as mock:
            pass
    with MockServer(port=int(mock.origin.rpartition(":")[2])) as again:
        assert again.base_url == mock.base_url
