"""A streamed tool loop: show text as it comes, run the calls, and go on until the model answers."""

import asyncio
from typing import Literal

from openai import AsyncOpenAI

from mockserver import MockServer
from reference_impl import (
    FunctionCallMiddleware,
    Message,
    OpenAIChatAgent,
    Role,
    TextMessage,
    ToolCallAggregateMessage,
    tool,
)

SCRIPT = {
    "replies": [
        {
            "content": "Let me look.",
            "tool_calls": [
                {"name": "temperature", "arguments": {"city": "Oslo"}},
                {"name": "temperature", "arguments": {"city": "Lima"}},
            ],
        },
        "Lima is 20 degrees warmer than Oslo.",
    ]
}


@tool
async def temperature(city: Literal["Oslo", "Lima"]) -> int:
    """Get a city's temperature in degrees Celsius.

    Args:
        city: The city's name.
    """
    return {"Oslo": 0, "Lima": 20}[city]


async def main(base_url: str, api_key: str) -> None:
    async with AsyncOpenAI(base_url=base_url, api_key=api_key) as client:
        agent = (
            OpenAIChatAgent(client, model="gpt-4o-mini", name="assistant")
            .register_message_connector()
            .register_middleware(FunctionCallMiddleware.from_tools(temperature))
            .register_print_message()
        )
        history: list[Message] = [TextMessage(Role.USER, "Which is warmer, Oslo or Lima?")]
        for _ in range(5):
            updates = [update async for update in agent.generate_streaming_reply(history)]
            if not isinstance(updates[-1], ToolCallAggregateMessage):
                print("finished:", updates[-1].finish_reason)
                return
            history.append(updates[-1])


if __name__ == "__main__":
    with MockServer(SCRIPT) as mock:
        asyncio.run(main(mock.base_url, api_key="sk-test"))
