import asyncio
from dataclasses import dataclass

from openai import AsyncOpenAI

from reference_impl import Agent, OpenAIChatAgent, Role, TextMessage, TextMessageUpdate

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


async def updates_of(agent, messages=(HI,), options=None):
    return [update async for update in agent.generate_streaming_reply(messages, options)]


async def reply_of(agent, stream, messages=(HI,), options=None):
    """The reply either way; a stream of text is joined into one message."""
    if not stream:
        return await agent.generate_reply(messages, options)
    updates = await updates_of(agent, messages, options)
    last = updates[-1]
    if not isinstance(last, TextMessageUpdate):
        return last
    text = "".join(update.text for update in updates)
    return TextMessage(last.role, text, last.sender, finish_reason=last.finish_reason, usage=last.usage)


def calling(name, arguments, **more):
    return {"tool_calls": [{"name": name, "arguments": arguments}], **more}


async def eventually(condition):
    for _ in range(500):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise AssertionError("the condition never held")
