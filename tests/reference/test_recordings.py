"""The reference on what real hosts sent, beside a plain reading of the same bytes."""

import json

import pytest

from mockserver.cassettes import read_cassette
from reference_impl import AgentError
from tests.reference.helpers import reply_of
from tests.support import NO_EVIDENCE, evidence_folder

FOLDER = evidence_folder()
INDEX = json.loads((FOLDER / "recordings" / "index.json").read_bytes()) if FOLDER else []


def plain_reading(interaction):
    """The error kind that is due, or else the text, the call names and the joined arguments."""
    lines = [line[5:].strip() for line in interaction.body.splitlines() if line.startswith(b"data:")]
    bodies = [
        json.loads(data)
        for data in (lines if interaction.streamed else [interaction.body])
        if data != b"[DONE]"
    ]
    choices = [choice for body in bodies for choice in body.get("choices") or ()]
    messages = [choice.get("delta") or choice.get("message") or {} for choice in choices]
    calls = [call for message in messages for call in message.get("tool_calls") or ()]
    functions = [call["function"] for call in calls if "function" in call]
    contents = [message["content"] for message in messages if message.get("content") is not None]
    if any(choice.get("index") for choice in choices):
        return "multiple_choices"
    if any(choice.get("finish_reason") == "content_filter" for choice in choices):
        return "content_filtered"
    if any("error" in body for body in bodies) or not (contents or functions):
        return "invalid_response"
    parts = [part for each in contents for part in (each if isinstance(each, list) else [{"text": each}])]
    return (
        "".join(part.get("text", "") for part in parts),
        [function["name"] for function in functions if function.get("name")],
        "".join(function.get("arguments") or "" for function in functions),
    )


async def our_reading(host, interaction):
    model = host({"raw": interaction.body.decode(), "headers": {"content-type": interaction.content_type}})
    try:
        reply = await reply_of(model.agent(), interaction.streamed)
    except AgentError as error:
        return error.kind
    calls = getattr(reply, "tool_calls", ())
    return reply.text, [call.name for call in calls], "".join(call.arguments for call in calls)


@pytest.mark.skipif(FOLDER is None, reason=NO_EVIDENCE)
async def test_every_recorded_reply_reads_the_same(host):
    recorded = [each for entry in INDEX for each in read_cassette(FOLDER / "recordings" / entry["file"])]
    replies = [
        each for each in recorded if each.status == 200 and "chat/completions" in each.url and each.body
    ]
    assert len(replies) > 50
    for interaction in replies:
        assert await our_reading(host, interaction) == plain_reading(interaction), interaction.label
