"""The routes under /_mock/, the guards and the limits."""

import json
import re

import pytest

from mockserver import MockServer, limits
from mockserver.core.exchange import Answer, Responder
from mockserver.server.journal import SharedBudget
from tests.mock.helpers import always, body, open_request, tool


@pytest.fixture
def scripts(server):
    return server.origin + "/_mock/scripts"


def test_mount_ask_read_the_journal_and_unmount(scripts, http):
    created = http.post(scripts + "?label=mine", json={"replies": ["a", "b", "c"]})
    assert created.status_code == 201
    url, own = created.json()["base_url"] + "/chat/completions", f"{scripts}/{created.json()['id']}"
    sent = [http.post(url, json=body(stream=stream)).text for stream in (False, True)]
    journal = http.get(own + "/journal").json()
    assert [entry["response_text"] for entry in journal["entries"]] == sent
    assert [len(entry["events"]) for entry in journal["entries"]] == [0, 4]
    assert (journal["next"], journal["dropped"], journal["unused_replies"]) == (2, 0, ["replies[2]"])
    assert http.get(own + "/journal?since=1").json()["entries"] == [http.get(own + "/journal/2").json()]
    assert http.get(own + "/journal?limit=1").json()["next"] == 1
    assert ("mine", 2) in [(each["label"], each["requests"]) for each in http.get(scripts).json()["scripts"]]
    assert [http.delete(own).status_code for _ in range(2)] == [204, 404]
    assert http.post(url, json=body()).json()["error"]["code"] == "mock_unknown_mount"


@pytest.mark.parametrize(
    "path", ["/default/journal?since=x", "/default/journal/9", "/none/journal", "/a/b/c"]
)
def test_a_bad_admin_request_gets_a_json_4xx(scripts, http, path):
    response = http.get(scripts + path)
    assert response.is_client_error and response.json()["error"]["message"]


def test_a_mounted_script_is_only_data(scripts, http, tmp_path):
    file = tmp_path / "script.json"
    file.write_text('{"replies": ["private"]}')
    for script in (str(file), {"cassette": str(file)}, {"upstream": scripts}, always({"file": str(file)})):
        assert http.post(scripts, json=script).json()["error"]["code"] == "mock_bad_script"


@pytest.mark.parametrize(
    "header", [{"origin": "https://example.com"}, {"origin": "null"}, {"host": "example.com"}]
)
def test_a_foreign_origin_or_host_is_refused(scripts, http, header):
    assert http.get(scripts, headers=header).status_code == 403
    assert http.post(scripts, json={}, headers=header).status_code == 403


def test_only_a_local_page_may_call_the_api(mount, http):
    mock, local = mount({"replies": ["a"]}), {"origin": "http://localhost:5173"}
    assert http.post(mock.url, json=body(), headers={"origin": "https://example.com"}).status_code == 403
    for response in (http.options(mock.url, headers=local), http.post(mock.url, json=body(), headers=local)):
        assert response.is_success and response.headers["access-control-allow-origin"] == local["origin"]
    assert [entry.status for entry in mock.mount.requests] == [403, 200]


@pytest.mark.parametrize("method", ["POST", "OPTIONS"])
@pytest.mark.parametrize("origin", ["null", "app://.", "https://example.com"])
def test_a_request_refused_for_its_origin_is_a_problem_of_its_mount(mount, http, method, origin):
    mock = mount({"replies": ["a"]})
    assert http.request(method, mock.url, json=body(), headers={"origin": origin}).status_code == 403
    [problem] = mock.mount.problems
    assert repr(origin) in problem and mock.mount.unused_replies == ["replies[0]"]


class Doubtful(Responder):
    def respond(self, request):
        return Answer(200, [], [(0, b"{}")], warnings=tuple(request.body))

    def unused(self):
        return []


