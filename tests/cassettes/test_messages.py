"""Anthropic's traffic in cassettes: beside OpenAI's, without its keys, and as real recordings."""

import json

import anthropic
import pytest

from mockserver.apis.anthropic.messages import MESSAGES
from mockserver.cassettes import Replay, read_cassette
from mockserver.cassettes.recording.upstream import Upstreams
from mockserver.core.exchange import URL_HEADER, Request
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import read_script
from tests.cassettes.helpers import cassette, entry, send, upstream_and_recorder
from tests.cassettes.test_convert import script_of
from tests.cassettes.test_responses_evidence import stored
from tests.messages.helpers import assistant, body, call, request, result, user

MARK = "Pl4nted"
KEY, TOKEN = f"sk-ant-api03-{MARK}0123456789abcdef", f"{MARK}-token-0123456789"
HOME, GATEWAY = "https://api.anthropic.com", "https://gateway.test/anthropic"
TEST = """
import anthropic, openai, pytest

@pytest.mark.chat_mock(cassette=True)
def test_both(chat_mock):
    messages = [dict(role="user", content={asked!r})]
    with anthropic.Anthropic(max_retries=0) as claude, openai.OpenAI(max_retries=0) as gpt:
        with claude.messages.stream(model="claude-haiku-4-5", max_tokens=9, messages=messages) as stream:
            print("GOT", stream.get_final_text())
        reply = gpt.chat.completions.create(model="gpt-4o-mini", messages=[dict(role="user", content="Hi")])
        print("GOT", reply.choices[0].message.content)
        assert claude.messages.count_tokens(model="claude-haiku-4-5", messages=messages).input_tokens
"""


def test_one_cassette_holds_both_vendors_through_an_update(server, pytester, monkeypatch, tmp_path):
    def run(asked, *flags):
        pytester.makepyfile(test_app=TEST.format(asked=asked))
        done = pytester.runpytest("-s", "-p", "no:hypothesispytest", "-p", "no:asyncio", *flags)
        assert done.ret == 0
        return [line.partition("GOT ")[2] for line in done.outlines if "GOT " in line]

    with (
        server.mount({"api_key": KEY, "replies": ["Claude 1", "Claude 2"]}) as claude,
        server.mount({"api_key": "other", "replies": ["GPT 1"]}) as gpt,
    ):
        real = {"ANTHROPIC_BASE_URL": claude.base_url.removesuffix("/v1"), "ANTHROPIC_API_KEY": KEY}
        for name, value in (real | {"OPENAI_BASE_URL": gpt.base_url, "OPENAI_API_KEY": "other"}).items():
            monkeypatch.setenv(name, value)
        assert run("Hi", "--chat-record=once") == ["Claude 1", "GPT 1"]
        assert run("Bye", "--chat-record=update") == ["Claude 2", "GPT 1"]
    assert run("Bye") == ["Claude 2", "GPT 1"]
    path = pytester.path / "cassettes/test_app/test_both.yaml"
    assert len(read_cassette(path)) == 3 and MARK not in path.read_text()
    with server.mount(script_of(path, tmp_path)) as mock:
        sdk = anthropic.Anthropic(base_url=mock.environment["ANTHROPIC_BASE_URL"], api_key="none")
        with sdk, sdk.messages.stream(**body(user("Bye"))) as stream:
            assert stream.get_final_text() == "Claude 2"


def test_no_key_reaches_the_cassette_or_the_journal(server, tmp_path):
    path = tmp_path / "chat.yaml"
    asked = body(mcp_servers=[{"type": "url", "url": "https://a.test", "authorization_token": TOKEN}])
    headers = {"x-api-key": KEY, "authorization": f"Bearer {TOKEN}", "anthropic-version": "2023-06-01"}
    reply = {"content": f"Use {KEY}", "headers": {"anthropic-organization-id": MARK}}
    with upstream_and_recorder(server, {"replies": [reply]}, path) as (_, proxy):
        assert send(proxy, asked, "/v1/messages", headers=headers).status_code == 200
        journal = json.dumps(proxy.requests[0].to_json())
    assert MARK not in path.read_text() + journal
    with server.mount(Replay(path)) as replay:
        assert "anthropic-ratelimit-tokens-limit" in send(replay, asked, "/v1/messages").headers


