"""Small made-up cassettes, and a plain HTTP client to ask for them."""

import asyncio
import json
from contextlib import contextmanager

import httpx2
import yaml
from openai import OpenAI

from mockserver.cassettes import Recorder
from mockserver.core.exchange import Answer, Responder

URL = "https://api.openai.com/v1/chat/completions"
KEY = "sk-proj-Tr1cky0nlyForTests9876543210abcdef"


def question(text, **more):
    return {"model": "gpt-4o-mini", "messages": [{"role": "user", "content": text}], **more}


def completion(text):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    reply = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    return json.dumps(reply, ensure_ascii=False)


def entry(request, body, *, status=200, url=URL, method="POST", headers=None, **extension):
    """One interaction as VCR.py writes it."""
    sent = json.dumps(request) if isinstance(request, dict) else request
    response = {
        "status": {"code": status, "message": "OK"},
        "headers": headers or {"content-type": ["application/json"]},
        "body": {"string": body},
    }
    return {
        "request": {"method": method, "uri": url, "headers": {}, "body": sent},
        "response": response | ({"chat_mock": extension} if extension else {}),
    }


def said(asked, answer, **more):
    return entry(question(asked), completion(answer), **more)


def cassette(folder, *entries, name="chat.yaml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        yaml.dump({"interactions": list(entries), "version": 1}, Dumper=yaml.CSafeDumper).encode()
    )
    return path


_http = httpx2.Client(trust_env=False, headers={"authorization": f"Bearer {KEY}"})


def send(mount, body, path="/v1/chat/completions", method="POST", **more):
    content = json.dumps(body).encode() if isinstance(body, dict) else body
    return _http.request(method, mount.base_url.removesuffix("/v1") + path, content=content, **more)


def receive(mount, body):
    """The status, the bytes that arrived, and whether the connection broke."""
    received = b""
    with _http.stream("POST", f"{mount.base_url}/chat/completions", json=body) as response:
        try:
            for chunk in response.iter_bytes():
                received += chunk
        except httpx2.TransportError:
            return response.status_code, received, True
    return response.status_code, received, False


def answer(response):
    assert response.status_code == 200, response.text
    return response.json()["choices"][0]["message"]["content"]


def miss(response):
    assert response.status_code == 400, response.text
    assert response.json()["error"]["code"] == "mock_no_match"
    return response.json()["error"]["message"]


def sdk(mount):
    return OpenAI(base_url=mount.base_url, api_key=KEY, max_retries=0, http_client=_http)


class Canned(Responder):
    """An upstream that answers everything with the same bytes."""

    def __init__(self, *pieces, status=200, headers=None):
        self.pieces, self.status = pieces, status
        self.headers = headers or {"content-type": "application/json"}

    def respond(self, request):
        self.heard = request
        headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
        return Answer(self.status, headers, self._writes())

    def unused(self):
        return []

    async def _writes(self):
        for piece in self.pieces:
            yield piece
            await asyncio.sleep(0.002)  # so that the next one arrives apart


@contextmanager
def upstream_and_recorder(server, script, path, **options):
    with (
        server.mount(script) as upstream,
        server.mount(Recorder(path, upstream.base_url, **options)) as proxy,
    ):
        yield upstream, proxy
