"""What Anthropic refuses, and the requests beside those that it takes."""

import json

import pytest

from mockserver.apis.anthropic.vendor import ANTHROPIC
from mockserver.sweep.refusals import certain_refusal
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
    request,
    result,
    text,
    user,
)

HI = user("Hi")
SYSTEM = {"role": "system", "content": "Be brief."}
CACHED = {"cache_control": {"type": "ephemeral"}}
NEW = "claude-opus-4-8"
UNSIGNED = {"type": "thinking", "thinking": "Hm.", "signature": ""}
OPEN = {"type": "object", "properties": {}}
CLOSED = OPEN | {"additionalProperties": False}


def answered(block):
    return body(HI, assistant(call()), user(block))


def image(media_type, data="iVBORw0KGgoAAAAN"):
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def asking_for(schema):
    return body(output_config={"format": {"type": "json_schema", "schema": schema}})


REFUSED = [
    ("unknown_parameter", body(HI | {"name": "Ada"}), "messages.0.name: Extra inputs"),
    ("unknown_parameter", body(HI, assistant("a") | {"tool_calls": []}, HI), "messages.1.tool_calls: Extra"),
    ("unknown_parameter", answered(result() | {"name": "f"}), "messages.2.content.0.tool_result.name: Extra"),
    ("tool_result", answered(result(content={"a": 1})), "messages.2.content.0.tool_result.content: Found an"),
    ("tool_result", answered(result(content=5)), "messages.2.content.0.tool_result.content: `tool_result`"),
    ("tool_result", answered(result(content=["a"])), "messages.2.content.0.tool_result.content.0: Input"),
    ("tool_result", answered(result(content=[{"a": 1}])), "messages.2.content.0.tool_result.content.0.type"),
    ("tool_result", answered(result(content="") | {"is_error": True}), "messages.2.content.0.tool_result: c"),
    ("content_part", answered(result(content=[{"type": "image_url"}])), "messages.2.content.0.tool_result"),
    ("types", body(user({"type": "image"})), "messages.0.content.0.image.source: Field required"),
    ("image_format", body(user(image("image/jpg"))), "messages.0.content.0.image.source.base64.media_type"),
    ("image_format", body(user(image("image/gif"))), "messages.0.content.0.image.source.base64: The image"),
    ("image_format", answered(result(content=[image("image/gif")])), "messages.2.content.0.tool_result"),
    ("tool_choice", body(tool_choice={"type": "any"}), "tool_choice.any may only be specified while"),
    ("tool_choice", body(tools=[TOOL], tool_choice={"type": "tool"}), "tool_choice.tool.name: Field"),
    ("tool_choice", body(tools=[TOOL], tool_choice={"type": "tool", "name": "f"}), "Tool 'f' not found"),
    ("tool_schema", body(tools=[TOOL | {"input_schema": OPEN | {"properties": {"a[]": {}}}}]), "tools.0."),
    ("output_schema", asking_for(OPEN), "output_config.format.schema: For 'object' type"),
    ("output_schema", asking_for(CLOSED | {"properties": {"a": {"items": OPEN}}}), "output_config.format"),
    ("stop_sequence", body(stop_sequences=["END", "\n"]), "stop_sequences: each stop sequence must"),
    ("types", {"model": "m", "messages": [HI]}, "max_tokens: Field required"),
    ("types", body({"role": "user", "content": None}), "messages.0.content: Input should be a valid list"),
    ("types", body(tool_choice="auto"), "tool_choice: Input should be an object"),
    ("types", body(tool_choice={"type": "required"}), "tool_choice: Input tag 'required' found"),
    ("types", body(tools=[{"type": "function"}]), "tools.0: Input tag 'function' found"),
    ("types", body(tools=[{"name": "f"}]), "tools.0.custom.input_schema: Field required"),
    ("types", body(HI, assistant(call(input="{}")), user(result())), "messages.1.content.0.tool_use.input: "),
    ("types", body(user({"type": "text"})), "messages.0.content.0.text.text: Field required"),
    ("ranges", body(temperature=1.5), "temperature: Input should be less than or equal to 1"),
    ("unknown_parameter", body(stream_options={}), "stream_options: Extra inputs are not permitted"),
    ("empty_array", body() | {"messages": []}, "messages: at least one message is required"),
    ("message_role", body(SYSTEM, HI), 'messages: Unexpected role "system".'),
    ("message_role", body(SYSTEM, HI, model=NEW), "messages.0: use the top-level 'system'"),
    ("message_role", body(HI, {"role": "tool", "content": "a"}), 'messages: Unexpected role "tool".'),
    ("content_part", body(user({"type": "image_url"})), "messages.0.content.0: Input tag 'image_url'"),
    ("empty_text", body(user("")), "messages.0: all messages must have non-empty content"),
    ("empty_text", body(HI, assistant(""), HI), "messages.1: all messages must have non-empty content"),
    (
        "empty_text",
        body(HI, assistant(text(""), call()), user(result())),
        "messages: text content blocks must be",
    ),
    ("empty_text", body(user(" \n")), "messages: text content blocks must contain non-whitespace text"),
    ("empty_text", body(user(text(" "))), "messages: text content blocks must contain non-whitespace text"),
    ("empty_text", body(system=[text("")]), "system: text content blocks must be non-empty"),
    ("orphan_tool_message", body(user(result())), "messages.0.content.0: unexpected `tool_use_id`"),
    (
        "orphan_tool_message",
        body(HI, assistant(call()), user(result()), assistant("Done."), user(result())),
        "messages.4.content.0: unexpected `tool_use_id` found in `tool_result` blocks: toolu_1.",
    ),
    (
        "unanswered_tool_call",
        body(HI, assistant(call()), HI),
        "messages.1: `tool_use` ids were found without",
    ),
    ("unanswered_tool_call", body(HI, assistant(call())), "messages.1: `tool_use`"),
    (
        "unanswered_tool_call",
        body(HI, assistant(call()), user(text("Here"), result())),
        "messages.1: `tool_use`",
    ),
    (
        "unanswered_tool_call",
        body(HI, assistant(call("a"), call("b")), user(result("a"))),
        "messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: b. Each",
    ),
    (
        "duplicate_call",
        body(HI, assistant(call(), call()), user(result())),
        "messages.1.content.1: `tool_use` ids",
    ),
    ("duplicate_call", body(HI, assistant(call()), user(result(), result())), "messages.2.content.1: each"),
    (
        "call_id_format",
        body(HI, assistant(call("f:0")), user(result("f:0"))),
        "messages.1.content.0.tool_use.id",
    ),
    ("tool_name", body(tools=[TOOL | {"name": "a.b"}]), "tools.0.custom.name: String should match"),
    ("tool_name", body(tools=[TOOL, TOOL]), "tools: Tool names must be unique."),
    ("tool_schema", body(tools=[TOOL | {"input_schema": {}}]), "tools.0.custom.input_schema.type: Field"),
    (
        "tool_schema",
        body(tools=[TOOL | {"input_schema": CITY | {"anyOf": []}}]),
        "tools.0.custom.input_schema: ",
    ),
    ("prefill", body(HI, assistant("It is ")), "messages: final assistant content cannot end with trailing"),
    ("prefill", body(HI, assistant("{"), model="claude-sonnet-4-6"), "This model does not support assistant"),
    ("cache_control", body(user(*[text("a") | CACHED] * 4), tools=[TOOL | CACHED]), "A maximum of 4 blocks"),
    ("thinking_settings", body(max_tokens=1024, **THINKING), "`max_tokens` must be greater"),
    ("thinking_settings", body(thinking={"type": "enabled", "budget_tokens": 9}), "thinking.enabled.budget"),
    ("thinking_settings", body(temperature=0, **THINKING), "`temperature` may only be set to 1"),
    ("thinking_settings", body(tools=[TOOL], tool_choice={"type": "any"}, **THINKING), "Thinking may not be"),
    (
        "thinking_changed",
        body(HI, assistant(UNSIGNED, text("a")), HI, **THINKING),
        "messages.1.content.0: Invalid",
    ),
    ("model_settings", body(model=NEW, **THINKING), '"thinking.type.enabled" is not supported'),
    ("model_settings", body(thinking={"type": "adaptive"}), "adaptive thinking is not supported"),
    ("model_settings", body(model="claude-sonnet-5", temperature=0), "`temperature` is deprecated"),
    ("model_settings", body(temperature=0, top_p=0.9), "`temperature` and `top_p` cannot both"),
]
ACCEPTED = [
    answered(result(content=[text("a"), image("image/png"), {"type": "not_invented_yet"}])),
    answered({"type": "tool_result", "tool_use_id": "toolu_1", "is_error": False}),
    body(user(image("image/png", "bWFkZSB1cA==")), tool_choice={"type": "auto"}, stop_sequences=["\nEND"]),
    body(tools=[{"type": "mcp_toolset"}], tool_choice={"type": "tool", "name": "f"}),
    body(HI, SYSTEM | {"content": [{"type": "tool_addition"}]}, model=NEW, tool_choice={"type": "any"}),
    asking_for(CLOSED | {"properties": {"type": {"const": OPEN}}}),
    body(HI, HI, assistant("It is")),
    body(assistant("Hello"), HI, assistant("")),
    body(HI, SYSTEM, model=NEW),
    body(HI, assistant(text(" "), call()), user(result(content=""), text("And?"))),
    body(HI, assistant(call("a")), assistant(call("b")), user(result("b")), user(result("a"))),
    body(HI, assistant(text("Hm "), {"type": "server_tool_use", "id": "s"}), model=NEW, tools=[SEARCH]),
    body(user({"type": "not_invented_yet"}), not_invented_yet=1, system=""),
    body(user(result()), thread={"type": "continue"}),
    body(HI, assistant(call()), user(result()), **THINKING),
    body(HI, SYSTEM, assistant("{"), model="a-gateways-name", temperature=0, top_p=0.9),
]


