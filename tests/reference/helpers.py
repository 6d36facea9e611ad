import asyncio
import ssl
from dataclasses import dataclass
from typing import Annotated, Literal

from openai import AsyncOpenAI
from pydantic import Field

from reference_impl import (
    Agent,
    FunctionCallMiddleware,
    OpenAIChatAgent,
    Role,
    TextMessage,
    join_updates,
    tool,
)

TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # never used, and loading the real one is slow
MODEL = "gpt-4o-mini"
HI = TextMessage(Role.USER, "hi")
SLOW = {"pieces": ["word "] * 500, "stream": {"chunk_delay": 0.02}}


@dataclass
class Host:
    mount: object
    client: AsyncOpenAI
    responses: list

    @property
    def bodies(self):
        return [entry.body for entry in self.mount.requests]

    def bare(self, **settings):
        return OpenAIChatAgent(self.client, MODEL, "assistant", **settings)

    def agent(self, *middleware, **settings):
        agent = self.bare(**settings).register_message_connector()
        for each in middleware:
            agent = agent.register_middleware(each)
        return agent


class Scripted(Agent):
    """An agent with no model: it gives its replies in order, or streams them all."""

    def __init__(self, *replies, name="assistant"):
        super().__init__(name)
        self.replies = list(replies)
        self.seen = []

    async def generate_reply(self, messages, options=None):
        self.seen.append(list(messages))
        return self.replies.pop(0)

    async def generate_streaming_reply(self, messages, options=None):
        for reply in self.replies:
            yield reply


class Bank:
    """A tool with a side effect."""

    def __init__(self):
        self.paid = []

    @tool
    def pay(self, amount: int) -> str:
        if amount < 0:
            raise ValueError("negative")
        self.paid.append(amount)
        return f"paid {amount}"

    def middleware(self, **settings):
        return FunctionCallMiddleware.from_tools(self.pay, **settings)


async def updates_of(agent, messages=(HI,), options=None):
    return [update async for update in agent.generate_streaming_reply(messages, options)]


async def reply_of(agent, stream, messages=(HI,), options=None):
    """The reply either way; a stream of text is joined into one message."""
    if not stream:
        return await agent.generate_reply(messages, options)
    return join_updates(await updates_of(agent, messages, options))


async def ask(conversation, stream, *messages):
    if not stream:
        return await conversation.ask(*messages)
    async for _ in conversation.ask_streaming(*messages):
        pass
    return conversation.history[-1]


def calls(**amounts):
    """A reply with several calls: `calls(pay=[1, 2])`."""
    listed = [(name, amount) for name, each in amounts.items() for amount in each]
    return {
        "tool_calls": [
            {"id": f"call_{number}", "name": name, "arguments": {"amount": amount}}
            for number, (name, amount) in enumerate(listed)
        ]
    }


def calling(name, arguments, **more):
    return {"tool_calls": [{"name": name, "arguments": arguments}], **more}


def with_own_basket(basket: list[str] = Field(default_factory=list)) -> int:  # noqa: B008
    basket.append("egg")
    return len(basket)


def with_annotated_basket(basket: Annotated[list[str], "Eggs.", Field(default_factory=list)]) -> int:
    return with_own_basket(basket)


def with_copied_basket(basket: Annotated[list[str], Field(default=[], max_length=3)]) -> int:
    return with_own_basket(basket)


def with_plain_basket(basket: list[str] = []) -> int:  # noqa: B006
    return with_own_basket(basket)


BASKETS = [with_own_basket, with_annotated_basket, with_copied_basket, with_plain_basket]
NULLABLE = [
    list[str],
    Literal["a", "b"],
    int | str,
    Annotated[list[str], "Tags.", Field(min_length=1)],
    Annotated[str | None, Field(description="A note.")],
]


async def eventually(condition):
    for _ in range(500):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise AssertionError("the condition never held")
