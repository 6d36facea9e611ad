"""Replies look like OpenAI's, and honour what the request asks for."""

import json
import re
import string

import openai
import pydantic
import pytest

from tests.mock.helpers import MODEL, TIME, USAGE, WEATHER, always, body, tool, user

TOOLS = [tool("get_weather"), tool("get_time")]


def test_a_plain_reply_has_the_real_keys_layout_and_headers(mount):
    response = mount(always("It is 75°F, 100% dry.")).post()
    reply = response.json()
    assert response.text == json.dumps(reply, indent=2, ensure_ascii=False) + "\n"
    assert " ".join(reply) == "id object created model choices usage service_tier system_fingerprint"
    message = {"role": "assistant", "content": "It is 75°F, 100% dry.", "refusal": None, "annotations": []}
    assert reply["choices"] == [{"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}]
    assert reply["model"] == "gpt-4o-mini-2024-07-18"
    assert response.headers["content-type"] == "application/json"
    assert re.fullmatch("req_[0-9a-f]{32}", response.headers["x-request-id"])
    assert {"date", "cf-ray", "openai-processing-ms", "x-ratelimit-reset-tokens"} <= set(response.headers)


def test_ids_are_fresh_and_open_with_the_time_in_base_62(mount):
    mock = mount(always({"tool_calls": [WEATHER]}))
    first, second = mock.ask(), mock.ask()
    digits = string.digits + string.ascii_uppercase + string.ascii_lowercase
    assert re.fullmatch("chatcmpl-[0-9A-Za-z]{29}", first.id)
    seconds = sum(digits.index(c) * 62**power for power, c in enumerate(reversed(first.id[9:14])))
    assert seconds == first.created - 1576800000
    calls = [reply.choices[0].message.tool_calls[0].id for reply in (first, second)]
    assert re.fullmatch("call_[0-9A-Za-z]{24}", calls[0])
    assert first.id != second.id and calls[0] != calls[1]


def test_a_seed_and_a_clock_make_the_bytes_reproducible(mount):
    def exchange(seed):
        mock = mount(always({"tool_calls": [WEATHER]}, seed=seed, clock=1760000000))
        return [(r.content, r.headers.raw) for r in (mock.post(), mock.post(**USAGE))]

    assert exchange(1) == exchange(1) != exchange(2)


def test_one_call_is_compact_and_opens_the_stream(mount):
    mock = mount(always({"tool_calls": [WEATHER]}))
    choice = mock.ask(tools=TOOLS).choices[0]
    assert (choice.message.content, choice.finish_reason) == (None, "tool_calls")
    assert choice.message.tool_calls[0].function.arguments == '{"city":"Paris"}'
    first, *middle, last = mock.deltas(tools=TOOLS)
    assert list(first) == ["role", "content", "tool_calls", "refusal"] and last == {}
    assert [d["tool_calls"][0]["function"]["arguments"] for d in middle] == [
        '{"',
        "city",
        '":"',
        "Paris",
        '"}',
    ]


def test_parallel_calls_are_spaced_and_open_differently(mount):
    mock = mount(always({"tool_calls": [WEATHER, TIME]}))
    assert mock.ask().choices[0].message.tool_calls[0].function.arguments == '{"city": "Paris"}'
    first, *middle, _ = mock.deltas()
    assert first == {"role": "assistant", "content": None}
    assert [delta["tool_calls"][0]["index"] for delta in middle] == [0] * 5 + [1] * 4
    keys = list(mock.chunks(**USAGE)[1])
    assert keys.index("usage") < keys.index("choices")


def test_the_sdk_accumulates_text_with_interleaved_calls(mount):
    mock = mount(
        always({"content": "Let me look.", "tool_calls": [WEATHER, TIME], "stream": {"interleave": True}})
    )
    assert [d["tool_calls"][0]["index"] for d in mock.deltas() if "tool_calls" in d][:4] == [0, 1, 0, 1]
    with mock.sdk.chat.completions.stream(**body(tools=TOOLS)) as stream:
        message = stream.get_final_completion().choices[0].message
    assert message.content == "Let me look."
    assert [json.loads(c.function.arguments) for c in message.tool_calls] == [
        {"city": "Paris"},
        {"zone": "CET"},
    ]


def test_a_refusal(mount):
    mock = mount(always({"refusal": ["No", "pe"]}))
    message = mock.ask().choices[0].message
    assert (message.content, message.refusal) == (None, "Nope")
    opening = {"role": "assistant", "content": None, "refusal": ""}
    assert mock.deltas() == [opening, {"refusal": "No"}, {"refusal": "pe"}, {}]


@pytest.mark.parametrize("prompt", ["hi", "long " * 80, "long " * 8000])
def test_chunks_are_padded_to_1_mod_16_characters(mount, prompt):
    text = mount(always({"content": "héllo 世界 🌍", "tool_calls": [WEATHER]})).post(prompt, **USAGE).text
    *events, done, rest = text.split("\n\n")
    assert (done, rest) == ("data: [DONE]", "")
    assert {len(event.removeprefix("data: ")) % 16 for event in events} == {1}


def test_stream_options(mount):
    mock = mount(always("one two"))
    assert not any("usage" in chunk for chunk in mock.chunks())
    *chunks, last = mock.chunks(**USAGE)
    assert all(chunk["usage"] is None for chunk in chunks)
    assert (last["choices"], last["usage"]) == ([], mock.post().json()["usage"])
    assert "obfuscation" not in mock.chunks(stream_options={"include_obfuscation": False})[0]


def test_usage_is_estimated_for_each_request_unless_scripted(mount):
    mock = mount(always("one two three"))
    short, long = mock.ask("abcd").usage, mock.ask("abcd" * 101).usage
    assert (short.prompt_tokens, short.completion_tokens, short.total_tokens) == (8, 3, 11)
    assert (long.prompt_tokens, long.total_tokens) == (108, 111)
    scripted = mount(always({"content": "x", "usage": {"prompt_tokens": 5, "completion_tokens": 7}}))
    assert scripted.ask().usage.total_tokens == 12


def test_n_repeats_the_reply_and_choices_override_it(mount):
    mock = mount(always({"tool_calls": [WEATHER]}))
    assert len({choice.message.tool_calls[0].id for choice in mock.ask(n=3).choices}) == 3
    two = mount(always({"choices": ["one", {"content": "two", "finish_reason": "content_filter"}]}))
    said = [(choice.message.content, choice.finish_reason) for choice in two.ask(n=5).choices]
    assert said == [("one", "stop"), ("two", "content_filter")]
    assert [chunk["choices"][0]["index"] for chunk in two.chunks()] == [0, 1, 0, 1, 0, 1]
    assert mount(always({"choices": []})).ask().choices == []


@pytest.mark.parametrize(
    ("fields", "text", "finish"),
    [
        ({"stop": "wo th"}, "one t", "stop"),
        ({"stop": ["three", "two"]}, "one ", "stop"),
        ({"stop": "one"}, "", "stop"),
        ({"max_tokens": 2}, "one two", "length"),
        ({"max_completion_tokens": 3}, "one two three", "stop"),
        ({"max_tokens": 1, "stop": "three"}, "one", "length"),
    ],
)
def test_stop_and_the_token_limit_cut_the_text(mount, fields, text, finish):
    choice = mount(always("one two three")).ask(**fields).choices[0]
    assert (choice.message.content, choice.finish_reason) == (text, finish)


def test_a_scripted_finish_reason_overrides_the_cut(mount):
    choice = (
        mount(always({"content": "one two", "finish_reason": "content_filter"})).ask(max_tokens=1).choices[0]
    )
    assert (choice.message.content, choice.finish_reason) == ("one two", "content_filter")


def test_the_limit_cuts_arguments_and_can_be_spent_on_reasoning(mount):
    choice = mount(always({"tool_calls": [WEATHER, TIME]})).ask(max_tokens=3).choices[0]
    assert [call.function.arguments for call in choice.message.tool_calls] == ['{"city']
    assert choice.finish_reason == "length"
    reply = mount(always({"reasoning": "a b c", "content": "yes"})).ask(model="o3", max_completion_tokens=2)
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("", "length")
    assert reply.usage.completion_tokens_details.reasoning_tokens == 2


def test_logprobs(mount):
    mock = mount(always("one two"))
    entries = mock.ask(logprobs=True, top_logprobs=2).choices[0].logprobs.content
    assert [(e.token, bytes(e.bytes), len(e.top_logprobs)) for e in entries] == [
        ("one", b"one", 2),
        (" two", b" two", 2),
    ]
    first, second, _, last = (chunk["choices"][0]["logprobs"] for chunk in mock.chunks(logprobs=True))
    assert (first, len(second["content"]), last) == ({"content": [], "refusal": None}, 1, None)
    assert "logprobs" not in mock.post(model="gpt-5-mini").json()["choices"][0]


@pytest.mark.parametrize(("model", "finish"), [(MODEL, "stop"), ("gpt-5-mini", "tool_calls")])
def test_a_named_tool_choice_changes_the_finish_reason(mount, model, finish):
    mock = mount(always({"tool_calls": [WEATHER]}))
    assert mock.ask(model=model, tools=TOOLS, tool_choice=tool()).choices[0].finish_reason == finish


def test_legacy_functions_and_custom_tools(mount):
    mock = mount(always({"tool_calls": [{"name": "run", "arguments": "ls"}]}))
    choice = mock.ask(functions=[{"name": "run"}]).choices[0]
    assert (choice.message.function_call.arguments, choice.finish_reason) == ("ls", "function_call")
    [call] = mock.ask(tools=[{"type": "custom", "custom": {"name": "run"}}]).choices[0].message.tool_calls
    assert call.custom.input == "ls"


@pytest.mark.parametrize(
    ("offered", "called"),
    [
        (["P-get_weather"], "P-get_weather"),
        (["P-get_weather", "get_weather"], "get_weather"),
        (["x"], "get_weather"),
    ],
)
def test_resolve_takes_the_offered_name(mount, offered, called):
    tools = [tool(name) for name in offered]
    exact = {"tool_calls": [{"id": "1", "type": "function", "function": {"name": "get_weather"}}]}
    for reply in ({"tool_calls": [{**WEATHER, "resolve": True}]}, {"message": exact, "resolve": True}):
        assert mount(always(reply)).ask(tools=tools).choices[0].message.tool_calls[0].function.name == called


class City(pydantic.BaseModel):
    name: str
    people: int


def test_a_json_reply_parses_and_is_held_to_the_schema(mount):
    mock = mount(
        {"replies": [{"json": {"name": "Oslo", "people": 7}}, {"json": {"name": "Oslo", "people": "7"}}]}
    )
    parsed = mock.sdk.chat.completions.parse(**body(), response_format=City)
    assert parsed.choices[0].message.parsed == City(name="Oslo", people=7)
    with pytest.raises(openai.BadRequestError, match=r"json\.people") as caught:
        mock.sdk.chat.completions.parse(**body(), response_format=City)
    assert caught.value.code == "mock_bad_reply"


def test_a_reference_in_the_schema_is_never_fetched(mount):
    target = mount(None)
    schema = {"name": "x", "schema": {"type": "object", "$ref": target.mount.base_url + "/models"}}
    response = mount(always({"json": {}})).post(
        response_format={"type": "json_schema", "json_schema": schema}
    )
    assert response.json()["error"]["code"] == "mock_bad_reply"
    assert target.mount.requests == []


def test_a_reply_may_be_a_function(mount):
    async def later(request):
        return {"content": request.headers["authorization"]}

    mock = mount(
        {
            "replies": [
                lambda r: r["messages"][-1]["content"].upper(),
                later,
                lambda _: pytest.fail("oh"),
                lambda _: {"a": 1},
            ]
        }
    )
    assert (mock.text("shout"), mock.text()) == ("SHOUT", "Bearer sk-test")
    for cause in ("Failed: oh", "unknown key 'a'"):
        with pytest.raises(openai.BadRequestError, match=cause):
            mock.ask()


def test_exact_forms_are_sent_as_written(mount):
    events = [{"delta": {"content": "a"}}, ": note\n\n", {"finish_reason": "stop"}, {"choices": [], "id": ""}]
    mock = mount(always({"message": {"content": ["odd"]}, "events": events}))
    assert mock.post().json()["choices"][0]["message"] == {"content": ["odd"]}
    first, second, third = mock.chunks()
    assert first["choices"] == [{"index": 0, "delta": {"content": "a"}, "finish_reason": None}]
    assert (second["choices"], third["id"]) == ([{"index": 0, "finish_reason": "stop"}], "")
    exact = mount(always({"chunks": [{"a": "%s"}, "retry: 1\n\n"], "body": [1], "done": False}))
    assert (exact.post().text, exact.post(stream=True).text) == ("[1]", 'data: {"a":"%s"}\n\nretry: 1\n\n')
    raw = mount(
        always({"raw": b"\xff<html>", "status": 502, "headers": {"Content-Type": "text/html", "date": "x"}})
    ).post()
    assert (raw.status_code, raw.content) == (502, b"\xff<html>")
    assert (raw.headers["content-type"], raw.headers["date"]) == ("text/html", "x")


def test_one_exact_form_meets_the_other_kind_of_request(mount):
    assert mount(always({"message": {"content": "a"}})).deltas() == [{"content": "a"}, {}]
    assert mount(always({"events": []})).post().json()["error"]["code"] == "mock_bad_reply"


def test_models_prefixes_and_other_endpoints(mount, http):
    mock = mount(always("hi", models=["a", "org/b"]))
    assert [model.id for model in mock.sdk.models.list()] == ["a", "org/b"]
    assert mock.sdk.models.retrieve("org/b").id == "org/b"
    with pytest.raises(openai.NotFoundError):
        mock.sdk.models.retrieve("c")
    assert http.post(mock.mount.base_url + "//any/prefix/chat/completions", json=body(model="a")).is_success
    with pytest.raises(openai.NotFoundError, match="does not serve POST /v1/moderations"):
        mock.sdk.moderations.create(input="hi")


async def test_the_async_client_streams(mount):
    async with openai.AsyncOpenAI(
        base_url=mount(always({"pieces": ["a", "b"]})).mount.base_url, api_key="k"
    ) as client:
        stream = await client.chat.completions.create(model=MODEL, messages=[user()], stream=True)
        assert [chunk.choices[0].delta.content async for chunk in stream] == ["", "a", "b", None]