@pytest.mark.parametrize(("check", "payload", "words"), REFUSED)
def test_a_refusal_has_anthropics_words_and_can_be_switched_off(check, payload, words):
    mock = Scripted("Hi")
    reply = mock.send(request(payload))
    error = json.loads(reply.body)["error"]
    assert (reply.status, mock.answer.source, error["type"]) == (400, check, "invalid_request_error")
    assert error["message"].startswith(words)
    lenient = Scripted("Hi", checks={check: False})
    lenient.send(request(payload))
    assert lenient.answer.source != check
    assert Scripted("Hi", checks=False).send(request(payload)).status == 200


@pytest.mark.parametrize("payload", ACCEPTED)
def test_what_is_not_known_to_be_refused_is_accepted(payload):
    assert Scripted("Hi").send(request(payload)).status == 200


def test_a_streamed_text_goes_back_as_the_sdks_object_but_not_with_its_own_key():
    mock = Scripted("Hi")
    block = mock.ask(stream=True).content[0]
    assert mock.ask(HI, assistant(block), HI).stop_reason == "end_turn"
    reply = mock.post(HI, assistant(block.model_dump() | {"parsed_output": None}), HI)
    assert reply.status == 400 and b"messages.1.content.0.text.parsed_output: Extra inputs" in reply.body


