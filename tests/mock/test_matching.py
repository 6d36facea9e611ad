"""Which rule answers, and what a miss says."""

import re

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mockserver.script.format import When
from mockserver.script.index import TextIndex
from tests.mock.helpers import calling, result, tool, user

SYSTEM = {"messages": [{"role": "developer", "content": "Be brief."}, user()]}
AFTER_TOOLS = {"messages": [user(), calling("a", "b"), result("a", "sunny"), result("b", "noon")]}
PARTS = {"messages": [user("old"), user([{"type": "text", "text": "new weather"}])]}


@pytest.mark.parametrize(
    ("when", "hit", "miss", "field"),
    [
        ({"model": "a"}, {"model": "a"}, {}, "model"),
        ({"system": "Be brief."}, SYSTEM, {}, "system"),
        ({"system_contains": "brief"}, SYSTEM, {}, "system_contains"),
        ({"system_regex": "^Be"}, SYSTEM, {}, "system_regex"),
        ({"user": "hi"}, {}, {"text": "hi there"}, "user"),
        ({"user_contains": ["weather", "new"]}, PARTS, {"text": "weather"}, "user_contains"),
        ({"user_contains": ""}, {}, {"messages": SYSTEM["messages"][:1]}, "user_contains"),
        ({"user_regex": "(?i)^H.$"}, {}, PARTS, "user_regex"),
        ({"last_role": "tool"}, AFTER_TOOLS, {}, "last_role"),
        ({"tool_result_contains": "sunny"}, AFTER_TOOLS, {"text": "sunny"}, "tool_result_contains"),
        ({"tools": ["a"]}, {"tools": [tool("b"), tool("a")]}, {"tools": [tool("b")]}, "tools"),
        ({"tools": False}, {}, {"tools": [tool()]}, "tools"),
        ({"turn": 2}, AFTER_TOOLS, {}, "turn"),
        ({"stream": False}, {}, {"stream": True}, "stream"),
        ({"headers": {"X-Case": "1"}}, {"extra_headers": {"x-case": "1"}}, {}, "headers.x-case"),
        (
            {"body": {"metadata": {"a": "1"}}},
            {"metadata": {"a": "1", "b": "2"}, "store": True},
            {"metadata": {}},
            "body.metadata.a",
        ),
    ],
)
def test_each_condition(mount, when, hit, miss, field):
    mock = mount({"rules": [{"when": when, "reply": "matched"}]})
    assert mock.text(**hit) == "matched"
    with pytest.raises(openai.BadRequestError) as caught:
        mock.ask(**miss)
    assert caught.value.code == "mock_no_match" and f"differs in {field}: " in caught.value.message
    assert (mock.mount.requests[-1].outcome, mock.mount.requests[-1].field) == ("unmatched", field)


def test_a_used_up_rule_gives_way_to_the_next(mount):
    mock = mount(
        {"rules": [{"replies": ["1", "2"]}, {"when": {"user": "x"}, "reply": "x"}], "replies": ["3"]}
    )
    assert mock.mount.unused_replies == ["rules[0].replies[0]", "rules[0].replies[1]", "replies[0]"]
    assert [mock.text(text) for text in "xxxxy"] == ["1", "2", "x", "x", "3"]
    assert mock.mount.unused_replies == []
    assert "rules[0], which fits, but all 2 of its replies are used up" in mock.post().text


def test_a_miss_names_the_nearest_rule(mount):
    rules = [
        {"name": text, "when": {"user_contains": text}, "reply": "a"} for text in ("time", "weather", "news")
    ]
    assert mount({"rules": rules}).post("The Weather?").json()["error"]["message"] == (
        "No rule matches this request. The nearest is weather, which differs in "
        'user_contains: expected "weather", got "The Weather?".'
    )


def test_a_miss_on_a_key_header_shows_neither_value(mount):
    mock = mount({"rules": [{"when": {"headers": {"authorization": "Bearer right"}}, "reply": "a"}]})
    with pytest.raises(openai.BadRequestError) as caught:
        mock.ask()
    assert "sk-test" not in caught.value.message and "right" not in caught.value.message


@pytest.mark.parametrize(
    ("written", "words"),
    [("cafe\u0301 noir", r'"cafe\u0301 noir", got "caf\xe9 noir"'), ("café\xa0noir", r'"caf\xe9\xa0noir"')],
)
def test_a_miss_spells_out_texts_that_look_the_same(mount, written, words):
    mock = mount({"rules": [{"when": {"user": written}, "reply": "a"}]})
    assert words in mock.post("café noir").json()["error"]["message"]


def test_many_rules_keep_their_order(mount):
    rules = [{"when": {"user_contains": f"item {n}"}, "reply": str(n)} for n in range(200, 0, -1)]
    mock = mount({"rules": [{"when": {"model": "m"}, "reply": "m"}, *rules, {"reply": "other"}]})
    asked = ("item 17", "item 3 or item 150", "nothing", "item 9" + " " * 5000)
    assert [mock.text(text) for text in asked] == ["17", "150", "other", "9"]
    assert mock.text("item 17", model="m") == "m"


TEXT = st.text("ab ", max_size=9)
PATTERN = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "^", r"\b"]),
    TEXT,
    st.sampled_from(["", "a?", "b*", "a{0}", "|b", "(a)?", "."]),
    TEXT,
)
WHEN = st.builds(When, user=TEXT) | st.builds(When, user_contains=TEXT) | st.builds(When, user_regex=PATTERN)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(WHEN, min_size=4, max_size=8), st.data())
def test_the_index_never_hides_a_matching_rule(whens, data):
    seed = data.draw(st.sampled_from(whens))
    text = re.sub(
        r"\\b|a\?|b\*|a\{0}|\(a\)\?|[^ab ]", "", seed.user or seed.user_contains or seed.user_regex or ""
    )
    matching = {
        position
        for position, when in enumerate(whens)
        if when.user == text
        or (when.user_contains is not None and when.user_contains in text)
        or (when.user_regex is not None and re.search(when.user_regex, text))
    }
    assert matching <= set(TextIndex(whens).candidates(text))
