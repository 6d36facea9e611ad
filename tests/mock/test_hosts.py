"""What each host takes although OpenAI does not, and what it refuses in its own error."""

import json

import pytest

from mockserver.apis.openai.hosts import DIALECTS
from tests.mock.helpers import TIME, WEATHER, always, calling, result, tool, user

GEMINI_3 = "gemini-3-flash-preview"
NINE = "a1B2c3D4e"
THOUGHT = {"role": "assistant", "content": "a", "reasoning_content": "hm"}
SCHEMA_FORMAT = {"type": "json_schema", "json_schema": {"name": "R", "schema": {"type": "object"}}}


def said(*messages, **fields):
    return {"messages": list(messages), **fields}


def one_round(call_id="a", **fields):
    return said(user(), calling(call_id), result(call_id), **fields)


def google(message):
    return [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]


def unknown_to_google(key):
    return google(f'Invalid JSON payload received. Unknown name "{key}": Cannot find field.')


def mistral(message, kind="invalid_request_error", code=None):
    return {"object": "error", "message": message, "type": kind, "param": None, "code": code}


def extra_to_mistral(value, *place):
    detail = {"type": "extra_forbidden", "loc": ["body", *place], "msg": "Extra inputs are not permitted"}
    return mistral({"detail": [detail | {"input": value}]})


def deepseek(message):
    kind = "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": kind}}


UNSIGNED = (
    "Function call is missing a thought_signature in functionCall parts. This is required for tools to work "
    "correctly, and missing thought_signature may lead to degraded model performance. Additional data, "
    "function call `default_api:f` , position 2. Please refer to "
    "https://ai.google.dev/gemini-api/docs/thought-signatures for more details."
)
NOT_SENT_BACK = deepseek("The `reasoning_content` in the thinking mode must be passed back to the API.")
NOT_NINE = "Tool call id was call_1234 but must be a-z, A-Z, 0-9, with a length of 9."
NO_DEVELOPER = (
    "Failed to deserialize the JSON body into the target type: messages[0].role: unknown variant "
    "`developer`, expected one of `system`, `user`, `assistant`, `tool`"
)
GROQ = (
    "'messages.1' : for 'role:assistant' the following must be satisfied"
    "[('messages.1' : property 'reasoning_content' is unsupported)]"
)
NO_TOOLS = "`tools` must not be an empty array. Either provide at least one tool or omit the field entirely."

REFUSED = [
    ("gemini", "thought_signature", one_round(model=GEMINI_3), 400, google(UNSIGNED)),
    ("gemini", "thought_signature", one_round(model=f"models/{GEMINI_3}"), 400, google(UNSIGNED)),
    ("gemini", "host_field", {"frequency_penalty": 0}, 400, unknown_to_google("frequency_penalty")),
    ("gemini", "host_field", {"store": False}, 400, unknown_to_google("store")),
    ("gemini", "host_field", {"top_k": 1}, 400, unknown_to_google("top_k")),
    (
        "mistral",
        "host_field",
        {"max_completion_tokens": 5},
        422,
        extra_to_mistral(5, "max_completion_tokens"),
    ),
    (
        "mistral",
        "host_field",
        said(user(), THOUGHT, user()),
        422,
        extra_to_mistral("hm", "messages", 1, "assistant", "reasoning_content"),
    ),
    (
        "mistral",
        "host_field",
        said(user() | {"name": "al"}),
        422,
        extra_to_mistral("al", "messages", 0, "user", "name"),
    ),
    (
        "mistral",
        "call_id_format",
        one_round("call_1234"),
        400,
        mistral(NOT_NINE, "invalid_function_call", "3280"),
    ),
    ("deepseek", "reasoning_sent_back", one_round(model="deepseek-reasoner"), 400, NOT_SENT_BACK),
    ("deepseek", "reasoning_sent_back", one_round(model="deepseek-v4-pro"), 400, NOT_SENT_BACK),
    ("deepseek", "reasoning_sent_back", one_round(thinking={"type": "enabled"}), 400, NOT_SENT_BACK),
    (
        "deepseek",
        "json_schema_format",
        {"response_format": SCHEMA_FORMAT},
        400,
        deepseek("This response_format type is unavailable now"),
    ),
    ("deepseek", "developer_role", said({"role": "developer", "content": "a"}), 400, deepseek(NO_DEVELOPER)),
    (
        "groq",
        "host_field",
        said(user(), THOUGHT),
        400,
        {"error": {"message": GROQ, "type": "invalid_request_error"}},
    ),
    (
        "vllm",
        "empty_tools",
        {"tools": []},
        400,
        {"error": {"message": NO_TOOLS, "type": "BadRequestError", "param": "tools", "code": 400}},
    ),
]

ACCEPTED = [
    ("gemini", one_round(model="gemini-2.5-pro")),
    ("gemini", said(user(), calling("a"), result("a"), user(), model=GEMINI_3)),
    ("gemini", {"extra_body": {"google": {}}, "frequency_penalty": None}),
    ("mistral", said(user(), calling(NINE), result(NINE) | {"name": "f"}, user(), max_tokens=5)),
    ("deepseek", one_round(model="deepseek-chat")),
    ("deepseek", one_round(model="deepseek-v4-pro", thinking={"type": "disabled"})),
    (
        "deepseek",
        said(user(), calling("a") | {"reasoning_content": ""}, result("a"), model="deepseek-reasoner"),
    ),
    ("groq", said(user(), {"role": "assistant", "content": "a", "reasoning": "hm"}, user())),
    ("openai", {"tools": []}),
]

