"""`output:` gives one structured answer in whichever way the request asks for it."""

import json

import pytest

from tests.mock.helpers import always, tool

CITY = {"city": "Paris", "people": 2}


def schema(**types):
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(types)}


def json_schema(wanted):
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": wanted}}}


FITS = schema(city="string", people="integer")
FINAL, SEARCH = tool("final_result", parameters=FITS), tool("search", parameters=schema(query="string"))
OPEN = tool("log", parameters={"type": "object", "properties": {"city": {"type": "string"}}})
LISTED = schema(response="array") | {"properties": {"response": {"type": "array", "items": {}}}}
NAMED = {"type": "function", "function": {"name": "other"}}
OTHER = tool("other", parameters=FITS)


def said(caller, stream, fields):
    """The name of the tool that was called, or None for text, and the JSON value."""
    if not stream:
        message = caller.ask("in json", **fields).choices[0].message
        if not message.tool_calls:
            return None, json.loads(message.content)
        [call] = message.tool_calls
        return call.function.name, json.loads(call.function.arguments)
    deltas = caller.deltas("in json", **fields)
    calls = [call["function"] for delta in deltas for call in delta.get("tool_calls", [])]
    text = "".join([delta.get("content") or "" for delta in deltas] + [call["arguments"] for call in calls])
    return calls[0]["name"] if calls else None, json.loads(text)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("output", "fields", "expected"),
    [
        (CITY, {}, (None, CITY)),
        (CITY, {"response_format": {"type": "json_object"}}, (None, CITY)),
        (CITY, json_schema(FITS) | {"tools": [FINAL]}, (None, CITY)),
        (CITY, {"tools": [SEARCH, OPEN]}, (None, CITY)),
        (CITY, {"tools": [FINAL], "tool_choice": "none"}, (None, CITY)),
        (CITY, {"tools": [SEARCH, OPEN, FINAL]}, ("final_result", CITY)),
        (CITY, {"tools": [SEARCH, FINAL], "tool_choice": "required"}, ("final_result", CITY)),
        (CITY, {"tools": [FINAL, OTHER], "tool_choice": NAMED}, ("other", CITY)),
        ([1], json_schema(LISTED), (None, {"response": [1]})),
        ([1], {"tools": [tool("f", parameters=LISTED)], "tool_choice": "required"}, ("f", {"response": [1]})),
        ("a", {"tools": [SEARCH]}, (None, "a")),
        (None, {}, (None, None)),
    ],
)
def test_it_takes_the_form_that_the_request_asks_for(mount, stream, output, fields, expected):
    caller = mount(always({"output": output}))
    assert said(caller, stream, fields) == expected and not caller.mount.warnings


def test_one_rule_serves_each_form_in_turn(mount):
    caller = mount(always({"output": CITY}))
    forms = [{"tools": [FINAL]}, json_schema(FITS), {"tools": [OTHER]}, {"tools": [FINAL]}]
    assert [said(caller, False, form)[0] for form in forms] == ["final_result", None, "other", "final_result"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tools": [FINAL, OTHER]}, "fits final_result and other alike"),
        ({"tools": [SEARCH], "tool_choice": "required"}, "search: it has no parameter 'city'"),
        (json_schema(schema(city="string", people="string")), "at output.people"),
    ],
)
def test_an_output_that_cannot_be_placed_says_why(mount, fields, words):
    error = mount(always({"output": CITY})).post(**fields).json()["error"]
    assert error["code"] == "mock_bad_reply" and words in error["message"]


def test_a_demanded_call_wins_over_a_format(mount):
    fields = {"tools": [FINAL], "tool_choice": "required", **json_schema(FITS)}

    assert said(mount(always({"output": CITY})), False, fields) == ("final_result", CITY)
