"""Each check refuses with the API's status, param, code and wording, and can be switched off."""

import base64

import openai
import pytest

from tests.mock.helpers import always, body, calling, result, tool, user

CLOSED = {"type": "object", "additionalProperties": False}
PNG = "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(20)).decode()


def said(*messages):
    return {"messages": list(messages)}


def parts(*content):
    return said(user(list(content)))


def image(url):
    return {"type": "image_url", "image_url": {"url": url}}


def strict_format(schema):
    return {
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "R", "strict": True, "schema": schema},
        }
    }


REFUSED = [
    (
        "types",
        {"temperature": "hot"},
        "temperature",
        "invalid_type",
        "expected a decimal, but got a string instead.",
    ),
    ("types", {"max_tokens": 1.5}, "max_tokens", "invalid_type", "expected an integer, but got a decimal"),
    ("types", said(user(5)), "messages[0].content", "invalid_type", "one of a string or an array"),
    (
        "types",
        said({"role": "bot", "content": ""}),
        "messages[0].role",
        "invalid_value",
        "Invalid value: 'bot'.",
    ),
    (
        "types",
        parts({"text": "a"}),
        "messages[0].content[0].type",
        "missing_required_parameter",
        "Missing required",
    ),
    (
        "types",
        {"response_format": {"type": "x"}},
        "response_format.type",
        "invalid_value",
        "Invalid value: 'x'. Supported values are: 'json_object', 'json_schema', and 'text'.",
    ),
    (
        "types",
        {"tools": [{"type": "function", "name": "f"}]},
        "tools[0].function",
        "missing_required_parameter",
        "",
    ),
    (
        "types",
        said(user(), {"role": "tool", "content": ""}),
        "messages[1].tool_call_id",
        "missing_required_parameter",
        "",
    ),
    ("types", {"model": ""}, None, None, "you must provide a model parameter"),
    (
        "ranges",
        {"temperature": 2.5},
        "temperature",
        "decimal_above_max_value",
        "a value <= 2, but got 2.5 instead.",
    ),
    ("ranges", {"n": 0}, "n", "integer_below_min_value", "Expected a value >= 1, but got 0 instead."),
    (
        "ranges",
        {"tools": [tool()] * 129},
        "tools",
        "array_above_max_length",
        "Expected an array with maximum length 128, but got an array with length 129 instead.",
    ),
    ("ranges", {"n": 500.0}, "n", "integer_above_max_value", "Expected a value <= 128, but got 500 instead."),
    ("ranges", {"max_tokens": -5.0}, "max_tokens", "integer_below_min_value", "but got -5 instead."),
    ("output_limit", {"max_tokens": 32000}, "max_tokens", None, "supports at most 16384 completion tokens"),
    (
        "tool_name_length",
        {"tools": [tool("f" * 129)]},
        "tools[0].function.name",
        "string_above_max_length",
        "maximum length 128, but got a string with length 129 instead.",
    ),
    (
        "call_id_length",
        said(calling("c" * 65), result("c" * 65)),
        "messages[0].tool_calls[0].id",
        "string_above_max_length",
        "maximum length 64",
    ),
    (
        "schema_name",
        {"response_format": {"type": "json_schema", "json_schema": {"name": "Page[Item]"}}},
        "response_format.json_schema.name",
        "invalid_value",
        "string does not match pattern",
    ),
    (
        "image_part",
        parts({"type": "image_url", "image_url": PNG}),
        "messages[0].content[0].image_url",
        "invalid_type",
        "expected an object, but got a string instead.",
    ),
    (
        "image_part",
        said({"role": "assistant", "content": [image(PNG)]}),
        "messages[0]",
        "invalid_value",
        "Image URLs are only allowed for messages with role 'user'",
    ),
    (
        "tool_choice",
        {"tools": [tool()], "tool_choice": {"type": "function", "name": "get_weather"}},
        "tool_choice.function",
        "missing_required_parameter",
        "Missing required parameter: 'tool_choice.function'.",
    ),
    ("unknown_parameter", {"top_k": 1}, None, None, "Unrecognized request argument supplied: top_k"),
    ("empty_array", said(), "messages", "empty_array", "Invalid 'messages': empty array."),
    ("empty_array", {"functions": []}, "functions", "empty_array", "minimum length 1"),
    ("empty_array", said({**calling(), "content": "a"}), "messages[0].tool_calls", "empty_array", ""),
    ("orphan_tool_message", said(user(), result("a")), "messages.[1].role", None, "a preceeding message"),
    (
        "orphan_tool_message",
        said(calling("a"), result("a"), user(), result("a")),
        "messages.[3].role",
        None,
        "",
    ),
    (
        "orphan_tool_message",
        said(calling("a"), result("a"), result("b")),
        "messages.[2].tool_call_id",
        None,
        "'b' not found",
    ),
    (
        "unanswered_tool_call",
        said(calling("a", "b", "c"), result("b"), user()),
        "messages.[2].role",
        None,
        "messages: a, c",
    ),
    (
        "unanswered_tool_call",
        said(user(), calling("a")),
        "messages.[1].role",
        None,
        "must be followed by tool",
    ),
    ("null_content", said(user(None)), "messages.[0].content", None, "expected a string, got null."),
    ("null_content", said({"role": "assistant"}), "messages.[0].content", None, ""),
    (
        "message_name",
        said({**user(), "name": "a b"}),
        "messages[0].name",
        "invalid_value",
        r"'^[^\s<|\\/>]+$'",
    ),
    ("content_part", parts({"type": "input_text"}), "messages[0].content[0].type", "invalid_value", ""),
    ("image_format", parts(image("data:image/png;base64,AAAA")), None, "invalid_image_format", "has of one"),
    (
        "tool_name",
        {"tools": [tool(), tool("a.b")]},
        "tools[1].function.name",
        "invalid_value",
        "^[a-zA-Z0-9_-]+$",
    ),
    ("tool_name", {"tools": [tool("a\n")]}, "tools[0].function.name", "invalid_value", ""),
    (
        "json_word",
        {"response_format": {"type": "json_object"}},
        "messages",
        None,
        "the word 'json' in some form",
    ),
    (
        "strict_schema",
        {"tools": [tool("f", strict=True, parameters={"type": "object"})]},
        "tools[0].function.parameters",
        "invalid_function_parameters",
        "Invalid schema for function 'f': In context=(), 'additionalProperties'",
    ),
    (
        "strict_schema",
        strict_format({**CLOSED, "properties": {"x": {"type": "string"}}}),
        "response_format",
        None,
        "Missing 'x'.",
    ),
    (
        "strict_schema",
        strict_format({**CLOSED, "required": ["x"], "properties": {"x": {"type": "object"}}}),
        "response_format",
        None,
        "response_format 'R': In context=('properties', 'x'), ",
    ),
    (
        "dependent_option",
        {"stream_options": {}},
        "stream_options",
        None,
        "only allowed when 'stream' is enabled",
    ),
    (
        "dependent_option",
        {"tool_choice": "none"},
        "tool_choice",
        None,
        "only allowed when 'tools' are specified",
    ),
    ("dependent_option", {"parallel_tool_calls": False}, "parallel_tool_calls", None, ""),
    ("dependent_option", {"top_logprobs": 1}, "top_logprobs", None, ""),
    (
        "reasoning_model",
        {"model": "o3", "max_tokens": 5},
        "max_tokens",
        "unsupported_parameter",
        "'max_completion_tokens'",
    ),
    ("reasoning_model", {"model": "gpt-5-mini-2025-08-07", "stop": "a"}, "stop", "unsupported_parameter", ""),
    (
        "reasoning_model",
        {"model": "gpt-5", "temperature": 0},
        "temperature",
        "unsupported_value",
        "support 0 with",
    ),
    (
        "reasoning_model",
        {"model": "o1-mini", **said({"role": "system", "content": ""})},
        "messages[0].role",
        "unsupported_value",
        "does not support 'system' with this model.",
    ),
    (
        "reasoning_model",
        {"model": "gpt-5-mini", **parts({"type": "input_audio"})},
        "messages[0]",
        "invalid_value",
        "",
    ),
    ("web_search", {"web_search_options": {}}, "web_search_options", None, "not supported with this model"),
]
ACCEPTED = [
    said(user(), {"role": "assistant", "content": "", "annotations": [], "parsed": None}),
    said(user("Answer in JSON")) | {"response_format": {"type": "json_object"}},
    said(calling("x", "y"), result("y") | {"name": "f"}, result("x", [image(PNG)])),
    said(user(""), {"role": "system", "content": "late"}, {**user(), "name": "José.Ñ"}),
    said({"role": "assistant", "refusal": "no"}, {"role": "assistant", "audio": {"id": "a"}}),
    {"tools": []},
    {"tools": [], "tool_choice": "auto"},
    {"tools": [tool("f" * 128)], "tool_choice": {"type": "function", "function": {"name": "absent"}}},
    said(calling("c" * 64), result("c" * 64)),
    {"stop": [], "response_format": None, "tool_choice": None, "tools": None, "max_tokens": 100.0},
    {"tools": [tool(description="d" * 2000, parameters={"type": "object"})]},
    {"model": "gpt-5-chat-latest", "max_tokens": 5, "temperature": 0},
    {"model": "gpt-5", "stop": [], "temperature": 1},
    {"model": "any/thing:else", "web_search_options": {}},
    strict_format(
        {
            **CLOSED,
            "required": ["type"],
            "properties": {"type": {"type": "string", "default": {"type": "object"}}},
        }
    ),
]


