"""The `ask` step: the reference's agent, sent its own aggregates until it answers."""

from dataclasses import replace

from conformance.adapters.kit import MAX_ROUNDS, Answer, Ask, Asker, Call, Setup, Turn, Usage, perform_with
from conformance.adapters.reference.client import error_of
from conformance.protocol.wire import Job, Observation
from reference_impl import (
    Agent,
    FunctionCallMiddleware,
    GenerateReplyOptions,
    ImageMessage,
    Message,
    MultiModalMessage,
    OpenAIChatAgent,
    Role,
    TextMessage,
    TextMessageUpdate,
    ToolCallAggregateMessage,
    ToolCallMessage,
    tool,
)

FEATURES = {
    "ask",
    "stream",
    "tools",
    "tool_loop",
    "finish_reason",
    "usage",
    "options",
    "names",
    "assistant_name",
    "images",
    "image_urls",
    "output_schema",
    "retries",
    "replay_reasoning",
}


async def perform_asks(job: Job) -> list[Observation]:
    return await perform_with(build, job, error_of)


def build(setup: Setup) -> Asker:
    agent = OpenAIChatAgent(
        setup.openai_client(),
        setup.model,
        setup.assistant.name or "assistant",
        system_message=setup.assistant.instructions,
        options=setup.options(max_tokens="max_completion_tokens"),
    ).register_message_connector()
    if setup.tools:
        agent = agent.register_middleware(FunctionCallMiddleware.from_tools(*map(tool, setup.tools)))
    options = GenerateReplyOptions(output_schema=setup.output_type)
    history: list[Message] = []

    async def answer(ask: Ask) -> Answer:
        history.extend(map(_message, ask.turns))
        for _ in range(MAX_ROUNDS):
            reply = await (_streamed if ask.stream else _plain)(agent, history, options)
            history.append(reply)
            if not isinstance(reply, ToolCallAggregateMessage):
                break
        return _read(reply)

    return answer


async def _plain(agent: Agent, history: list[Message], options: GenerateReplyOptions) -> Message:
    return await agent.generate_reply(history, options)


async def _streamed(agent: Agent, history: list[Message], options: GenerateReplyOptions) -> Message:
    """The message that closes the stream, or else its text."""
    updates = [update async for update in agent.generate_streaming_reply(history, options)]
    last = updates[-1]
    if not isinstance(last, TextMessageUpdate):
        return last
    whole = TextMessage(last.role, "".join(update.text for update in updates), last.sender)
    return replace(whole, finish_reason=last.finish_reason, usage=last.usage)


def _message(turn: Turn) -> Message:
    role = Role(turn.role)
    text = TextMessage(role, turn.text, turn.name)
    images = [ImageMessage(role, url) for url in turn.images]
    return MultiModalMessage(role, [text, *images], turn.name) if images else text


def _read(reply: Message) -> Answer:
    answer = Answer(text=reply.text, finish_reason=reply.finish_reason)
    if usage := reply.usage:
        answer.usage = Usage(prompt_tokens=usage.prompt_tokens, completion_tokens=usage.completion_tokens)
    if isinstance(reply, ToolCallMessage):
        answer.tool_calls = [Call(id=c.id, name=c.name, arguments=c.arguments) for c in reply.tool_calls]
    return answer
