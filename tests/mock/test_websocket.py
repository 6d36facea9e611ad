"""WebSocket mode, as the SDK and a bare socket see it."""

import asyncio
import json
import socket
from contextlib import contextmanager
from urllib.parse import urlsplit

import openai
import pytest

from mockserver import limits
from mockserver.cassettes import Replay
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import read_script
from tests.mock.helpers import MODEL, WEATHER, always
from tests.mock.responses_helpers import FUNCTIONS, output_of

client = pytest.importorskip("websockets.sync.client")
errors = pytest.importorskip("websockets.exceptions")
pytestmark = pytest.mark.skipif(
    not hasattr(getattr(openai.OpenAI(api_key="none"), "responses", None), "connect"), reason="an old SDK"
)
ENDS = ("response.completed", "response.failed", "error")
COUNTING = {
    "rules": [{"when": {"user_contains": "Second", "turn": 2}, "reply": "Continued"}, {"reply": "Begun"}]
}


def turn(connection, input="First", **fields):
    """The turn's last event."""
    connection.send({"type": "response.create", "model": MODEL, "input": input, "store": False, **fields})
    return next(event for event in iter(connection.recv, None) if event.type in ENDS)


def bare(mount, **options):
    return client.connect(mount.base_url.replace("http", "ws", 1) + "/responses", proxy=None, **options)


def test_a_tool_loop_continues_from_what_the_connection_holds_and_is_journalled(responses):
    mock = responses({"replies": [{"tool_calls": [WEATHER]}, "Sunny, 21 °C."]})

    with mock.sdk.responses.connect() as connection:
        first = turn(connection, tools=FUNCTIONS).response
        result = [output_of(first.output[0].call_id)]
        second = turn(connection, result, tools=FUNCTIONS, previous_response_id=first.id).response

    assert (second.output_text, second.previous_response_id) == ("Sunny, 21 °C.", first.id)
    asked, answered = mock.chat.mount.requests
    assert (asked.api, asked.headers["upgrade"], asked.transcript[0].text) == (
        "responses",
        "websocket",
        "First",
    )
    assert "".join(answered.reply.choices[0].content) == "Sunny, 21 °C."


def test_the_async_sdk_gets_the_events_of_a_stream(responses):
    mock = responses(always("One two"))

    async def events():
        sdk = openai.AsyncOpenAI(base_url=mock.chat.mount.base_url, api_key="none")
        async with sdk, sdk.responses.connect() as connection:
            await connection.response.create(model=MODEL, input="hi " * 40_000)
            return [(await connection.recv()).type for _ in usual]

    usual = [event["type"] for event in mock.events()]
    assert asyncio.run(events()) == usual


def test_only_a_stored_response_outlives_its_connection_or_the_next_turn(responses):
    mock = responses(COUNTING)
    with mock.sdk.responses.connect() as connection:
        stored, older, last = (turn(connection, store=store).response.id for store in (True, False, False))
        assert (
            turn(connection, "Second", previous_response_id=older).error.code == "previous_response_not_found"
        )
        assert mock.error(previous_response_id=last)["code"] == "previous_response_not_found"

    with mock.sdk.responses.connect() as connection:
        lost = turn(connection, "Second", previous_response_id=last)
        assert (lost.status, lost.error.param) == (400, "previous_response_id")
        assert turn(connection, "Second", previous_response_id=stored).response.output_text == "Continued"


def test_a_failed_turn_evicts_the_response_that_it_continued_in_its_own_lane(responses):
    with responses(COUNTING).sdk.responses.connect() as connection:
        chained = {"previous_response_id": turn(connection).response.id}
        fork = turn(connection, [output_of("call_none")], stream_id="fork", **chained)
        assert (fork.type, fork.stream_id) == ("error", "fork")
        assert turn(connection, "Second", stream_id="fork", **chained).response.output_text == "Continued"

        assert "No tool call found" in turn(connection, [output_of("call_none")], **chained).error.message
        assert turn(connection, "Second", **chained).error.code == "previous_response_not_found"


def test_a_warm_up_uses_no_reply_and_can_be_continued(responses):
    mock = responses({"rules": [{"when": {"user_contains": "First"}, "replies": ["Only"]}]})
    with mock.sdk.responses.connect() as connection:
        assert turn(connection, [], generate=False).response.output == []
        warm = turn(connection, generate=False).response
        assert turn(connection, [], previous_response_id=warm.id).response.output_text == "Only"


def test_a_compacted_conversation_starts_a_new_chain(responses):
    mock = responses(always("Fine"))
    window = mock.post("Hi", "/compact").json()["output"]
    with mock.sdk.responses.connect() as connection:
        assert turn(connection, [*window, {"role": "user", "content": "More"}]).response.output_text == "Fine"


def test_turns_wait_for_those_before_them_but_not_for_another_lane(mount):
    replies = [{"content": "a", "delay": 0.05}, "b"]
    rules = [{"when": {"user_contains": "stuck"}, "reply": {"content": "x", "fault": {"hang": True}}}]
    with bare(mount({"rules": [*rules, {"replies": replies}]}).mount) as connection:
        for fields in ({"input": "stuck", "stream_id": "other"}, {"input": "1"}, {"input": "2"}):
            connection.send(json.dumps({"type": "response.create", "model": MODEL, **fields}))
        deltas = (event["delta"] for event in map(json.loads, connection) if "delta" in event)
        assert [next(deltas), next(deltas)] == ["a", "b"]


