"""Errors, cut streams and pacing, as the real SDK meets them."""

import json

import httpx2
import openai
import pytest

from tests.mock.helpers import always, body, wait_until

PIECES = {"pieces": ["a", "b", "c"]}
SEVERED = (httpx2.RemoteProtocolError, openai.APIConnectionError)


def read(mock, seen, **fields):
    for chunk in mock.ask(stream=True, **fields):
        seen.append(chunk.choices[0].delta.content)


def test_the_sdk_retries_through_scripted_errors(mount):
    errors = [{"error": {"status": status, "retry_after": 0.001}} for status in (429, 503)]
    mock = mount({"replies": [*errors, "at last"]})
    reply = mock.sdk.with_options(max_retries=2).chat.completions.create(**body())
    assert reply.choices[0].message.content == "at last"
    assert [entry.status for entry in mock.mount.requests] == [429, 503, 200]
    assert mock.mount.requests[0].response_headers["retry-after"] == "0.001"
    assert mock.mount.problems == []


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("error", "raised", "kind", "code"),
    [
        (429, openai.RateLimitError, "tokens", "rate_limit_exceeded"),
        (
            {"status": 429, "code": "insufficient_quota"},
            openai.RateLimitError,
            "insufficient_quota",
            "insufficient_quota",
        ),
        (401, openai.AuthenticationError, "invalid_request_error", "invalid_api_key"),
        (500, openai.InternalServerError, "server_error", None),
        ({"status": 418, "type": None, "code": "tea"}, openai.APIStatusError, None, "tea"),
    ],
)
def test_errors_have_lifelike_defaults(mount, stream, error, raised, kind, code):
    with pytest.raises(raised) as caught:
        mount(always({"error": error})).ask(stream=stream)
    assert (caught.value.type, caught.value.code) == (kind, code)
    assert list(caught.value.body) == ["message", "type", "param", "code"]


@pytest.mark.parametrize("count", range(5))
def test_a_disconnect_comes_after_exactly_n_events(mount, count, caplog):
    mock, seen = mount(always({**PIECES, "fault": {"disconnect_after": count}})), []
    with pytest.raises(SEVERED):
        read(mock, seen)
    assert seen == ["", "a", "b", "c"][:count]
    assert mock.mount.requests[0].ending == "disconnect"
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_a_clean_early_end_has_no_finish_and_no_done(mount):
    mock, seen = mount(always({**PIECES, "fault": {"end_after": 2}})), []
    read(mock, seen)
    assert seen == ["", "a"] and "[DONE]" not in mock.mount.requests[0].response_text


@pytest.mark.parametrize(
    ("fault", "raised"),
    [({"error_after": 2}, openai.APIError), ({"malformed_after": 2}, json.JSONDecodeError)],
)
def test_a_bad_event(mount, fault, raised):
    seen = []
    with pytest.raises(raised):
        read(mount(always({**PIECES, "fault": fault})), seen)
    assert seen == ["", "a"]


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        ({"disconnect_after": 1}, openai.APIConnectionError),
        ({"end_after": 1}, json.JSONDecodeError),
        ({"malformed_after": 1}, json.JSONDecodeError),
        ({"error_after": 1}, openai.InternalServerError),
    ],
)
def test_faults_reach_plain_requests_too(mount, fault, raised):
    with pytest.raises(raised):
        mount(always({**PIECES, "fault": fault})).ask()


def test_an_error_under_status_200(mount):
    mock = mount(always({"error": {"status": 200, "message": "overloaded"}}))
    response = mock.post()
    assert (response.status_code, response.json()["error"]["message"]) == (200, "overloaded")
    with pytest.raises(openai.APIError, match="overloaded"):
        read(mock, [])


@pytest.mark.parametrize(("fault", "status"), [({"hang": True}, 0), ({"hang_after": 2}, 200)])
def test_a_hang_lasts_until_the_client_gives_up(mount, fault, status):
    mock = mount(always({**PIECES, "fault": fault}))
    with pytest.raises((openai.APITimeoutError, httpx2.ReadTimeout)):
        read(mock, [], timeout=0.2)
    wait_until(lambda: [(e.status, e.ending) for e in mock.mount.requests] == [(status, "client_left")])


def test_events_are_never_sent_ahead_of_their_time(mount):
    mock = mount(always({**PIECES, "stream": {"chunk_delay": 0.02}}, stream={"first_chunk_delay": 0.05}))
    read(mock, [])
    times = [event["at"] for event in mock.mount.requests[0].events]
    assert len(times) == 6 and all(at >= 0.045 + 0.02 * n for n, at in enumerate(times[:5]))
    slow = mount(always({"content": "a", "delay": 0.05}))
    assert slow.post().elapsed.total_seconds() >= 0.045


@pytest.mark.parametrize(("name", "ending"), [("crlf", b"\r\n"), ("cr", b"\r")])
def test_writes_can_split_a_character(mount, http, name, ending):
    mock, seen = mount(always({"content": "🌍é", "stream": {"write_size": 3, "line_ending": name}})), []
    with http.stream("POST", mock.url, json=body(stream=True)) as response:
        writes = list(response.iter_raw())
    assert max(map(len, writes)) == 3 and b"".join(writes).endswith(b"[DONE]" + ending * 2)
    read(mock, seen)
    assert seen == ["", "🌍", "é", None]
