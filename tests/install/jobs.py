"""The main jobs, as a user does them. `make check-install` runs this file where the wheel is installed."""

import base64
import json
import os
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import openai
import pytest

from mockserver import MockServer

SCRIPTS = Path(sys.executable).parent
MESSAGES = [{"role": "user", "content": "ping"}]
APP = """
from openai import OpenAI

def ask():
    messages = [{"role": "user", "content": "ping"}]
    text = ""
    for chunk in OpenAI().chat.completions.create(model="gpt-4o-mini", messages=messages, stream=True):
        text += chunk.choices[0].delta.content or ""  # the planted bug: Azure sends a chunk with no choices
    return text
"""
TEST = """
import pytest
from app import ask

@pytest.mark.chat_mock({})
def test_ask(chat_mock):
    assert ask() == "pong"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("app.py").write_text(APP)


def run(program, *arguments, status=0, **variables):
    command, environment = [SCRIPTS / program, *arguments], os.environ | variables
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def ask(base_url):
    client = openai.OpenAI(base_url=base_url, api_key="sk-test", max_retries=0)
    return client.chat.completions.create(model="gpt-4o-mini", messages=MESSAGES).choices[0].message.content


@contextmanager
def serving(*options):
    Path("script.yaml").write_text("rules: [{reply: pong}]\n")
    command = [SCRIPTS / "chat-mock", "serve", "script.yaml", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip().removeprefix("OPENAI_BASE_URL=")
        finally:
            server.terminate()


def test_the_fixture_answers_and_checks_structured_output(chat_mock):
    chat_mock.load({"rules": [{"reply": {"output": {"word": "pong"}}, "when": {"user_regex": "^p.ng$"}}]})
    schema = {"type": "object", "properties": {"word": {"type": "string"}}}
    wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    reply = openai.OpenAI().chat.completions.create(model="gpt-4o", messages=MESSAGES, response_format=wanted)
    assert json.loads(reply.choices[0].message.content) == {"word": "pong"}


def test_a_test_is_recorded_and_then_replayed():
    Path("test_app.py").write_text(TEST.format("cassette=True"))
    with MockServer({"replies": ["pong"]}) as real:
        run("pytest", "--chat-record=once", CHAT_MOCK_UPSTREAM=real.base_url, OPENAI_API_KEY="sk-real")
    assert len(real.requests) == 1
    assert "1 passed" in run("pytest")


@pytest.mark.parametrize("encoding", ["br", "zstd"])
def test_a_compressed_cassette_opens(encoding):
    import cramjam

    reply = json.dumps({"choices": [{"index": 0, "message": {"role": "assistant", "content": "pong"}}]})
    packed = bytes({"br": cramjam.brotli, "zstd": cramjam.zstd}[encoding].compress(reply.encode()))
    Path("cassette.yaml").write_text(f"""
version: 1
interactions:
- request:
    method: POST
    uri: http://localhost/v1/chat/completions
    body: '{json.dumps({"model": "gpt-4o-mini", "messages": MESSAGES})}'
  response:
    status: {{code: 200}}
    headers: {{content-type: [application/json], content-encoding: [{encoding}]}}
    body: {{string: !!binary {base64.b64encode(packed).decode()}}}
""")
    with MockServer("cassette.yaml") as mock:
        assert ask(mock.base_url) == "pong"


def test_the_sweep_finds_a_planted_bug():
    Path("test_app.py").write_text(TEST.format({"replies": ["pong"]}))
    report = run("pytest", "--chat-sweep", status=1)
    assert "1 passed" in report and "IndexError" in report and "app.py:8" in report


def test_the_server_answers_and_shows_its_journal_and_its_inspector():
    with serving() as base_url:
        assert ask(base_url) == "pong"
        for path, expected in (("", b"<html"), ("scripts/default/journal", b"ping")):
            with urllib.request.urlopen(f"{base_url.removesuffix('/v1')}/_mock/{path}", timeout=60) as page:
                assert expected in page.read()


def test_workers_answer():
    with serving("--workers", "2") as base_url:
        assert ask(base_url) == "pong"


def test_the_reference_passes_the_suite_and_says_how_to_get_the_kernel():
    run("chat-conformance", "run", "--json", "results.json", "--html", "report.html")
    cases = json.loads(Path("results.json").read_bytes())["cases"]
    hints = [case["reason"] for case in cases if "kernel" in case.get("reason", "")]
    assert hints and all("pip install" in hint for hint in hints)
    assert cases[0]["title"] in Path("report.html").read_text(encoding="utf-8")