def test_errors_are_events_and_leave_the_connection_open(responses):
    failing = {"content": "One two", "fault": {"error_after": "half_text", "error_as": "response.failed"}}
    awkward = {"content": "Fïne", "variations": ["comments", "crlf", "split-bytes", "done-line"]}
    mock = responses({"replies": [{"error": 429}, failing, awkward]})

    with mock.sdk.responses.connect() as connection:
        limited = turn(connection)
        assert (limited.status, limited.error.code) == (429, "rate_limit_exceeded")
        assert turn(connection).response.status == "failed"
        assert turn(connection, type="response.steer").error.code == "mock_websocket"
        assert turn(connection).response.output_text == "Fïne"
    assert len(mock.chat.mount.problems) == 1


@pytest.mark.parametrize(
    ("fault", "ending"), [("end_after", "ConnectionClosedOK"), ("disconnect_after", "ConnectionClosedError")]
)
def test_a_reply_that_is_cut_short_ends_the_connection(responses, fault, ending):
    mock, text = responses(always({"content": "One two three four", "fault": {fault: "half_text"}})), ""

    with bare(mock.chat.mount) as connection, pytest.raises(getattr(errors, ending)):
        connection.send(json.dumps({"type": "response.create", "model": MODEL, "input": "hi"}))
        while True:
            text += json.loads(connection.recv()).get("delta", "")
    assert text.strip() == "One two"


@pytest.mark.parametrize(
    ("source", "options", "status", "said"),
    [
        (lambda: always("Hi"), {"origin": "https://example.com"}, 403, "Only pages on localhost"),
        (lambda: always("Hi", api_key="sk-right"), {}, 401, "API key"),
        (lambda: Replay(), {}, 400, "cannot record or replay a WebSocket"),
        (lambda: ScriptResponder(read_script(always("Hi")), stateless=True), {}, 400, "without --workers"),
    ],
)
def test_a_handshake_that_cannot_be_served_is_refused_and_reported(mount, source, options, status, said):
    mounted = mount(source()).mount

    with pytest.raises(errors.InvalidStatus) as raised:
        bare(mounted, **options)
    assert raised.value.response.status_code == status
    assert said in mounted.problems[0]


@contextmanager
def upgraded(mount):
    """The key and its answer are the example of RFC 6455."""
    url = urlsplit(mount.base_url)
    head = (
        f"GET {url.path}/responses HTTP/1.1\r\nhost: localhost\r\nupgrade: WebSocket\r\n"
        "connection: Upgrade\r\nsec-websocket-version: 13\r\n"
        "sec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
    )
    with socket.create_connection((url.hostname, url.port), 30) as raw, raw.makefile("rb") as reader:
        raw.sendall(head.encode())
        assert b"sec-websocket-accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n" in list(
            iter(reader.readline, b"\r\n")
        )
        yield raw, reader


def masked(first, payload):
    return bytes([first, 0x80 | len(payload)]) + bytes(4) + payload


def test_a_ping_between_fragments_is_answered_and_a_close_is_echoed(mount):
    message = json.dumps({"type": "response.create", "model": MODEL, "input": "hi"}).encode()
    with upgraded(mount(always("Hi")).mount) as (raw, reader):
        for byte in masked(0x01, message[:9]) + masked(0x89, b"ok") + masked(0x80, message[9:]):
            raw.sendall(bytes([byte]))
        assert reader.read(5) == b"\x8a\x02ok\x81"
        raw.sendall(masked(0x88, b"\x03\xe8"))
        rest = reader.read()
    assert b"response.completed" in rest and rest.endswith(b"\x88\x02\x03\xe8")


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (b"\x81\x02{}", 1002),
        (masked(0xC1, b"{}"), 1002),
        (masked(0x83, b""), 1002),
        (masked(0x80, b"{}"), 1002),
        (masked(0x01, b"{") + masked(0x81, b"}"), 1002),
        (masked(0x09, b""), 1002),
        (masked(0x81, b"\xff"), 1007),
        (b"\x81\xff" + (limits.BODY_BYTES + 1).to_bytes(8, "big"), 1009),
    ],
)
def test_a_bad_frame_closes_the_connection_with_its_code(mount, sent, code):
    with upgraded(mount(always("Hi")).mount) as (raw, reader):
        raw.sendall(sent)
        closing = reader.read()
    assert (closing[0], int.from_bytes(closing[2:4], "big")) == (0x88, code)


def test_too_many_waiting_turns_close_the_connection(mount, monkeypatch):
    monkeypatch.setattr(limits, "SOCKET_TURNS", 2)
    with upgraded(mount(always("Hi")).mount) as (raw, reader):
        raw.sendall(masked(0x81, b"{}") * 3)
        assert b"limit" in reader.read()


def test_under_the_fixture_a_socket_to_the_real_host_goes_to_the_mount(chat_mock):
    chat_mock.load({"replies": ["Local"]})

    with openai.OpenAI(base_url="https://api.openai.com/v1").responses.connect() as connection:
        assert turn(connection).response.output_text == "Local"
    assert chat_mock.requests[0].url == "https://api.openai.com/v1/responses"
