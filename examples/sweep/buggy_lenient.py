"""An async tool loop that reads every host's stream, but mends arguments that were cut short."""

from typing import Any

import pydantic_core
from forecast import MODEL, TOOLS, call_message, get_weather
from openai import AsyncOpenAI


async def ask(question: str) -> str:
    messages: list[Any] = [{"role": "user", "content": question}]
    async with AsyncOpenAI() as client:
        while True:
            text, calls = await _reply(client, messages)
            if not calls:
                return text
            messages.append(call_message(calls))
            for call in calls:
                arguments = pydantic_core.from_json(call["arguments"], allow_partial="trailing-strings")
                messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": get_weather(**arguments)}
                )


async def _reply(client: AsyncOpenAI, messages: list[Any]) -> tuple[str, list[dict[str, str]]]:
    stream: Any = await client.chat.completions.create(
        model=MODEL, messages=messages, tools=TOOLS, stream=True
    )
    text = ""
    calls: dict[int, dict[str, str]] = {}
    async for chunk in stream:
        for delta in [choice.delta for choice in chunk.choices if choice.delta]:
            text += delta.content or ""
            for part in delta.tool_calls or ():
                index = len(calls) if part.index is None else part.index
                head = {"id": part.id or f"call_{index}", "name": part.function.name, "arguments": ""}
                calls.setdefault(index, head)["arguments"] += part.function.arguments or ""
    return text, list(calls.values())
