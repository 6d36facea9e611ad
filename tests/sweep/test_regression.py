"""A regression script gives the very replies that showed a finding."""

import json
from dataclasses import replace

import pytest
import yaml

from mockserver.core.exchange import Ending, parse_body
from mockserver.core.transcript import reply_turns
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import read_script
from mockserver.sweep.refusals import refused
from mockserver.sweep.regression import script_for
from tests.sweep.exchanges import URLS, recorded, request_to, scripted

CALLS = {"tool_calls": [{"name": "weather", "arguments": {"city": city}} for city in ("Paris", "Oslo")]}
ORPHAN = [{"role": "tool", "tool_call_id": "call_1", "content": "Sunny"}]


def text_for(*exchanges, **options):
    return script_for([(each.api, each.request, each.reply) for each in exchanges], **options)


def responder_for(*exchanges, **options):
    return ScriptResponder(read_script(yaml.safe_load(text_for(*exchanges, **options))))


def body_of(answer):
    return b"".join(data for _, data in answer.pieces)


def asked(question):
    return scripted("chat", f"About {question}", messages=[{"role": "user", "content": question}])


@pytest.mark.parametrize("api", URLS)
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("reply", ["It is 21 °C in Paris.", CALLS])
def test_every_change_comes_back_as_it_was_sent(api, stream, reply):
    exchange = scripted(api, reply, stream=stream)

    for name, changed in ((name, each) for name in exchange.api.changes if (each := exchange.under(name))):
        answer = responder_for(replace(exchange, reply=changed)).respond(exchange.request)
        pieces = [data for _, data in answer.pieces]
        body, headers = b"".join(pieces), dict(answer.headers)
        assert (answer.status, answer.ending) == (changed.status, changed.ending), name
        assert headers[b"content-type"].decode() == changed.content_type, name
        assert headers.get(b"retry-after") == dict(changed.headers).get(b"retry-after"), name
        assert (len(pieces) > 1) == bool(changed.splits), name
        if tree := parse_body(changed.body):
            assert parse_body(body) == tree, name
        elif stream or changed.ending is not Ending.DISCONNECT:
            assert body == changed.body, name


def test_questions_that_are_asked_side_by_side_get_their_own_replies_in_any_order():
    paris, oslo = asked("Paris"), asked("Oslo")
    responder = responder_for(paris, oslo, asked("the time, 12:30:01"))

    for exchange, said in ((oslo, b"Oslo"), (asked("the time, 12:47:55"), b"12:30:01"), (paris, b"Paris")):
        assert said in body_of(responder.respond(exchange.request))


def test_a_request_that_only_another_mock_took_is_answered_unless_that_is_the_finding():
    exchange = replace(asked("Hi"), request=request_to(URLS["chat"], {"model": "gpt-4o", "messages": ORPHAN}))
    refusal = refused("t", exchange.api, exchange.request, exchange.url, exchange.reply, None)

    assert responder_for(exchange).respond(exchange.request).status == 200
    assert responder_for(exchange, refusal=refusal).respond(exchange.request).source == "orphan_tool_message"


@pytest.mark.parametrize("stream", [False, True])
def test_a_script_holds_no_account_and_no_credential_that_the_reply_repeats(stream):
    tool = {
        "type": "mcp",
        "server_label": "s",
        "server_url": "https://mcp.example",
        "authorization": "hunter2",
    }
    exchange = scripted("responses", "Hi", stream=stream)
    response = {"tools": [tool], "output": []}
    body = (f"data: {json.dumps({'response': response})}\n\n" if stream else json.dumps(response)).encode()
    exchange.reply = replace(exchange.reply, body=body, headers=[(b"openai-organization", b"org-mine")])

    text = text_for(exchange)
    assert "server_label" in text and "hunter2" not in text and "org-mine" not in text


def test_every_recorded_exchange_is_answered_by_its_own_script(evidence):
    other = asked("Something else")
    exchanges = [
        each for each in recorded(evidence) if each.reply.status == 200 and len(each.reply.body) < 30_000
    ]

    assert len(exchanges) > 200
    for exchange in exchanges:
        answer = responder_for(other, exchange).respond(exchange.request)
        streamed = bool(exchange.request.body.get("stream"))
        given, real = (exchange.api.decode(body, streamed) for body in (body_of(answer), exchange.reply.body))
        assert (given.id, reply_turns(given)) == (real.id, reply_turns(real)), answer.detail
