import base64
import json

import pytest

from mockserver.cassettes import Recorder, Replay
from mockserver.cassettes.secrets import Scrubber
from mockserver.core.exchange import Answer, Responder
from tests.cassettes.helpers import KEY, Canned, answer, completion, question, send, upstream_and_recorder

SENT = {
    "api-key": "azure0123456789abcdef",
    "x-goog-api-key": "short1",
    "cookie": "sid=cookie-from-client; theme=dark-as-night",
    "openai-organization": "acme-research",
    "helicone-auth": "Bearer helicone/with+odd=characters",
}
RETURNED = {"set-cookie": "cf=cookie-from-server; Path=/", "openai-project": "moonshot-plans"}
SECRETS = [
    *(KEY, "azure0123456789abcdef", "short1", "cookie-from-client", "acme-research", "helicone"),
    *(
        "cookie-from-server",
        "moonshot-plans",
        "query-secret",
        "org-Qx81LmZ0aa93KdPw",
        KEY[:8],
        KEY[-4:] + ".",
    ),
]


class Indiscreet(Responder):
    """An upstream that quotes everything that it was sent, and more, in an error."""

    def __init__(self, status, template):
        self.status, self.template = status, template

    def respond(self, request):
        self.heard = request
        quoted = [
            *(request.headers[name] for name in ("authorization", *SENT)),
            request.query,
            *RETURNED.values(),
        ]
        message = (
            f"{' '.join(quoted)} key: {KEY[:8]}*********{KEY[-4:]}. Limit for\norg-Qx81LmZ0aa93KdPw reached"
        )
        body = self.template % json.dumps({"error": {"message": message}})
        headers = [(name.encode(), value.encode()) for name, value in RETURNED.items()]
        return Answer(self.status, [*headers, (b"x-request-id", KEY.encode())], [(0, body.encode())])

    def unused(self):
        return []


@pytest.mark.parametrize(
    ("status", "template"), [(401, "%s"), (200, "%s"), (200, "data: {}\n\ndata: %s\n\n")]
)
def test_no_secret_reaches_the_disk_or_the_journal(server, tmp_path, status, template):
    source, path = Indiscreet(status, template), tmp_path / "chat.yaml"
    with upstream_and_recorder(server, source, path) as (_, proxy):
        response = send(
            proxy, question("Hi"), "/v1/chat/completions?key=query-secret&api-version=1", headers=SENT
        )
        journalled = proxy.requests[0].response_text
    assert source.heard.headers["authorization"] == f"Bearer {KEY}"
    assert all(secret in response.text for secret in SECRETS)
    stored = path.read_text()
    assert [secret for secret in SECRETS if secret in stored or secret in journalled] == []
    assert "?api-version=1" in stored
    assert "Limit for" in stored


def credentials(key):
    azure = {"type": "azure_search", "parameters": {"authentication": {"type": "api_key", "key": key}}}
    mcp = {"type": "mcp", "headers": {"Authorization": f"Bearer {key}"}}
    return [{"api_key": key}, {"data_sources": [azure]}, {"tools": [mcp]}]


@pytest.mark.parametrize("which", range(3))
def test_a_credential_in_the_body_is_forwarded_not_stored_and_not_matched(server, tmp_path, which):
    source, path = Canned(completion("Hello").encode()), tmp_path / "chat.yaml"
    with upstream_and_recorder(server, source, path) as (_, proxy):
        send(proxy, question("Hi", **credentials("hunter2")[which]))
    assert b"hunter2" in source.heard.raw
    assert "hunter2" not in path.read_text()
    with server.mount(Replay(path)) as replay:
        assert answer(send(replay, question("Hi", **credentials("another")[which]))) == "Hello"


@pytest.mark.parametrize("key", ["k3y9x", "Zq81mPx2", "opensesame"])
@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(
    "echo",
    [
        '{"error": {"message": "Bad header Bearer%20KEY"}}',
        '{"error": {"unknown_keys": {"KEY": true}}}',
        '{"detail": "Bad key KEY"}',
        '{"success": false, "msg": "Bad key KEY"}',
        "Bad key KEY",
    ],
)
def test_a_short_key_is_not_stored_however_it_is_echoed(server, tmp_path, key, status, echo):
    source = Canned(
        echo.replace("KEY", key).encode(), status=status, headers={"x-request-id": f"req-{key}-1"}
    )
    with upstream_and_recorder(server, source, tmp_path / "chat.yaml") as (_, proxy):
        assert key in send(proxy, question("Hi"), headers={"authorization": f"Bearer {key}"}).text
    stored = (tmp_path / "chat.yaml").read_text()
    assert key not in stored
    assert "req-REDACTED-1" in stored


def test_a_password_in_the_upstream_url_is_not_stored(server, tmp_path):
    path = tmp_path / "chat.yaml"
    with server.mount({"replies": [{"error": {"status": 401, "message": "Not hunter22"}}]}) as upstream:
        url = upstream.base_url.replace("//", "//ana:hunter22@")
        with server.mount(Recorder(path, url)) as proxy:
            assert "hunter22" in send(proxy, question("Hi")).text
    assert "hunter22" not in path.read_text()
    assert base64.b64encode(b"ana:hunter22").decode() not in path.read_text()


def test_a_prompt_that_quotes_the_key_is_stored_without_it_and_still_replays(server, tmp_path):
    path = tmp_path / "chat.yaml"
    with upstream_and_recorder(server, {"replies": ["Keep it private."]}, path) as (_, proxy):
        send(proxy, question(f"Is {KEY} valid?"))
    assert KEY not in path.read_text()
    with server.mount(Replay(path)) as replay:
        assert answer(send(replay, question(f"Is {KEY} valid?"))) == "Keep it private."


def test_a_prompt_that_names_the_account_still_replays(server, tmp_path):
    path, request = tmp_path / "chat.yaml", question("Describe acme-research-laboratories")
    reply = {"content": "A lab.", "headers": {"openai-organization": "acme-research-laboratories"}}
    with upstream_and_recorder(server, {"replies": [reply]}, path) as (_, proxy):
        send(proxy, request)
    with server.mount(Replay(path)) as replay:
        assert answer(send(replay, request)) == "A lab."


def test_an_answer_keeps_words_that_only_resemble_secrets():
    scrubber = Scrubber("/", [("authorization", "Bearer test"), ("openai-organization", "personal")])
    said = b'{"content": "A personal test of sk-learn-is-a-library and f****s"}'
    assert scrubber.reply(said, 200) == said


def test_a_word_used_as_a_key_leaves_an_error_readable():
    scrubber = Scrubber("/", [("authorization", "Bearer type"), ("api-key", "null")])
    error = b'{"error": {"message": "Bad key: type. See prototypes.", "type": "x", "code": null}}'
    expected = {"message": "Bad key: REDACTED. See prototypes.", "type": "x", "code": None}
    assert json.loads(scrubber.reply(error, 401)) == {"error": expected}