@pytest.mark.parametrize(
    ("check", "fields", "param", "code", "words"), REFUSED, ids=[row[0] for row in REFUSED]
)
def test_a_fault_is_refused_unless_its_check_is_off(mount, check, fields, param, code, words):
    mock = mount(always("hi"))
    with pytest.raises(openai.BadRequestError) as caught:
        mock.ask(extra_body=fields)
    error = caught.value
    assert (error.type, error.param, error.code) == ("invalid_request_error", param, code)
    assert words in error.body["message"]
    [entry] = mock.mount.requests
    assert (entry.outcome, entry.source, entry.detail) == ("rejected", check, error.body["message"])
    for checks in ({check: False}, False):
        assert mount(always("hi", checks=checks)).text(extra_body=fields) == "hi"


@pytest.mark.parametrize("fields", ACCEPTED)
def test_odd_requests_that_the_api_accepts_pass(mount, fields):
    assert mount(always("hi")).text(extra_body=fields) == "hi"


def test_an_empty_list_of_tools_is_refused_on_demand(mount):
    error = mount(always("hi", checks={"empty_tools": True})).post(tools=[]).json()["error"]
    assert (error["param"], error["code"]) == ("tools", "empty_array")


def test_switching_one_check_off_leaves_the_others_on(mount):
    mock = mount(always("hi", checks={"ranges": False}))
    assert mock.post(temperature=9, seed="x").json()["error"]["param"] == "seed"


