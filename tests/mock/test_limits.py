"""No script or request can take the server's time or memory without bound."""

import json
import signal
import tracemalloc
from contextlib import contextmanager

import pytest

from mockserver import limits, load_script
from mockserver.core.cache import SizedCache
from mockserver.core.exchange import Request
from mockserver.responders import scripted
from tests.mock.helpers import always, body, open_request, serving, user, wait_until

RUNAWAY, BAIT = "^(a|aa)+$", "a" * 200 + "!"


def when(**conditions):
    return {"rules": [{"when": conditions, "reply": "hit"}]}


@pytest.mark.parametrize("pattern", [".*weather.*", "(?i).*?WEATHER.*"])
def test_a_leading_wildcard_is_quick_enough_for_a_long_prompt(mount, pattern):
    caller, long = mount(when(user_regex=pattern)), "no news " * 30_000
    assert caller.post(long).json()["error"]["code"] == "mock_no_match"
    assert caller.text(long + "weather") == "hit"


@pytest.mark.parametrize(
    "conditions",
    [{"user_regex": RUNAWAY}, {"system_regex": RUNAWAY}, {"user_regex": RUNAWAY, "model": "another"}],
    ids=["user", "system", "explaining a miss"],
)
def test_a_runaway_pattern_is_stopped_and_named(mount, monkeypatch, conditions):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    caller = mount(when(**conditions))
    error = caller.post(messages=[{"role": "system", "content": BAIT}, user(BAIT)]).json()["error"]
    assert error["code"] == "mock_limit" and RUNAWAY in error["message"] and caller.mount.problems
    assert mount(always("alive")).text() == "alive"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_server_with_a_queue_of_runaway_patterns(tmp_path, number):
    (tmp_path / "script.json").write_text(json.dumps(when(user_regex=RUNAWAY)))
    with serving(tmp_path / "script.json") as process:
        connections = [open_request(process.base_url, body(BAIT)) for _ in range(200)]  # 100 s of searching
        try:
            assert connections[0].recv(12) == b"HTTP/1.1 400"
            process.send_signal(number)
            wait_until(lambda: process.poll() is not None)
            assert "Traceback" not in process.stderr.read()
        finally:
            for connection in connections:
                connection.close()


def respond(responder, **fields):
    raw = json.dumps(body(**fields)).encode()
    return responder.respond(Request("POST", "/v1/chat/completions", "", [], raw))


@contextmanager
def tracing_memory():
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()


def test_rendered_replies_are_kept_up_to_a_size_not_a_count(monkeypatch):
    budget = 256 * 1024
    monkeypatch.setattr(scripted, "_templates", SizedCache(budget))
    responder = scripted.ScriptResponder(load_script(always("word " * 200)))
    respond(responder, stream=True)
    with tracing_memory():
        sent = 0
        for max_tokens in range(1000, 1030):
            sent += sum(
                len(data) for _, data in respond(responder, stream=True, max_tokens=max_tokens).pieces
            )
        kept, _ = tracemalloc.get_traced_memory()
    assert budget / 2 < kept < budget * 2 and sent > budget * 6


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("key", ["content", "json", "reasoning", "tool_calls"])
def test_too_many_copies_of_a_big_reply_are_refused_before_any_is_made(key, stream):
    text = "word " * 200_000
    reply = {key: [{"name": "f", "arguments": text}] if key == "tool_calls" else text}
    responder = scripted.ScriptResponder(load_script(always(reply)))
    respond(responder, messages=[])
    with tracing_memory():
        answer = respond(responder, n=128, stream=stream)
        _, peak = tracemalloc.get_traced_memory()
    assert answer.status == 400 and "limit of 64 MB" in answer.detail and peak < 5 * len(text)
