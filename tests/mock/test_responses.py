"""Scripts answering the Responses API, as the SDK and a bare client see it."""

import json
import re

import httpx2
import openai
import pytest
from pydantic import BaseModel

from tests.mock.helpers import MODEL, TIME, WEATHER, always, chunks_of
from tests.mock.responses_helpers import FUNCTIONS, call, kinds, output_of

ROUND_TRIP = {
    "text": "It is 75°F in 北京 🌧.",
    "empty": "",
    "pieces": {"pieces": ["Hel", "lo"]},
    "json": {"json": {"a": [1, None]}},
    "refusal": {"refusal": "I cannot."},
    "reasoning": {"reasoning": "Think first.", "content": "Done."},
    "call": {"tool_calls": [WEATHER]},
    "parallel": {"content": "Looking.", "tool_calls": [WEATHER, TIME], "stream": {"interleave": True}},
    "custom": {"tool_calls": [{"name": "sql", "arguments": "SELECT 1"}]},
    "usage": {"content": "x", "usage": {"prompt_tokens": 7, "completion_tokens": 5, "cached_tokens": 2}},
    "call first": {"items": [{"type": "function_call", **WEATHER}, {"content": "Looking."}]},
    "two messages": {"items": [{"content": "One."}, {"content": "Two."}]},
    "hosted": {
        "items": [
            {"type": "web_search_call", "action": {"type": "search", "query": "rain"}},
            {"content": "Wet."},
        ]
    },
}
SETTINGS = {
    "bare": {"model": MODEL},
    "reasoning": {
        "model": "gpt-5",
        "reasoning": {"summary": "auto"},
        "include": ["reasoning.encrypted_content", "message.output_text.logprobs"],
        "top_logprobs": 2,
    },
    "newest": {"model": "gpt-5.4", "instructions": "Be brief.", "store": False, "metadata": {"a": "b"}},
}
TOOLS = [*FUNCTIONS, {"type": "custom", "name": "sql"}, {"type": "web_search"}]


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
@pytest.mark.parametrize("reply", ROUND_TRIP.values(), ids=ROUND_TRIP)
def test_the_strict_sdk_accepts_a_reply_plain_and_streamed(responses, reply, settings):
    mock = responses(always(reply))
    asked = {"input": "hi", "tools": TOOLS, **settings}

    plain = mock.sdk.responses.create(**asked)
    events = list(mock.sdk.responses.create(**asked, stream=True))
    with mock.sdk.responses.stream(**asked) as stream:
        snapshots = {event.item_id: event.snapshot for event in stream if hasattr(event, "snapshot")}
        final = stream.get_final_response()

    assert plain.status == "completed"
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert [item.type for item in final.output] == [item.type for item in plain.output]
    assert final.output_text == plain.output_text
    for item in final.output:
        if item.type == "function_call":
            assert snapshots[item.id] == item.arguments
    assert events[-1].response.usage == plain.usage


def test_text_is_one_message_in_the_bytes_of_the_real_api(responses):
    reply = responses(always("75°F")).post()

    assert reply.text == json.dumps(reply.json(), indent=2)
    assert "75\\u00b0F" in reply.text
    assert re.fullmatch("resp_[0-9a-f]{50}", reply.json()["id"])
    (message,) = reply.json()["output"]
    assert re.fullmatch("msg_[0-9a-f]{50}", message.pop("id"))
    assert json.dumps(message) == json.dumps(
        {
            "type": "message",
            "status": "completed",
            "content": [{"type": "output_text", "annotations": [], "logprobs": [], "text": "75°F"}],
            "role": "assistant",
        }
    )


def test_a_stream_names_its_events_and_has_no_done_line(responses):
    text = (
        responses(always({"pieces": ["a", "b"], "tool_calls": [{"name": "f", "pieces": ["{", "}"]}]}))
        .post(stream=True)
        .text
    )

    assert re.findall("^event: (.*)", text, re.MULTILINE) == [event["type"] for event in chunks_of(text)]
    assert " ".join(kinds(chunks_of(text))) == (
        "created in_progress output_item.added content_part.added output_text.delta output_text.delta "
        "output_text.done content_part.done output_item.done output_item.added "
        "function_call_arguments.delta function_call_arguments.delta function_call_arguments.done "
        "output_item.done completed"
    )
    assert "[DONE]" not in text


