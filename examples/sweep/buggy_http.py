"""An event stream split by hand."""

import json
import os

import httpx2
from forecast import MODEL

client = httpx2.Client()


def ask(question: str) -> str:
    body = {"model": MODEL, "messages": [{"role": "user", "content": question}], "stream": True}
    text = ""
    with client.stream("POST", os.environ["OPENAI_BASE_URL"] + "/chat/completions", json=body) as response:
        for piece in response.iter_bytes():
            # Latin-1 is what `requests` falls back on.
            for event in piece.decode(response.charset_encoding or "latin-1").split("\n\n"):
                data = event.removeprefix("data: ")
                if data and data != "[DONE]":
                    for choice in json.loads(data).get("choices", []):
                        if "content" in choice.get("delta", {}):
                            text += choice["delta"]["content"]
    return text
