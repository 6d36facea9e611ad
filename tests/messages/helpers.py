"""Requests for the Messages API, a script that answers them in this process, and the recorded exchanges."""

import json
from functools import cache
from importlib import import_module

import anthropic

from mockserver.core.change import HttpReply
from mockserver.core.exchange import Request
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import read_script

HTTP = import_module(anthropic.DefaultHttpxClient.__mro__[1].__module__.partition(".")[0])
MODEL = "claude-haiku-4-5"
THINKING = {"thinking": {"type": "enabled", "budget_tokens": 1024}}
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOL = {"name": "get_weather", "input_schema": CITY}
SEARCH = {"type": "web_search_20250305", "name": "web_search"}
WEATHER = {"name": "get_weather", "arguments": {"city": "Paris"}}


def user(*content):
    return {"role": "user", "content": content[0] if isinstance(content[0], str) else list(content)}


def assistant(*content):
    return user(*content) | {"role": "assistant"}


def text(words):
    return {"type": "text", "text": words}


def call(call_id="toolu_1", **fields):
    return {"type": "tool_use", "id": call_id, "name": "get_weather", "input": {}, **fields}


def result(call_id="toolu_1", content="Sunny"):
    return {"type": "tool_result", "tool_use_id": call_id, "content": content}


def body(*messages, **fields):
    return {"model": MODEL, "max_tokens": 2000, "messages": list(messages or [user("Hi")]), **fields}


def request(payload, path="/v1/messages", method="POST", **headers):
    raw = payload.encode() if isinstance(payload, str) else json.dumps(payload).encode()
    named = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    return Request(method, path, "", named, raw)


def client_of(answer):
    """The real SDK, with a function from an httpx request to an HttpReply in the place of the network."""

    def send(sent):
        reply = answer(sent)
        return HTTP.Response(reply.status, headers=reply.headers, content=reply.body)

    http = HTTP.Client(transport=HTTP.MockTransport(send))
    return anthropic.Anthropic(base_url="http://127.0.0.1", api_key="key", max_retries=0, http_client=http)


def message_from(sdk, payload):
    """The whole message, which the SDK puts together if it is streamed."""
    fields = {name: value for name, value in payload.items() if name != "stream"}
    if not payload.get("stream"):
        return sdk.messages.create(**fields)
    with sdk.messages.stream(**fields) as stream:
        return stream.get_final_message()


class Scripted:
    def __init__(self, reply=None, **script):
        rules = {} if reply is None else {"rules": [{"reply": reply}]}
        self.responder = ScriptResponder(read_script(rules | script))
        self.sdk = client_of(
            lambda sent: self.send(request(sent.content.decode(), sent.url.path, sent.method, **sent.headers))
        )

    def send(self, sent):
        self.answer = answer = self.responder.respond(sent)
        return HttpReply(answer.status, answer.headers, b"".join(d for _, d in answer.pieces), answer.ending)

    def post(self, *messages, **fields):
        return self.send(request(body(*messages, **fields)))

    def ask(self, *messages, **fields):
        return message_from(self.sdk, body(*messages, **fields))


def events_of(stream):
    """Each event's JSON, which must bear the name in its `event:` line."""
    events = []
    for frame in stream.decode().split("\n\n")[:-1]:
        name, data = frame.split("\n")
        events.append(json.loads(data.removeprefix("data: ")))
        assert name == f"event: {events[-1]['type']}"
    return events


def blocks_of(message):
    return [{k: v for k, v in block.to_dict().items() if v is not None} for block in message.content]


@cache
def recorded(evidence):
    files = sorted(evidence.glob("messages/*/exchanges.jsonl"))
    lines = [line for file in files for line in file.read_bytes().splitlines()]
    exchanges = [each for line in lines for each in json.loads(line)["exchanges"]]
    assert len(exchanges) == 491
    return exchanges
