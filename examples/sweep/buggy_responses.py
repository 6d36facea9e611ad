"""A Responses stream read by hand, on the belief that every one looks like the first that its author saw."""

import json
import os
from urllib.request import Request, urlopen

from forecast import REASONING_MODEL


def ask(question: str) -> str:
    body = json.dumps({"model": REASONING_MODEL, "input": question, "stream": True}).encode()
    request = Request(os.environ["OPENAI_BASE_URL"] + "/responses", body)
    request.add_header("content-type", "application/json")
    text = kind = ""
    with urlopen(request, timeout=60) as response:
        for line in response:
            field, _, value = line.decode().partition(":")
            if field == "event":
                kind = value.strip().split(".", 1)[1]
            elif field == "data":
                event = json.loads(value)
                if kind in ("completed", "incomplete"):
                    text = event["response"]["output"][0]["content"][0]["text"]
    return text
