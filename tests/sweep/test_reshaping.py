"""Variations and faults on a reply's bytes, with the real SDK reading the result."""

import json
import random
from collections import Counter
from dataclasses import replace

import openai
import pytest

from mockserver.apis import APIS, all_changes
from mockserver.apis.damage import REFUSAL
from mockserver.apis.reshaping import reshape
from mockserver.core.change import Fault, HttpReply
from mockserver.core.event_stream import events_in
from mockserver.core.exchange import Ending
from tests.sweep.exchanges import CITY, URLS, Exchange, Said, asking, recorded, request_to, scripted

TEXT = "It is sunny in Paris, at 21 °C."
LEFT = "It is sunny in"
CALLS = {
    "tool_calls": [{"name": "weather", "arguments": f'{{"city":"{city}"}}'} for city in ("Paris", "Oslo")]
}
PARIS, OSLO = ("weather", '{"city":"Paris"}'), ("weather", '{"city":"Oslo"}')
PA = ("weather", '{"city":"Pa')
SCHEMA = {"name": "place", "schema": CITY}
STRUCTURED = {
    "chat": {"response_format": {"type": "json_schema", "json_schema": SCHEMA}},
    "responses": {"text": {"format": {"type": "json_schema", **SCHEMA}}},
}
LONGEST = 60_000
STATUSES = {"rate-limit": 429, "server-error": 500, "unavailable": 503, "prompt-too-long": 400}
each_api = pytest.mark.parametrize("api", URLS)
each_form = pytest.mark.parametrize("stream", [False, True])


def faults_of(exchange):
    return [name for name, change in exchange.api.changes.items() if isinstance(change, Fault)]


def variations_of(exchange):
    return [name for name in exchange.api.changes if name not in faults_of(exchange)]


@each_api
@each_form
@pytest.mark.parametrize(
    ("name", "reply", "said", "control"),
    [
        ("cut-text", TEXT, Said(LEFT, [], None), Said(LEFT, [], "stop")),
        ("stall", TEXT, Said(LEFT, [], None), Said(LEFT, [], "stop")),
        ("length-text", TEXT, Said(LEFT, [], "length"), Said(LEFT, [], "stop")),
        ("content-filter", TEXT, Said(LEFT, [], "content_filter"), Said(LEFT, [], "stop")),
        ("cut-between-calls", CALLS, Said("", [PARIS], None), Said("", [PARIS], "tool_calls")),
        (
            "cut-arguments",
            CALLS,
            Said("", [PA], None),
            Said("", [("weather", '{"city":"Pa"}')], "tool_calls"),
        ),
        (
            "length-arguments",
            CALLS,
            Said("", [PA], "length"),
            Said("", [("weather", '{"city":"Pa"}')], "tool_calls"),
        ),
        (
            "broken-arguments",
            CALLS,
            Said("", [PA, OSLO], "tool_calls"),
            Said("", [("weather", '{"city":"Pa"}'), OSLO], "tool_calls"),
        ),
        ("missing-argument", CALLS, Said("", [("weather", "{}"), OSLO], "tool_calls"), Said("", [], "stop")),
        (
            "unknown-tool",
            CALLS,
            Said("", [("lookup_information", PARIS[1]), OSLO], "tool_calls"),
            Said("", [], "stop"),
        ),
    ],
)
def test_what_the_sdk_reads_under_a_fault_and_under_its_control(api, stream, name, reply, said, control):
    exchange = scripted(api, reply, stream=stream)

    if said.finish is None and not stream:
        assert (exchange.under(name), exchange.controls(name)) == (None, [])
        return
    assert exchange.read(exchange.under(name)) == said
    assert exchange.read(exchange.controls(name)[0].reply) == control
    assert exchange.under(name).ending is (Ending.HANG if name == "stall" else Ending.COMPLETE)