UNTYPED_CALL = {
    "role": "assistant",
    "tool_calls": [{"id": NINE, "function": {"name": "f", "arguments": "{}"}}],
}
NO_CALLS = said(user(), {"role": "assistant", "content": "a", "tool_calls": []}, user())
LENIENCIES = [
    ("groq", {"tools": [{"type": "browser_search"}]}, "tools[0].type"),
    ("groq", {"tool_choice": "none"}, "tool_choice"),
    ("mistral", {"response_format": {"type": "json_object"}}, "messages"),
    ("deepseek", {"stop": list("abcde")}, "stop"),
    ("mistral", {"tools": [{"function": {"name": "f"}}]}, "tools[0].type"),
    ("mistral", said(user(), UNTYPED_CALL, result(NINE)), "messages[1].tool_calls[0].type"),
    ("mistral", {"tools": [tool()], "tool_choice": "any"}, "tool_choice"),
    ("mistral", NO_CALLS, "messages[1].tool_calls"),
    ("vllm", NO_CALLS, "messages[1].tool_calls"),
    ("openrouter", {"tools": [{"type": "openrouter:web_search"}], "tool_choice": "auto"}, "tools[0].type"),
    (
        "openrouter",
        {"tools": [tool(strict=True, parameters={"type": "object"})]},
        "tools[0].function.parameters",
    ),
]


@pytest.mark.parametrize("key", ["dialect", "host"])
def test_every_request_that_a_host_accepted_is_accepted(evidence, mount, key):
    lines = (evidence / "other-hosts-accepted.jsonl").read_text(encoding="utf-8").splitlines()
    mocks = {name: mount(always("hi", **{key: name})) for name in DIALECTS}
    answers = [(row["path"], mocks[row["host"]].post(**row["request"])) for row in map(json.loads, lines)]
    assert len(answers) >= 110
    assert [(path, answer.text) for path, answer in answers if answer.is_error] == []


@pytest.mark.parametrize(("host", "check", "fields", "status", "error"), REFUSED)
def test_a_host_refuses_in_its_own_error(mount, host, check, fields, status, error):
    mock = mount(always("hi", host=host))
    response = mock.post(**fields)
    assert (response.status_code, response.json()) == (status, error)
    [entry] = mock.mount.requests
    assert (entry.outcome, entry.source) == ("rejected", check)
    for settings in (
        {"dialect": host},
        {"host": host, "checks": {check: False}},
        {"host": host, "checks": False},
    ):
        assert mount(always("hi", **settings)).post(**fields).is_success, settings


@pytest.mark.parametrize(("host", "fields"), ACCEPTED)
def test_what_is_near_a_hosts_refusal_passes(mount, host, fields):
    assert mount(always("hi", host=host)).post(**fields).is_success


@pytest.mark.parametrize(("dialect", "fields", "param"), LENIENCIES)
def test_a_host_takes_what_openai_refuses(mount, dialect, fields, param):
    assert mount(always("hi", dialect=dialect)).post(**fields).is_success
    assert mount(always("hi")).post(**fields).json()["error"]["param"] == param


@pytest.mark.parametrize(
    ("dialect", "fields"),
    [
        ("mistral", said()),
        ("mistral", {"tools": [{}]}),
        ("mistral", {"tools": [tool()], "tool_choice": "sometimes"}),
        ("openrouter", {"tools": [{"type": "fuction"}]}),
    ],
)
def test_a_leniency_leaves_the_rest_of_its_check_on(mount, dialect, fields):
    assert mount(always("hi", dialect=dialect)).post(**fields).status_code == 400


@pytest.mark.parametrize("reasoning", [{}, {"reasoning": "hm"}])
@pytest.mark.parametrize("host", DIALECTS)
def test_a_host_takes_back_what_it_sent(mount, host, reasoning):
    model = {"gemini": GEMINI_3, "deepseek": "deepseek-reasoner"}.get(host, "any")
    mock = mount({"host": host, "replies": [{"tool_calls": [WEATHER, TIME], **reasoning}, "a", "b"]})
    messages = [user()]
    for _ in range(3):
        response = mock.post(model=model, messages=messages)
        assert response.is_success, response.text
        message = response.json()["choices"][0]["message"]
        messages += [message, *([result(call["id"]) for call in message.get("tool_calls", ())] or [user()])]


def test_gemini_3_signs_the_first_of_its_calls(mount):
    mock = mount(always({"tool_calls": [WEATHER, TIME]}, host="gemini"))
    for message in mock.post(model=GEMINI_3).json()["choices"][0]["message"], mock.deltas(model=GEMINI_3)[0]:
        first, second = message["tool_calls"]
        assert first["extra_content"]["google"]["thought_signature"] and "extra_content" not in second
    assert "extra_content" not in mock.post(model="gemini-2.5-pro").text


@pytest.mark.parametrize("stream", [False, True])
def test_deepseek_gives_reasoning_only_where_it_demands_it_back(mount, stream):
    calls, thinking = {"tool_calls": [WEATHER]}, {"thinking": {"type": "enabled"}, "stream": stream}
    mock = mount(always(calls, host="deepseek"))
    assert "reasoning_content" not in mock.post(stream=stream).text
    assert "reasoning_content" in mock.post(**thinking).text
    assert "reasoning_content" not in mount(always(calls, dialect="deepseek")).post(**thinking).text
