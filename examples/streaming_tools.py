"""A streamed tool loop: show text as it comes, run the calls, and go on until the model answers."""

import asyncio
from typing import Literal

from openai import AsyncOpenAI

from mockserver import MockServer
from reference_impl import (
    Conversation,
    FunctionCallMiddleware,
    OpenAIChatAgent,
    TextMessageUpdate,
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
        )
        conversation = Conversation(agent)
        async for update in conversation.ask_streaming("Which is warmer, Oslo or Lima?"):
            if isinstance(update, TextMessageUpdate):
                print(update.text, end="", flush=True)
            elif isinstance(update, ToolCallAggregateMessage):
                for call in update.result.tool_calls:
                    print(f"\n{call.name}({call.arguments}) gave {call.result}", end="")
                print()
        print("\nfinished:", conversation.history[-1].finish_reason)


if __name__ == "__main__":
    with MockServer(SCRIPT) as mock:
        asyncio.run(main(mock.base_url, api_key="sk-test"))
