"""The Responses API against other people's recordings of it."""

import json
from urllib.parse import urlsplit

import msgspec
import pytest

from mockserver.apis.openai.responses import RESPONSES
from mockserver.apis.openai.responses.parse import options_of
from mockserver.apis.openai.responses.request import ResponsesRequest
from mockserver.core.reply import StreamShape
from tests.mock.helpers import always, chunks_of

# A recording may continue turns that were stored before it began.
WITHOUT_STATE = {"previous_response": False}
NEEDS_SETTING = {"model_not_found": {"models": ["gpt-4o"]}, "context_length_exceeded": {"context_window": 1}}


@pytest.fixture(scope="module")
def exchanges(evidence):
    """What api.openai.com was asked at POST /responses, and what it answered."""
    files = sorted(evidence.glob("responses/*/exchanges.jsonl"))
    sources = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    return [
        each | {"path": source["path"], "request": parsed(each["request"])}
        for source in sources
        for each in source["exchanges"]
        if (each["method"], *urlsplit(each["url"])[1:3]) == ("POST", "api.openai.com", "/v1/responses")
    ]


def parsed(request):
    return json.loads(request) if isinstance(request, str) else request


def answered(exchanges, status):
    return [each for each in exchanges if each["status"] == status]


def is_stream(body):
    return not body.lstrip().startswith("{")


def response_in(body):
    if is_stream(body):
        return [event["response"] for event in chunks_of(body) if "response" in event][-1]
    return json.loads(body)


def ask(responses, exchange, reply="x", **settings):
    mock = responses(always(reply, checks=WITHOUT_STATE, **settings))
    return mock.chat.http.post(mock.url, json=exchange["request"])


def test_no_accepted_request_is_refused(responses, exchanges):
    accepted = answered(exchanges, 200)

    refused = [(each["path"], r.text) for each in accepted if (r := ask(responses, each)).status_code != 200]

    assert len(accepted) > 150
    assert refused == []


def test_each_refusal_is_reproduced_but_that_of_a_linked_file(responses, exchanges):
    missed = []
    for each in answered(exchanges, 400):
        error = json.loads(each["body"])["error"]
        if ask(responses, each, **NEEDS_SETTING.get(error["code"], {})).json()["error"] != error:
            missed.append(error["message"])

    assert len(answered(exchanges, 400)) == 12
    assert [message[:17] for message in missed] == ["The file type you"]


def test_keys_are_in_the_order_of_the_newest_recordings(responses, exchanges):
    as_sent = [each for each in answered(exchanges, 200) if each["body"].startswith("{\n")]
    newest = [each for each in as_sent if '"tool_usage"' in each["body"]]

    assert newest
    for each in newest:
        assert list(ask(responses, each).json()) == list(json.loads(each["body"])), each["path"]


def event_kinds(body):
    """In the order of their first appearance. A keepalive depends on timing alone."""
    return list(dict.fromkeys(event["type"] for event in chunks_of(body) if event["type"] != "keepalive"))


def substance(value):
    """Without what is empty, or made afresh for each reply."""
    if isinstance(value, dict):
        return {k: substance(v) for k, v in value.items() if v and k not in ("id", "encrypted_content")}
    return [substance(each) for each in value] if isinstance(value, list) else value


def encoded_again(exchange):
    draft = RESPONSES.decode(exchange["body"].encode(), is_stream(exchange["body"]))
    options = options_of(msgspec.convert(exchange["request"], ResponsesRequest))
    encoded = RESPONSES.encoder(options, "openai", StreamShape()).encode(draft)
    return (encoded.body or b"".join(event.framed() for event in (*encoded.events, encoded.closing))).decode()


def test_each_reply_decodes_and_encodes_again_to_the_same_items_and_events(exchanges):
    other_items, other_events = [], []
    for each in answered(exchanges, 200):
        real, again, name = each["body"], encoded_again(each), each["path"].rpartition("/")[2]
        if substance(response_in(real)["output"]) != substance(response_in(again)["output"]):
            other_items.append(name)
        if is_stream(real) and event_kinds(real) != event_kinds(again):
            other_events.append(name)

    assert other_items == ["test_openai_responses_verbosity.yaml"]  # here GPT-5 sent no reasoning item
    assert other_events == []
