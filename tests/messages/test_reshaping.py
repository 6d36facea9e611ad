"""Each variation and fault on scripted and recorded replies, as Anthropic's own SDK reads them."""

import json
from collections import Counter

import anthropic
import pytest

from mockserver.apis.anthropic.messages import MESSAGES
from mockserver.apis.reshaping import controls, reshape
from mockserver.core.change import Fault, HttpReply, Variation
from tests.messages.helpers import (
    CITY,
    SEARCH,
    THINKING,
    TOOL,
    WEATHER,
    Scripted,
    assistant,
    blocks_of,
    body,
    call,
    client_of,
    events_of,
    message_from,
    recorded,
    request,
    result,
    user,
)

SENTENCE = "It is sunny in Paris today."
CALLING = {"tool_calls": [{"name": "get_weather", "arguments": {"unit": "C", "city": "Paris"}}]}
CITING = user({"type": "document", "source": {}, "citations": {"enabled": True}})
ANSWERING = user("Hi"), assistant(call()), user(result())
EAGER = {"tools": [TOOL | {"eager_input_streaming": True}], "stream": True}
FORCED = {"tools": [TOOL], "tool_choice": {"type": "any"}}
both_ways = pytest.mark.parametrize("stream", [False, True])


def under(name, reply, payload):
    sent = request(payload)
    return reshape(MESSAGES, sent, Scripted(reply).send(sent), MESSAGES.changes[name])


def read(reply, stream):
    return message_from(client_of(lambda _: reply), body(stream=stream))


@both_ways
@pytest.mark.parametrize(
    ("name", "reply", "payload", "kinds"),
    [
        ("reasoning-first", SENTENCE, body(**THINKING), "thinking text"),
        ("reasoning-first", CALLING, body(model="claude-sonnet-5"), "thinking tool_use"),
        ("redacted-thinking", SENTENCE, body(**THINKING), "redacted_thinking text"),
        ("text-before-calls", CALLING | {"reasoning": "Hm."}, body(), "thinking text tool_use"),
        ("text-blocks", SENTENCE, body(CITING), "text text"),
        ("second-call", CALLING, body(), "tool_use tool_use"),
        ("hosted-tool-first", SENTENCE, body(tools=[SEARCH]), "server_tool_use web_search_tool_result text"),
    ],
)
def test_a_variation_in_the_sweep_and_in_a_script(name, reply, payload, kinds, stream):
    payload = payload | {"stream": stream}
    scripted = Scripted(reply, variations=[name]).send(request(payload))
    for varied in (under(name, reply, payload), scripted):
        message = read(varied, stream)
        anthropic.types.Message.model_validate(message.to_dict())
        assert " ".join(block.type for block in message.content) == kinds


@pytest.mark.parametrize(
    ("name", "reply", "payload"),
    [
        ("reasoning-first", SENTENCE, body()),
        ("reasoning-first", SENTENCE, body(model="claude-sonnet-5", thinking={"type": "disabled"})),
        ("reasoning-first", SENTENCE, body(*ANSWERING, **THINKING)),
        ("reasoning-first", SENTENCE, body(user("Hi"), assistant("It"), **THINKING)),
        ("reasoning-first", CALLING, body(model="claude-sonnet-5", **FORCED)),
        ("text-before-calls", CALLING, body(**FORCED)),
        ("text-blocks", SENTENCE, body()),
        ("second-call", CALLING, body(tool_choice={"type": "auto", "disable_parallel_tool_use": True})),
        ("hosted-tool-first", SENTENCE, body(tools=[TOOL | {"name": "web_search"}])),
        ("pause-turn", SENTENCE, body(tools=[TOOL])),
        ("broken-arguments", CALLING, body(tools=[TOOL], stream=True)),
        ("unknown-tool", CALLING, body(**FORCED)),
        ("missing-argument", CALLING, body(tools=[TOOL | {"strict": True, "input_schema": CITY}])),
        ("length-text", {"content": SENTENCE, "finish_reason": "length"}, body()),
    ],
)
def test_nothing_is_sent_that_anthropic_could_not_send_for_the_request(name, reply, payload):
    assert under(name, reply, payload) is None


def test_a_call_without_arguments_loses_the_braces_that_another_mock_gave_it():
    sent = request(body(stream=True))
    usual = Scripted({"tool_calls": [{"name": "now"}]}).send(sent)
    braces = HttpReply(200, usual.headers, usual.body.replace(b'"partial_json":""', b'"partial_json":"{}"'))
    assert reshape(MESSAGES, sent, usual, MESSAGES.changes["no-arguments"]) is None
    assert arguments_in(reshape(MESSAGES, sent, braces, MESSAGES.changes["no-arguments"])) == ""


def arguments_in(reply):
    return "".join(each.get("delta", {}).get("partial_json", "") for each in events_of(reply.body))


