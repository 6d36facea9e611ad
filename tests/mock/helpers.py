"""Requests, a client for one mount, and a reader of streams that is independent of the mock's code."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import openai

MODEL = "gpt-4o-mini"
USAGE = {"stream": True, "stream_options": {"include_usage": True}}
COMMAND = [sys.executable, "-m", "mockserver"]
WEATHER = {"name": "get_weather", "arguments": {"city": "Paris"}}
TIME = {"name": "get_time", "arguments": {"zone": "CET"}}


def user(text="hi"):
    return {"role": "user", "content": text}


def calling(*ids):
    calls = [{"id": i, "type": "function", "function": {"name": "f", "arguments": "{}"}} for i in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def result(call_id, text="ok"):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def tool(name="get_weather", **function):
    return {"type": "function", "function": {"name": name, **function}}


def body(text="hi", **fields):
    return {"model": MODEL, "messages": [user(text)], **fields}


def always(reply, **settings):
    return {"rules": [{"reply": reply}], **settings}


class Caller:
    """One mount, reached through the real SDK or with bare HTTP."""

    def __init__(self, mount, http):
        self.mount = mount
        self.http = http
        self.url = mount.base_url + "/chat/completions"
        self.sdk = openai.OpenAI(base_url=mount.base_url, api_key="sk-test", max_retries=0, http_client=http)

    def ask(self, text="hi", **fields):
        return self.sdk.chat.completions.create(**body(text, **fields))

    def text(self, text="hi", **fields):
        return self.ask(text, **fields).choices[0].message.content

    def post(self, text="hi", **fields):
        return self.http.post(self.url, json=body(text, **fields))

    def chunks(self, text="hi", **fields):
        return chunks_of(self.post(text, **{"stream": True, **fields}).text)

    def deltas(self, text="hi", **fields):
        return [choice["delta"] for chunk in self.chunks(text, **fields) for choice in chunk["choices"]]


def chunks_of(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [json.loads(line[6:]) for line in lines if line.startswith("data: {")]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def request_bytes(base_url, payload, headers="", length=None):
    url, raw = urlsplit(base_url), json.dumps(payload).encode()
    head = f"POST {url.path}/chat/completions HTTP/1.1\r\nHost: {url.netloc}\r\n{headers}"
    return f"{head}Content-Length: {length or len(raw)}\r\n\r\n".encode() + raw


def open_request(base_url, payload, headers="", length=None):
    """Send a request on a bare socket, and leave the reading to the caller."""
    url = urlsplit(base_url)
    connection = socket.create_connection((url.hostname, url.port), timeout=20)
    connection.sendall(request_bytes(base_url, payload, headers, length))
    return connection


@contextmanager
def serving(*arguments, stderr=subprocess.PIPE, env=None):
    command = [*COMMAND, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=env) as process:
        try:
            name, _, process.base_url = process.stdout.readline().strip().partition("=")
            assert name == "OPENAI_BASE_URL"
            yield process
        finally:
            process.terminate()
