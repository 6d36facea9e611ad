"""Scripts that would say less than their author typed."""

import json
import sys

import pytest

from mockserver import MockServer, ScriptError, load_script
from mockserver.cli import main
from mockserver.warnings import ScriptWarning
from tests.mock.helpers import serving

URGENT = "rules:\n  - when:\n      user_contains: #urgent\n    reply: On it\n"
SHADOWED = "rules:\n  - reply: Hello\n  - {when: {user: help}, reply: On it}\n"
CALL = "replies:\n  - tool_calls:\n      - name: f\n        arguments:\n          "


@pytest.fixture
def file(tmp_path):
    return tmp_path / "script.yaml"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (URGENT, 3, 'user_contains: YAML reads "#urgent" as a comment, so the value is null'),
        (URGENT.replace("#urgent", "# Title"), 3, "Put the text in quotes"),
        (URGENT.replace("#urgent", ""), 3, "is null, so it would match every request"),
        (
            URGENT.replace("user_contains: #urgent", "system: null"),
            3,
            "is null, so it would match every request",
        ),
        (
            URGENT.replace("user_contains: #urgent", "model: #gpt"),
            3,
            "is null, so it would match every request",
        ),
        (URGENT.replace("user_contains: #urgent", "# user: hi"), 2, "rules[0].when: is null"),
        (URGENT.replace("#urgent", "ticket #7"), 3, 'the text is only "ticket"'),
        (URGENT.replace("#urgent", "\n        - a\n        - tag #b"), 5, "user_contains[1]"),
        (
            "rules:\n  - reply: Your order #123 is ready",
            2,
            '"#123 is ready" as a comment, so the text is only',
        ),
        ("replies:\n  - Your order #123: ready", 2, 'only "Your order"'),
        ("replies:\n  - 订单😀 #123", 2, '"#123"'),
        ("replies:\n  - To go on, press #", 2, "To go on, press"),
        ("replies:\n  - content: Your\n      order #123 is ready", 3, 'only "Your order"'),
        ("replies:\n  - content: Your order\n      #123 is ready", 2, 'only "Your order"'),
        ("replies:\n  - Your order\n    #123 is ready", 2, 'only "Your order"'),
        ("replies:\n  - content: #1 choice\n    tool_calls: [{name: f}]", 2, "the value is null"),
        ("replies:\n  - error:\n      message: Job #4 failed", 3, "error.message"),
        (CALL + "colour: #ff0000", 5, "arguments.colour"),
        (CALL + "name: Room #4", 5, "arguments.name"),
        ("replies:\n  - &a Order #1\n  - *a", 2, "replies[0]"),
    ],
)
@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")], ids=["unix", "windows"])
def test_lost_text_is_an_error(file, text, line, words, start, ending):
    file.write_bytes((start + text.replace("\n", ending)).encode())
    with pytest.raises(ScriptError) as caught:
        load_script(file)
    assert str(caught.value).startswith(f"{file}:{line}: ") and words in str(caught.value)


def test_a_null_condition_is_an_error_in_json_and_in_python(tmp_path):
    script = {"rules": [{"when": {"user": "hi", "tools": None}, "reply": "Hello"}]}
    file = tmp_path / "script.json"
    file.write_text(json.dumps(script, indent=1))
    with pytest.raises(ScriptError, match=r"script.json:6: rules\[0\].when.tools: is null"):
        load_script(file)
    with pytest.raises(ScriptError, match=r"rules\[0\].when.tools: is null"):
        load_script(script)


def test_a_body_condition_may_ask_for_a_null():
    assert load_script({"rules": [{"when": {"body": {"user": None}}, "reply": "Hello"}]}).warnings == []


def test_ordinary_comments_are_not(file):
    file.write_text(
        """\
#a heading
dialect: azure #as in production
seed: 1 #fixed
rules: #in order
  - name: greeting #first
    when: #only this
      model: gpt-4o #cheap
      stream: true #only
      user: "#urgent" #quoted
      tools: [a, b] #both
      #system: old
    reply: Hello # the greeting
  #- reply: gone
  - replies:
      - Hello  #set off
      - Hello\t#set off
      - C# and F#, at https://example.com/#top
      - Hello #TODO longer
      - Hello
      #- Goodbye
      #no more
      - content: Hello
          #delay: 2
      - content: |  #kept
          Order #123
      - content: # only calls
        tool_calls:
          - name: f #the tool
            arguments:
              days: 3 #at most
              unit: null #default
              zone: null # any
        finish_reason: stop #as Gemini does
"""
    )
    assert load_script(file).warnings == []


def test_every_way_to_load_a_script_warns_of_a_rule_that_can_never_answer(file, capsys):
    file.write_text(SHADOWED)
    assert [main(["check", *strict, str(file)]) for strict in ([], ["--strict"])] == [0, 1]
    assert capsys.readouterr().out.count(f"warning: {file}:3: ") == 2
    assert main(["run", str(file), "--", sys.executable, "-c", ""]) == 1
    assert f"chat-mock: {file}:3: " in capsys.readouterr().err
    with pytest.warns(ScriptWarning):
        MockServer().load(file)
    with serving(file) as process:
        assert process.stderr.readline().startswith(f"warning: {file}:3: ")
        file.write_text("\n" + SHADOWED)
        assert process.stderr.readline().startswith(f"warning: {file}:4: ")
