"""A teacher and a pupil work a problem through function calls. A graph sets the turns."""

import asyncio

from openai import AsyncOpenAI

from mockserver import MockServer
from reference_impl import (
    TERMINATE,
    Agent,
    FunctionCallMiddleware,
    Graph,
    GroupChat,
    OpenAIChatAgent,
    Role,
    RolePlayToolCallOrchestrator,
    TextMessage,
    Transition,
    tool,
)

MODEL = "gpt-4o-mini"
SCRIPT = {
    "rules": [
        {
            "when": {"system_contains": "pupil"},
            "replies": [
                {"tool_calls": [{"name": "give_answer", "arguments": {"answer": 54}}]},
                {"tool_calls": [{"name": "give_answer", "arguments": {"answer": 56}}]},
            ],
        },
        {
            "when": {"user_contains": "54"},
            "reply": {"tool_calls": [{"name": "mark", "arguments": {"a": 7, "b": 8, "answer": 54}}]},
        },
        {
            "when": {"user_contains": "56"},
            "reply": {"tool_calls": [{"name": "mark", "arguments": {"a": 7, "b": 8, "answer": 56}}]},
        },
    ]
}


@tool
def give_answer(answer: int) -> str:
    """Give your answer to the question.

    Args:
        answer: The product.
    """
    return f"My answer is {answer}."


@tool
def mark(a: int, b: int, answer: int) -> str:
    """Mark an answer to a times b."""
    return f"Correct. {TERMINATE}" if a * b == answer else "Not quite. Try again."


def member(client: AsyncOpenAI, name: str, functions: FunctionCallMiddleware) -> Agent:
    return (
        OpenAIChatAgent(client, MODEL, name, system_message=f"You are the {name} in a maths class.")
        .register_message_connector()
        .register_middleware(functions)
        .register_print_message()
    )


async def main(base_url: str, api_key: str) -> None:
    async with AsyncOpenAI(base_url=base_url, api_key=api_key) as client:
        teacher = member(client, "teacher", FunctionCallMiddleware.from_tools(mark))
        pupil = member(client, "pupil", FunctionCallMiddleware.from_tools(give_answer))
        turns = Graph([Transition(teacher, pupil), Transition(pupil, teacher)])
        chat = GroupChat([teacher, pupil], RolePlayToolCallOrchestrator(client, MODEL, turns))
        await chat.run([TextMessage(Role.USER, "What is 7 times 8?", sender="teacher")])


if __name__ == "__main__":
    with MockServer(SCRIPT) as mock:
        asyncio.run(main(mock.base_url, api_key="sk-test"))
