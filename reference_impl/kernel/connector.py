"""The middleware between the message types and Semantic Kernel's chat message content."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from openai.types.chat import ChatCompletion, ChatCompletionChunk
from semantic_kernel.contents import (
    AuthorRole,
    ChatMessageContent,
    ImageContent,
    StreamingChatMessageContent,
    TextContent,
)

from reference_impl.core.agent import Agent, Middleware
from reference_impl.core.errors import (
    ContentFilteredError,
    InvalidMessageError,
    InvalidResponseError,
    RefusalError,
)
from reference_impl.core.messages import (
    ImageMessage,
    Message,
    MessageEnvelope,
    MultiModalMessage,
    Role,
    TextMessage,
)
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.updates import TextMessageUpdate, whole_messages


class SemanticKernelChatMessageContentConnector(Middleware):
    """Converts text, image and multimodal messages both ways. Any other message is an error."""

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        return _message_of(await agent.generate_reply(_envelopes(messages, agent.name), options))

    async def invoke_streaming(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> AsyncGenerator[Message, None]:
        finish_reason = usage = None
        text: list[str] = []
        refusal: list[str] = []
        stream = agent.generate_streaming_reply(_envelopes(messages, agent.name), options)
        async with aclosing(stream) as items:
            async for item in items:
                if not (
                    isinstance(item, MessageEnvelope)
                    and isinstance(item.content, StreamingChatMessageContent)
                ):
                    yield _message_of(item)
                    continue
                finish_reason, usage = item.finish_reason or finish_reason, item.usage or usage
                refusal.append(_refusal(item.content))
                if item.content.content:
                    text.append(item.content.content)
                    yield TextMessageUpdate(Role.ASSISTANT, item.content.content, item.sender)
                _check_not_filtered(item)
        if any(refusal):
            raise RefusalError("".join(refusal))
        if text or finish_reason or usage:
            yield TextMessageUpdate(
                Role.ASSISTANT,
                "",
                agent.name,
                finish_reason=finish_reason,
                usage=usage,
                whole_text="".join(text),
            )


def _envelopes(messages: Sequence[Message], agent_name: str) -> list[Message]:
    return [_envelope(message, agent_name) for message in whole_messages(messages)]


def _envelope(message: Message, agent_name: str) -> Message:
    if isinstance(message, MessageEnvelope) and isinstance(message.content, ChatMessageContent):
        return message
    if not isinstance(message, TextMessage | ImageMessage | MultiModalMessage):
        raise InvalidMessageError(f"The Semantic Kernel connector does not support {type(message).__name__}.")
    parts = message.items if isinstance(message, MultiModalMessage) else [message]
    content = ChatMessageContent(_role(message, agent_name), items=[_item(part) for part in parts])
    return MessageEnvelope(content, message.sender)


def _role(message: TextMessage | ImageMessage | MultiModalMessage, agent_name: str) -> AuthorRole:
    own = message.sender == agent_name
    if not isinstance(message, TextMessage):
        if own:
            raise InvalidMessageError(f"{agent_name!r} cannot pass its own images to its model.")
        return AuthorRole.USER
    if message.role == Role.SYSTEM:
        return AuthorRole.SYSTEM
    return AuthorRole.ASSISTANT if own else AuthorRole.USER


def _item(part: TextMessage | ImageMessage) -> TextContent | ImageContent:
    if isinstance(part, TextMessage):
        return TextContent(text=part.content)
    uri = part.uri
    return ImageContent(data_uri=uri) if uri.startswith("data:") else ImageContent(uri=uri)


def _message_of(reply: Message) -> Message:
    if not (isinstance(reply, MessageEnvelope) and isinstance(reply.content, ChatMessageContent)):
        return reply
    _check_not_filtered(reply)
    if refusal := _refusal(reply.content):
        raise RefusalError(refusal)
    parts = [_part(item, reply) for item in reply.content.items or [TextContent(text="")]]
    return parts[0] if len(parts) == 1 else MultiModalMessage(Role.ASSISTANT, parts, reply.sender)


def _part(item: object, reply: Message) -> TextMessage | ImageMessage:
    if isinstance(item, TextContent):
        return TextMessage(
            Role.ASSISTANT, item.text, reply.sender, finish_reason=reply.finish_reason, usage=reply.usage
        )
    if isinstance(item, ImageContent) and item.can_read:
        return ImageMessage(
            Role.ASSISTANT, None, reply.sender, data=bytes(item.data), media_type=item.mime_type
        )
    if isinstance(item, ImageContent):
        return ImageMessage(Role.ASSISTANT, str(item.uri), reply.sender)
    raise InvalidResponseError(f"The Semantic Kernel connector does not support {type(item).__name__}.")


def _check_not_filtered(reply: Message) -> None:
    if reply.finish_reason == "content_filter":
        raise ContentFilteredError


def _refusal(content: ChatMessageContent) -> str:
    """The kernel passes a refusal off as text, or drops it when streaming; the raw response still has it."""
    raw = content.inner_content
    if isinstance(raw, ChatCompletion):
        return raw.choices[0].message.refusal or ""
    if isinstance(raw, ChatCompletionChunk) and raw.choices and raw.choices[0].delta:
        return raw.choices[0].delta.refusal or ""
    return ""