@pytest.mark.parametrize(
    ("upstream", "variables", "named", "base", "key"),
    [
        (None, {}, None, HOME, "claude"),
        (None, {}, HOME, HOME, "claude"),
        (None, {}, GATEWAY, GATEWAY, "dummy"),
        (None, {"ANTHROPIC_BASE_URL": GATEWAY}, None, GATEWAY, "claude"),
        (None, {"ANTHROPIC_BASE_URL": GATEWAY}, HOME, HOME, "dummy"),
        (None, {"ANTHROPIC_API_KEY": "", "ANTHROPIC_AUTH_TOKEN": "token"}, None, HOME, "token"),
        (None, {"OPENAI_BASE_URL": GATEWAY}, None, HOME, "claude"),
        ("https://api.openai.com/v1", {}, None, HOME, "claude"),
        (f"{HOME}/v1", {}, None, HOME, "claude"),
    ],
)
def test_its_key_goes_only_to_its_own_host(upstream, variables, named, base, key):
    headers = [("x-api-key", "dummy"), *([(URL_HEADER, f"{named}/v1/messages")] if named else [])]
    sent = Request("POST", "/v1/messages", "", [(n.encode(), v.encode()) for n, v in headers], b"")
    keys = {"ANTHROPIC_API_KEY": "claude", "OPENAI_API_KEY": "openai"}
    chosen = Upstreams(upstream, (keys | variables).get, "dummy").destination(sent)
    assert (chosen.url, dict(chosen.headers)["x-api-key"]) == (f"{base}/v1/messages", key)


def test_normalised_ids_keep_each_result_with_its_call(server, tmp_path):
    def asking(first, second, *answered):
        results = map(result, answered, ("Sunny", "Rain"))
        return body(user("Hi"), assistant(call(first), call(second)), user(*results))

    path = cassette(
        tmp_path, entry(asking("a", "b", "a", "b"), '{"id": 1}', url=f"{HOME}/v1/messages?beta=true")
    )
    with server.mount(Replay(path, normalize_ids=True)) as mock:
        assert send(mock, asking("c", "d", "c", "d"), "/v1/messages").json() == {"id": 1}
        assert send(mock, asking("c", "d", "d", "c"), "/v1/messages").json()["type"] == "error"


@pytest.mark.parametrize(
    ("origin", "path"),
    [
        (HOME, "/v1/messages/batches"),
        (HOME, "/v1/files?beta=true"),
        ("https://bedrock-runtime.us-east-1.amazonaws.com", "/model/anthropic.claude-v2:1/invoke"),
        ("https://aiplatform.googleapis.com", "/v1/projects/p/publishers/anthropic/models/claude:rawPredict"),
    ],
)
def test_routes_that_no_script_answers_replay(server, tmp_path, origin, path):
    with server.mount(Replay(cassette(tmp_path, entry(body(), '{"id": 1}', url=origin + path)))) as mock:
        assert send(mock, body(), path, headers={URL_HEADER: origin + path}).json() == {"id": 1}


def told(raw, stream):
    """What a client takes from a reply."""
    draft = MESSAGES.decode(raw, stream)
    choices = [
        (c.finish_reason, c.stop_sequence, "".join(c.content or ""), len(c.parts)) for c in draft.choices
    ]
    calls = [(c.id, c.name, json.loads("".join(c.arguments))) for each in draft.choices for c in each.calls]
    return choices, calls, draft.sources, draft.usage, draft.error


def test_real_traffic_replays_and_converts(evidence, tmp_path):
    files = sorted(evidence.glob("messages/*/exchanges.jsonl"))
    readable = 0
    for source in (json.loads(line) for file in files for line in file.read_bytes().splitlines()):
        path = stored(source, tmp_path)
        replay, script = Replay(path, repeat=False), read_script(script_of(path, tmp_path))
        converted = ScriptResponder(script)
        assert "version_header" not in script.document.text
        readable += "content:" in script.document.text or "pieces:" in script.document.text
        for each in source["exchanges"]:
            sent, real = (
                request(each["request"], each["url"].removeprefix(HOME).partition("?")[0]),
                each["body"].encode(),
            )
            assert b"".join(data for _, data in replay.respond(sent).pieces) == real
            if "count_tokens" not in each["url"]:
                ours, stream = (
                    b"".join(data for _, data in converted.respond(sent).pieces),
                    real.startswith(b"event"),
                )
                assert told(ours, stream) == told(real, stream), source["path"]
    assert readable > 200
