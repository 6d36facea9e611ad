"""AutoGen's message types as data. The same shapes go to an adapter and come back from it."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import UNSET, UnsetType

from conformance.protocol.base import Shape, Usage

Role = Literal["system", "user", "assistant", "function"]


class Call(Shape, kw_only=True):
    """One tool call. `arguments` is JSON text, kept exactly."""

    name: str | None
    arguments: str = "{}"
    id: str | None = None
    result: str | None = None


class _Message(Shape, kw_only=True):
    sender: str | None = None


class _Reply(_Message, kw_only=True):
    finish_reason: str | None = None
    usage: Usage | None = None


class Text(_Reply, tag="text", kw_only=True):
    """A TextMessage."""

    content: str
    role: Role = "user"


class Image(_Message, tag="image", kw_only=True):
    """An ImageMessage, made from `url`, or from the bytes in `base64` and their `media_type`."""

    feature = "images"
    url: str | None = None
    base64: str | None = None
    media_type: str | None = None
    role: Role = "user"


class MultiModal(_Message, tag="multimodal", kw_only=True):
    """A MultiModalMessage."""

    feature = "images"
    items: list[Message]
    role: Role = "user"


class ToolCalls(_Reply, tag="tool_call", kw_only=True):
    """A ToolCallMessage."""

    calls: list[Call]
    content: str | None = None


class ToolResults(_Message, tag="tool_result", kw_only=True):
    """A ToolCallResultMessage."""

    calls: list[Call]


class Aggregate(_Reply, tag="aggregate", kw_only=True):
    """A ToolCallAggregateMessage."""

    call: ToolCalls
    result: ToolResults


class Envelope(_Message, tag="envelope", kw_only=True):
    """A MessageEnvelope holding a raw Chat Completions message."""

    message: dict[str, Any]


class KernelEnvelope(_Message, tag="kernel_envelope", kw_only=True):
    """A MessageEnvelope holding Semantic Kernel's chat message content, whole or streamed.

    Its items are the text, unless that is empty, and then `images`: URLs, or data URIs to give as bytes.
    """

    content: str
    role: Role = "user"
    images: list[str] | UnsetType = UNSET

    def needs(self) -> set[str]:
        return {"kernel_content", "images"} if self.images else set()


class Custom(_Message, tag="custom", kw_only=True):
    """A message of a type that the adapter defines and the implementation does not know."""


class ReplyOf(Shape, tag="reply_of", kw_only=True):
    """The very object that an earlier step returned, or yielded last. Steps count from 0.

    If that step failed, report an error for this one too.
    """

    step: int


class Completion(_Reply, tag="completion", kw_only=True):
    """A MessageEnvelope holding a raw completion; `content` is its first choice's text."""

    content: str | None = None


class Chunk(_Reply, tag="chunk", kw_only=True):
    """A MessageEnvelope holding a raw chunk; `content` is its first choice's text."""

    content: str | None = None


class TextUpdate(_Reply, tag="text_update", kw_only=True):
    """A TextMessageUpdate; `content` is this piece alone."""

    content: str | None
    role: Role = "assistant"


class ToolCallUpdate(_Reply, tag="tool_call_update", kw_only=True):
    """A ToolCallMessageUpdate; `arguments` is the call's text so far, read when the update was yielded."""

    name: str | None
    arguments: str
    index: int | None = None
    id: str | None = None


Message = (
    Text
    | Image
    | MultiModal
    | ToolCalls
    | ToolResults
    | Aggregate
    | Envelope
    | KernelEnvelope
    | Custom
    | ReplyOf
    | Completion
    | Chunk
    | TextUpdate
    | ToolCallUpdate
)
