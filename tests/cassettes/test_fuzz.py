"""Whatever a file holds, it is read and can be replayed, or it is refused with a CassetteError."""

import copy
import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mockserver import load_script
from mockserver.cassettes import CassetteError
from mockserver.cassettes.converting import convert
from mockserver.cassettes.reading import parse_cassette
from mockserver.cassettes.replay.index import Index
from mockserver.cassettes.replay.matching import BodyForm
from mockserver.cassettes.replay.misses import Misses
from mockserver.core.exchange import Request
from mockserver.documents.yaml_reader import parse_yaml
from tests.cassettes.helpers import entry, question
from tests.cassettes.test_reading import LAYOUTS

SEEDS = [*LAYOUTS.values(), {"interactions": [entry(question("Hi"), "data: {}\n\n", arrivals_ms=[3])]}]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.binary(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=5,
)
SPLICES = st.binary(max_size=4) | st.sampled_from(
    [
        b"!!int ",
        b"!!float ",
        b"!!bool ",
        b"!!binary ",
        b"&a ",
        b"*a ",
        b"? ",
        b"- ",
        b"\n---\n",
        b"0x_",
        b"\\ud800",
    ]
)
quick = settings(max_examples=250, derandomize=True, deadline=None, database=None)


def exercise(data):
    try:
        interactions = parse_cassette(data, Path("fuzzed.yaml"))
    except CassetteError as error:
        assert str(error).startswith("fuzzed.yaml: ")
        return
    index = Index(interactions, BodyForm(["messages[*].name"], normalize_ids=True), realtime=True)
    for recording in index.recordings:
        if recording.interaction.status not in (204, 304):
            assert b"".join(piece for _, piece in recording.answer.pieces) == recording.interaction.body
        request = Request(recording.endpoint.method, recording.endpoint.route, "", [], b'{"other":1}')
        miss = Misses(index).explain(request, recording.endpoint, request.raw, set(), recording)
        assert miss.message.startswith("No recording matches")
    load_script(parse_yaml(convert(interactions).text))


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@quick
@given(st.sampled_from(SEEDS), VALUES, st.data())
def test_any_value_in_any_place(seed, value, data):
    tree = copy.deepcopy(seed)
    holder, key = data.draw(st.sampled_from(list(places(tree))))
    holder[key] = value
    exercise(yaml.dump(tree, Dumper=yaml.CSafeDumper).encode())
    exercise(json.dumps(tree, default=repr).encode())


@quick
@given(
    st.sampled_from(SEEDS), st.lists(st.tuples(st.integers(0, 600), st.integers(0, 9), SPLICES), max_size=3)
)
def test_any_damage_to_the_bytes(seed, splices):
    data = bytearray(yaml.dump(seed, Dumper=yaml.CSafeDumper).encode())
    for start, length, replacement in splices:
        data[start : start + length] = replacement
    exercise(bytes(data))


CALL = {"index": 0, "id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
MESSAGE = {"role": "assistant", "content": "a", "tool_calls": [CALL]}
USAGE = {"prompt_tokens": 1, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 1}}


def traffic(stream):
    asked = question("Hi", stream=stream, n=1)
    asked["messages"] += [MESSAGE, {"role": "tool", "tool_call_id": "c", "content": "1"}]
    choice = {"index": 0, "delta" if stream else "message": MESSAGE, "finish_reason": "stop"}
    return json.loads(json.dumps([asked, {"choices": [choice], "usage": USAGE, "error": None}]))


def as_cassette(asked, told, stream=False, **more):
    sent, body = (json.dumps(tree, default=repr) for tree in (asked, told))
    body = f"data: {body}\n\ndata: [DONE]\n\n" if stream else body
    return json.dumps({"interactions": [entry(sent, body, **more), entry(question("Hi"), "")]}).encode()


@quick
@given(st.booleans(), st.booleans(), VALUES, st.data())
def test_any_value_inside_a_body(stream, severed, value, data):
    pair = traffic(stream)
    holder, key = data.draw(st.sampled_from(list(places(pair))))
    holder[key] = value
    exercise(as_cassette(*pair, stream, severed=severed))


DEEP = json.loads("[" * 150 + "]" * 150)
EDGES = {
    "a deep request": as_cassette(question("Hi", deep=DEEP), {}),
    "a deep reply": as_cassette(question("Hi"), {"choices": [{"message": {"tool_calls": DEEP}}]}),
    "an empty stream": json.dumps(
        {
            "interactions": [
                entry(question("Hi", stream=True), "", headers={"content-type": ["text/event-stream"]})
            ]
        }
    ).encode(),
    "a lone surrogate": as_cassette(question("\ud800"), "\ud800", url="\ud800"),
}


@pytest.mark.parametrize("data", EDGES.values(), ids=EDGES)
def test_edges_that_random_input_rarely_reaches(data):
    exercise(data)


def responses_traffic(stream):
    call = {"type": "function_call", "id": "fc_1", "call_id": "c", "name": "f", "arguments": "{}"}
    told = {"type": "message", "content": [{"type": "output_text", "text": "a"}]}
    response = {"id": "resp_1", "status": "completed", "output": [{"type": "web_search_call"}, told, call]}
    asked = {"model": "m", "input": [call], "previous_response_id": "resp_1", "stream": stream}
    return asked, {"type": "response.completed", "response": response} if stream else response


OTHER_APIS = [
    ("responses", True, responses_traffic(True)),
    ("responses", False, responses_traffic(False)),
    ("embeddings", False, ({"model": "m", "input": ["a"]}, {"data": [{"embedding": [0.5], "index": 0}]})),
    ("embeddings", False, ({"model": "m", "input": "a"}, {"error": {"message": "No", "code": "no"}})),
]


@quick
@given(st.sampled_from(OTHER_APIS), st.sampled_from([200, 200, 429]), VALUES, st.data())
def test_any_value_inside_a_body_of_another_api(sample, status, value, data):
    route, stream, pair = json.loads(json.dumps(sample))
    holder, key = data.draw(st.sampled_from(list(places(pair))))
    holder[key] = value
    exercise(as_cassette(*pair, stream, status=status, url=f"https://h/v1/{route}"))