def test_warnings_are_kept_apart_from_the_entries(mount, http, scripts, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_BYTES", 1)
    mock = mount(Doubtful())
    for warnings in (["a", "b"], ["c"] * 101, ["d"]):
        http.post(mock.url, json=warnings)
    page = http.get(f"{scripts}/{mock.mount.id}/journal").json()
    assert mock.mount.warnings == page["warning_lines"] == ["a", "b", *"c" * 98, "... and 4 more"]
    assert (page["warnings"], page["problems"], page["entries"][0]["warnings"]) == (104, 0, ["d"])
    assert [entry.warnings for entry in mock.mount.requests] == [("d",)]


@pytest.mark.parametrize("reply", [{}, {"delay": 0.001}, {"headers": {"Connection": "keep-alive"}}])
def test_a_server_or_a_mount_can_close_every_connection(scripts, http, reply):
    script = always({"content": "hi", **reply})
    posted = http.post(scripts + "?keep_alive=false", json=script).json()
    with MockServer(script, keep_alive=False) as closing:
        for base_url in (closing.base_url, closing.mount(script).base_url, posted["base_url"]):
            with open_request(base_url, body()) as connection, connection.makefile("rb") as stream:
                assert re.findall(rb"(?i)connection: (.*)\r", stream.read()) == [b"close"]


def test_keys_never_reach_the_journal(mount, http):
    names = ["authorization", "api-key", "x-goog-api-key", "cookie", "x-amz-security-token"]
    names += ["x-session-id", "session_id", "OpenAI-Organization", "OpenAI-Project", "chatgpt-account-id"]
    mock = mount(always({"content": "hi", "headers": dict.fromkeys([*names, "set-cookie"], "s3cret")}))
    http.post(
        mock.url + "?key=s3cret&v=1", json=body(), headers=dict.fromkeys(names, "s3cret") | {"x-a": "b"}
    )
    [entry] = mock.mount.requests
    assert "s3cret" not in json.dumps(entry.to_json())
    assert entry.headers["x-session-id"] == entry.response_headers["openai-organization"] == "[redacted]"
    assert (entry.path, entry.headers["x-a"]) == ("/v1/chat/completions?key=[redacted]&v=1", "b")


def test_a_body_at_the_limit_is_served_and_journalled(mount):
    mock, text = mount(always("hi")), "x" * (limits.BODY_BYTES - 100)
    assert mock.post(text).is_success
    assert len(mock.mount.requests[0].body["messages"][0]["content"]) == len(text)


def test_a_body_past_the_limit_is_refused_before_it_is_sent(mount):
    with open_request(mount(always("hi")).mount.base_url, {}, length=limits.BODY_BYTES + 1) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chunked_body_past_the_limit(mount, http):
    response = http.post(mount(always("hi")).url, content=(b" " * limits.MB for _ in range(65)))
    assert response.status_code == 413 and "64 MB" in response.text


def test_nesting(mount, http, scripts):
    mock = mount(always("hi"))
    assert "200 levels" in http.post(mock.url, content=b"[" * 100_000).text
    assert "100 levels" in http.post(scripts, content=b"[" * 100_000).text
    assert mock.post(
        '\\"[{' * 500, tools=[tool(parameters={"type": "object", "a": json.loads("[" * 190 + "]" * 190)})]
    ).is_success
    assert http.get(f"{scripts}/{mock.mount.id}/journal").is_success


def test_the_limits_on_scripts_mounts_and_replies(http, monkeypatch):
    monkeypatch.setattr(limits, "MOUNTS", 2)
    with MockServer(always("a " * 2000)) as mock:
        url = mock.origin + "/_mock/scripts"
        assert http.post(url, content=b" " * (limits.DOCUMENT_BYTES + 1)).status_code == 413
        assert [http.post(url, json={}).status_code for _ in range(3)] == [201, 201, 429]
        assert (
            "200,000 pieces"
            in http.post(mock.base_url + "/chat/completions", json=body(n=128, stream=True)).text
        )


def test_the_limit_on_writes(mount):
    mock = mount(always({"raw": "x" * (limits.REPLY_WRITES + 1), "stream": {"write_size": 1}}))
    assert "1,000,000 writes" in mock.post(stream=True).text


def test_a_full_journal_says_what_it_dropped_and_keeps_its_problems(mount, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_BYTES", 20_000)
    mock = mount(always("hi"))
    mock.post(functions=[])
    for _ in range(20):
        mock.post()
    numbers = [entry.number for entry in mock.mount.requests]
    assert mock.mount.dropped > 0 and numbers == list(range(mock.mount.dropped + 1, 22))
    assert "empty array" in mock.mount.problems[0]


def test_the_largest_journal_pays_when_all_together_are_too_large(http, monkeypatch):
    monkeypatch.setattr(limits, "ALL_JOURNALS_BYTES", 100_000)
    monkeypatch.setattr(SharedBudget, "_CHECK_EVERY", 1)
    with MockServer() as server:
        small, large = server.mount(always("hi")), server.mount(always("hi"))
        for mount, text in [(small, "x")] + [(large, "x" * 30_000)] * 5:
            http.post(mount.base_url + "/chat/completions", json=body(text))
        assert (small.dropped, large.dropped) == (0, 3)


def test_a_browser_is_led_to_the_inspector_and_leaves_no_problem(http):
    with MockServer() as mock:
        page = http.get(mock.origin + "/?token=t", follow_redirects=True)
        assert str(page.url) == mock.origin + "/_mock/?token=t" and "<html" in page.text
        for path in ("/favicon.ico", "/apple-touch-icon-precomposed.png"):
            assert http.get(mock.origin + path).status_code == 204
        assert mock.requests == []
        assert http.post(mock.origin, json=body()).status_code == 404 and mock.problems
