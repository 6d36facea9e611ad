"""The Responses API: its variations mean the same, and conversations that the host keeps can be swept."""

import json

import pytest
from openai import OpenAI

from mockserver import MockServer
from mockserver.apis.openai.responses.variations import VARIATIONS
from mockserver.core.event_stream import events_in
from tests.mock.helpers import TIME, WEATHER

REPLY = {"content": "One moment.", "tool_calls": [WEATHER, TIME], "intended": True}
ASK = {"model": "gpt-4o-mini", "input": "hi"}


@pytest.fixture
def client(chat_mock):
    with OpenAI(max_retries=0) as made:
        yield made


def vary(chat_mock, *names, reply=REPLY):
    chat_mock.load({"variations": list(names), "rules": [{"reply": reply}]})


def sent(client, **fields):
    with client.responses.with_streaming_response.create(**ASK, stream=True, **fields) as response:
        return [(event.name, event.data) for event in events_in(response.read())]


@pytest.mark.parametrize("names", [*([name] for name in VARIATIONS), list(VARIATIONS)])
def test_the_sdk_gathers_the_same_response(chat_mock, client, names):
    vary(chat_mock, *names)
    with client.responses.stream(**ASK) as stream:
        events = list(stream)
        final = stream.get_final_response()
    gathered = {e.item_id: e.snapshot for e in events if e.type == "response.function_call_arguments.delta"}

    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert final.output_text == "One moment."
    assert [{"name": c.name, "arguments": json.loads(gathered[c.id])} for c in final.output[-2:]] == [
        WEATHER,
        TIME,
    ]
    assert [item.id for item in client.responses.retrieve(final.id).output] == [i.id for i in final.output]


def test_each_variation_shows_on_the_wire(chat_mock, client):
    def under(name, reply=REPLY):
        vary(chat_mock, name, reply=reply)
        return sent(client)

    assert under("keepalive")[2] == ("keepalive", b'{"type":"keepalive","sequence_number":2}')
    assert not any(event.name for event in under("no-event-names"))
    assert under("done-line")[-1].data == b"[DONE]"
    assert b"[DONE]" not in under("done-line", REPLY | {"done": False})[-1].data
    assert json.loads(under("reasoning-first")[2].data)["item"]["type"] == "reasoning"
    deltas = [json.loads(e.data) for e in under("interleave") if e.name.endswith("arguments.delta")]
    assert [delta["output_index"] for delta in deltas[:4]] == [1, 2, 1, 2]


@pytest.mark.parametrize("store", [True, False])
def test_added_reasoning_can_be_sent_back(chat_mock, client, store):
    vary(chat_mock, "reasoning-first", reply="Hello.")
    output = client.responses.create(**ASK, store=store).output
    again = [*output, {"role": "user", "content": "more"}]

    assert [item.type for item in output] == ["reasoning", "message"]
    assert client.responses.create(**ASK | {"input": again}, store=store).output_text == "Hello."


@pytest.mark.parametrize(
    "odd",
    [
        {"type": "x", "output": 3, "output_index": "a", "item": 1, "response": []},
        {"type": "response.output_item.added", "output_index": 0, "item": {"type": "function_call"}},
        {"type": 1, "output": [{}], "output_index": 0, "response": {"output": [1, {}]}},
    ],
)
def test_traffic_of_any_shape_survives_every_variation(chat_mock, client, odd):
    vary(chat_mock, *VARIATIONS, reply={"chunks": [odd], "body": odd, "intended": True})

    assert sent(client)
    assert client.responses.with_raw_response.create(**ASK).status_code == 200


TWO_TURNS = """
def turn(**fields):
    return client().responses.create(model="gpt-5.2", input="Go on.", **fields)

def chained():
    first = turn()
    return [first.output_text, turn(previous_response_id=first.id).output_text]

def in_a_conversation():
    kept = client().conversations.create().id
    return [turn(conversation=kept).output_text for _ in "ab"]
"""
STORY = ["Once upon a time.", "They all lived happily."]
SCRIPT = {"rules": [{"when": {"turn": number}, "reply": text} for number, text in enumerate(STORY, 1)]}
SOME = "--chat-sweep-only=reasoning-first,length-text,rate-limit"


@pytest.mark.parametrize("ask", ["chained", "in_a_conversation"])
def test_a_later_turn_with_the_same_words_is_no_retry(sweep, ask):
    tests = f"""
    @pytest.mark.chat_mock({SCRIPT})
    def test_it():
        story = app.{ask}()
        assert story[1] == {STORY[1]!r}, "lost its place"
        assert story == {STORY}
    """
    swept = sweep(TWO_TURNS, tests, SOME)

    assert swept.marks == {"test_it": "..S"}
    assert "lost its place" not in swept.report


def test_a_recorded_chain_goes_on_after_a_damaged_reply(sweep, pytester, monkeypatch):
    tests = (
        f"@pytest.mark.chat_mock(cassette='tape.yaml')\ndef test_it():\n    assert app.chained() == {STORY}"
    )
    with MockServer(SCRIPT) as upstream:
        monkeypatch.setenv("CHAT_MOCK_UPSTREAM", upstream.base_url)
        swept = sweep(TWO_TURNS, tests, SOME, "--chat-record=once", "--chat-sweep-out=out", subprocess=True)

    assert swept.marks == {"test_it": "..S"}
    assert len(upstream.requests) == 2
    assert "finish_reason: length" in (pytester.path / "out/test_it-length-text.yaml").read_text()


def test_a_call_sent_back_without_its_reasoning_is_a_bug(sweep):
    app = """
    def ask():
        tools = [{"type": "function", "name": "get_weather", "parameters": None}]
        create = functools.partial(client().responses.create, model="gpt-5.2", tools=tools)
        call = create(input="hi").output[-1]
        result = {"type": "function_call_output", "call_id": call.call_id, "output": "sunny"}
        return create(input=[call, result]).output_text
    """
    tests = f"""
    @pytest.mark.chat_mock({{"replies": [{{"tool_calls": [{WEATHER}]}}, "Sunny."]}})
    def test_it():
        assert app.ask() == "Sunny."
    """

    assert "without its required 'reasoning' item" in sweep(app, tests, SOME).report
    spared = sweep(app.replace("gpt-5.2", "gpt-4.1"), tests, "--chat-sweep-only=reasoning-first")
    assert (spared.marks, spared.status) == ({"test_it": ""}, 0)