def test_every_response_item_and_call_has_its_own_id(responses):
    mock = responses(always({"content": "x", "tool_calls": [WEATHER, TIME]}))
    replies = [mock.post(tools=FUNCTIONS).json() for _ in range(3)]

    items = [item for reply in replies for item in reply["output"]]
    ids = [each["id"] for each in replies + items] + [item["call_id"] for item in items if "call_id" in item]
    assert len(set(ids)) == len(ids) == 18


def test_settings_are_echoed_and_a_lax_tool_is_made_strict(responses):
    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    asked = {"temperature": 0.2, "instructions": "Be 简.", "metadata": {"k": "v"}, "max_output_tokens": 99}

    reply = responses(always("x")).post(
        tools=[{"type": "function", "name": "f", "parameters": schema}], **asked
    )

    assert reply.json().items() >= asked.items()
    (tool,) = reply.json()["tools"]
    assert tool["strict"] is True
    assert tool["parameters"] == schema | {"required": ["city"], "additionalProperties": False}


@pytest.mark.parametrize(("finish", "reason"), [("length", "max_output_tokens"), ("content_filter",) * 2])
def test_an_unfinished_reply_is_incomplete(responses, finish, reason):
    mock = responses(always({"content": "Half", "finish_reason": finish}))

    plain, last = mock.create(), list(mock.create(stream=True))[-1]

    assert last.type == "response.incomplete"
    for response in (plain, last.response):
        assert (response.status, response.incomplete_details.reason) == ("incomplete", reason)
        assert (response.output[0].status, response.output_text) == ("incomplete", "Half")


def test_a_token_limit_spent_on_reasoning_leaves_no_message(responses):
    reply = responses(always({"reasoning": "word " * 40, "content": "Hi"})).create(max_output_tokens=16)

    assert (reply.status, [item.type for item in reply.output]) == ("incomplete", ["reasoning"])
    assert reply.usage.output_tokens == reply.usage.output_tokens_details.reasoning_tokens == 16


def test_openai_shows_reasoning_only_as_a_summary_that_was_asked_for(responses):
    reply = {"reasoning": "Hmm.", "content": "Hi"}
    mock = responses(always(reply))

    assert mock.create(model="gpt-5").output[0].summary == []
    assert mock.create(model="gpt-5", reasoning={"summary": "auto"}).output[0].summary[0].text == "Hmm."
    assert responses(always(reply, dialect="deepseek")).create().output[0].content[0].text == "Hmm."


def test_a_structured_answer_parses(responses):
    class City(BaseModel):
        name: str

    mock = responses(always({"output": {"name": "Oslo"}}))

    assert mock.sdk.responses.parse(model=MODEL, input="?", text_format=City).output_parsed == City(
        name="Oslo"
    )


def test_a_tool_loop_runs_from_a_script_written_for_chat(responses):
    mock = responses(
        {
            "rules": [
                {"when": {"last_role": "user", "tools": "get_weather"}, "reply": {"tool_calls": [WEATHER]}},
                {"when": {"tool_result_contains": "rain", "turn": 2}, "reply": "Take a coat."},
            ]
        }
    )
    history = [{"role": "user", "content": "Weather?"}]

    history += mock.create(history, tools=FUNCTIONS).output
    history.append(output_of(history[-1].call_id, "rain"))

    assert mock.create(history, tools=FUNCTIONS).output_text == "Take a coat."


PARTS = [
    {"type": "input_text", "text": "look"},
    {"type": "input_image", "image_url": "data:image/png;base64,iVBORw0KGgoA"},
]


@pytest.mark.parametrize(
    ("when", "hit", "miss"),
    [
        ({"system": "Be brief."}, {"instructions": "Be brief."}, {"instructions": "Be long."}),
        ({"system_contains": "brief"}, {"input": [{"role": "developer", "content": "brief"}]}, {}),
        ({"user": "look"}, {"input": [{"role": "user", "content": PARTS}]}, {}),
        ({"user_regex": "^h.$"}, {}, {"input": "hello"}),
        ({"last_role": "tool"}, {"input": [call("c"), output_of("c")]}, {}),
        ({"turn": 2}, {"input": [call("a"), call("b"), output_of("a"), output_of("b")]}, {}),
        ({"tools": "web_search"}, {"tools": [{"type": "web_search"}]}, {"tools": FUNCTIONS}),
        ({"tools": False}, {"tools": []}, {"tools": FUNCTIONS}),
        ({"model": "o3"}, {"model": "o3"}, {}),
        ({"stream": True}, {"stream": True}, {}),
        ({"body": {"store": False}}, {"store": False}, {}),
    ],
)
def test_conditions(responses, when, hit, miss):
    mock = responses({"rules": [{"when": when, "reply": "yes"}]})

    assert mock.post(**hit).status_code == 200
    assert mock.error(**miss)["code"] == "mock_no_match"


