"""What hosts really send: framing, dialects and faults."""

import json

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mockserver.apis.openai.hosts import DIALECTS
from reference_impl import (
    ContentFilteredError,
    FunctionCallMiddleware,
    IncompleteStreamError,
    InvalidResponseError,
    MultipleChoicesError,
    RefusalError,
    ToolCallMessageUpdate,
    Usage,
)
from reference_impl.openai_chat.sse import EventDecoder
from tests.reference.helpers import HI, calling, reply_of, updates_of

STOP = {"delta": {}, "finish_reason": "stop"}
AWKWARD_TEXT = "naïve 日本 \u2028 \x85 🎉"


def text(piece):
    return {"delta": {"content": piece}}


def fragment(arguments=None, name=None, **keys):
    function = {
        key: value for key, value in {"name": name, "arguments": arguments}.items() if value is not None
    }
    return {**keys, "function": function}


def event(piece):
    return json.dumps({"choices": [{"delta": {"content": piece}}]})


@pytest.mark.parametrize("line_ending", ["lf", "crlf", "cr"])
async def test_any_line_ending_with_reads_that_split_characters(host, line_ending):
    model = host({"content": AWKWARD_TEXT, "stream": {"write_size": 7, "line_ending": line_ending}})
    assert (await reply_of(model.agent(), True)).text == AWKWARD_TEXT


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    payloads=st.lists(st.text(AWKWARD_TEXT + ":\r\n"), max_size=5),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    size=st.integers(1, 9),
)
def test_events_do_not_depend_on_where_reads_end(payloads, ending, size):
    lines = [
        line
        for p in payloads
        for line in (": hi", "data: [", f"data:{json.dumps(p, ensure_ascii=False)}]", "")
    ]
    body = "".join(line + ending for line in lines).encode()
    decoder = EventDecoder()
    events = [found for at in range(0, len(body), size) for found in decoder.feed(body[at : at + size])]
    assert [json.loads(found.data)[0] for found in events] == payloads


@pytest.mark.parametrize(
    "noise",
    [
        "retry: 3000\n\n",
        "id: 7\n\n: ping\n\n",
        "data:\n\n",
        "event: ping\ndata: alive\n\n",
        {"choices": []},
        {"choices": None},
        {"choices": [{"index": 0, "content_filter_offsets": {}}]},
        {"delta": {"content": None, "tool_calls": []}, "finish_reason": ""},
    ],
)
async def test_noise_between_chunks_is_harmless(host, noise):
    reply = await reply_of(host({"events": [noise, text("a"), noise, text("b"), STOP, noise]}).agent(), True)
    assert (reply.text, reply.finish_reason) == ("ab", "stop")


@pytest.mark.parametrize(
    "reply",
    [
        {"events": [text("ok")]},
        {"events": [text("ok"), STOP], "done": False},
        {"events": [text("o"), STOP, text("k"), STOP, text("")], "done": False},
        {"events": [f"\ufeffdata: {event('ok')}\n\n"]},
        {"events": [text("ok"), "data: [DONE]"], "done": False},
        {"events": [text("ok"), "data: [DONE]\n\n", "data: junk\n\n"], "done": False},
        {"events": [text([{"type": "thinking", "thinking": []}, {"type": "text", "text": "ok"}])]},
    ],
)
async def test_a_stream_is_whole_with_a_finish_reason_or_done(host, reply):
    assert (await reply_of(host(reply).agent(), True)).text == "ok"


async def test_running_usage_is_reported_once(host):
    usages = [{"prompt_tokens": 5, "completion_tokens": n, "total_tokens": 5 + n} for n in (1, 2)]
    events = [{"choices": [{"index": 0, **text("a")}], "usage": usage} for usage in usages]
    updates = await updates_of(host({"events": [*events, STOP]}).agent())
    assert [update.usage for update in updates if update.usage] == [Usage(5, 2, 7)]


