"""The tool that the example apps share."""

import json
from typing import Any

MODEL = "gpt-4o-mini"
REASONING_MODEL = "gpt-5.2"  # it reasons only when it sees a need
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS: list[Any] = [{"type": "function", "function": {"name": "get_weather", "parameters": CITY}}]
RESPONSES_TOOLS: list[Any] = [{"type": "function", "name": "get_weather", "parameters": CITY}]


def get_weather(city: str) -> str:
    return f"{city}: {21 if city == 'Paris' else 14} °C"


def run_tool(name: str, arguments: str) -> str:
    """Raises ValueError, and runs nothing, unless the call is one that we offered."""
    given = json.loads(arguments)
    if name != "get_weather" or not isinstance(given.get("city"), str):
        raise ValueError(f"The model called {name} with {arguments}.")
    return get_weather(given["city"])


def call_message(calls: list[dict[str, str]]) -> dict[str, Any]:
    functions = [
        {"id": c["id"], "type": "function", "function": {"name": c["name"], "arguments": c["arguments"]}}
        for c in calls
    ]
    return {"role": "assistant", "tool_calls": functions}
