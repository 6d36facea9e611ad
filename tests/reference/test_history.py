"""A history saved as JSON and restored."""

from pathlib import Path

import pytest

from reference_impl import (
    Conversation,
    ImageMessage,
    InvalidMessageError,
    Message,
    MessageEnvelope,
    MultiModalMessage,
    Role,
    TextMessage,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
    Usage,
    dump_history,
    load_history,
)
from tests.reference.helpers import Bank, calls, updates_of

SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
CALLS = ToolCallMessage(
    [ToolCall("f", '{"x": 1.0}', "a", provider_fields=SIGNED), ToolCall("g", "")],
    "ann",
    "Looking.",
    finish_reason="tool_calls",
    usage=Usage(1, 2, 3),
    provider_fields={"reasoning_content": "Hm."},
)
RESULTS = ToolCallResultMessage([ToolCall("f", '{"x": 1.0}', "a", ""), ToolCall("g", "")], "ann")
PICTURE = ImageMessage(Role.USER, data=b"\x89PNG\xff", media_type="image/png")
EVERY_KIND = [
    TextMessage(Role.SYSTEM, "天气 \x00 \ud83d"),
    TextMessage(Role.ASSISTANT, "", "ann", finish_reason="length", usage=Usage(1, 0, 1)),
    ImageMessage(Role.USER, "https://example.com/cat", "bob"),
    MultiModalMessage(Role.USER, [TextMessage(Role.USER, "See:"), PICTURE], "bob"),
    CALLS,
    RESULTS,
    ToolCallAggregateMessage(CALLS, RESULTS, "ann"),
    MessageEnvelope({"role": "developer", "content": "Be brief."}, "ann"),
]
# What the first release that could save a history wrote for these. It must always load.
STORED = Path(__file__).with_name("history_1.json")


def test_every_kind_of_message_comes_back_whole():
    assert load_history(dump_history(EVERY_KIND)) == EVERY_KIND


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_history_loads_however_it_was_saved(encoding):
    assert load_history(STORED.read_text().replace("\n", "\r\n").encode(encoding)) == EVERY_KIND


async def test_a_restored_conversation_sends_the_same_request(host):
    model = host(calls(pay=[1]), "Paid.", "Bye.", "Bye.")
    first = Conversation(model.agent(Bank().middleware()))
    await first.ask("Pay.")
    second = Conversation(first.agent, load_history(dump_history(first.history)))
    await first.ask("Thanks.")
    await second.ask("Thanks.")
    assert model.bodies[2] == model.bodies[3]


async def test_a_stream_is_saved_as_its_answer(host):
    (answer,) = load_history(dump_history(await updates_of(host("Hello there.").agent())))
    assert (type(answer), answer.text, answer.finish_reason) == (TextMessage, "Hello there.", "stop")


@pytest.mark.parametrize("message", [Message(), MessageEnvelope(object()), "hi"])
def test_what_would_not_come_back_is_not_saved(message):
    with pytest.raises(InvalidMessageError, match="saved"):
        dump_history([message])


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('{"version": 1, "messages": [', "line 1"),
        ('{"version": 2, "messages": []}', r"\$.version"),
        ('{"version": 1, "messages": [{"type": "text", "role": "user"}]}', r"content.*\$.messages\[0\]"),
        ('[{"role": "user", "content": "hi"}]', "dump_history"),
    ],
)
def test_a_broken_history_says_where(text, place):
    with pytest.raises(InvalidMessageError, match=place):
        load_history(text)
