"""The conversation in a failure report."""

import pytest

from mockserver.harness.conversation import conversation
from tests.mock.helpers import WEATHER, always, calling, result, tool, user


@pytest.mark.parametrize("stream", [False, True])
def test_a_tool_loop_shows_each_turn_that_was_sent_and_each_reply(mount, stream):
    mock = mount({"replies": [{"tool_calls": [WEATHER | {"id": "call_1"}]}, "Warm.\nAnd dry."]})
    first = [
        user(
            [
                {"type": "text", "text": "Here?"},
                {"type": "image_url", "image_url": {"url": "https://example.com/a.png"}},
            ]
        )
    ]
    for messages in (first, [*first, calling("call_1"), result("call_1", "75°F")], [result("call_2")]):
        mock.post(messages=messages, tools=[tool()], stream=stream)
    *lines, refusal, last = conversation(mock.mount).splitlines()
    assert lines == [
        "1. POST /v1/chat/completions -> 200 from replies",
        "  > user: Here? (image_url)",
        '  < assistant: get_weather({"city":"Paris"}) [call_1]',
        "2. POST /v1/chat/completions -> 200 from replies",
        "  (earlier turns: 1)",
        "  > assistant: f({}) [call_1]",
        "  > tool [call_1]: 75°F",
        "  < assistant: Warm.",
        "      And dry.",
    ]
    assert "400 rejected: " in refusal and last == "  > tool [call_2]: ok"


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ({"error": {"status": 429, "message": "Slow down"}}, "Slow down"),
        ({"refusal": "No."}, "assistant refuses: No."),
        ({"content": "Half", "finish_reason": "length"}, "(finish reason: length)"),
        ({"pieces": ["a", "b"], "fault": {"end_after": 2}}, "assistant: a\n  < (the stream has no closing"),
        ({"raw": "<html>"}, "< <html>"),
        ("\x1b[2J", "assistant: \\x1b[2J"),
    ],
)
def test_an_odd_reply_is_shown_for_what_it_is(mount, reply, shown):
    mock = mount(always(reply))
    mock.post(stream=True)
    assert shown in conversation(mock.mount)


def test_a_body_without_a_conversation_is_shown_as_it_is(mount, http):
    mock = mount(always("a"))
    http.post(mock.url, content=b"{not json\xff")
    assert conversation(mock.mount).endswith("> {not json\ufffd")


def test_long_traffic_is_shortened_and_says_so(mount):
    mock = mount(always("a"))
    for number in range(12):
        mock.post(messages=[user(f"{number}")] * 30 + [user(f"start{'.' * 100_000}end")])
    text = conversation(mock.mount)
    assert text.startswith("(earlier requests: 2)\n3. POST") and "(earlier turns: 11)" in text
    assert "user: start.." in text and "characters left out" in text and "..end" in text
    assert len(text) < 15_000