@each_api
@each_form
@pytest.mark.parametrize("name", STATUSES)
def test_an_error_status_makes_the_sdk_raise_with_a_sign_of_the_fault(api, stream, name):
    exchange = scripted(api, CALLS, stream=stream)
    fault = exchange.api.changes[name]

    with pytest.raises(openai.APIStatusError) as raised:
        exchange.read(exchange.under(name))
    assert raised.value.status_code == STATUSES[name]
    assert (raised.value.code or raised.value.type) in fault.signs
    assert raised.value.response.headers.get("retry-after") == ("2" if name == "rate-limit" else None)
    assert (fault.retry == "wrong") == (name == "prompt-too-long")
    assert exchange.read(exchange.controls(name)[0].reply) == Said("", [], "stop")


def test_an_error_has_the_form_of_the_host_that_the_app_names():
    exchange = scripted("chat", TEXT)
    exchange.request = request_to("https://api.mistral.ai/v1/chat/completions", exchange.request.raw)

    assert json.loads(exchange.under("server-error").body)["object"] == "error"


@pytest.mark.parametrize(("host", "kind"), [("api.mistral.ai", list), ("ollama.com", str)])
def test_a_host_that_also_sends_whole_calls_is_not_given_mistrals_list_of_content(host, kind):
    exchange = scripted("chat", {"content": TEXT, "reasoning": "Let me see."})
    exchange.request = request_to(f"https://{host}/v1/chat/completions", exchange.request.raw)

    assert type(json.loads(exchange.under("mistral").body)["choices"][0]["message"]["content"]) is kind


def test_the_wait_in_the_header_follows_the_fault():
    exchange = scripted("chat", TEXT)
    fault = replace(exchange.api.changes["rate-limit"], retry_after=20)

    assert (b"retry-after", b"20") in reshape(exchange.api, exchange.request, exchange.reply, fault).headers


@each_api
@each_form
@pytest.mark.parametrize("reply", [TEXT, CALLS])
def test_a_severed_reply_stops_short(api, stream, reply):
    exchange = scripted(api, reply, stream=stream)
    severed = exchange.under("disconnect")

    assert severed.ending is Ending.DISCONNECT
    assert not stream or exchange.read(severed).finish is None
    assert 0 < len(severed.body) < len(exchange.reply.body)


@each_api
def test_an_error_event_makes_the_sdk_raise(api):
    exchange = scripted(api, TEXT, stream=True)

    with pytest.raises(openai.APIError, match="The server had an error"):
        exchange.read(exchange.under("error-event"))


def test_on_responses_the_error_is_nested_and_the_response_then_fails():
    events = events_in(scripted("responses", TEXT, stream=True).under("error-event").body)
    error, failed = (event.json for event in events[-2:])

    assert [event.name for event in events[-2:]] == ["error", "response.failed"]
    assert error["error"].keys() == {"type", "code", "message", "param"}
    assert (failed["response"]["status"], failed["response"]["id"]) == (
        "failed",
        events[0].json["response"]["id"],
    )
    assert [event.json["sequence_number"] for event in events] == list(range(len(events)))


@each_api
@each_form
def test_a_refusal_comes_only_where_structured_output_was_asked_for(api, stream):
    exchange = scripted(api, '{"city":"Paris"}', stream=stream, **STRUCTURED[api])

    assert exchange.read(exchange.under("refusal")) == Said("", [], "stop", REFUSAL)
    assert scripted(api, TEXT, stream=stream).under("refusal") is None


@pytest.mark.parametrize(
    ("api", "keys", "ruled_out"),
    [
        ("chat", {"strict": None}, set()),
        ("chat", {"strict": True}, {"broken-arguments", "missing-argument", "unknown-tool"}),
        ("responses", {"strict": None}, {"broken-arguments", "missing-argument", "unknown-tool"}),
        ("chat", {"tool_choice": "required"}, {"unknown-tool"}),
        ("responses", {"tool_choice": {"type": "function", "name": "weather"}}, {"unknown-tool"}),
        ("responses", {"truncation": "auto"}, {"prompt-too-long"}),
    ],
)
def test_a_fault_is_not_sent_where_the_request_rules_it_out(api, keys, ruled_out):
    free, bound = scripted(api, CALLS), scripted(api, CALLS, **keys)

    assert {name for name in faults_of(free) if free.under(name) and not bound.under(name)} == ruled_out


