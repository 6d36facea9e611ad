"""A streaming tool loop as tutorials write it. It works on OpenAI, on a good day."""

import json
from functools import cache
from typing import Any

from forecast import MODEL, TOOLS, call_message, get_weather
from openai import OpenAI

client = cache(OpenAI)


def ask(question: str) -> str:
    messages: list[Any] = [{"role": "user", "content": question}]
    create = client().chat.completions.create
    while True:
        stream: Any = create(model=MODEL, messages=messages, tools=TOOLS, stream=True)
        text, finish = "", None
        calls: list[dict[str, str]] = []
        for chunk in stream:
            choice = chunk.choices[0]
            text += choice.delta.content or ""
            finish = choice.finish_reason or finish
            if choice.delta.tool_calls:
                part = choice.delta.tool_calls[0]
                if part.id:
                    calls.append({"id": part.id, "name": part.function.name, "arguments": ""})
                calls[-1]["arguments"] += part.function.arguments or ""
        if finish != "tool_calls":
            return text
        messages.append(call_message(calls))
        for call in calls:
            result = get_weather(**json.loads(call["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
