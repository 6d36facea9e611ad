"""chat-mock, run as users run it."""

import json
import os
import signal
import subprocess
import sys

import pytest

from mockserver.cli import main
from mockserver.cli.listening import token_needed_at
from tests.mock.helpers import COMMAND, always, body, open_request, serving

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or terminals")
CLIENT = """
import json, os, sys, urllib.request, contextlib
body = {"model": "m", "messages": [{"role": "user", "content": sys.argv[1]}]}
with contextlib.suppress(OSError):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.addheaders += [("Origin", origin) for origin in sys.argv[3:]]
    opener.open(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode())
sys.exit(int(sys.argv[2]))
"""


@pytest.fixture
def script(tmp_path):
    def save(content):
        (tmp_path / "script.json").write_text(json.dumps(content))
        return str(tmp_path / "script.json")

    return save


def text_from(process, http):
    return http.post(process.base_url + "/chat/completions", json=body()).json()["choices"][0]["message"][
        "content"
    ]


def test_serve_reloads_and_keeps_the_last_good_script(script, http):
    with serving(script(always("one"))) as process:
        assert text_from(process, http) == "one"
        script(always("two"))
        assert process.stderr.readline().startswith("Reloaded")
        script(always({"contnet": "three"}))
        assert "Did you mean 'content'? Still serving" in process.stderr.readline()
        assert text_from(process, http) == "two"
        journal = http.get(process.base_url.replace("/v1", "/_mock/scripts/default/journal")).json()
        assert len(journal["entries"]) == 2


@posix
@pytest.mark.parametrize(("stop", "workers"), [("SIGINT", 1), ("SIGTERM", 1), ("SIGTERM", 2)])
def test_a_signal_ends_the_server_with_streams_open(script, stop, workers):
    with (
        serving(script(always({"fault": {"hang_after": 1}})), "--workers", workers) as process,
        open_request(process.base_url, body(stream=True)) as connection,
    ):
        assert connection.recv(12) == b"HTTP/1.1 200"
        process.send_signal(getattr(signal, stop))
        assert (process.wait(20), process.stderr.read()) == (0, "")


def test_workers_serve_and_refuse_what_needs_sharing(script, http, capsys):
    with serving(script(always("hi")), "--workers", 2) as process:
        assert text_from(process, http) == "hi"
        assert http.post(process.base_url.replace("/v1", "/_mock/scripts"), json={}).status_code == 409
    assert main(["serve", script({"replies": ["a"]}), "--workers", "2"]) == 2
    assert "cannot share the order" in capsys.readouterr().err


def test_a_token_guards_the_admin_routes(http):
    with serving("--token", "s3cret") as process:
        url = process.base_url.replace("/v1", "/_mock/scripts")
        assert [http.get(url + query).status_code for query in ("", "?token=é", "?token=s3cret")] == [
            401,
            401,
            200,
        ]
        assert http.get(url, headers={"authorization": "Bearer s3cret", "host": "mock:80"}).is_success


def test_off_loopback_a_token_is_made():
    assert [token_needed_at(address) for address in ("127.0.0.1", "::1")] == [None, None]
    assert len({token_needed_at(address) for address in ("0.0.0.0", "::", "192.0.2.1")} - {None}) == 3


@posix
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_one_safe_line_for_each_request(script, http, no_color):
    screen, terminal = os.openpty()
    env = {**os.environ, "NO_COLOR": no_color}
    with os.fdopen(screen) as lines, serving(script(always("hi")), stderr=terminal, env=env) as process:
        os.close(terminal)
        http.post(process.base_url + "/chat/completions?key=s3cret", json=body())
        http.post(process.base_url + "/chat/completions", json=body(**{"\x1b[2J\nx": 1}))
        _, answered, rejected = (lines.readline() for _ in range(3))
    assert "POST /v1/chat/completions?key=[redacted] -> 200 from rules[0]" in answered
    assert r"supplied: \x1b[2J\nx" in rejected
    assert ("\x1b" in answered) == (not no_color)


