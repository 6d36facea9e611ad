import asyncio
import gzip
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import brotli
import pytest
import vcr
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openai import OpenAI

from mockserver import MockServer, limits
from mockserver.cassettes import CassetteError, Recorder, Replay, read_cassette
from mockserver.cassettes.recording.upstream import NotForwarded, Upstreams
from mockserver.core.exchange import Answer, Request, Responder
from tests.cassettes.helpers import (
    Canned,
    answer,
    cassette,
    completion,
    question,
    receive,
    said,
    sdk,
    send,
    upstream_and_recorder,
)
from tests.cassettes.test_reading import zstd

TOOLS = [{"type": "function", "function": {"name": "GetWeather"}}]
CALLS = [{"name": "GetWeather", "arguments": {"location": city}} for city in ("Zürich", "東京")]
ECHO = {"rules": [{"reply": lambda request: request["messages"][-1]["content"]}]}
ROUND_TRIPS = {
    "text": ("Grüße 😀\u2028", {}),
    "split characters": ({"content": "東京 😀", "stream": {"write_size": 3, "line_ending": "crlf"}}, {}),
    "tool calls": ({"tool_calls": CALLS}, {"tools": TOOLS}),
    "refusal": ({"refusal": "I can't help with that."}, {}),
    "two choices": ({"choices": [{"content": "one"}, {"content": "two"}]}, {"n": 2}),
    "server error": ({"error": {"status": 503, "retry_after": 2}}, {}),
    "refused request": ("unused", {"temperature": 9}),
    "cut": ({"pieces": ["Hel", "lo", " there"], "fault": {"disconnect_after": 2}}, {}),
    "early end": ({"pieces": ["Hel", "lo"], "fault": {"end_after": 2}}, {}),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "chat.yaml"


@pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])
@pytest.mark.parametrize("name", ROUND_TRIPS)
def test_upstream_relay_and_replay_are_byte_identical(server, path, name, stream):
    reply, options = ROUND_TRIPS[name]
    request = question("Hi", stream=stream, **options)
    with upstream_and_recorder(server, {"replies": [reply]}, path) as (upstream, proxy):
        relayed = receive(proxy, request)
        [sent] = upstream.requests
        assert relayed == (sent.status, sent.response_text.encode(), name == "cut")
        assert sent.body == request
    with server.mount(Replay(path)) as replay:
        assert receive(replay, request) == relayed


FRAGMENTS = [
    b"\x1f\x8b",
    b"\x28\xb5\x2f\xfd",
    b"data: ",
    b"[DONE]",
    b"\n\n",
    b"\r",
    b"{}",
    b"base64:",
    b"\xff",
]
BODIES = st.lists(
    st.sampled_from([*FRAGMENTS, gzip.compress(b"inner", mtime=0)]) | st.binary(min_size=1), max_size=5
)
TYPES = st.sampled_from(["application/json", "text/event-stream", "application/octet-stream", "audio/mpeg"])


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(asked=BODIES, told=BODIES, kind=TYPES, status=st.sampled_from([200, 400, 503]), zipped=st.booleans())
@example([b"{}"], [b"\x1f\x8b", b"\x00audio"], "audio/mpeg", 200, True)
@example(
    [b"{}"],
    [b'data: {"text": "data: [DONE]', b'"}\n\n', b"data: [DONE]\n\n"],
    "text/event-stream",
    200,
    False,
)
def test_whatever_is_recorded_replays(server, asked, told, kind, status, zipped):
    def exchange(mount):
        body = gzip.compress(b"".join(asked)) if zipped else b"".join(asked)
        response = send(mount, body, headers={"content-encoding": "gzip"} if zipped else {})
        return response.status_code, response.content

    source = Canned(*told, status=status, headers={"content-type": kind})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chat.yaml")
        with upstream_and_recorder(server, source, path) as (_, proxy):
            assert exchange(proxy) == (status, b"".join(told))
        with server.mount(Replay(path)) as replay:
            assert exchange(replay) == (status, b"".join(told))