def test_every_check_is_tried_here():
    by_the_script = {"version_header", "api_key", "model", "context_window", "thinking_dropped"}
    assert {check for check, _, _ in REFUSED} | by_the_script == set(ANTHROPIC.checks)


@pytest.mark.parametrize(
    ("script", "headers", "status", "words"),
    [
        ({"api_key": "right"}, {"x_api_key": "wrong"}, 401, "invalid x-api-key"),
        ({"api_key": "right"}, {}, 401, "x-api-key header is required"),
        ({"api_key": "right"}, {"x_api_key": "right"}, 200, "Hello"),
        ({"api_key": "right"}, {"authorization": "Bearer right"}, 200, "Hello"),
        ({"models": ["other"]}, {}, 404, "model: claude-haiku-4-5"),
        ({"context_window": 5}, {}, 400, "prompt is too long: 8 tokens > 5 maximum"),
        ({"host": "anthropic"}, {}, 400, "anthropic-version: header is required"),
    ],
)
def test_what_a_script_demands(script, headers, status, words):
    reply = Scripted("Hello", **script).send(request(body(), **headers))
    assert reply.status == status and words in reply.body.decode()


def thought(words):
    return {"type": "thinking", "thinking": words}


TWO_THOUGHTS = {"blocks": [thought("One."), {"type": "redacted_thinking", "data": "x"}, call()]}
THEN_A_CALL = {"reasoning": "Hm.", "tool_calls": [WEATHER]}
THEN_TEXT = {"reasoning": "Hm.", "content": "Yes."}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("reply", "edit", "words"),
    [
        (THEN_A_CALL, lambda b: b, None),
        (THEN_A_CALL, lambda b: [b[0] | {"thinking": "Hm!"}, b[1]], "cannot be modified"),
        (THEN_A_CALL, lambda b: [b[0] | {"signature": "mine"}, b[1]], "Invalid `signature`"),
        (THEN_A_CALL, lambda b: b[1:], "Expected `thinking` or `redacted_thinking`, but found `tool_use`"),
        (THEN_TEXT, lambda b: b[1:], None),
        (THEN_TEXT, lambda b: [b[0] | {"thinking": "Hm!"}, b[1]], "cannot be modified"),
        (TWO_THOUGHTS, lambda b: b, None),
        (TWO_THOUGHTS, lambda b: [b[0], b[2]], "cannot be modified"),
        (TWO_THOUGHTS, lambda b: [b[1], b[0], b[2]], "cannot be modified"),
        ({"tool_calls": [WEATHER]}, lambda b: b, None),
    ],
)
def test_thinking_must_come_back_as_it_was_sent(reply, edit, words, stream):
    mock, fields = Scripted(reply), {"tools": [TOOL], **THINKING}
    blocks = edit(blocks_of(mock.ask(stream=stream, **fields)))
    answer = user(result(blocks[-1]["id"])) if "id" in blocks[-1] else HI
    second = mock.post(HI, assistant(*blocks), answer, **fields)
    assert second.status == 200 if words is None else words in second.body.decode()


