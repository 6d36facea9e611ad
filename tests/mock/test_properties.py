"""Seeded property tests: chunking never changes a reply, and no input breaks the mock."""

import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openai.lib.streaming.chat import ChatCompletionStreamState

from mockserver import ScriptError, load_script
from mockserver.apis.openai.chat.request import ChatRequest, Message
from mockserver.apis.openai.hosts import DIALECTS
from mockserver.core.exchange import Request
from mockserver.responders.scripted import ScriptResponder
from mockserver.script import format as script_format
from tests.mock.helpers import USAGE, Caller, always, body, calling, result, tool, user


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )


def some(**optional):
    return st.fixed_dictionaries({}, optional=optional)


TEXT = st.text(st.sampled_from('ab %"\\\n\r\u2028é世🌍\x00') | st.characters(codec="utf-8"), max_size=20)
CALL = st.fixed_dictionaries(
    {"name": st.just("f"), "arguments": TEXT | st.dictionaries(TEXT, TEXT, max_size=2)}
)
SAID = st.builds(
    lambda text, rest: text | rest,
    st.one_of(
        *(
            st.fixed_dictionaries({k: v})
            for k, v in {"content": TEXT, "pieces": st.lists(TEXT), "refusal": TEXT}.items()
        )
    )
    | st.fixed_dictionaries({"tool_calls": st.lists(CALL, min_size=1, max_size=3)}),
    some(reasoning=TEXT, tool_calls=st.lists(CALL, min_size=1, max_size=3)),
)
SHAPE = some(
    piece_size=st.integers(1, 9),
    interleave=st.booleans(),
    write_size=st.integers(90, 400),
    line_ending=st.sampled_from(["lf", "crlf", "cr"]),
)
ASKED = some(n=st.integers(1, 3), stop=TEXT, max_tokens=st.integers(1, 30), logprobs=st.booleans())


def essence(completion):
    return completion.usage, [
        (
            choice.message.content,
            choice.message.refusal,
            getattr(choice.message, "reasoning_content", None) or "",
            [(call.function.name, call.function.arguments) for call in choice.message.tool_calls or ()],
            choice.finish_reason,
            choice.logprobs and (choice.logprobs.content or []),
        )
        for choice in completion.choices
    ]


@seeded(120)
@given(
    reply=SAID | st.fixed_dictionaries({"choices": st.lists(SAID, min_size=1, max_size=2)}),
    shape=SHAPE,
    asked=ASKED,
)
def test_any_stream_reassembles_to_its_plain_form(server, http, reply, shape, asked):
    with server.mount(always(reply, stream=shape)) as mount:
        mock, state = Caller(mount, http), ChatCompletionStreamState()
        for chunk in mock.ask(**asked, **USAGE):
            state.handle_chunk(chunk)
        assert essence(state.current_completion_snapshot) == essence(mock.ask(**asked))


STRUCTS = [value for value in vars(script_format).values() if hasattr(value, "__struct_fields__")]
SCRIPT_KEYS = sorted({key for struct in STRUCTS for key in struct.__struct_fields__})
REQUEST_KEYS = [*ChatRequest.__struct_fields__, *Message.__struct_fields__, "type", "function", "text", "url"]
WORDS = st.sampled_from(
    ["", "user", "tool", "function", "object", "json_schema", "image_url", "data:,é", "o1-mini", "("]
)
SCALARS = st.none() | st.booleans() | st.integers(-1, 3) | st.integers() | st.floats() | WORDS | TEXT


def trees(keys):
    return st.recursive(
        SCALARS,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=3),
        max_leaves=6,
    )


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@st.composite
def mutated(draw, valid, keys):
    """A valid document with a few values replaced or added, which reaches deeper than random data."""
    value = json.loads(json.dumps(valid))
    for _ in range(draw(st.integers(1, 3))):
        parent, key = draw(st.sampled_from(list(places(value))))
        if isinstance(parent, dict) and draw(st.booleans()):
            key = draw(st.sampled_from(keys))
        parent[key] = draw(trees(keys))
    return value


SCHEMA = {
    "type": "object",
    "properties": {"a": {"type": "string"}},
    "required": ["a"],
    "additionalProperties": False,
}
RICH_REQUEST = body(
    messages=[user([{"type": "image_url", "image_url": {"url": "x"}}]), calling("a"), result("a")],
    tools=[tool(strict=True, parameters=SCHEMA)],
    response_format={"type": "json_schema", "json_schema": {"name": "r", "schema": SCHEMA}},
    tool_choice=tool(),
    **USAGE,
)
RICH_REPLIES = [
    {"json": {"a": "b"}, "tool_calls": [{"name": "weather", "resolve": True}], "fault": {"end_after": 1}},
    {"error": {"status": 429, "retry_after": 1, "headers": {"a": "b"}}},
    {"message": {"tool_calls": [{}]}, "events": [{"delta": {}}], "resolve": True},
    {"choices": ["a", {"refusal": "b"}], "stream": {"piece_size": 1}, "usage": {"prompt_tokens": 1}},
]
RICH_SCRIPT = {
    "rules": [{"when": {"user_regex": "x", "body": {"n": 1}}, "reply": "a"}],
    "replies": RICH_REPLIES,
}


def answer(responder, raw):
    return responder.respond(Request("POST", "/v1/chat/completions", "", [], raw))


@seeded(200)
@given(
    raw=mutated(RICH_REQUEST, REQUEST_KEYS).map(lambda value: json.dumps(value).encode())
    | st.binary(max_size=30),
    checks=st.sampled_from([True, False, {"types": False}, {"ranges": False}]),
    dialect=st.sampled_from(list(DIALECTS)),
    key=st.sampled_from(["dialect", "host"]),
)
def test_any_request_is_answered_or_refused(raw, checks, dialect, key):
    responder = ScriptResponder(load_script({**RICH_SCRIPT, "checks": checks, key: dialect}))
    assert answer(responder, raw).status in (200, 400, 422)


@seeded(200)
@given(script=mutated(RICH_SCRIPT, SCRIPT_KEYS), stream=st.booleans())
def test_any_script_is_refused_or_can_be_served(script, stream):
    with suppress(ScriptError):
        responder = ScriptResponder(load_script(script))
        for _ in range(5):
            assert 200 <= answer(responder, json.dumps(body(stream=stream)).encode()).status <= 599


YAML_BITS = [*'\n\t{}[]|é\x00"', "  ", "- ", ", ", "? ", "&a ", "*a", "<<: ", "---", "!!binary ", "!x "]
YAML_BITS += ["rules:", "replies:", "reply: ", "no", "1e9", "\\ud83d"]


@seeded(200)
@given(bits=st.lists(st.sampled_from(YAML_BITS), max_size=14), suffix=st.sampled_from([".yaml", ".json"]))
def test_any_file_loads_or_gets_a_message_that_names_it(tmp_path, bits, suffix):
    file = (tmp_path / "script").with_suffix(suffix)
    file.write_text("".join(bits), encoding="utf-8")
    try:
        load_script(file)
    except ScriptError as error:
        assert str(error).startswith(str(file))
