"""Scripts as users save them, and their mistakes."""

import json
from pathlib import Path

import jsonschema
import pytest

import mockserver
from mockserver import ScriptError, limits, load_script
from mockserver.documents import read_document
from mockserver.script.format import schema_text
from tests.mock.helpers import always

RULE = "rules:\n  - when: {user: hi}\n    reply:\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
CHAIN = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 200))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="script.yaml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            RULE + "      contnet: a",
            4,
            "rules[0].reply.contnet: unknown key 'contnet'. Did you mean 'content'?",
        ),
        ("interactions: []", 1, "this is a cassette, not a script. Use 'chat-mock replay'"),
        (RULE + "      content: no", 4, 'Put it in quotes ("no")'),
        (
            RULE + "      content: 42",
            4,
            "expected a string, got an integer. If it is text, put it in quotes.",
        ),
        (RULE + "      content: a\n      content: b", 5, "duplicate key 'content'"),
        (RULE + "      content: a\n      pieces: [a]", 5, "both give the text"),
        (RULE + "      content: a\n      error: 500", 5, "'error' cannot stand with 'content'"),
        (RULE + "      content: a\n      delay: 2s", 5, "without quotes or units"),
        (RULE + "      content: a\n      fault: {}", 5, "exactly one of"),
        (RULE + "      tool_calls: {name: f}", 4, "Write a list"),
        (RULE + "      tool_calls:\n        - arguments: {}", 5, "the key 'name' is required"),
        (RULE + "      error: {status: 99}", 4, ">= 200"),
        (RULE + '      error: {headers: {a: "b\\r\\nc: d"}}', 4, "one line of ASCII"),
        (RULE + "      stream: {piece_size: 1}", 3, "says nothing"),
        (RULE + "\tcontent: a", 4, "Indent with spaces"),
        (RULE + "      content: Note: this", 4, "quote text"),
        (RULE + "      content: !!python/object/apply:os.getcwd []", 4, "is not supported"),
        (RULE, 2, "either 'reply'"),
        ("rules:\n  - reply: a\n    when:\n      user_regex: (", 4, "not a valid regular expression"),
        ("dialect: azur", 1, "Did you mean 'azure'?"),
        ("checks:\n  json_words: false", 2, "Did you mean 'json_word'?"),
        ("version: 2\nnew_key: 1", 1, "Upgrade chat-conformance"),
        ("```yaml\nseed: 1", 1, "Markdown fence"),
        ("seed: 1\nclock:\xa01\ndialect: azure", 3, "line 2 has a non-breaking space"),
        ("- a", 1, "a script is a mapping"),
        ("", 1, "a script is a mapping"),
        ("seed: 1\n---\nseed: 2", 2, "second YAML document"),
        ("a: &a [*a]", 1, "no anchor"),
        (b"replies:\n  - caf\xe9", 2, "Save the file as UTF-8"),
        pytest.param(BOMB, 18, "aliases expand past the limit", id="alias bomb"),
        pytest.param(CHAIN, 101, "100 levels", id="nesting through aliases"),
        pytest.param("[" * 100_000, 1, "100 levels", id="nesting"),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_advice(saved, text, line, words):
    file = saved(text)
    with pytest.raises(ScriptError) as caught:
        load_script(file)
    assert str(caught.value).startswith(f"{file}:{line}: ") and words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{\n\t"seed": 1,\n\t"sed": 2\n}', ":3: sed: unknown key"),
        ('{\n\t"seed": 1,\n\t"seed": 2\n}', ":3: duplicate key 'seed'"),
        ('{\n"seed": 1,,\n}', ":2: not valid JSON"),
        ('{"replies": ["\\ud83d"]}', "JSON cannot carry"),
    ],
)
def test_mistakes_in_json(saved, text, words):
    with pytest.raises(ScriptError, match=words):
        load_script(saved(text, "script.json"))


def test_a_missing_or_oversized_file(saved, tmp_path):
    with pytest.raises(ScriptError, match=r"absent\.yaml: cannot be read"):
        load_script(tmp_path / "absent.yaml")
    with pytest.raises(ScriptError, match="limit of 16 MB"):
        load_script(saved("#" * (limits.DOCUMENT_BYTES + 1)))


def test_a_mistake_in_a_mapping_carries_its_path():
    with pytest.raises(ScriptError) as caught:
        load_script(always({"usage": {"prompt_tokens": "5"}}))
    assert caught.value.path == ("rules", 0, "reply", "usage", "prompt_tokens")


def test_a_file_saved_on_windows_gives_the_same_reply(saved, mount):
    text = "\ufeffreplies:\r\n  - |\r\n    75°F\r\n    dry\r\n"
    assert mount(saved(text)).text() == "75°F\ndry\n"


def test_values_that_older_yaml_misreads_stay_as_written(saved):
    data = read_document(
        saved("base: &b {at: 12:30, zip: 01234}\non: {<<: *b, day: 2026-01-02, 7: 1e3}")
    ).data
    assert data["on"] == {"at": "12:30", "zip": "01234", "day": "2026-01-02", "7": 1000.0}


def test_the_shipped_schema_is_current_and_agrees_with_the_loader():
    shipped = (Path(mockserver.__file__).parent / "script" / "script.schema.json").read_text(encoding="utf-8")
    assert shipped == schema_text(), "run: chat-mock schema > mockserver/script/script.schema.json"
    validator = jsonschema.Draft202012Validator(json.loads(shipped))
    assert validator.is_valid(always({"tool_calls": [{"name": "f"}]}, checks={"json_word": False}))
    assert not validator.is_valid(always({"contnet": "a"}))


@pytest.mark.parametrize(
    ("first", "second", "dead"),
    [
        ({}, {"user": "a"}, True),
        ({"user_contains": "rain"}, {"user_contains": "rainy", "model": "m"}, True),
        ({"user_regex": "^a"}, {"user": "abc"}, True),
        ({"body": {"n": 1}}, {"body": {"n": 1, "seed": 2}}, True),
        ({"model": "m"}, {"user": "a", "user_contains": "b"}, True),
        ({"user_contains": "rainy"}, {"user_contains": "rain"}, False),
        ({"user_contains": "a", "turn": 1}, {"user_contains": "a"}, False),
        ({"system_contains": "a"}, {"user": "a"}, False),
    ],
)
def test_rules_that_can_never_answer(first, second, dead):
    script = load_script({"rules": [{"when": first, "reply": "1"}, {"when": second, "reply": "2"}]})
    assert [line.partition(":")[0] for line in script.dead_rules()] == ["rules[1]"] * dead


def test_ordered_replies_shadow_nothing():
    assert not load_script({"rules": [{"replies": ["1"]}, {"reply": "2"}]}).dead_rules()
