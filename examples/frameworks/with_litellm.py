"""LiteLLM, which leaves the tool loop to its caller."""

import json
import os
from typing import Any

# LiteLLM reads these as it is imported.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or it downloads its prices
os.environ["LITELLM_TELEMETRY_DISABLED"] = "true"
os.environ["LITELLM_MODE"] = "PRODUCTION"  # or it loads the nearest .env, with your real keys

import litellm
from handbook import DOCUMENTS, Answer, nearest

SEARCH = {
    "name": "search",
    "description": "Search the handbook.",
    "parameters": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
}


async def search(query: str) -> str:
    found = await litellm.aembedding("openai/text-embedding-3-small", input=[query, *DOCUMENTS])
    return nearest([each["embedding"] for each in found.data])


async def ask(question: str, stream: bool) -> Answer:
    messages: list[Any] = [{"role": "user", "content": question}]
    tools = [{"type": "function", "function": SEARCH}]
    while True:
        response: Any = await litellm.acompletion(
            "openai/gpt-5", messages, tools=tools, response_format=Answer, stream=stream
        )
        if stream:
            response = litellm.stream_chunk_builder([chunk async for chunk in response])
        message = response.choices[0].message
        if not message.tool_calls:
            return Answer.model_validate_json(message.content)
        messages.append(message)
        for call in message.tool_calls:
            document = await search(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": document})