@both_ways
@pytest.mark.parametrize(
    ("name", "reply", "fields", "reason", "left"),
    [
        ("length-text", SENTENCE, {}, "max_tokens", ["It is sunny"]),
        ("length-arguments", CALLING, {}, "max_tokens", [{"unit": "C"}]),
        ("content-filter", SENTENCE, {}, "refusal", ["It is sunny"]),
        ("refusal", CALLING, {}, "refusal", []),
        (
            "pause-turn",
            SENTENCE,
            {"tools": [SEARCH]},
            "pause_turn",
            ["It is sunny i", {"query": "latest news"}],
        ),
    ],
)
def test_what_a_fault_and_its_first_control_leave(name, reply, fields, reason, left, stream):
    sent = request(body(stream=stream, **fields))
    healthy, fault = Scripted(reply).send(sent), MESSAGES.changes[name]
    damaged = read(reshape(MESSAGES, sent, healthy, fault), stream)
    control = read(controls(MESSAGES, sent, healthy, fault)[0].reply, stream)
    assert [each.get("text", each.get("input")) for each in blocks_of(damaged)] == left
    assert damaged.stop_reason == reason and control.stop_reason in ("end_turn", "tool_use")
    assert blocks_of(control) == blocks_of(damaged)


def test_a_value_that_is_not_whole_is_streamed_only_to_a_tool_that_asks():
    assert arguments_in(under("length-arguments", CALLING, body(stream=True))) == '{"unit":"C"'
    for name in ("length-arguments", "broken-arguments"):
        assert arguments_in(under(name, CALLING, body(**EAGER))) == '{"unit":"C","city":"Pa'


@pytest.mark.parametrize(("name", "status"), [("error-event", 200), ("unavailable", 529)])
def test_an_overload(name, status):
    with pytest.raises(anthropic.APIStatusError, match="Overloaded") as raised:
        read(under(name, SENTENCE, body(stream=True)), True)
    assert (raised.value.status_code, raised.value.body["error"]["type"]) == (status, "overloaded_error")


def test_a_stream_is_cut_inside_a_block_or_between_two():
    assert events_of(under("cut-text", SENTENCE, body(stream=True)).body)[-1]["delta"]["text"] == " sunny"
    between = under("cut-between-calls", {"tool_calls": [WEATHER] * 2}, body(stream=True))
    assert events_of(between.body)[-1] == {"type": "content_block_stop", "index": 0}


def test_on_real_replies_a_variation_loses_nothing_and_a_fault_does(evidence):
    """One reply of each shape is enough, since the changes look at nothing else."""
    applied, shapes = Counter(), set()
    for each in (
        each for each in recorded(evidence) if each["status"] == 200 and "count_" not in each["url"]
    ):
        sent, raw = request(each["request"]), each["body"].encode()
        stream = bool(sent.body.get("stream"))
        draft = MESSAGES.decode(raw, stream)
        shape = stream, "thinking" in sent.body, *map(type, draft.choices[0].parts[:4])
        if shape in shapes or len(raw) > 40_000:
            continue
        shapes.add(shape)
        reply = HttpReply(200, [(b"content-type", each["headers"]["content-type"].encode())], raw)
        usual = read(reply, stream)
        for name, change in MESSAGES.changes.items():
            if changed := reshape(MESSAGES, sent, reply, change):
                applied[name] += 1
                if isinstance(change, Variation):
                    varied = read(changed, stream)
                    assert (
                        text_in(varied).endswith(text_in(usual)) and varied.stop_reason == usual.stop_reason
                    )
                    assert all(
                        block in blocks_of(varied) for block in blocks_of(usual) if "text" not in block
                    )
                elif isinstance(change, Fault) and change.target != "request":
                    assert MESSAGES.decode(changed.body, stream).choices != draft.choices
                    control = next(iter(controls(MESSAGES, sent, reply, change)), None)
                    assert control is None or read(control.reply, stream).stop_reason
    assert {"reasoning-first", "text-before-calls", "second-call", "pause-turn", "pings"} <= set(applied)


def text_in(message):
    return "".join(block.text for block in message.content if block.type == "text")


@pytest.mark.parametrize("odd", [None, 7, "a", [], [None], [{}], {"type": []}, [{"type": "tool_use"}]])
def test_nothing_raises_on_a_reply_or_a_request_of_an_odd_shape(odd):
    whole = {"content": odd, "stop_reason": "end_turn", "usage": odd}
    kinds = ("message_start", "content_block_start", "content_block_delta", "message_delta")
    chunks = [
        {"type": kind, "index": odd, "message": odd, "content_block": odd, "delta": odd} for kind in kinds
    ]
    stream = MESSAGES.stream_from([*chunks, {"type": "message_delta", "delta": whole}])
    for raw, streamed in ((json.dumps(whole).encode(), False), (stream, True)):
        sent = request(body({"role": "user", "content": odd}, stream=streamed, tools=[SEARCH], system=odd))
        assert MESSAGES.transcript(sent.body)[-1].path.startswith("messages[0]")
        assert MESSAGES.decode(raw, streamed).error is None
        for change in MESSAGES.changes.values():
            reshape(MESSAGES, sent, HttpReply(200, [], raw), change)