@pytest.mark.parametrize(
    ("reply", "error", "says"),
    [
        (
            {"events": [text("a"), 'data: {"error": {"message": "overloaded"}}\n\n']},
            InvalidResponseError,
            "overloaded",
        ),
        ({"events": [text("a"), "event: error\ndata: overloaded\n\n"]}, InvalidResponseError, "overloaded"),
        ({"events": [text("a"), {"choices": [], "error": {"code": 502}}]}, InvalidResponseError, "502"),
        ({"events": [text("a"), {"delta": {}, "finish_reason": "error"}]}, InvalidResponseError, "error"),
        ({"events": [text("a"), 'data: {"choices": [\n\n']}, InvalidResponseError, "malformed"),
        ({"events": ["data: [1]\n\n"]}, InvalidResponseError, "malformed"),
        ({"events": [text(7)]}, InvalidResponseError, "malformed"),
        ({"events": [{"delta": {"tool_calls": [{"type": "custom"}]}}]}, InvalidResponseError, "custom"),
        ({"events": [STOP]}, InvalidResponseError, "neither"),
        ({"events": [text("a")], "done": False}, IncompleteStreamError, "DONE"),
        ({"events": [text("a"), STOP, text("b")], "done": False}, IncompleteStreamError, "DONE"),
        ({"events": [text("a"), 'data: {"choi'], "done": False}, IncompleteStreamError, "DONE"),
        ({"events": [text("a"), {**text("b"), "index": 1}]}, MultipleChoicesError, "choices"),
        ({"content": "a b c d", "fault": {"disconnect_after": 2}}, openai.APIConnectionError, "Connection"),
    ],
)
async def test_a_broken_stream_is_never_a_reply(host, reply, error, says):
    model = host(reply)
    with pytest.raises(error, match=says):
        await updates_of(model.agent())
    assert model.responses[0].is_closed


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ('{"error": {"message": "no credit"}}', "no credit"),
        ('{"object": "error", "message": "no credit"}', "no credit"),
        ('{"choices": "none"}', "malformed"),
    ],
)
async def test_an_error_under_status_200(host, stream, body, says):
    model = host({"raw": body, "headers": {"content-type": "application/json"}})
    with pytest.raises(InvalidResponseError, match=says):
        await reply_of(model.agent(), stream)


def either_way(*choices):
    """A reply with these choices, whether it is asked for whole or streamed."""
    chunks = [{"choices": [{**choice, "delta": choice["message"]}]} for choice in choices]
    return {"raw": json.dumps({"choices": choices})}, {"events": chunks}


@pytest.mark.parametrize("content", ["", "Half an ans"])
@pytest.mark.parametrize(
    "ending",
    [
        {"finish_reason": "error"},
        {"finish_reason": "insufficient_system_resource"},
        {"finish_reason": "stop", "native_finish_reason": "network_error"},
        {"finish_reason": "stop", "native_finish_reason": "MALFORMED_FUNCTION_CALL"},
    ],
)
async def test_a_finish_reason_that_means_failure_is_never_a_reply(host, stream, ending, content):
    with pytest.raises(InvalidResponseError, match=list(ending.values())[-1]):
        await reply_of(host(either_way({"message": {"content": content}, **ending})[stream]).agent(), stream)


async def test_an_unknown_finish_reason_is_passed_on(host, stream):
    choice = {"message": {"content": "ok"}, "finish_reason": "eos", "native_finish_reason": "end_turn"}
    reply = await reply_of(host(either_way(choice)[stream]).agent(), stream)
    assert (reply.text, reply.finish_reason) == ("ok", "eos")


async def test_thinking_parts_are_not_the_answer(host, stream):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        {"type": "text", "text": "ok"},
    ]
    model = host(either_way({"message": {"content": parts}, "finish_reason": "stop"})[stream])
    assert (await reply_of(model.agent(), stream)).text == "ok"


def choice_of(name=None, content=None, finish_reason="tool_calls", **keys):
    calls = name and [fragment("{}", name, id=name, type="function")]
    return {"message": {"content": content, "tool_calls": calls}, "finish_reason": finish_reason, **keys}


@pytest.mark.parametrize(
    "choices",
    [
        [choice_of(content="Looking.", index=0), choice_of("f", index=1), choice_of("g", index=2)],
        [choice_of("f", "Looking."), choice_of("g")],
    ],
)
async def test_one_reply_split_over_choices_is_put_together(host, choices):
    reply = await host(either_way(*choices)[0]).agent().send("hi")
    assert (reply.text, [call.name for call in reply.tool_calls]) == ("Looking.", ["f", "g"])


@pytest.mark.parametrize(
    "choices",
    [
        [choice_of("f", index=0), choice_of("g", index=1)],
        [choice_of(content="No need.", finish_reason="stop", index=0), choice_of("f", index=1)],
        [choice_of(content="One."), choice_of("f", "Two.")],
    ],
)
async def test_real_alternatives_are_never_put_together(host, choices):
    with pytest.raises(MultipleChoicesError):
        await host(either_way(*choices)[0]).agent().send("hi")


async def test_a_page_in_place_of_a_completion(host):
    with pytest.raises(InvalidResponseError, match="Sign in"):
        await host({"raw": "<html>Sign in</html>"}).agent().send("hi")


async def test_a_refusal_keeps_its_words(host, stream):
    with pytest.raises(RefusalError) as raised:
        await reply_of(host({"refusal": "I cannot help with that."}).agent(), stream)
    assert (raised.value.kind, raised.value.refusal) == ("invalid_response", "I cannot help with that.")


async def test_a_content_filter_is_an_error(host, stream):
    with pytest.raises(ContentFilteredError):
        await reply_of(host({"content": "some", "finish_reason": "content_filter"}).agent(), stream)


