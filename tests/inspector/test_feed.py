"""What the server gives the page, where no browser is needed to tell."""

import json
import time
from contextlib import suppress

import httpx2
import pytest

from mockserver import limits
from mockserver.core.reply import FAULT_KEYS
from mockserver.responders.watched import WatchedScript
from tests.cassettes.helpers import KEY, Canned, question, sdk, send
from tests.inspector.helpers import ANYTHING, call

HTTP = httpx2.Client(trust_env=False)
RESPONSE = {"model": "gpt-5", "input": "Hi"}
ODD = [None, 7, [], "", {"role": {}, "type": [], "content": [None, 1, {"type": 2}], "tool_calls": [0]}]


def ask(mock, path, status=200):
    response = send(mock, None, f"/_mock/inspector/{path}", "GET")
    assert response.status_code == status, response.text
    return response.json()


@pytest.mark.parametrize("route", ["chat/completions", "responses", "embeddings", "files"])
def test_any_request_can_be_listed_viewed_and_copied(mock, route):
    mock.load(ANYTHING | {"checks": False})
    bodies = [b"", b"\xff", b"[1]", b"null", b'{"a": "\\ud800"}', b"[" * 500, b'{"a": 1, "a": 1e999}']
    keys = ("messages", "input", "instructions", "previous_response_id", "conversation", "tools")
    bodies += [{"model": "m", **dict.fromkeys(keys, value)} for value in (ODD, *ODD)]
    for number, body in enumerate(bodies, 1):
        send(mock, body, f"/v1/{route}")
        assert ask(mock, f"rows?after={mock.requests[-1].serial - 1}&filter=absent")["rows"] == []
        assert ask(mock, f"exchange/default/{number}")["asked"]
        assert route in ask(mock, f"exchange/default/{number}/curl")
        assert send(mock, None, f"/_mock/inspector/exchange/default/{number}/rule", "GET").status_code < 500


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("route", "body"), [("chat/completions", question("Hi")), ("responses", RESPONSE)])
def test_only_a_whole_reply_is_answered(mock, route, body, stream):
    faults = ["end_after", "error_after", "malformed_after"]
    replies = [{"content": "One two three", "fault": {fault: "half_text"}} for fault in faults]
    awkward = {"content": "Fine", "variations": ["done-line", "comments", "crlf", "azure", "keepalive"]}
    mock.load({"replies": [*replies, {"error": 503}, awkward]})
    for _ in range(5):
        send(mock, body | {"stream": stream}, f"/v1/{route}")
    titles = [ask(mock, f"exchange/default/{number}")["title"] for number in range(1, 6)]
    assert titles == ["Cut off" if stream else "Malformed", "Error", "Malformed", "Error", "Answered"]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("route", "body"), [("chat/completions", question("Hi")), ("responses", RESPONSE)])
@pytest.mark.parametrize("fault", FAULT_KEYS)
def test_a_copied_rule_keeps_its_fault(mock, tmp_path, route, body, stream, fault):
    def exchange():
        url, asked = f"{mock.base_url}/{route}", body | {"stream": stream}
        with suppress(httpx2.TransportError), HTTP.stream("POST", url, json=asked) as response:
            received = response.iter_bytes()
            next(received) if fault == "hang_after" else list(received)
        entry = mock.requests[-1]
        return (
            ask(mock, f"exchange/default/{entry.number}")["title"],
            entry.ending == "disconnect",
            entry.reply.choices,
        )

    mock.load({"replies": [{"content": "One two three", "fault": {fault: "half_text"}}]})
    first = exchange()
    (tmp_path / "script.yaml").write_text("rules:\n" + ask(mock, "exchange/default/1/rule"))
    mock.load(tmp_path / "script.yaml")
    assert exchange() == first and first[0] != "Answered"


def test_a_whole_reply_without_its_closing_event_is_not_called_cut(mock):
    mock.load({"replies": [{"content": "Hello", "done": False}]})
    send(mock, question("Hi", stream=True))
    assert ask(mock, "exchange/default/1")["title"] == "Not closed"


def test_a_reply_that_is_not_whole_yet_is_not_copied(mock):
    mock.load({"replies": [{"content": "One two", "stream": {"chunk_delay": 60}}]})
    with sdk(mock).chat.completions.create(**question("Hi", stream=True)):
        assert "Write the reply here." in ask(mock, "exchange/default/1/rule")


def test_a_copied_rule_names_the_stored_question(mock):
    first = send(mock, RESPONSE, "/v1/responses").json()
    send(mock, {"model": "gpt-5", "previous_response_id": first["id"], "input": []}, "/v1/responses")
    assert "user: Hi" in ask(mock, "exchange/default/2/rule")


