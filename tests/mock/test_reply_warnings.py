"""Replies that no model would give are served, with a warning."""

import pytest

from tests.mock.helpers import TIME, WEATHER, always, tool

CITY = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}
BOTH = [tool("get_weather"), tool("get_time")]
NUMBER = WEATHER | {"arguments": {"city": 7}}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("calls", "odd", "plausible", "words"),
    [
        ([WEATHER], {}, {"tools": BOTH}, "offers no tools"),
        ([WEATHER], {"tools": BOTH[1:]}, {"tools": BOTH}, "offers get_time"),
        ([WEATHER], {"tools": BOTH, "tool_choice": "none"}, {"tool_choice": "auto"}, "tool_choice is 'none'"),
        ([WEATHER], {"tools": BOTH, "tool_choice": BOTH[1]}, {"tool_choice": BOTH[0]}, "names get_time"),
        (
            [WEATHER, TIME],
            {"tools": BOTH, "parallel_tool_calls": False},
            {"parallel_tool_calls": True},
            "makes 2 calls",
        ),
        (
            [NUMBER],
            {"tools": [tool(parameters=CITY, strict=True)]},
            {"tools": [tool(parameters=CITY)]},
            "at arguments.city",
        ),
    ],
)
def test_each_kind_is_served_and_warned_of_unless_intended(mount, stream, calls, odd, plausible, words):
    mock = mount(always({"tool_calls": calls}))
    for fields in (odd | plausible, odd, odd | plausible):
        assert "get_weather" in mock.post(stream=stream, **fields).text
    [warning] = mock.mount.warnings
    assert words in warning and mock.mount.requests[1].warnings == (warning,)

    intended = mount(always({"tool_calls": calls, "intended": True}))
    assert intended.post(stream=stream, **odd).is_success and intended.mount.warnings == []


@pytest.mark.parametrize("stream", [False, True])
def test_a_hosted_tool_must_be_offered(responses, stream):
    mock = responses(always({"items": [{"type": "web_search_call"}, {"content": "Wet."}]}))

    mock.post(tools=[{"type": "web_search_preview"}], tool_choice="required", stream=stream)
    assert mock.chat.mount.warnings == []
    mock.post(stream=stream)
    (warning,) = mock.chat.mount.warnings
    assert "uses the hosted tool web_search, but the request offers no tools" in warning