def test_a_rule_can_keep_to_one_api(responses):
    mock = responses({"rules": [{"when": {"api": api}, "reply": api} for api in ("chat", "responses")]})

    assert (mock.chat.text(), mock.create().output_text) == ("chat", "responses")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"choices": ["a", "b"]}, "has 2 choices"),
        ({"choices": []}, "has 0 choices"),
        ({"content": "a", "finish_reason": "eos"}, 'finish reason "eos"'),
        ({"message": {"role": "assistant", "content": "a"}}, "only 'message' for Chat Completions"),
        ({"events": [{"delta": {"content": "a"}}]}, "only 'events' for Chat Completions"),
        ({"body": {"choices": []}}, "only 'body' for Chat Completions"),
    ],
)
@pytest.mark.parametrize("stream", [False, True])
def test_what_has_no_meaning_here_is_a_bad_reply(responses, reply, said, stream):
    error = responses(always(reply)).error(stream=stream)

    assert error["code"] == "mock_bad_reply"
    assert said in error["message"]


def test_items_are_sent_as_written_and_are_no_reply_for_chat(responses):
    given = {"type": "future_call", "id": "x_1", "status": "failed", "payload": [1, "é"]}
    mock = responses(always({"items": [given, {"type": "function_call", **WEATHER}]}))

    first, second = mock.post(tools=FUNCTIONS).json()["output"]

    assert first == given
    assert (json.loads(second["arguments"]), second["call_id"][:5]) == (WEATHER["arguments"], "call_")
    assert mock.chat.post().json()["error"]["code"] == "mock_bad_reply"


def test_scripted_events_get_their_names_and_numbers(responses):
    text = responses(always({"events": [{"type": "keepalive"}, ": hi\n\n"]})).post(stream=True).text

    assert text == 'event: keepalive\ndata: {"type":"keepalive","sequence_number":0}\n\n: hi\n\n'


def test_a_scripted_error_is_an_http_error(responses):
    with pytest.raises(openai.RateLimitError) as raised:
        responses(always({"error": {"status": 429, "retry_after": 2}})).create(stream=True)

    assert raised.value.response.headers["retry-after"] == "2"


@pytest.mark.parametrize(
    ("place", "sent"),
    [("half_text", ["One two"]), ("half_arguments", ["One two three four", '{"city":"Pa'])],
)
def test_a_stream_ends_at_a_named_place(responses, place, sent):
    calls = [{"name": "get_weather", "arguments": '{"city":"Paris"}'}]
    reply = {"content": "One two three four", "tool_calls": calls, "fault": {"end_after": place}}

    events = responses(always(reply)).events(tools=FUNCTIONS)

    texts = {}
    for event in events:
        if "delta" in event:
            texts[event["item_id"]] = texts.get(event["item_id"], "") + event["delta"]
    assert [text.strip() for text in texts.values()] == sent
    assert events[-1]["type"].endswith(".delta")


@pytest.mark.parametrize(
    ("place", "deltas", "last"),
    [
        ("half_text", "One two", "output_text.delta"),
        ("half_arguments", 'One two three four{"city":"Pa', "function_call_arguments.delta"),
        ("first_call", 'One two three four{"city":"Paris"}', "output_item.done"),
    ],
)
def test_a_fault_on_items_takes_a_place(responses, place, deltas, last):
    message = {"type": "message", "id": "msg_mine", "phase": "commentary", "content": "One two three four"}
    calls = [{"type": "function_call", **each} for each in (WEATHER, TIME)]
    items = [{"type": "web_search_call"}, message, *calls]

    events = responses(always({"items": items, "fault": {"end_after": place}})).events(model="gpt-5")

    opened = [event["item"] for event in events if event["type"].endswith("item.added")]
    assert [item["type"] for item in opened[:2]] == ["web_search_call", "message"]
    assert (opened[1]["id"], opened[1]["phase"]) == ("msg_mine", "commentary")
    assert all(item["call_id"].startswith("call_") for item in opened[2:])
    assert ("".join(event.get("delta", "") for event in events).strip(), kinds(events)[-1]) == (deltas, last)


def test_a_stream_ends_between_calls(responses):
    reply = {"tool_calls": [WEATHER, TIME], "fault": {"end_after": "first_call"}}

    events = responses(always(reply)).events(tools=FUNCTIONS)

    assert (events[-1]["type"], events[-1]["item"]["name"]) == ("response.output_item.done", "get_weather")