def test_the_journal_reads_every_api(mock):
    send(mock, question("Hi"))
    send(mock, RESPONSE | {"stream": True}, "/v1/responses")
    send(mock, {"model": "text-embedding-3-small", "input": "Hi"}, "/v1/embeddings")
    send(mock, None, "/v1/models", "GET")
    entries = send(mock, None, "/_mock/scripts/default/journal", "GET").json()["entries"]
    assert [entry["api"] for entry in entries] == ["chat", "responses", "embeddings", None]
    chat, response, embeddings, models = mock.requests
    assert [[turn.text for turn in each.transcript] for each in mock.requests] == [["Hi"]] * 3 + [[]]
    assert ["".join(each.reply.choices[0].content) for each in (chat, response)] == ["Hello"] * 2
    assert (embeddings.reply.vectors, models.reply) == ((1, 1536), None)


def test_a_result_for_a_call_that_the_journal_lacks_is_not_accused(mock):
    conversation = send(mock, {}, "/v1/conversations").json()["id"]
    mock.load({"replies": [{"tool_calls": [{"name": "look", "id": "c"}]}, "Done"]})
    asked = RESPONSE | {"conversation": conversation, "tools": [{"type": "function", "name": "look"}]}
    output = {"type": "function_call_output", "call_id": "c", "output": "seen"}
    for body in (asked, asked | {"input": [output]}, RESPONSE | {"input": [output]}):
        send(mock, body, "/v1/responses")
    send(mock, asked | {"conversation": "conv_elsewhere", "input": [output]}, "/v1/responses")
    followed, alone, stored = (ask(mock, f"exchange/default/{number}")["turns"][-1] for number in (3, 4, 5))
    assert (followed["earlier"], followed["calls"][0]["result"]["text"]) == (2, "seen")
    assert (stored["role"], stored["flaw"], stored["marked"]) == ("tool", "", False)
    assert (alone["flaw"], alone["marked"]) == ("No call before this has the id c.", True)


def shown(mock):
    """The turns of the last request."""
    turns = ask(mock, f"exchange/default/{len(mock.requests)}")["turns"]
    return [(turn["role"], turn["flaw"] or turn["note"] or turn["text"]) for turn in turns]


def respond(mock, **more):
    return send(mock, RESPONSE | more, "/v1/responses").json()


@pytest.mark.parametrize("how", ["deleted", "not stored", "an item"])
def test_what_the_host_did_not_find_is_not_drawn(mock, how):
    first = respond(mock, store=how == "deleted")
    if how == "deleted":
        send(mock, None, f"/v1/responses/{first['id']}", "DELETE")
    if how == "an item":
        respond(mock, input=[{"type": "item_reference", "id": first["output"][-1]["id"]}, user("Next")])
    else:
        respond(mock, previous_response_id=first["id"], input="Next")
    assert shown(mock) == [("stored", "Nothing was found under this id."), ("user", "Next")]


def test_a_background_response_is_drawn_from_its_poll_or_said_to_be_missing(mock):
    first = respond(mock, background=True)
    respond(mock, previous_response_id=first["id"], input="Next")
    assert shown(mock)[:2] == [
        ("user", "Hi"),
        ("stored", "The journal does not hold what this id stands for."),
    ]
    while send(mock, None, f"/v1/responses/{first['id']}", "GET").json()["status"] != "completed":
        pass
    respond(mock, previous_response_id=first["id"], input="Next")
    assert said(mock) == ["Hi", "Hello", "Next"]


def said(mock):
    return [text for role, text in shown(mock) if role != "reasoning"]


def user(text):
    return {"role": "user", "content": text}


def test_a_conversation_and_an_item_reference_are_followed(mock):
    kept = send(mock, {"items": [user("Before")]}, "/v1/conversations").json()["id"]
    first = respond(mock, conversation=kept, instructions="Once")
    added = send(mock, {"items": [user("Kept"), user("Deleted")]}, f"/v1/conversations/{kept}/items").json()
    send(mock, None, f"/v1/conversations/{kept}/items/{added['last_id']}", "DELETE")
    respond(mock, conversation={"id": kept}, input="Next")
    assert said(mock) == ["Before", "Hi", "Hello", "Kept", "Next"]
    respond(mock, input=[*({"id": item["id"]} for item in first["output"]), user("Again")])
    assert said(mock) == ["Hello", "Again"]