def test_a_refused_request_spends_no_reply_and_is_never_a_stream(mount):
    mock = mount({"replies": ["first"]})
    response = mock.post(stream=True, n=0)
    assert response.headers["content-type"] == "application/json"
    assert response.text.startswith('{\n  "error": {\n    "message"')
    assert mock.text() == "first"


@pytest.mark.parametrize("raw", [b"", b"{", b"[]", b"null", b'{"messages": "\xff"}', b'{"a": "\\ud83d"}'])
def test_a_body_that_is_not_a_json_object(mount, http, raw):
    response = http.post(mount(always("hi", checks=False)).url, content=raw)
    assert response.status_code == 400 and "could not parse the JSON body" in response.text


@pytest.mark.parametrize(
    ("key", "echo"), [("short-key", "short-key"), ("sk-0123456789abcdef", "sk-01234*******cdef")]
)
def test_a_demanded_key(mount, http, key, echo):
    mock = mount(always("hi", api_key="right"))
    with pytest.raises(openai.AuthenticationError) as caught:
        mock.sdk.with_options(api_key=key).chat.completions.create(**body())
    response = caught.value.response
    assert caught.value.code == "invalid_api_key" and f"provided: {echo}. You" in response.text
    assert response.text.startswith('{\n    "error"') and "openai-version" not in response.headers
    assert echo not in str(mock.mount.requests[0].to_json()) + str(mock.mount.problems)
    assert "You didn't provide an API key" in mock.post().text
    assert http.post(mock.url, json=body(), headers={"authorization": "Bearer right"}).is_success


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("x", "`x` does not exist"),
        ("gpt-3.5-turbo-0613", "deprecated"),
    ],
)
def test_limited_models(mount, model, words):
    with pytest.raises(openai.NotFoundError, match=words):
        mount(always("hi", models=["a"])).ask(model=model)
    assert mount(always("hi")).text(model=model) == "hi"


def test_a_context_window(mount):
    mock = mount(always("hi", context_window=20))
    assert mock.text("abcd" * 13) == "hi"
    error = mock.post("abcd" * 14).json()["error"]
    assert error["code"] == "context_length_exceeded" and "resulted in 21 tokens." in error["message"]
    assert "in the functions)" in mock.post("abcd" * 13, tools=[tool()]).text
