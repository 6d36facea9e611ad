"""A draft's parts keep their order, on the way out and on the way back."""

import json

import pytest

from mockserver import Request, load_script
from mockserver.apis import api_for
from mockserver.core.draft import Draft, DraftCall, DraftChoice, DraftNative, DraftText
from mockserver.core.reply import StreamShape
from mockserver.responders.scripted import ScriptResponder

SEARCH = {"id": "ws_1", "type": "web_search_call", "status": "completed"}
PARTS = [
    DraftCall("call_1", "look", ["{}"]),
    DraftText("content", ["First."]),
    DraftText("reasoning", ["Hm."]),
    DraftNative("web_search", source=SEARCH),
    DraftText("content", ["Second."]),
]


@pytest.mark.parametrize("stream", [False, True])
def test_responses_sends_and_reads_parts_in_any_order(stream):
    api, raw = api_for("POST", "/responses"), json.dumps({"model": "local", "input": "hi", "stream": stream})
    prompt = api.parse(
        Request("POST", "/responses", "", [], raw.encode()), ScriptResponder(load_script({})).context
    )
    encoded = api.encoder(prompt.options, "vllm", StreamShape()).encode(Draft([DraftChoice(PARTS, "stop")]))
    sent = encoded.body or b"".join(event.framed() for event in [*encoded.events, encoded.closing])
    decoded = api.decode(sent, stream)
    kinds = ["function_call", "message", "reasoning", "web_search_call", "message"]
    assert [item["type"] for item in decoded.sources] == kinds
    assert [vars(part) | {"source": None} for part in decoded.choices[0].parts] == [
        vars(part) | {"source": None} for part in PARTS
    ]


def test_a_chat_stream_is_read_in_the_order_in_which_it_came():
    call = {"index": 0, "id": "call_1", "function": {"name": "look", "arguments": "{}"}}
    deltas = [{"tool_calls": [call]}, {"content": "First."}, {"reasoning": "Hm."}, {"content": "Second."}]
    sent = "".join(f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n" for delta in deltas)
    [choice] = api_for("POST", "/chat/completions").decode(sent.encode(), True).choices
    assert choice.parts == [part for part in PARTS if part.source is None]
    assert choice.content == ["First.", "Second."]
