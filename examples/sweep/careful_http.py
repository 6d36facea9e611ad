"""A correct tool loop on bare HTTP. Whatever goes wrong, it gives a fallback message."""

import json
import os
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.request import Request, urlopen

from forecast import MODEL, TOOLS, call_message, run_tool

FALLBACK = "Sorry, there is no forecast just now."


def ask(question: str) -> str:
    messages: list[Any] = [{"role": "user", "content": question}]
    try:
        while True:
            text, calls = _reply(messages)
            if not calls:
                return text
            results = [run_tool(call["name"], call["arguments"]) for call in calls]
            messages.append(call_message(calls))
            for call, result in zip(calls, results, strict=True):
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    except (OSError, HTTPException, ValueError):
        return FALLBACK


def _reply(messages: list[Any]) -> tuple[str, list[dict[str, str]]]:
    text, finish = "", None
    calls: dict[int, dict[str, str]] = {}
    for choice in _choices({"model": MODEL, "messages": messages, "tools": TOOLS, "stream": True}):
        finish, delta = choice.get("finish_reason") or finish, choice.get("delta") or {}
        if delta.get("refusal"):
            raise ValueError("The model refused.")
        text += delta.get("content") or ""
        for part in delta.get("tool_calls") or ():
            index, function = part.get("index", len(calls)), part["function"]
            head = {"id": part.get("id") or f"call_{index}", "name": function.get("name"), "arguments": ""}
            calls.setdefault(index, head)["arguments"] += function.get("arguments") or ""
    if finish not in ("stop", "tool_calls"):
        raise ValueError(f"The reply ended with {finish}.")
    return text, list(calls.values())


def _choices(body: dict[str, Any]) -> Iterator[Any]:
    url, headers = os.environ["OPENAI_BASE_URL"] + "/chat/completions", {"content-type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        for line in response:
            field, _, data = line.partition(b":")
            if field == b"data" and data.strip() != b"[DONE]":
                chunk = json.loads(data)
                if chunk.get("error"):
                    raise ValueError(chunk["error"])
                yield from chunk.get("choices") or ()