@pytest.mark.parametrize("encoding", ["gzip", "br", "zstd"])
def test_a_reply_that_is_compressed_unasked_replays(server, path, encoding):
    compress = {"gzip": gzip.compress, "br": brotli.compress, "zstd": zstd.compress}[encoding]
    headers = {"content-type": "application/json", "content-encoding": encoding}
    source = Canned(compress(completion("Hello").encode()), headers=headers)
    with upstream_and_recorder(server, source, path) as (_, proxy):
        assert answer(send(proxy, question("Hi"))) == "Hello"
    with server.mount(Replay(path)) as replay:
        assert answer(send(replay, question("Hi"))) == "Hello"


def test_vcrpy_replays_the_file_unchanged(server, path):
    def ask(client):
        chunks = client.chat.completions.create(**question("streamed é", stream=True))
        plain = client.chat.completions.create(**question("plain"))
        return [chunk.model_dump() for chunk in chunks], plain, client.models.list().data

    with upstream_and_recorder(server, ECHO, path) as (upstream, proxy):
        live = ask(sdk(proxy))
    with vcr.use_cassette(path, record_mode="none", match_on=["method", "uri", "body"]) as played:
        assert ask(OpenAI(base_url=upstream.base_url, api_key="other", max_retries=0)) == live
        assert played.all_played


class Gated(Responder):
    """An upstream that sends its second event only when the test lets it."""

    def __init__(self):
        self.gate = threading.Event()

    def respond(self, request):
        return Answer(200, [(b"content-type", b"text/event-stream")], self.events())

    def unused(self):
        return []

    async def events(self):
        yield b'data: {"id": "first"}\n\n'
        assert await asyncio.to_thread(self.gate.wait, 10)
        await asyncio.sleep(0.05)
        yield b'data: {"id": "second"}\n\ndata: [DONE]\n\n'


def test_each_chunk_is_relayed_as_it_comes_with_its_time_kept(server, path):
    source = Gated()
    with upstream_and_recorder(server, source, path) as (_, proxy):
        chunks = sdk(proxy).chat.completions.create(**question("Hi", stream=True))
        assert next(chunks).id == "first"
        source.gate.set()
        assert [chunk.id for chunk in chunks] == ["second"]
        [found] = read_cassette(path)  # already there when the client sees [DONE]
    assert len(found.arrivals) == 3
    assert found.arrivals[1] - found.arrivals[0] >= 0.045


def test_a_client_that_stops_reading_leaves_a_whole_recording(server, path):
    source = Gated()
    with upstream_and_recorder(server, source, path) as (_, proxy):
        with sdk(proxy).chat.completions.create(**question("Hi", stream=True)) as chunks:
            next(chunks)
        source.gate.set()
    [found] = read_cassette(path)
    assert found.body.endswith(b"[DONE]\n\n")
    assert not found.severed


def test_concurrent_requests_are_all_kept(server, path):
    texts = [f"question {number}" for number in range(60)]
    with upstream_and_recorder(server, ECHO, path) as (_, proxy), ThreadPoolExecutor(20) as pool:
        assert list(pool.map(lambda text: answer(send(proxy, question(text))), texts)) == texts
    with server.mount(Replay(path)) as replay:
        assert [answer(send(replay, question(text))) for text in texts] == texts
        assert not replay.unused_replies


def test_an_existing_cassette_is_replaced_only_when_asked_and_only_by_a_recording(server, tmp_path):
    path = cassette(tmp_path, said("old", "old"))
    before = path.read_bytes()
    with pytest.raises(CassetteError, match="already has recordings"):
        Recorder(path, server.base_url)
    with upstream_and_recorder(server, ECHO, path, mode="overwrite") as (_, proxy):
        assert path.read_bytes() == before
        send(proxy, question("one"))
        send(proxy, question("two"))
    assert [b"old" in found.request_body for found in read_cassette(path)] == [False, False]


def test_append_replays_what_it_has_and_records_the_rest(server, tmp_path):
    path = cassette(tmp_path, said("old", "recorded"), said("flaky", "busy", status=503))
    with upstream_and_recorder(server, ECHO, path, mode="append") as (upstream, proxy):
        assert [answer(send(proxy, question(text))) for text in ("old", "new", "old")] == [
            "recorded",
            "new",
            "recorded",
        ]
        assert [send(proxy, question("flaky")).status_code for _ in range(2)] == [503, 200]
        assert [sent.body for sent in upstream.requests] == [question("new"), question("flaky")]
    assert len(read_cassette(path)) == 4


