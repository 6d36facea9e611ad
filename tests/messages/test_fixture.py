"""The fixture and `chat-mock run` answer Anthropic's clients with no setting, and keep its keys from them."""

import subprocess
import sys

import pytest

from mockserver.apis import vendor_for
from mockserver.core.exchange import URL_HEADER
from mockserver.harness.routing import Destination, Router
from tests.messages.helpers import body, request
from tests.mock.helpers import COMMAND

REAL = {"ANTHROPIC_API_KEY": "real-key", "ANTHROPIC_AUTH_TOKEN": "real-token"}
TESTS = """
import asyncio, os
import anthropic, pytest

ASKED = dict(model="claude-haiku-4-5", max_tokens=9, messages=[dict(role="user", content="Hi")])
EARLY = anthropic.Anthropic(base_url="https://api.anthropic.com", api_key="its-own", max_retries=0)
pytestmark = pytest.mark.chat_mock({"replies": ["Hello"]})

def test_from_the_environment(chat_mock):
    with anthropic.Anthropic() as client:
        assert client.messages.create(**ASKED).content[0].text == "Hello"
    assert not [name for name, value in os.environ.items() if value.startswith("real-")]

def test_made_at_import(chat_mock):
    assert EARLY.messages.create(**ASKED).content[0].text == "Hello"

def test_streamed(chat_mock):
    async def ask():
        async with anthropic.AsyncAnthropic() as client, client.messages.stream(**ASKED) as stream:
            return await stream.get_final_text()
    assert asyncio.run(ask()) == "Hello"
"""
PROGRAM = """
import json, os, urllib.request as http
print(*(value for name, value in os.environ.items() if name.startswith("ANTHROPIC")))
print(json.load(http.urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", input().encode()))["content"])
"""


@pytest.fixture(autouse=True)
def real_keys(monkeypatch):
    for name, value in REAL.items():
        monkeypatch.setenv(name, value)


def test_the_fixture(pytester):
    pytester.makepyfile(test_app=TESTS)
    pytester.runpytest("-p", "no:hypothesispytest", "-p", "no:asyncio").assert_outcomes(passed=3)


def test_a_command(tmp_path):
    (script := tmp_path / "script.yaml").write_text("replies: [Hello]")
    command = [*COMMAND, "run", script, "--", sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, input=request(body()).raw, capture_output=True, check=True)
    assert b"'text': 'Hello'" in done.stdout and b"real-" not in done.stdout


@pytest.mark.parametrize(
    ("url", "payload", "headers", "destination"),
    [
        ("https://api.anthropic.com/v1/files", {}, {}, Destination.MOUNT),
        ("https://gateway.test/anthropic/v1/messages", body(), {}, Destination.MOUNT),
        ("https://gateway.test/v1/messages/batches", {}, {"anthropic-version": "1"}, Destination.MOUNT),
        ("https://bedrock-runtime.us-east-1.amazonaws.com/model/m/invoke", {}, {}, Destination.MOUNT),
        ("https://sms.test/v1/messages", {"to": "Ada"}, {}, Destination.ELSEWHERE),
        ("https://chat.test/rooms/1/messages", body(), {}, Destination.ELSEWHERE),
    ],
)
def test_other_services_keep_their_messages(url, payload, headers, destination):
    sent = request(payload, "/" + url.split("/", 3)[3], **{URL_HEADER: url}, **headers)
    assert Router().destination(sent) is destination


def test_the_sdks_own_retry_is_told_from_the_apps():
    sent = [request(body(), x_stainless_retry_count=count) for count in "01"]
    assert [vendor_for(each).is_sdks_retry(each) for each in sent] == [False, True]
