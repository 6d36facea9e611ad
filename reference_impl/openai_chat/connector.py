"""The middleware between the message types and the Chat Completions API."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from openai.types.chat import ChatCompletion, ChatCompletionChunk

from reference_impl.core.agent import Agent, Middleware
from reference_impl.core.errors import InvalidConfigurationError, InvalidMessageError
from reference_impl.core.function_call import runs_functions
from reference_impl.core.messages import Message, MessageEnvelope
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.updates import whole_messages
from reference_impl.openai_chat.inbound import name_problem, to_chat_messages
from reference_impl.openai_chat.replies import read_completion
from reference_impl.openai_chat.request import raw_message
from reference_impl.openai_chat.streams import StreamReader


class OpenAIChatRequestMessageConnector(Middleware):
    """Converts messages for an OpenAIChatAgent, and its replies back.

    A message of an unsupported type is left out, or with `strict` is an error.
    """

    def __init__(self, strict: bool = False) -> None:
        self.strict = strict

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        reply = await agent.generate_reply(self._converted(messages, agent.name), options)
        return _message_of(reply)

    async def invoke_streaming(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> AsyncGenerator[Message, None]:
        reader = StreamReader(agent.name)
        answered_whole = False
        stream = agent.generate_streaming_reply(self._converted(messages, agent.name), options)
        async with aclosing(stream) as items:
            async for item in items:
                if isinstance(item, MessageEnvelope) and isinstance(item.content, ChatCompletionChunk):
                    for update in reader.read(item):
                        yield update
                else:  # middleware further in has answered, or does not stream
                    answered_whole = True
                    yield _message_of(item)
        if not answered_whole:
            yield reader.closing()

    def _check_inner(self, agent: Agent) -> None:
        if problem := name_problem(agent.name):
            raise InvalidConfigurationError(f"An agent's replies go back under its name. {problem}")
        inside = agent._middleware()
        if any(map(runs_functions, inside)) and not any(isinstance(each, type(self)) for each in inside):
            raise InvalidConfigurationError(
                "Function middleware inside the connector sees only raw completions, and would run nothing. "
                "Call register_message_connector() first, and register the function middleware after it."
            )

    def _converted(self, messages: Sequence[Message], agent_name: str) -> list[Message]:
        envelopes: list[Message] = []
        for message in whole_messages(messages):
            if raw_message(message) is not None:
                envelopes.append(message)
            elif (converted := to_chat_messages(message, agent_name)) is not None:
                envelopes.extend(MessageEnvelope(raw, message.sender) for raw in converted)
            elif self.strict:
                raise InvalidMessageError(
                    f"{agent_name!r} cannot pass this {type(message).__name__} to its model."
                )
        return envelopes


def _message_of(reply: Message) -> Message:
    if isinstance(reply, MessageEnvelope) and isinstance(reply.content, ChatCompletion):
        return read_completion(reply)
    return reply
