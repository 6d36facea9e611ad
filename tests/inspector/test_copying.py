"""Copy as curl and Copy as rule: what is copied is run, or loaded, and gives the same exchange."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from mockserver.cassettes import read_cassette
from mockserver.cassettes.converting import convert
from tests.cassettes.helpers import KEY, answer, cassette, question, receive, said, sdk, send
from tests.inspector import screenshot
from tests.inspector.helpers import ANYTHING, copied, has, view


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("curl"), reason="needs sh and curl")
def test_the_curl_command_sends_the_same_bytes(tab, mock, inspect):
    bodies = [
        json.dumps(question('it\'s $(echo x) `y` \\ "é"\n', seed=2**63 - 1, temperature=1.0)).encode(),
        json.dumps(question("a 'long' \\ 100% text\n" * 8000), indent="\t").encode(),
        b"@not-a-file",
        b"%s \\n \x1b[2J 'raw' \x007 \xff\r\n",
    ]
    with mock.mount(ANYTHING) as mount:
        for body in bodies:
            send(mount, body, "/v1/chat/completions?tag=[1]'", headers={"x-note": "it's $HOME"})
        inspect("#request=0")
        for number, body in enumerate(bodies, 1):
            view(tab, number, mount.id)
            command = copied(tab, "curl")
            assert KEY not in command and command.replace("\n", "").isprintable()
            environment = os.environ | {"OPENAI_API_KEY": "k"}
            subprocess.run(["sh"], input=command.encode(), check=True, capture_output=True, env=environment)
            again = mount.requests[-1]
            assert (again.number, again.raw) == (len(bodies) + number, body)
            assert (again.path, again.headers["x-note"]) == (mount.requests[0].path, "it's $HOME")


def test_the_request_view_changes_no_value(tab, mock, inspect):
    body = r'{"temperature":1.0,"top_p":1e-1,"seed":9223372036854775807,"user":"\u00e9"}'
    send(mock, body.encode())
    inspect()
    tab.shows(".chip", "temperature 1.0", "top_p 1e-1")
    tab.press("3")
    tab.shows("#panel pre", '"temperature": 1.0,\n', "1e-1", "9223372036854775807", r"\u00e9")
    tab.click("#indent")
    has(tab, "#panel pre", body)


def test_a_copied_rule_gives_the_same_reply(tab, mock, inspect, tmp_path):
    replies = [
        screenshot.calls("Oslo") | {"reasoning": "Look it up."},
        {"error": {"status": 429, "code": "insufficient_quota", "message": "Pay up."}},
        {"pieces": ["a", "b", "c"], "fault": {"disconnect_after": 2}},
    ]
    opening = 'no: "é" #😀\n\x85\u2028- yes ' * 20  # the questions differ only after it
    requests = [question(f"{opening}{n}", stream=True, tools=screenshot.TOOLS) for n in range(len(replies))]
    mock.load({"replies": replies})
    first = [receive(mock, request) for request in requests]
    send(mock, question("Unscripted"))
    inspect("#request=0")
    text = "rules:\n"
    for number in range(1, len(replies) + 2):
        view(tab, number)
        text += copied(tab, "rule")
    (tmp_path / "script.yaml").write_text(text, encoding="utf-8")
    mock.load(tmp_path / "script.yaml")
    again = [receive(mock, request) for request in requests]
    assert again[1:] == first[1:] and b"insufficient_quota" in again[1][1] and again[2][2]
    [choice] = mock.requests[-3].reply.choices
    assert ("".join(choice.reasoning), choice.calls[0].name) == ("Look it up.", "get_weather")
    assert answer(send(mock, question("Unscripted"))) == "Write the reply here."


def test_a_copied_rule_fits_the_end_of_the_script_in_use(tab, mock, inspect, tmp_path):
    converted = convert(read_cassette(cassette(tmp_path, said("Hi", "Hello")))).text
    by_hand = "rules:  # mine\n\n    - when: {user: Hi}\n      reply: Hello\n"
    script = tmp_path / "script.yaml"
    inspect()
    for number, text in enumerate((converted, by_hand)):
        script.write_text(text)
        mock.load(script)
        send(mock, question(f"New\nquestion {number}"))
        tab.shows(".marked", f"question {number}")
        script.write_text(text + copied(tab, "rule"))
        mock.load(script)
        assert answer(send(mock, question(f"New\nquestion {number}"))) == "Write the reply here."
        assert answer(send(mock, question("Hi"))) == "Hello"


def test_without_a_clipboard_the_text_is_shown(tab, mock, inspect):
    mock.load({"replies": [{"pieces": ["a", "b"], "fault": {"hang_after": 2}}]})
    with sdk(mock).chat.completions.create(**question("Hi", stream=True)):
        inspect()
        tab.shows(".verdict", "Hung")
    tab.run("delete Navigator.prototype.clipboard")
    tab.press("r")
    assert "hang_after: 2" in tab.find("dialog[open] textarea").get_property("value")