def test_a_model_that_never_reasons_is_given_no_reasoning():
    assert scripted("responses", TEXT, model="gpt-4o").under("reasoning-first") is None
    assert scripted("responses", TEXT, model="gpt-5.4").under("reasoning-first")


@each_api
@pytest.mark.parametrize(
    "reply",
    [
        {"error": 500},
        {"content": TEXT, "finish_reason": "length"},
        *({"content": TEXT, "fault": {key: 4}} for key in ("end_after", "error_after", "malformed_after")),
    ],
)
def test_a_failure_that_the_test_scripted_is_left_as_it_is(api, reply):
    exchange = scripted(api, reply, stream=True)

    assert [name for name in exchange.api.changes if exchange.under(name)] == []


def test_the_first_control_of_a_cut_lacks_the_usage_as_the_cut_does():
    exchange = scripted("chat", TEXT, stream=True, stream_options={"include_usage": True})

    counted = [b"total_tokens" in control.reply.body for control in exchange.controls("cut-text")]
    assert counted[:2] == [False, True]
    assert b"total_tokens" not in exchange.under("cut-text").body


@each_api
@each_form
@pytest.mark.parametrize("reply", [TEXT, CALLS])
def test_every_change_keeps_ids_and_unknown_keys(api, stream, reply):
    exchange = scripted(api, reply, stream=stream)
    marked = exchange.reply.body.replace(b'"model":', b'"x_own":[1.5],"model":')
    exchange.reply = replace(exchange.reply, body=marked)
    reply_id = exchange.api.decode(marked, stream).id.encode()

    for name in exchange.api.changes.keys() - {*STATUSES, "disconnect"}:
        if changed := exchange.under(name):
            assert reply_id in changed.body and b'"x_own":[1.5]' in changed.body.replace(b" ", b""), name
            assert b"slot" not in changed.body, name
            assert b"content-length" not in dict(changed.headers)