def test_a_count_past_the_end_still_withholds_the_terminal_event(responses):
    events = responses(always({"content": "Hi", "fault": {"end_after": 99}})).events()

    assert kinds(events)[-1] == "output_item.done"


@pytest.mark.parametrize("stream", [False, True])
def test_a_disconnect_severs_the_reply(responses, stream):
    with pytest.raises(httpx2.RemoteProtocolError):
        responses(always({"content": "Hi", "fault": {"disconnect_after": 2}})).post(stream=stream)


def test_a_malformed_event_breaks_the_sdk(responses):
    with pytest.raises(json.JSONDecodeError):
        list(responses(always({"content": "Hi", "fault": {"malformed_after": 2}})).create(stream=True))


def test_a_hung_stream_goes_silent(responses):
    mock = responses(always({"content": "Hi", "fault": {"hang_after": 1}}))
    stream = mock.create(stream=True, timeout=httpx2.Timeout(30, read=1))

    assert next(stream).type == "response.created"
    with pytest.raises((httpx2.ReadTimeout, openai.APITimeoutError)):
        next(stream)


def test_an_error_in_mid_stream_makes_the_sdk_raise_and_then_the_response_fails(responses):
    fault = {"error_after": 3, "error": {"message": "Overloaded"}}
    mock = responses(always({"content": "Hi", "fault": fault}))

    with pytest.raises(openai.APIError, match="Overloaded"):
        list(mock.create(stream=True))
    error, ending = chunks_of(mock.post(stream=True).text)[3:]

    details = {"type": "server_error", "code": "server_error", "message": "Overloaded", "param": None}
    assert error == {"type": "error", "error": details, "sequence_number": 3}
    assert (ending["type"], ending["sequence_number"]) == ("response.failed", 4)
    assert ending["response"]["error"] == {"code": "server_error", "message": "Overloaded"}
    assert mock.post().status_code == 500


def test_an_error_in_mid_stream_can_be_flat_as_in_the_spec(responses):
    fault = {"error_after": 3, "error_as": "flat", "error": {"message": "Overloaded"}}

    last = chunks_of(responses(always({"content": "Hi", "fault": fault})).post(stream=True).text)[-1]

    assert (last["type"], last["message"], last["sequence_number"]) == ("error", "Overloaded", 3)
    assert "error" not in last


def test_an_error_in_mid_stream_can_be_a_failed_response(responses):
    fault = {"error_after": "half_text", "error_as": "response.failed", "error": {"message": "Overloaded"}}
    mock = responses(always({"content": "One two", "fault": fault}))

    last, plain = list(mock.create(stream=True))[-1], mock.create()

    assert last.type == "response.failed"
    for response in (last.response, plain):
        assert (response.status, response.error.code) == ("failed", "server_error")
        assert response.error.message == "Overloaded"


def test_pacing_and_line_endings_apply(responses):
    shape = {"piece_size": 2, "line_ending": "crlf", "write_size": 7, "chunk_delay": 0.001}
    text = responses(always("abcde", stream=shape)).post(stream=True).text

    assert [event["delta"] for event in chunks_of(text) if "delta" in event] == ["ab", "cd", "e"]
    assert text.count("\n") == text.count("\r\n")


def test_a_seed_and_a_clock_fix_the_bytes(responses):
    script = always({"tool_calls": [WEATHER]}, seed=1, clock=1_700_000_000)

    assert responses(script).post(stream=True).text == responses(script).post(stream=True).text


@pytest.mark.parametrize("deployment", [None, "my-gpt"])
def test_azures_paths(responses, http, deployment):
    mock = responses(always("Hi", dialect="azure"))
    client = openai.AzureOpenAI(
        azure_endpoint=mock.chat.mount.base_url.removesuffix("/v1"),
        azure_deployment=deployment,
        api_version="2025-04-01-preview",
        api_key="k",
        http_client=http,
    )

    made = client.responses.create(model="my-gpt", input="hi")

    assert client.responses.retrieve(made.id).output_text == "Hi"
    assert http.post(f"{client.base_url}v1/responses", json={"model": "m", "input": "hi"}).status_code == 200


@pytest.mark.parametrize("route", ["moderations", "images/generations"])
def test_another_route_says_what_to_do(responses, http, route):
    reply = http.post(f"{responses(always('Hi')).chat.mount.base_url}/{route}", json={})

    assert reply.status_code == 404
    assert "record a cassette" in reply.json()["error"]["message"]
