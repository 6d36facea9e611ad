"""A variation changes the bytes, and never the meaning."""

import json

import pytest

from mockserver.apis import VARIATION_NAMES
from tests.mock.helpers import TIME, USAGE, WEATHER, always, chunks_of

TEXT = "Il fait 21 °C à Paris."
REPLY = {"content": TEXT, "tool_calls": [WEATHER, TIME]}


def fragments(deltas):
    return [fragment for delta in deltas for fragment in delta.get("tool_calls") or ()]


def meaning(stream):
    text, calls, open_calls = "", [], {}
    for choice in (choice for chunk in stream for choice in chunk.choices if choice.delta):
        text += choice.delta.content or ""
        for part in choice.delta.tool_calls or ():
            known = open_calls.get(part.index)
            if part.function.name and (known is None or known[0] != part.function.name):
                known = open_calls[part.index] = [part.function.name, ""]
                calls.append(known)
            known[1] += part.function.arguments or ""
    return text, [{"name": name, "arguments": json.loads(arguments)} for name, arguments in calls]


@pytest.mark.parametrize("name", VARIATION_NAMES)
def test_the_sdk_reads_the_same_reply_under_every_variation(mount, name):
    caller = mount(always(REPLY, variations=[name]))

    assert meaning(caller.ask(stream=True)) == (TEXT, [WEATHER, TIME])
    message = caller.ask().choices[0].message
    assert message.content == TEXT
    assert [call.function.name for call in message.tool_calls] == ["get_weather", "get_time"]


@pytest.mark.parametrize("host", ["azure", "gemini", "mistral"])
def test_a_hosts_variation_keeps_what_tests_assert_on(mount, host):
    reply = {"tool_calls": [WEATHER | {"id": "call_mine"}], "usage": {"prompt_tokens": 7}}
    chunks = [chunk for chunk in mount(always(reply, variations=[host])).chunks(**USAGE) if chunk["object"]]

    assert {chunk["model"] for chunk in chunks} == {"gpt-4o-mini-2024-07-18"}
    assert all(chunk["id"].startswith("chatcmpl-") for chunk in chunks)
    assert chunks[-1]["usage"]["prompt_tokens"] == 7
    assert fragments([chunks[0]["choices"][0]["delta"]])[0]["id"] == "call_mine"


def test_each_variation_shows_on_the_wire(mount):
    def under(name):
        return mount(always(REPLY | {"variations": [name]}))

    def sent(name):
        return under(name).post(stream=True)

    assert under("azure").chunks()[0]["choices"] == []
    assert [(f["id"], f.get("index")) for f in fragments(under("gemini").deltas())] == [("", None)] * 2
    assert len(under("mistral").deltas()[-1]["tool_calls"]) == 2
    assert [f["index"] for f in fragments(under("interleave").deltas())][:4] == [0, 1, 0, 1]
    assert fragments(under("null-fields").deltas())[1]["function"]["name"] is None
    assert under("usage-chunk").chunks()[-1]["usage"]["total_tokens"] > 0
    assert all(f["id"] for f in fragments(under("repeat-id").deltas()))
    assert all(f["function"]["name"] for f in fragments(under("repeat-name").deltas()))
    assert {f["index"] for f in fragments(under("index-zero").deltas())} == {0}
    assert under("calls-finish-stop").ask().choices[0].finish_reason == "stop"
    assert under("reasoning-first").deltas()[0]["reasoning_content"]
    assert "delta" not in under("choice-without-delta").chunks()[-2]["choices"][0]
    assert sent("no-space").text.startswith("data:{")
    assert sent("no-charset").headers["content-type"] == "text/event-stream"
    assert sent("comments").text.startswith(": keep-alive\n\ndata: ")
    assert sent("crlf").text.endswith("}\r\n\r\ndata: [DONE]\r\n\r\n")
    splitting = under("split-bytes")
    splitting.chunks()
    assert any(data.endswith(b"\xc2") for _, data in splitting.mount.requests[0].writes)


def test_exact_traffic_is_varied_without_changing_the_script(mount):
    chunk = {"choices": [{"index": 0, "delta": {"content": "Hi"}, "finish_reason": "stop"}]}
    caller = mount(always({"chunks": [f"data: {json.dumps(chunk)}\n\n"]}, variations=["reasoning-first"]))

    assert caller.deltas() == caller.deltas(model="gpt-4o")
    assert caller.deltas()[0]["reasoning_content"]


@pytest.mark.parametrize("odd", [{"choices": 3}, {"choices": [{"delta": {"tool_calls": [{"function": 1}]}}]}])
def test_traffic_of_any_shape_survives_every_variation(mount, odd):
    caller = mount(always({"chunks": [odd], "body": odd}, variations=list(VARIATION_NAMES)))

    assert caller.post(stream=True).status_code == caller.post().status_code == 200


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ('{"city":"Paris","n":1}', '{"city":"Pa'),
        ('{"days":1234}', '{"days":12'),
        ('{"x":"\\u00e9\\u00e9"}', '{"x":"\\u00e9'),
    ],
)
def test_arguments_are_cut_inside_their_last_value(mount, arguments, left):
    reply = {"tool_calls": [{"name": "f", "arguments": arguments}], "fault": {"end_after": "half_arguments"}}
    chunks = chunks_of(mount(always(reply)).post(stream=True).text)

    parts = fragments(chunk["choices"][0]["delta"] for chunk in chunks)
    assert "".join(part["function"]["arguments"] for part in parts) == left