A, B = '{"x":1}', '{"x":2}'
JOINS = {
    "alternating": [
        fragment("", "f", index=0, id="a"),
        fragment("", "g", index=1, id="b"),
        fragment('{"x"', index=0),
        fragment(B, index=1),
        fragment(":1}", index=0),
    ],
    "no index": [fragment('{"x"', "f", id="a"), fragment(":1}"), fragment(B, "g", id="b")],
    "index on the header only": [
        fragment(None, "f", index=0, id="a"),
        fragment(A),
        fragment(B, "g", index=1),
    ],
    "one index": [
        fragment(A, "f", index=0, id="a"),
        fragment(None, "g", index=0, id="b"),
        fragment(B, index=0),
    ],
    "one index, alternating ids": [
        fragment('{"x"', "f", index=0, id="a"),
        fragment(B, "g", index=0, id="b"),
        fragment(":1}", index=0, id="a"),
    ],
    "indexes with gaps": [fragment(A, "f", index=3, id="a"), fragment(B, "g", index=1, id="b")],
    "repeated header": [fragment(p, "f", index=0, id="a") for p in ('{"x"', ":1}", "")]
    + [fragment(B, "g", index=1)],
    "fresh id on each fragment": [
        fragment('{"x"', "f", index=0, id="a"),
        fragment(":1}", index=0, id="z"),
        fragment(B, "g", index=1, id="b"),
    ],
    "restated at the end": [fragment(A, "f", index=0, id="a")] * 2 + [fragment(B, "g", index=1, id="b")],
    "empty ids": [fragment(A, "f", id=""), fragment(B, "g", id="")],
    "equal ids": [fragment(A, "f", index=0, id="a"), fragment(B, "g", index=1, id="a")],
}


async def joined(host, fragments):
    model = host({"events": [*({"delta": {"tool_calls": [each]}} for each in fragments), STOP]})
    return [(call.name, call.arguments) for call in (await reply_of(model.agent(), True)).tool_calls]


@pytest.mark.parametrize("habit", JOINS)
async def test_fragments_join_whatever_the_hosts_habit(host, habit):
    assert await joined(host, JOINS[habit]) == [("f", A), ("g", B)]


async def test_one_function_called_twice_with_nothing_to_tell_the_calls_apart(host):
    assert await joined(host, [fragment(A, "f", id="")] * 2) == [("f", A)] * 2


async def test_a_nested_object_does_not_start_a_new_call(host):
    pieces = ['{"a":[{}', ",", "{}]}"]
    assert await joined(host, [fragment(piece, "f", index=0) for piece in pieces]) == [("f", "".join(pieces))]


async def test_a_name_in_pieces_and_arguments_as_an_object(host):
    fragments = [fragment(None, "get_", index=0, id="a"), fragment({"x": 1}, "time", index=0)]
    assert await joined(host, fragments) == [("get_time", '{"x": 1}')]


async def test_an_update_keeps_the_arguments_of_its_own_moment(host):
    model = host({"tool_calls": [{"name": "f", "pieces": ['{"x"', ":1", "}"]}]})
    updates = [u for u in await updates_of(model.agent()) if isinstance(u, ToolCallMessageUpdate) and u.delta]
    assert [(u.delta, u.arguments) for u in updates] == [('{"x"', '{"x"'), (":1", '{"x":1'), ("}", A)]


async def follow_up(host, first, stream):
    """The messages that follow the question when the model's calls have been answered."""
    model = host(first, "done")
    agent = model.agent(FunctionCallMiddleware(function_map={"f": lambda arguments: arguments}))
    await agent.send(await reply_of(agent, stream), [HI])
    return model.bodies[1]["messages"][2:]


@pytest.mark.parametrize("ids", [("", ""), ("same", "same"), ("f_1", "")])
async def test_empty_or_equal_ids_go_back_distinct_and_paired(host, stream, ids):
    calls = [
        {"name": "f", "arguments": arguments, "id": id} for arguments, id in zip((A, B), ids, strict=True)
    ]
    assistant, *results = await follow_up(host, {"tool_calls": calls}, stream)
    sent = {call["id"]: call["function"]["arguments"] for call in assistant["tool_calls"]}
    assert list(sent.values()) == [A, B] and all(sent)
    assert {result["tool_call_id"]: result["content"] for result in results} == sent


async def test_reasoning_and_signatures_go_back_with_the_call(host, stream):
    call = fragment(A, "f", id="a", type="function", extra_content={"google": {"thought_signature": "s"}})
    first = {
        "message": {"role": "assistant", "reasoning_content": "Hm, f.", "tool_calls": [call]},
        "events": [
            {"delta": {"reasoning_content": "Hm, "}},
            {"delta": {"reasoning_content": "f.", "tool_calls": [{**call, "index": 0}]}},
        ],
    }
    assistant, _ = await follow_up(host, first, stream)
    assert assistant == {"role": "assistant", "reasoning_content": "Hm, f.", "tool_calls": [call]}


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_a_tool_round_in_each_dialect(host, stream, dialect):
    assistant, result = await follow_up(host, calling("f", A, content="Looking.", dialect=dialect), stream)
    assert (assistant["content"], json.loads(result["content"])) == ("Looking.", {"x": 1})
