"""A group chat in which a model picks each speaker."""

import asyncio

from openai import AsyncOpenAI

from mockserver import MockServer
from reference_impl import (
    TERMINATE,
    GroupChat,
    OpenAIChatAgent,
    Role,
    RolePlayToolCallOrchestrator,
    TextMessage,
)

MODEL = "gpt-4o-mini"
JOBS = {
    "writer": "You write slogans.",
    "critic": "You find one fault in the last slogan.",
    "editor": f"You approve a good slogan by saying {TERMINATE}.",
}
SCRIPT = {
    "rules": [
        {"when": {"system_contains": "You write"}, "replies": ["Our bread is baked daily.", "Still warm."]},
        {"when": {"system_contains": "one fault"}, "reply": "Too long."},
        {"when": {"system_contains": "You approve"}, "reply": f"Approved. {TERMINATE}"},
        {
            "replies": [
                {
                    "tool_calls": [
                        {"name": "SelectNextSpeaker", "arguments": {"name": name, "reason": "Next."}}
                    ]
                }
                for name in ("writer", "critic", "writer", "editor")
            ]
        },
    ]
}


async def main(base_url: str, api_key: str) -> None:
    async with AsyncOpenAI(base_url=base_url, api_key=api_key) as client:
        members = [
            OpenAIChatAgent(client, MODEL, name, system_message=job).register_message_connector()
            for name, job in JOBS.items()
        ]
        chat = GroupChat(members, RolePlayToolCallOrchestrator(client, MODEL))
        async for reply in chat.replies([TextMessage(Role.USER, "We need a slogan for a bakery.")]):
            print(f"{reply.sender}: {reply.text}")


if __name__ == "__main__":
    with MockServer(SCRIPT) as mock:
        asyncio.run(main(mock.base_url, api_key="sk-test"))