@pytest.mark.parametrize(
    ("options", "text", "exit_with", "status"),
    [
        (["--allow-unused"], "hi", 0, 0),
        ([], "hi", 7, 7),
        (["--allow-unused"], "other", 0, 1),
        ([], "hi", 0, 1),
    ],
)
def test_run(script, capsys, options, text, exit_with, status):
    file = script({"rules": [{"when": {"user": "hi"}, "replies": ["a", "b"]}]})
    assert main(["run", file, *options, "--", sys.executable, "-c", CLIENT, text, str(exit_with)]) == status
    assert ('expected "hi", got "other"' in capsys.readouterr().err) == (text == "other")


def test_run_gives_a_command_no_real_endpoint_or_key(script, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://mine.openai.azure.com")
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "their-own")
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:1")
    for name in ("NO_PROXY", "no_proxy", "AZURE_OPENAI_API_KEY", "OPENAI_AGENTS_DISABLE_TRACING"):
        monkeypatch.delenv(name, raising=False)
    program = """
import os, urllib.request, tests.guard
env = os.environ
assert (env["AZURE_OPENAI_AD_TOKEN"], env["OPENAI_AGENTS_DISABLE_TRACING"]) == ("sk-chat-mock", "1")
assert "AZURE_OPENAI_API_KEY" not in env
url = env["AZURE_OPENAI_ENDPOINT"] + "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
reply = urllib.request.urlopen(url, b'{"messages": [{"role": "user", "content": "hi"}]}').read()
assert b"prompt_filter_results" in reply
"""
    assert main(["run", script(always("a")), "--", sys.executable, "-c", program]) == 0


@pytest.mark.parametrize("origin", ["null", "app://obsidian.md"])
def test_run_fails_on_a_request_refused_for_its_origin(script, capsys, origin):
    assert main(["run", script(always("a")), "--", sys.executable, "-c", CLIENT, "hi", "0", origin]) == 1
    assert f"403 rejected: The mock refuses a request with the Origin '{origin}'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "program", "warning"),
    [
        ("a", "", "no request reached the script"),
        ({"tool_calls": [{"name": "f"}]}, CLIENT, "The reply of rules[0] calls f, but the request offers no"),
        ({"tool_calls": [{"name": "f"}], "intended": True}, CLIENT, None),
    ],
    ids=["no request", "dropped tools", "intended"],
)
def test_run_fails_where_the_command_may_have_passed_by_accident(script, capsys, reply, program, warning):
    for options in ([], ["--fail-warnings", "--fail-unused"]):
        command = [sys.executable, "-c", program, "hi", "0"]
        assert main(["run", script(always(reply)), *options, "--", *command]) == bool(warning)
        errors = capsys.readouterr().err
        assert errors.startswith(f"chat-mock: {warning}") if warning else not errors


def test_check(script, capsys):
    file = script({"rules": [{"reply": "a"}, {"reply": "b"}]})
    assert (main(["check", file]), main(["check", "--strict", file])) == (0, 1)
    assert f"warning: {file}:1: rules[1]: can never answer: rules[0] comes first" in capsys.readouterr().out
    assert main(["check", script({"rule": []})]) == 2


def test_common_mistakes_get_one_line(script, server, capsys):
    for arguments, words in [
        (["serve", "--port", server.origin.rpartition(":")[2]], "is in use"),
        (["serve", "absent.yaml"], "absent.yaml: cannot be read"),
        (["run", script({})], "after --"),
        (["run", script({}), "--", "no-such-program"], "cannot run no-such-program"),
    ]:
        assert main(arguments) == 2
        [line] = capsys.readouterr().err.splitlines()
        assert words in line


@pytest.mark.parametrize(("option", "words"), [("--version", "chat-mock 0."), ("--help", "examples:")])
def test_version_and_help(option, words):
    assert words in subprocess.run([*COMMAND, option], capture_output=True, text=True, check=True).stdout
