"""The mock against real recordings of OpenAI and Azure."""

import json
import re
from itertools import groupby
from urllib.parse import urlsplit

import pytest

from mockserver.cassettes import read_cassette
from tests.mock.helpers import always, chunks_of

RECENT = 1731000000  # November 2024: the newest recordings of parallel calls are from then
APPEARED = {"service_tier": 1738000000, "annotations": 1742000000, "obfuscation": 1754400000}


@pytest.fixture(scope="module")
def recorded(evidence):
    folder = evidence / "recordings"
    index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    files = [entry["file"] for entry in index if "note" not in entry]  # a note marks an edited file
    return [
        interaction
        for file in files
        for interaction in read_cassette(folder / file)
        if "/chat/completions" in interaction.url and host_of(interaction) and interaction.request_body
    ]


def host_of(interaction):
    host = urlsplit(interaction.url).hostname or ""
    return "openai" if host == "api.openai.com" else "azure" if host.endswith("azure.com") else None


def resend(mock, interaction):
    return mock.http.post(
        mock.mount.base_url + urlsplit(interaction.url).path, content=interaction.request_body
    )


def test_every_request_that_was_accepted_is_accepted(recorded, mount):
    mock = mount(always("hi"))
    accepted = [interaction for interaction in recorded if interaction.status == 200]
    assert len(accepted) > 40
    assert [(i.label, r.text) for i in accepted if (r := resend(mock, i)).is_error] == []


def test_recorded_validation_errors_are_reproduced(recorded, mount):
    mock = mount(always("hi"))
    refused = [i for i in recorded if i.status == 400 and host_of(i) == "openai"]
    offline = [i for i in refused if b"invalid_image_url" not in i.body]  # that one needs a download
    assert len(offline) >= 3
    assert [resend(mock, i).json() for i in offline] == [json.loads(i.body) for i in offline]


def structure(value):
    """Keys in order, and whether each value is null. Runs of alike items count once."""
    if isinstance(value, dict):
        return [(key, structure(item)) for key, item in value.items()]
    if isinstance(value, list):
        return [shape for shape, _ in groupby(map(structure, value))]
    return value is None


def as_of(created, value):
    """Without the keys that the API did not send yet."""
    if isinstance(value, dict):
        return {key: as_of(created, item) for key, item in value.items() if APPEARED.get(key, 0) < created}
    return [as_of(created, item) for item in value] if isinstance(value, list) else value


def unordered(value):
    return json.loads(json.dumps(value, sort_keys=True))


def kind_and_reply(parts):
    """From a message, or the deltas of a stream."""
    calls = [call for part in parts for call in part.get("tool_calls") or () if call.get("id")]
    if calls:
        scripted = [{"name": call[call["type"]]["name"], "arguments": {"a": "b"}} for call in calls]
        return "parallel" if len(calls) > 1 else "call", {"tool_calls": scripted}
    if any(part.get("refusal") for part in parts):
        return "refusal", {"refusal": "no"}
    return "text", "".join(part.get("content") or "" for part in parts)


def recent(recorded, streamed):
    for interaction in recorded:
        request = json.loads(interaction.request_body)
        special = {"moderation", "audio", "web_search_options", "logprobs", "n"} & {
            k for k in request if request[k]
        }
        if (interaction.status, host_of(interaction), interaction.streamed) != (200, "openai", streamed):
            continue
        text = interaction.body.decode()
        replies = chunks_of(text) if streamed else [json.loads(text)]
        if not special and not re.search("search|audio", request["model"]) and replies[0]["created"] > RECENT:
            yield interaction, replies


def test_plain_replies_have_the_recorded_key_structure(recorded, mount):
    kinds = set()
    for interaction, [real] in recent(recorded, streamed=False):
        kind, reply = kind_and_reply([real["choices"][0]["message"]])
        ours = resend(mount(always(reply)), interaction).json()
        ours, real = as_of(real["created"], [ours, real])
        # Some recorders keep only a sorted tree.
        assert structure(unordered(ours) if list(real) == sorted(real) else ours) == structure(real), (
            interaction.label
        )
        kinds.add(kind)
    assert kinds == {"text", "call", "parallel", "refusal"}


def test_streams_have_the_recorded_sequence_of_key_structures(recorded, mount):
    kinds = set()
    for interaction, real in recent(recorded, streamed=True):
        kind, reply = kind_and_reply([choice["delta"] for chunk in real for choice in chunk["choices"]])
        ours = chunks_of(resend(mount(always(reply)), interaction).text)
        ours, real = as_of(real[0]["created"], [ours, real])
        assert structure(ours) == structure(real), interaction.label
        kinds |= {kind, "usage"} if real[-1].get("usage") else {kind}
    assert kinds >= {"text", "parallel", "refusal", "usage"}  # no recent recording streams a single call