@pytest.mark.parametrize(
    ("name", "text", "paste_at"),
    [
        ("script.yaml", "replies: [Hello]\n", None),
        ("script.yaml", "  version: 1\n  replies:\n    - Hello\n", None),
        ("script.yaml", '"rules":\n   - {when: {user: Hi}, reply: Hello}\n', None),
        ("script.yaml", "rules: []\n", "["),
        ("script.json", '{"rules": [{"when": {"user": "Hi"}, "reply": "Hello"}]}', "["),
        ("script.json", '{\n\t"replies": ["Hello"]}', "{"),
    ],
)
def test_a_copied_rule_is_in_the_form_of_the_script(mock, tmp_path, name, text, paste_at):
    (script := tmp_path / name).write_text(text)
    mock.load(script)
    for asked in ("Hi", "New"):
        send(mock, question(asked))
    rule = ask(mock, "exchange/default/2/rule")
    script.write_text(text.replace(paste_at, paste_at + rule, 1) if paste_at else text + rule)
    mock.load(script)
    assert "Write the reply here." in send(mock, question("New")).text


def test_saving_the_script_keeps_what_was_played_off_the_list(mock, tmp_path):
    def save(*rules):
        (tmp_path / "new.json").write_text(json.dumps({"rules": rules}))
        (tmp_path / "new.json").replace(tmp_path / "script.json")

    greeting, farewell = ({"name": text, "when": {"user": text}, "reply": "a"} for text in ("Hi", "Bye"))
    counting = {"name": "Count", "replies": ["1", "2"]}
    save(greeting, farewell, counting)
    mock.load(watched := WatchedScript(tmp_path / "script.json"))
    for text in ("Hi", "Bye", "Count"):
        send(mock, question(text))
    for name in ("New", "Newer"):
        save(
            {"name": name, "when": {"user": "?"}, "reply": "a"}, greeting, farewell | {"reply": "b"}, counting
        )
        deadline = time.monotonic() + 20
        while not watched.not_yet_played()[0].startswith(f"{name} ") and time.monotonic() < deadline:
            time.sleep(0.02)
        lines = ask(mock, "rows?unplayed=default")["unplayed"]["lines"]
        assert lines == [f"{name} (rules[0])", "Bye (rules[2])", "Count (rules[3].replies[1])"]


def test_the_page_is_given_no_secret(mock):
    tool = {
        "type": "mcp",
        "server_label": "a",
        "server_url": "https://a.test",
        "headers": {"x-team": "hunter2"},
    }
    mock.load({"rules": [{"reply": f"It is {KEY}"}]})
    respond(mock, input="x" * 170 + f" {KEY}", tools=[tool])
    for path in ("rows", *(f"exchange/default/1{form}" for form in ("", "/curl", "/rule"))):
        given = json.dumps(ask(mock, path))
        assert "REDACTED" in given and KEY[:20] not in given and "hunter2" not in given


def test_no_flaw_is_found_in_a_request_that_a_real_host_accepted(mock, evidence):
    files = evidence.glob("responses/*/exchanges.jsonl")
    sources = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    exchanges = [each for source in sources for each in source["exchanges"] if each["status"] == 200]
    accepted = [each["request"] for each in exchanges if each["url"].endswith("/responses")]
    mock.load(Canned(b"{}"))
    for number, request in enumerate(accepted, 1):
        send(mock, request, "/v1/responses")
        turns = ask(mock, f"exchange/default/{number}")["turns"]
        flaws = [turn["flaw"] for turn in turns] + [each["flaws"] for turn in turns for each in turn["calls"]]
        assert not any(flaws), request
    assert len(accepted) > 150


def test_a_late_result_marks_the_call_that_was_refused(mock):
    called = {"role": "assistant", "tool_calls": [call("call_1"), call("call_10")]}
    first, late = ({"role": "tool", "tool_call_id": each, "content": ""} for each in ("call_1", "call_10"))
    send(mock, {"model": "m", "messages": [called, first, {"role": "user", "content": "?"}, late]})
    assert [each["marked"] for each in ask(mock, "exchange/default/1")["turns"][0]["calls"]] == [False, True]


def test_a_miss_says_when_a_body_condition_is_for_the_other_api(mock):
    mock.load({"rules": [{"when": {"body": {"messages": [{"content": "Hi"}]}}, "reply": "a"}]})
    assert "This request uses the Responses API" in send(mock, RESPONSE, "/v1/responses").text
    assert "Responses" not in send(mock, question("Bye")).text


def test_ended_mounts_are_kept_within_a_limit_and_only_for_the_page(mock, monkeypatch):
    def end(label):
        with mock.mount(ANYTHING, label=label) as mount:
            send(mount, question(label))
        return [each["label"] for each in ask(mock, "rows")["mounts"] if each["ended"]]

    monkeypatch.setattr(limits, "ENDED_MOUNTS", 2)
    assert [end(label) for label in "abc"] == [["a"], ["a", "b"], ["b", "c"]]
    monkeypatch.setattr(limits, "JOURNAL_BYTES", 1)
    assert end("d") == ["d"]
    assert len(send(mock, None, "/_mock/scripts", "GET").json()["scripts"]) == 1
