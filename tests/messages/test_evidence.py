"""The mock against real exchanges with Anthropic."""

import json
from itertools import groupby
from urllib.parse import urlsplit

from mockserver.apis.anthropic.messages import MESSAGES
from mockserver.core.reply import StreamShape
from tests.messages.helpers import Scripted, events_of, recorded, request


def sent(exchange):
    return request(exchange["request"], urlsplit(exchange["url"]).path)


def replies(evidence):
    return [e for e in recorded(evidence) if e["status"] == 200 and "count_tokens" not in e["url"]]


def without_defaults(value):
    """Older replies do not say who made a call."""
    if isinstance(value, list):
        return list(map(without_defaults, value))
    if not isinstance(value, dict):
        return value
    return {k: without_defaults(v) for k, v in value.items() if (k, v) != ("caller", {"type": "direct"})}


def outline(stream):
    """Each event but the pings, with the deltas of one kind joined. Citations come anywhere."""
    found = []
    events = [each for each in events_of(stream) if each["type"] != "ping"]
    for kind, run in groupby(events, lambda each: each["type"]):
        run = list(run)
        if kind == "content_block_delta":
            found.append(joined := {})
            for delta in (each["delta"] for each in run):
                (piece,) = (value for key, value in delta.items() if key != "type")
                joined.setdefault(delta["type"], []).append(piece)
            if arguments := "".join(joined.pop("input_json_delta", "")):
                joined["input"] = json.loads(arguments)
        elif kind == "message_delta":
            found.append([run[0]["delta"][key] for key in ("stop_reason", "stop_sequence")])
        else:
            found.append(kind if kind == "message_start" else run)
    return without_defaults(found)


def test_every_accepted_request_is_accepted(evidence):
    mock = Scripted("Hello")
    accepted = [each for each in recorded(evidence) if each["status"] == 200]
    assert [reply.body for each in accepted if (reply := mock.send(sent(each))).status != 200] == []


def test_every_refusal_is_repeated_in_its_words(evidence):
    refused = [each for each in recorded(evidence) if each["status"] != 200]
    assert len(refused) == 5
    for each in refused:
        real = json.loads(each["body"])
        script = {401: {"api_key": "right"}, 404: {"models": ["other"]}}.get(each["status"], {})
        asked = json.loads(each["request"])
        if too_long := "too long" in each["body"]:
            asked["messages"] = [{"role": "user", "content": "word" * 200_000}]
        path = urlsplit(each["url"]).path
        reply = Scripted("Hi", context_window=200_000, **script).send(request(asked, path, x_api_key="wrong"))
        ours = json.loads(reply.body)
        if too_long:
            real["error"]["message"] = real["error"]["message"].replace("3333404", "200007")
        assert (reply.status, ours.keys(), ours["error"]) == (each["status"], real.keys(), real["error"])


def test_every_reply_decodes_and_encodes_to_the_same_blocks_and_events(evidence):
    for each in replies(evidence):
        options, real = MESSAGES.editor.options_of(sent(each)), each["body"].encode()
        draft = MESSAGES.decode(real, options.stream)
        again = MESSAGES.encoder(options, "anthropic", StreamShape()).encode(draft)
        if options.stream:
            ours = b"".join(event.framed() for event in [*again.events, again.closing])
            assert outline(ours) == outline(real)
        else:
            ours, theirs = json.loads(again.body), json.loads(real)
            for key in ("content", "stop_reason", "stop_sequence", "model"):
                assert without_defaults(ours[key]) == without_defaults(theirs[key])


def test_a_reply_has_the_keys_and_headers_of_a_recent_real_one(evidence):
    reply = Scripted("Hello").post()
    ours, names = json.loads(reply.body), {name.decode() for name, _ in reply.headers} - {"date"}
    plain = [
        (json.loads(e["body"]), set(e["headers"])) for e in replies(evidence) if e["body"].startswith("{")
    ]
    assert (list(ours), set(ours["usage"]), names) in [(list(r), set(r["usage"]), h) for r, h in plain]
