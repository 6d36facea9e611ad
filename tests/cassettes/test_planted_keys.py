"""Keys are planted wherever one can be, and then every output is searched for them."""

import json
import logging

import httpx2
import pytest

from mockserver import MockServer, Recorder, Replay
from mockserver.cassettes import read_cassette
from mockserver.cassettes.converting import convert
from mockserver.redaction import redact
from tests.cassettes.helpers import question, sdk, send, upstream_and_recorder

MARK = "Pl4nted"  # every secret holds it, so that part of one is found too
TOKEN = f"{MARK}0123456789abcdef"
SHAPED = [f"{prefix}{TOKEN}{MARK}" for prefix in ("sk-proj-", "sk-ant-api03-", "AIza", "gsk_", "ghp_")]


def tools(token):
    secret = {"domain": "a.test", "name": "PASS", "value": token}
    policy = {"type": "allowlist", "allowed_domains": ["a.test"], "domain_secrets": [secret]}
    server = {"type": "mcp", "server_label": "a", "server_url": f"https://a.test/s/{token}/mcp"}
    return [
        {"type": "shell", "environment": {"type": "container_auto", "network_policy": policy}},
        server
        | {
            "authorization": token,
            "headers": {"X-Anything": f"{MARK} {len(token)}", "Accept": "application/json"},
        },
    ]


def outputs(mount, caplog):
    served = httpx2.get(mount.base_url.replace("/_m/", "/_mock/scripts/").removesuffix("v1") + "journal")
    assert served.json()["entries"]
    journal = [json.dumps(each.to_json()) + repr(each) for each in mount.requests]
    return "\n".join([served.text, *journal, *mount.problems, *mount.unused_replies, caplog.text])


@pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])
def test_none_reaches_a_cassette_or_the_journal_and_the_request_still_replays(
    server, tmp_path, caplog, stream
):
    def ask(mount, keys, token):
        reply = sdk(mount).responses.create(
            model="gpt-5",
            input="Check these:\n" + "\n".join(keys),
            tools=tools(token),
            stream=stream,
            extra_query={"key": token},
            extra_headers={"cookie": f"id={token}", "x-note": keys[0]},
        )
        if not stream:
            return reply.output_text
        return "".join(event.delta for event in reply if event.type == "response.output_text.delta")

    caplog.set_level(logging.DEBUG, "mockserver")
    path, said = tmp_path / "chat.yaml", f"Use {SHAPED[0]} now."
    script = {"replies": [{"pieces": [said[start : start + 9] for start in range(0, len(said), 9)]}]}
    with upstream_and_recorder(server, script, path) as (upstream, proxy):
        assert ask(proxy, SHAPED, TOKEN) == said
        assert upstream.requests[0].body["tools"] == tools(TOKEN)
        assert stream or MARK not in outputs(upstream, caplog)
        assert stream or MARK not in outputs(proxy, caplog)
    assert MARK not in path.read_text() + convert(read_cassette(path), exact=True).text
    assert read_cassette(path)[0].content_type.startswith(("application/json", "text/event-stream"))
    with server.mount(Replay(path)) as replay:
        for keys, token in [(SHAPED, TOKEN), ([key + "2" for key in SHAPED], TOKEN + "2")]:
            assert ask(replay, keys, token) == "Use REDACTED now."
        assert MARK not in outputs(replay, caplog)


def test_none_is_quoted_in_a_miss_or_a_refusal(server, tmp_path, caplog):
    with upstream_and_recorder(server, {"replies": ["Hello"]}, tmp_path / "chat.yaml") as (_, proxy):
        send(proxy, question("Hi"))
    for source in (tmp_path / "chat.yaml", {"rules": [{"when": {"user": "Hi"}, "reply": "Hello"}]}):
        with server.mount(source) as mount:
            told = [send(mount, question(SHAPED[0])), send(mount, question("Hi", tool_choice=SHAPED[0]))]
            assert [each.status_code for each in told] == [400, 400]
            assert "REDACTED" in told[0].text
            assert MARK not in told[0].text + told[1].text + outputs(mount, caplog)


def test_an_accounts_id_in_the_upstreams_path_is_not_stored(tmp_path):
    path = tmp_path / "chat.yaml"
    with MockServer({"replies": ["Hello"]}) as upstream:
        with MockServer(Recorder(path, f"{upstream.base_url}/{TOKEN * 2}/gateway")) as proxy:
            assert send(proxy, question("Hi")).status_code == 200
        assert TOKEN in upstream.requests[0].path
    assert MARK not in path.read_text()


MISTAKES = """
import os, pytest, openai
from mockserver import Recorder

def ask():
    with openai.OpenAI(max_retries=0) as client:
        client.chat.completions.create(model="m", messages=[dict(role="user", content="Hi")])

@pytest.mark.chat_mock(cassette=True, upstream=os.environ["NO_SCHEME"])
def test_no_scheme(): ask()

@pytest.mark.chat_mock(cassette="chat.json")
def test_json(): ask()

@pytest.mark.chat_mock(cassette=True, record_mode="twice")
def test_mode(): ask()

@pytest.mark.chat_mock(cassette=True, mask="(")
def test_mask(): ask()

@pytest.mark.chat_mock(cassette=True, ignor="user")
def test_option(): ask()

@pytest.mark.chat_mock(cassette=True)
def test_refused(): ask()

def test_by_hand(): Recorder("by_hand.yaml", os.environ["NO_SCHEME"])
"""


def test_none_is_in_a_traceback(pytester, server, monkeypatch):
    with server.mount({"api_key": "another"}) as upstream:
        monkeypatch.setenv("CHAT_MOCK_UPSTREAM", f"{upstream.base_url}?key={TOKEN}")
        monkeypatch.setenv("NO_SCHEME", f"ana:{TOKEN}@127.0.0.1:9/v1")
        monkeypatch.setenv("OPENAI_API_KEY", TOKEN)
        pytester.makepyfile(MISTAKES)
        flags = ["--showlocals", "--full-trace", "-vv", "--log-level=DEBUG", "--junitxml=out.xml"]
        result = pytester.runpytest(
            "--chat-record=once", "-p", "no:asyncio", "-p", "no:hypothesispytest", *flags
        )
    assert "passed" not in result.outlines[-1]
    assert len(upstream.requests) == 1
    files = [path.read_text() for path in pytester.path.rglob("*.*ml")]
    assert [
        line
        for text in [*result.outlines, *result.errlines, *files]
        for line in text.splitlines()
        if MARK in line
    ] == []


@pytest.mark.parametrize(
    "text",
    [
        "sk-learn-is-a-library-for-python",
        "hf_AutoModelForCausalLM_loader",
        "a task-0123456789abcdef0123456789",
        f"gAAAAB_x-{SHAPED[0]}",
        "https://a.test/page?next=2&max_tokens=5",
    ],
)
def test_what_only_resembles_a_secret_stays(text):
    assert redact(text) == text


def test_redacted_json_is_still_json(monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", f'"{TOKEN}/')
    said = [f"see\n{SHAPED[1]}", f"https://ana:{TOKEN}@a.test/?sig={TOKEN}", f'"{TOKEN}/']
    assert json.loads(redact(json.dumps(said).encode())) == [
        "see\nREDACTED",
        "https://REDACTED@a.test/?sig=REDACTED",
        "REDACTED",
    ]