def test_events_that_a_change_does_not_touch_keep_their_bytes():
    def event(number, delta, finish=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        return f": ping\r\nid: {number}\r\ndata: {json.dumps(chunk)}\r\n\r\n".encode()

    events = [event(1, {"content": "Oné "}), event(2, {"content": "two three four"}), event(3, {}, "stop")]
    exchange = scripted("chat", TEXT, stream=True)
    exchange.reply = HttpReply(200, [], b"".join(events))

    first, second = (each.raw for each in events_in(exchange.under("cut-text").body))
    assert first == events[0]
    assert second.startswith(b": ping\r\nid: 2\r\ndata: ") and second.endswith(b"\r\n\r\n")


@pytest.mark.parametrize(
    ("api", "stream", "body"),
    [
        ("chat", False, json.dumps({"choices": [{"message": {"content": TEXT}}]})),
        (
            "chat",
            True,
            f"data: {json.dumps({'choices': [{'delta': {'content': TEXT}}]})}\n\ndata: [DONE]\n\n",
        ),
        (
            "responses",
            False,
            json.dumps({"output": [{"type": "message", "content": [{"type": "output_text", "text": TEXT}]}]}),
        ),
    ],
)
def test_a_hand_written_reply_with_only_its_text_is_changed_too(api, stream, body):
    request = request_to(URLS[api], asking(api, stream=stream))
    exchange = Exchange(URLS[api], request, HttpReply(200, [], body.encode()))

    assert exchange.read(exchange.under("length-text")) == Said(LEFT, [], "length")
    assert exchange.read(exchange.controls("length-text")[0].reply) == Said(LEFT, [], "stop")
    assert api != "chat" or exchange.read(exchange.under("azure")).finish == "stop"
    for changed in filter(None, map(exchange.under, variations_of(exchange))):
        assert exchange.read(changed).text == TEXT and b"slot" not in changed.body


def test_split_bytes_ends_a_read_inside_a_character():
    exchange = scripted("chat", TEXT, stream=True)
    pieces = [data for _, data in exchange.under("split-bytes").pieces]

    assert b"".join(pieces) == exchange.reply.body
    assert all(pieces) and any(piece.endswith(b"\xc2") for piece in pieces)


def test_a_name_is_a_variation_or_a_fault_on_every_api():
    assert all(len({type(each) for each in changes}) == 1 for changes in all_changes().values())
    assert all(name == change.name for api in APIS for name, change in api.changes.items())


def spoilt(value, chance):
    """The same JSON, with a value here and there taken out or made another kind."""
    if chance.random() < 0.02:
        return chance.choice([None, 0, -3, 7, True, "", "x", [], [1], [{}], {}, {"a": []}])
    if isinstance(value, dict):
        return {key: spoilt(item, chance) for key, item in value.items() if chance.random() > 0.02}
    return [spoilt(item, chance) for item in value] if isinstance(value, list) else value


def odd_copy(exchange, chance):
    body = exchange.reply.body
    if exchange.request.body["stream"]:
        events = [each for each in events_in(body) if chance.random() > 0.05]
        data = [json.dumps(spoilt(each.json, chance)).encode() if each.json else each.data for each in events]
        body = b"".join(b"data: %s\n\n" % each for each in data)
    else:
        body = json.dumps(spoilt(json.loads(body), chance)).encode()
    if chance.random() < 0.1:
        body = body[: chance.randrange(len(body))] + chance.randbytes(3)
    request = request_to(exchange.url, spoilt(exchange.request.body, chance))
    return Exchange(exchange.url, request, replace(exchange.reply, body=body))


@each_api
@each_form
def test_odd_bytes_never_raise(api, stream):
    chance, applied = random.Random(1), 0
    sources = [scripted(api, reply, stream=stream, **STRUCTURED[api]) for reply in ("Hi there", CALLS)]
    for _ in range(15):
        odd = odd_copy(chance.choice(sources), chance)
        applied += sum(odd.under(name) is not None for name in odd.api.changes)
        for name in faults_of(odd):
            odd.controls(name)
    assert applied > 15


@pytest.fixture(scope="module")
def healthy(evidence):
    """The real replies that finish properly. The SDK reads slowly, so the longest are left out."""
    whole = [
        each for each in recorded(evidence) if each.reply.status == 200 and len(each.reply.body) < LONGEST
    ]
    return [each for each in whole if each.under("server-error")]


def test_on_real_recordings_a_variation_keeps_the_meaning(healthy):
    applied = Counter()
    for exchange in healthy:
        usual = exchange.read()
        for name in variations_of(exchange):
            if changed := exchange.under(name):
                said = exchange.read(changed)
                assert (said.text, said.calls, said.refusal) == (usual.text, usual.calls, usual.refusal), name
                applied[name] += 1
    assert applied.keys() == {name for each in healthy for name in variations_of(each)}


def test_on_real_recordings_a_fault_damages_the_reply_and_its_controls_are_healthy(healthy):
    applied = Counter()
    for exchange in healthy:
        usual = exchange.read()
        for name in set(faults_of(exchange)) - {*STATUSES, "stall", "disconnect"}:
            if (damaged := exchange.under(name)) is None:
                continue
            applied[name] += 1
            if name == "error-event":
                with pytest.raises(openai.APIError):
                    exchange.read(damaged)
                continue
            said = exchange.read(damaged)
            assert (said.text, said.calls) != (usual.text, usual.calls) and usual.text.startswith(said.text)
            assert (said.finish is None) == name.startswith("cut")
            for control in exchange.controls(name):
                whole = exchange.read(control.reply)
                assert whole.finish in ("stop", "tool_calls", "function_call")
                assert (
                    (whole.text, whole.calls) == ("", [])
                    if control.empty
                    else whole.text.startswith(said.text)
                )
    assert applied.keys() == set(faults_of(healthy[0])) - {*STATUSES, "stall", "disconnect"}
