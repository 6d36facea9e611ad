import json

import pytest
import yaml

from mockserver.cassettes import read_cassette
from mockserver.cassettes.converting import convert, rule_for
from tests.cassettes.helpers import answer, cassette, completion, entry, question, receive, said, send
from tests.cassettes.test_evidence import FOLDER, INDEX
from tests.support import ROOT

FILES = [
    *sorted((ROOT / "cassettes").glob("*.yaml")),
    *(FOLDER / "recordings" / each["file"] for each in INDEX),
]


def script_of(path, folder, **options):
    script = folder / "script.yaml"
    script.write_bytes(convert(read_cassette(path), **options).text.encode())
    return script


def heard(body):
    """What a client takes from a reply: by choice, its texts, calls and finish reason; or the error."""
    if not body.lstrip().startswith((b"{", b"data:", b":")):
        return body
    lines = [line[5:] for line in body.splitlines() if line.startswith(b"data:") and b"[DONE]" not in line]
    told = {}
    for chunk in map(json.loads, lines or [body]):
        if "choices" not in chunk:
            told["other"] = chunk
        if chunk.get("usage"):
            told["usage"] = chunk["usage"].get("prompt_tokens"), chunk["usage"].get("completion_tokens")
        for choice in chunk.get("choices", ()):
            message = choice.get("delta") or choice.get("message") or {}
            calls = [
                {"id": call.get("id"), **call.get("function", call)}
                for call in message.get("tool_calls") or ()
            ]
            for part in [message, *calls]:
                for key, value in part.items():
                    if value and key not in ("role", "tool_calls"):
                        told[choice["index"], key] = told.get((choice["index"], key), "") + str(value)
            if choice.get("finish_reason"):
                told[choice["index"]] = choice["finish_reason"]
    return told


@pytest.mark.parametrize("exact", [False, True], ids=["readable", "exact"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name[-50:])
def test_the_script_gives_the_recorded_answers(server, tmp_path, path, exact):
    with server.mount(script_of(path, tmp_path, exact=exact)) as mock:
        for recorded in (each for each in read_cassette(path) if "chat/completions" in each.url):
            response = send(mock, recorded.request_body)
            assert response.status_code == recorded.status
            assert (
                response.content == recorded.body
                if exact
                else heard(response.content) == heard(recorded.body)
            )
        assert not mock.problems


def test_a_tool_loop_reads_as_one_would_write_it(tmp_path):
    call, told = yaml.safe_load(script_of(ROOT / "cassettes/weather.yaml", tmp_path).read_bytes())["rules"]
    assert call["when"] == {"user": "Tell me the weather in Seattle", "last_role": "user"}
    assert call["reply"]["tool_calls"][0]["name"] == "get_weather"
    assert told["when"]["last_role"] == "tool"
    assert "75" in told["reply"]["content"]


def test_requests_that_differ_anywhere_keep_their_own_answers(server, tmp_path):
    def after(result):
        call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
        more = [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": result},
        ]
        return {"model": "m", "messages": question("Hi")["messages"] + more}

    requests = [
        {"model": "m", "messages": [{"role": "system", "content": "no user"}]},
        *(
            question("Hi", **more)
            for more in ({}, {"seed": 1}, {"seed": 1, "top_p": 1}, {"seed": 2}, {"odd": 1})
        ),
        *(question(text) for text in ("yEs", "1e5", "a\u2028b: #c")),
        *(after(result) for result in ("7", "75")),
    ]
    path = cassette(tmp_path, *(entry(each, completion(f"{number}")) for number, each in enumerate(requests)))
    with server.mount(script_of(path, tmp_path)) as mock:
        assert [int(answer(send(mock, each))) for each in requests] == list(range(len(requests)))
        assert send(mock, question("Never recorded")).status_code == 400
        assert send(mock, question("Hi", temperature=9)).status_code == 400


def test_a_retry_keeps_its_order_and_its_wait(server, tmp_path):
    limited = entry(
        question("Hi"), '{"error": {"message": "Slow down"}}', status=429, headers={"retry-after": ["3"]}
    )
    with server.mount(script_of(cassette(tmp_path, limited, said("Hi", "Hello")), tmp_path)) as mock:
        first = send(mock, question("Hi"))
        assert (first.status_code, first.headers["retry-after"]) == (429, "3")
        assert answer(send(mock, question("Hi"))) == "Hello"


def test_a_severed_stream_stays_severed(server, tmp_path):
    request, body = question("Hi", stream=True), b'data: {"choices": []}\n\ndata: {"cho'
    path = cassette(
        tmp_path, entry(request, body, headers={"content-type": ["text/event-stream"]}, severed=True)
    )
    with server.mount(script_of(path, tmp_path)) as mock:
        assert receive(mock, request) == (200, body, True)


def test_what_a_script_cannot_give_is_named(tmp_path):
    path = cassette(tmp_path, entry("{}", "{}", url="https://h/v1/moderations"), entry("not json", "{}"))
    first, second = convert(read_cassette(path)).left_out
    assert "#1" in first and "POST /moderations" in first
    assert "#2" in second and "cannot be read" in second


def test_one_exchange_becomes_a_rule_that_matches_its_whole_text(server, tmp_path):
    text, error = "word " * 200, {"message": "Pay up", "type": "billing", "param": None, "code": "no_credit"}
    reasoned = json.loads(completion("Four"))
    reasoned["choices"][0]["message"]["reasoning_content"] = "Two and two"
    path = cassette(
        tmp_path,
        entry(question(text), json.dumps({"error": error}), status=402),
        entry(question("2+2"), json.dumps(reasoned)),
        entry("{}", "{}", url="https://h/v1/moderations"),
    )
    *rules, other = map(rule_for, read_cassette(path))
    assert other is None
    assert rules[0] == {
        "when": {"user": text, "last_role": "user"},
        "reply": {"error": {"status": 402, **error}},
    }
    with server.mount({"rules": rules}) as mock:
        assert send(mock, question(text)).json() == {"error": error}
        assert "Two and two" in send(mock, question("2+2")).text
