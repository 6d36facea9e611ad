"""A fault that is placed by meaning leaves the same part of the reply on every dialect."""

import json

import pytest

from mockserver import Request, load_script
from mockserver.apis import api_for
from mockserver.apis.openai.hosts import DIALECTS
from mockserver.responders.scripted import ScriptResponder
from tests.mock.helpers import TIME, WEATHER, always, body, open_request, tool, wait_until

REPLY = {"pieces": ["one ", "two ", "three ", "four"], "tool_calls": [WEATHER, TIME]}
TOOLS = {"tools": [tool("get_weather"), tool("get_time")], "stream_options": {"include_usage": True}}
TEXT, PARIS, CET = "one two three four", 'get_weather{"city": "Paris"}', 'get_time{"zone": "CET"}'
LEFT = {
    "half_text": ("one two ", ""),
    "half_arguments": (TEXT, 'get_weather{"city": "Pa'),
    "first_call": (TEXT, PARIS),
    "last_piece": (TEXT, PARIS + CET),
}


def read(text):
    """The text and the calls before the first event that is no chunk, and the events from there on."""
    events = [line[6:] for line in text.splitlines() if line.startswith("data: ")]
    content = calls = ""
    while events:
        try:
            chunk = json.loads(events[0])
        except ValueError:
            break
        if "error" in chunk or chunk.get("object") == "error":
            break
        for choice in chunk["choices"]:
            assert not choice.get("finish_reason") and not chunk.get("usage")
            content += choice["delta"].get("content") or ""
            for call in choice["delta"].get("tool_calls") or []:
                calls += call["function"].get("name", "") + call["function"]["arguments"]
        events.pop(0)
    return (content, calls), events


def sent(server, script):
    with server.mount(script) as mock, open_request(mock.base_url, body(stream=True, **TOOLS)) as connection:
        connection.recv(1)
        wait_until(lambda: mock.requests[0].response_text)
    return mock.requests[0].response_text


@pytest.mark.parametrize("place", LEFT)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_same_part_comes_before_each_kind_of_fault(server, dialect, place):
    for key in "end_after", "disconnect_after", "hang_after", "error_after":
        left, rest = read(sent(server, always({**REPLY, "fault": {key: place}}, dialect=dialect)))
        assert (left, len(rest)) == (LEFT[place], key == "error_after"), key


@pytest.mark.parametrize("place", LEFT)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_malformed_event_never_comes_after_its_place_and_nothing_is_lost(server, dialect, place):
    text = sent(server, always({**REPLY, "fault": {"malformed_after": place}}, dialect=dialect))
    before, [_, *after, _] = read(text)
    assert before[0] == LEFT[place][0] and LEFT[place][1].startswith(before[1])
    if not DIALECTS[dialect].whole_calls:
        withheld = place == "last_piece" and DIALECTS[dialect].finish_with_data  # it holds the finish too
        assert len(LEFT[place][1]) - len(before[1]) < 5 + withheld  # the length of a fragment
    choices = [choice for event in after for choice in json.loads(event)["choices"]]
    assert any(choice.get("finish_reason") for choice in choices)
    deltas = [{"choices": [{"delta": choice["delta"]}]} for choice in choices]
    rest, _ = read("".join(f"data: {json.dumps(delta)}\n" for delta in deltas))
    assert (before[0] + rest[0], before[1] + rest[1]) == (TEXT, PARIS + CET)


@pytest.mark.parametrize("dialect", ["openai", "azure", "openrouter"])
def test_a_malformed_event_comes_between_two_calls_that_have_no_text_before_them(server, dialect):
    reply = {"tool_calls": [WEATHER, TIME], "fault": {"malformed_after": "first_call"}}
    assert read(sent(server, always(reply, dialect=dialect)))[0] == ("", PARIS)


@pytest.mark.parametrize(
    ("reply", "place", "words"),
    [
        ({"tool_calls": [WEATHER]}, "half_text", "needs text"),
        ({"content": "hi"}, "half_arguments", "needs a call's arguments"),
        ({"content": "hi"}, "first_call", "needs a tool call"),
        ({"chunks": ["data: x\n\n"]}, "last_piece", "Give its fault a count"),
    ],
)
def test_a_place_that_the_reply_lacks_is_a_bad_reply(mount, reply, place, words):
    error = mount(always({**reply, "fault": {"end_after": place}})).post(stream=True).json()["error"]
    assert error["code"] == "mock_bad_reply" and words in error["message"]


@pytest.mark.parametrize("interleaved", [{"stream": {"interleave": True}}, {"variations": ["interleave"]}])
@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/responses"])
def test_interleaved_calls_have_all_begun_at_half_arguments(path, interleaved):
    reply = {"tool_calls": [WEATHER, TIME], "fault": {"end_after": "half_arguments"}, **interleaved}
    asked = body(stream=True) if "chat" in path else {"model": "gpt-4o", "input": "hi", "stream": True}
    request = Request("POST", path, "", [], json.dumps(asked).encode())
    stream = b"".join(data for _, data in ScriptResponder(load_script(always(reply))).respond(request).pieces)
    draft = api_for("POST", path).decode(stream, streamed=True)
    assert ["".join(call.arguments) for call in draft.choices[0].calls] == ['{"city": "Pa', '{"zone": "C']
    order = [delta.call for said in draft.deltas for delta in said if delta.call is not None]
    assert order[:4] == [0, 1, 0, 1]
    assert b".done" not in stream and not draft.done
