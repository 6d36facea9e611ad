"""The checks on schemas, which tools and outputs share on both APIs."""

import pytest

from mockserver.apis.openai.checks import schemas
from tests.mock.helpers import MODEL, always, tool

STRING = {"type": "string"}
X = "In context=('properties', 'x'),"


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def nested(levels):
    return closed(x=nested(levels - 1) if levels else STRING)


def referring(**siblings):
    return closed(x={"$ref": "#/$defs/A", **siblings}) | {"$defs": {"A": STRING}}


def as_chat_tool(mock, schema, strict):
    return mock.post(tools=[tool("R", parameters=schema, strict=strict)])


def as_chat_output(mock, schema, strict):
    wanted = {"name": "R", "schema": schema, "strict": strict}
    return mock.post(response_format={"type": "json_schema", "json_schema": wanted})


def as_responses_tool(mock, schema, strict):
    return respond(mock, tools=[{"type": "function", "name": "R", "parameters": schema, "strict": strict}])


def as_responses_output(mock, schema, strict):
    return respond(
        mock, text={"format": {"type": "json_schema", "name": "R", "schema": schema, "strict": strict}}
    )


def respond(mock, **fields):
    return mock.http.post(mock.mount.base_url + "/responses", json={"model": MODEL, "input": "hi", **fields})


PLACES = {
    as_chat_tool: ("function", "tools[0].function.parameters", "invalid_function_parameters"),
    as_chat_output: ("response_format", "response_format", None),
    as_responses_tool: ("function", "tools[0].parameters", "invalid_function_parameters"),
    as_responses_output: ("response_format", "text.format.schema", "invalid_json_schema"),
}
NOT_AN_OBJECT = """schema must be a JSON Schema of 'type: "object"', got 'type: "{}"'."""
REFUSED = [
    ("schema", closed(x={"type": "array"}), f"{X} array schema missing items."),
    ("schema", closed() | {"required": None}, "None is not of type 'array'."),
    ("schema", closed(x={"type": "array", "items": []}), "[] is not of type 'object', 'boolean'."),
    ("schema", closed(x={"type": "str"}), "'str' is not valid under any of the given schemas."),
    ("schema", {"type": "array", "items": STRING}, NOT_AN_OBJECT.format("array")),
    ("schema", {"anyOf": [closed()]}, NOT_AN_OBJECT.format("None")),
    ("strict_keyword", closed(x={"oneOf": [STRING]}), f"{X} 'oneOf' is not permitted."),
    ("strict_keyword", closed(x={"allOf": [STRING]}), f"{X} 'allOf' is not permitted."),
    ("strict_keyword", closed(x=STRING | {"format": "uri"}), f"{X} 'uri' is not a valid format."),
    ("strict_keyword", closed(x={"title": "X"}), f"{X} schema must have a 'type' key."),
    (
        "strict_keyword",
        referring(description="d"),
        "context=('properties', 'x'), $ref cannot have keywords {'description'}.",
    ),
    ("strict_keyword", nested(11), "11 levels of nesting exceeds limit of 10."),
    (
        "strict_keyword",
        closed(x={"type": "integer", "enum": list(range(1001))}),
        "Expected at most 1000 enum",
    ),
]
ACCEPTED = [
    closed(x=STRING | {"default": "a", "format": "date-time"}),
    closed(x={"anyOf": [STRING, {"type": "null"}]}, y={"type": ["array", "null"], "items": STRING}),
    closed(items=STRING, oneOf=STRING, type=STRING, required=STRING),  # keywords as the names of properties
    closed(x={"$ref": "#"}),
    referring(),
    nested(10),
]


@pytest.mark.parametrize("send", PLACES)
@pytest.mark.parametrize(("check", "schema", "words"), REFUSED, ids=[row[2][-30:] for row in REFUSED])
def test_a_faulty_schema_is_refused_unless_its_check_is_off(mount, send, check, schema, words):
    mock, strict = mount(always("{}")), check == "strict_keyword"
    error = send(mock, schema, strict).json()["error"]
    what, param, code = PLACES[send]
    assert error["message"].startswith(f"Invalid schema for {what} 'R': {words}")
    assert (error["param"], error["code"], mock.mount.requests[0].source) == (param, code, check)
    assert send(mount(always("{}", checks={check: False})), schema, strict).is_success
    assert send(mount(always("{}", dialect="ollama")), schema, strict).is_success
    assert send(mock, schema, False).is_success == strict


@pytest.mark.parametrize("send", PLACES)
def test_sound_strict_schemas_pass(mount, send):
    mock = mount(always("{}"))
    assert [r.text for schema in ACCEPTED if (r := send(mock, schema, True)).is_error] == []


def test_a_union_at_the_root_of_a_tool(mount):
    message = as_chat_tool(mount(always("hi")), closed() | {"anyOf": [closed()]}, False).json()["error"][
        "message"
    ]
    assert message.endswith("not have 'oneOf'/'anyOf'/'allOf'/'enum'/'const'/'not' at the top level.")


def test_a_tuple_needs_items_only_when_strict(mount):
    mock, schema = mount(always("hi")), closed(x={"type": "array", "prefixItems": [STRING]})
    assert as_chat_tool(mock, schema, False).is_success
    assert "array schema missing items" in as_chat_tool(mock, schema, True).text


def test_a_schema_is_checked_once_whatever_else_changes(mount, monkeypatch):
    seen, violations = [], schemas.violations
    monkeypatch.setattr(schemas, "violations", lambda schema: seen.append(schema) or violations(schema))
    mock, schema = mount(always("hi")), closed(checked_once=STRING)
    for seed in range(3):
        assert mock.post(tools=[tool(parameters=schema)], seed=seed).is_success
    assert as_responses_tool(mock, schema, False).is_success
    assert seen == [schema]


@pytest.mark.parametrize(
    ("fields", "check", "param"),
    [
        ({"tools": [{"type": "function", "name": "f" * 129}]}, "tool_name_length", "tools[0].name"),
        (
            {"text": {"format": {"type": "json_schema", "name": "Page[Item]", "schema": closed()}}},
            "schema_name",
            "text.format.name",
        ),
        (
            {
                "input": [
                    {"type": "function_call", "call_id": "c" * 65, "name": "f", "arguments": "{}"},
                    {"type": "function_call_output", "call_id": "c" * 65, "output": "ok"},
                ]
            },
            "call_id_length",
            "input[0].call_id",
        ),
        ({"reasoning": {"effort": "low"}}, "reasoning_model", "reasoning.effort"),
    ],
)
def test_responses_shares_the_checks_on_names_and_models(mount, fields, check, param):
    assert respond(mount(always("{}")), **fields).json()["error"]["param"] == param
    assert respond(mount(always("{}", checks={check: False})), **fields).is_success


def test_only_openai_and_azure_check_the_ids_of_items(mount):
    twice = [{"id": "x", "role": "user", "content": "hi"}] * 2
    for dialect, status in ("azure", 400), ("groq", 200):
        assert respond(mount(always("hi", dialect=dialect)), input=twice).status_code == status