def test_an_unreachable_upstream_is_a_502_that_is_not_recorded(server, path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with server.mount(Recorder(path, url)) as proxy:
            response = send(proxy, question("Hi"))
    assert response.status_code == 502
    assert url in response.json()["error"]["message"]
    assert not path.exists()


@pytest.mark.parametrize("said_back", [b"", b"HTTP/1.1 999 Odd\r\ncontent-length: 0\r\n\r\n"])
def test_an_upstream_that_gives_no_proper_answer_is_a_502_too(server, path, said_back):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(10)
        with server.mount(Recorder(path, f"http://127.0.0.1:{listener.getsockname()[1]}/v1")) as proxy:
            response = pool.submit(send, proxy, b"", "/v1/models", "GET")
            with listener.accept()[0] as connection:
                connection.recv(65536)
                connection.sendall(said_back)
            assert response.result().status_code == 502
    assert not path.exists()


def test_a_redirect_is_not_followed(server, path):
    with server.mount(ECHO) as elsewhere:
        moved = {"raw": "", "status": 307, "headers": {"location": f"{elsewhere.base_url}/chat/completions"}}
        with upstream_and_recorder(server, {"replies": [moved]}, path) as (_, proxy):
            assert send(proxy, question("Hi")).status_code == 307
        assert not elsewhere.requests


def test_a_recorder_pointed_at_itself_says_so(path):
    with MockServer() as mock:
        mock.load(Recorder(path, mock.base_url))
        assert "this recorder itself" in send(mock, question("Hi")).text


def test_an_exchange_that_cannot_be_kept_breaks_the_reply(server, path, monkeypatch, caplog):
    with upstream_and_recorder(server, Gated(), path, linger=0) as (_, proxy):
        monkeypatch.setattr(limits, "REPLY_BYTES", 5)
        assert receive(proxy, question("Hi"))[2]
    assert "Not recorded" in caplog.text
    assert not path.exists()


@pytest.mark.parametrize(
    ("base", "target", "expected"),
    [
        ("https://h/v1/", "/v1/chat/completions", "https://h/v1/chat/completions"),
        ("https://h/v1", "/chat/completions", "https://h/v1/chat/completions"),
        ("https://h", "/v1/models", "https://h/v1/models"),
        ("https://h/v1/chat/completions", "/v1/chat/completions", "https://h/v1/chat/completions"),
        ("https://h/v1beta/openai?a=1", "/v1/files?b=2", "https://h/v1beta/openai/files?a=1&b=2"),
        ("https://h", "/v1/openai/deployments/d/embeddings", "https://h/openai/deployments/d/embeddings"),
        ("https://h", "//other.test/a b#c", "https://h/other.test/a%20b%23c"),
    ],
)
def test_every_request_goes_below_the_upstreams_base_url(base, target, expected):
    route, _, query = target.partition("?")
    assert Upstreams(base).destination(Request("GET", route, query, [], b"")).url == expected


def test_a_path_cannot_climb_out_of_the_base_url():
    with pytest.raises(NotForwarded, match="could leave"):
        Upstreams("https://h/v1").destination(Request("GET", "/v1/../admin", "", [], b""))


@pytest.mark.parametrize("url", ["api.openai.com/v1", "ftp://h", "http://", "http://h:port", "http://[", ""])
def test_an_upstream_must_be_an_http_url(path, url):
    with pytest.raises(CassetteError, match="is not a URL like"):
        Recorder(path, url)


@pytest.mark.parametrize(
    ("replies", "kept"),
    [
        ([{"error": {"status": 401}}], [200]),
        ([{"error": {"status": 400, "message": "API key not valid."}}], [200]),
        ([{"error": {"status": 500}}], [200]),
        ([{"error": {"status": 404}}], [200]),
        ([{"error": {"status": 401}}, "Hello"], [401, 200]),
    ],
)
def test_an_error_that_no_retry_mends_overwrites_nothing(server, path, replies, kept):
    with upstream_and_recorder(server, ECHO, path) as (_, proxy):
        send(proxy, question("Old"))
    with upstream_and_recorder(server, {"replies": replies}, path, mode="overwrite") as (_, proxy):
        for _ in replies:
            send(proxy, question("New"))
    assert [each.status for each in read_cassette(path)] == kept