@pytest.mark.parametrize("fields", [{}, {"model": "claude-sonnet-5"}])
def test_thinking_without_a_budget_may_be_dropped(fields):
    mock = Scripted(THEN_A_CALL)
    made = blocks_of(mock.ask(**fields))[1]
    assert mock.post(HI, assistant(made), user(result(made["id"])), **fields).status == 200


def test_a_call_id_that_came_with_and_without_thinking_accuses_nobody():
    calling = {"tool_calls": [WEATHER | {"id": "toolu_1"}]}
    mock = Scripted(replies=[calling | {"reasoning": "Hm."}, calling, "Done."])
    assert mock.post(**THINKING).status == mock.post(**THINKING).status == 200
    assert mock.post(HI, assistant(call()), user(result()), **THINKING).status == 200


@pytest.mark.parametrize(
    ("origin", "payload", "check"),
    [
        ("https://api.anthropic.com", body(user("")), "empty_text"),
        ("https://api.anthropic.com", body(HI, assistant(UNSIGNED, text("a")), HI, **THINKING), None),
        ("https://api.deepseek.com", body(user(result())), None),
        ("http://127.0.0.1:9", body(user(result())), "orphan_tool_message"),
        ("http://127.0.0.1:9", body(user("")), None),
        ("http://127.0.0.1:9", body(user(result()), model="llama"), None),
    ],
)
def test_the_sweep_accuses_only_where_the_refusal_is_certain(origin, payload, check):
    answer = certain_refusal(request(payload), f"{origin}/v1/messages")
    assert (answer and answer.source) == check
