"""The whole messages that agents exchange."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any, Generic, TypeVar

from reference_impl.core.errors import InvalidMessageError

T = TypeVar("T")


class Role(str, Enum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    FUNCTION = "function"


@dataclass(frozen=True)
class Usage:
    """Token counts, as the host reported them."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class Message:
    """The base of every message and update. Subclass it for a message type of your own."""

    sender: str | None = None
    finish_reason: str | None = None
    usage: Usage | None = None

    @property
    def text(self) -> str:
        """What the message says in words. Empty when it says nothing, as an image does."""
        return ""


@dataclass(frozen=True)
class TextMessage(Message):
    role: Role
    content: str
    sender: str | None = None
    _: KW_ONLY
    finish_reason: str | None = None
    usage: Usage | None = None

    @property
    def text(self) -> str:
        return self.content


@dataclass(frozen=True)
class ImageMessage(Message):
    """An image, given by `url` (which may be a data URI) or by `data` and its `media_type`."""

    role: Role
    url: str | None = None
    sender: str | None = None
    _: KW_ONLY
    data: bytes | None = field(default=None, repr=False)
    media_type: str | None = None

    def __post_init__(self) -> None:
        if bool(self.url) == (self.data is not None):
            raise InvalidMessageError("An image needs either a url or data.")
        if self.data is not None and not self.media_type:
            raise InvalidMessageError("An image given as data needs a media_type, such as 'image/png'.")

    @property
    def uri(self) -> str:
        """The URL, or a data URI that holds the bytes."""
        return self.url or f"data:{self.media_type};base64,{base64.b64encode(self.data or b'').decode()}"


@dataclass(frozen=True)
class MultiModalMessage(Message):
    """Text and images that make one turn together."""

    role: Role
    items: Sequence[TextMessage | ImageMessage]
    sender: str | None = None

    def __post_init__(self) -> None:
        if not self.items:
            raise InvalidMessageError("A multimodal message needs at least one item.")
        for item in self.items:
            if not isinstance(item, TextMessage | ImageMessage):
                raise InvalidMessageError(
                    f"A multimodal item is text or an image, not {type(item).__name__}."
                )

    @property
    def text(self) -> str:
        return "\n".join(item.text for item in self.items if item.text)


@dataclass(frozen=True)
class ToolCall:
    """One call. `arguments` is the model's JSON text, untouched.

    `provider_fields`, here and on the message, holds what a host attaches to a call and wants back.
    """

    name: str
    arguments: str
    id: str | None = None
    result: str | None = None
    _: KW_ONLY
    provider_fields: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class ToolCallMessage(Message):
    """The calls that a model asks for, with any text that came beside them."""

    tool_calls: Sequence[ToolCall]
    sender: str | None = None
    content: str | None = None
    _: KW_ONLY
    finish_reason: str | None = None
    usage: Usage | None = None
    provider_fields: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def text(self) -> str:
        return self.content or ""


@dataclass(frozen=True)
class ToolCallResultMessage(Message):
    """Calls with their results."""

    tool_calls: Sequence[ToolCall]
    sender: str | None = None

    @property
    def text(self) -> str:
        return "\n".join(call.result for call in self.tool_calls if call.result is not None)


@dataclass(frozen=True)
class ToolCallAggregateMessage(Message):
    """A model's calls and their results, kept together so that a history never parts them."""

    call: ToolCallMessage
    result: ToolCallResultMessage
    sender: str | None = None
    finish_reason: str | None = field(init=False, repr=False)
    usage: Usage | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "finish_reason", self.call.finish_reason)
        object.__setattr__(self, "usage", self.call.usage)

    @property
    def text(self) -> str:
        return self.result.text


# AutoGen.Net's name for the generic pair, of which a call with its result is the one use.
AggregateMessage = ToolCallAggregateMessage


@dataclass(frozen=True)
class MessageEnvelope(Message, Generic[T]):
    """An SDK's own object, such as a raw chat message or a completion, travelling as a message."""

    content: T
    sender: str | None = None
    _: KW_ONLY
    finish_reason: str | None = None
    usage: Usage | None = None
