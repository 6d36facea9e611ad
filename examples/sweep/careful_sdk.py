"""A correct tool loop on the SDK. It asks again when a reply is damaged, and raises if that fails too."""

import json
from functools import cache, partial
from typing import Any

from forecast import MODEL, TOOLS, call_message, run_tool
from openai import OpenAI

client = cache(partial(OpenAI, timeout=60))


class BadReply(Exception):
    pass


def ask(question: str) -> str:
    messages: list[Any] = [{"role": "user", "content": question}]
    while True:
        try:
            text, calls = _reply(messages)
        except (BadReply, json.JSONDecodeError):
            text, calls = _reply(messages)
        if not calls:
            return text
        messages.append(call_message(calls))
        for call in calls:
            result = run_tool(call["name"], call["arguments"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})


def _reply(messages: list[Any]) -> tuple[str, list[dict[str, str]]]:
    stream: Any = client().chat.completions.create(model=MODEL, messages=messages, tools=TOOLS, stream=True)
    text, refusal, finish = "", "", None
    calls: dict[int, dict[str, str]] = {}
    for choice in (choice for chunk in stream for choice in chunk.choices):
        finish = choice.finish_reason or finish
        if choice.delta is None:
            continue
        text += choice.delta.content or ""
        refusal += choice.delta.refusal or ""
        for part in choice.delta.tool_calls or ():
            index = len(calls) if part.index is None else part.index
            head = {"id": part.id or f"call_{index}", "name": part.function.name, "arguments": ""}
            calls.setdefault(index, head)["arguments"] += part.function.arguments or ""
    if refusal or finish not in ("stop", "tool_calls"):
        raise BadReply(refusal or f"The reply ended with {finish}.")
    for call in calls.values():
        json.loads(call["arguments"])
    return text, list(calls.values())
