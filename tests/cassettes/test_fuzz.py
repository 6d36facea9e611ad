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
        assert Misses(index.recordings).explain(recording.endpoint, b'{"other":1}').status == 400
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


FINDINGS = {}


@pytest.mark.parametrize("data", FINDINGS.values(), ids=FINDINGS)
def test_what_fuzzing_once_found(data):
    exercise(data)
