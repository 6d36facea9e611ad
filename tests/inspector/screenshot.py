"""Run a tool loop with a bug in it against the mock, and photograph the inspector.

python -m tests.inspector.screenshot docs/guides/inspector.png [--force-dark-mode]
"""

import contextlib
import json
import sys

import openai

from mockserver import MockServer
from tests.browser import Tab, chromium

FORECASTS = {"Seattle": "75°F, sunny", "Oslo": "41°F, rain", "Lima": "68°F, fog"}
PARAMETERS = {"type": "object", "properties": {"location": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": PARAMETERS}}]


def calls(*cities):
    return {"tool_calls": [{"name": "get_weather", "arguments": {"location": city}} for city in cities]}


SCRIPT = {
    "seed": 1,
    "stream": {"first_chunk_delay": 0.12, "chunk_delay": 0.02},
    "rules": [
        {"name": "forecast", "when": {"last_role": "tool"}, "reply": "It is 75°F and sunny in Seattle."},
        {"name": "one city", "when": {"user_contains": "Seattle"}, "reply": calls("Seattle")},
        {"name": "two cities", "when": {"user_contains": "Oslo"}, "reply": calls("Oslo", "Lima")},
    ],
}


def ask(client, question):
    messages = [
        {"role": "system", "content": "You are a weather assistant."},
        {"role": "user", "content": question},
    ]
    while True:
        with client.chat.completions.stream(model="gpt-4o-mini", messages=messages, tools=TOOLS) as stream:
            message = stream.get_final_completion().choices[0].message
        if not message.tool_calls:
            return
        call = message.tool_calls[0]  # the bug: any other call goes unanswered
        result = FORECASTS[json.loads(call.function.arguments)["location"]]
        messages.append(message.model_dump(exclude_none=True))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def make_traffic(mock):
    client = openai.OpenAI(base_url=mock.base_url, api_key="unused")
    for question in (
        "What is the weather in Seattle?",
        "Do I need an umbrella?",
        "Is Oslo warmer than Lima?",
    ):
        with contextlib.suppress(openai.BadRequestError):
            ask(client, question)


def main(output, *arguments):
    with MockServer(SCRIPT) as mock, chromium("--force-device-scale-factor=1.5", *arguments) as driver:
        make_traffic(mock)
        tab = Tab(driver)
        tab.resize(1100, 590)
        tab.open(f"{mock.origin}/_mock/")
        tab.find(".verdict")
        driver.save_screenshot(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
