"""A history as JSON. The structs here are the stored format, so they change only by gaining fields."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import msgspec

from reference_impl.core.errors import InvalidMessageError
from reference_impl.core.messages import (
    ImageMessage,
    Message,
    MessageEnvelope,
    MultiModalMessage,
    Role,
    TextMessage,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
    Usage,
)
from reference_impl.core.updates import is_update, whole_messages


class _Stored(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    sender: str | None = None


class _Reply(_Stored, kw_only=True):
    finish_reason: str | None = None
    usage: Usage | None = None


class _Text(_Reply, tag="text"):
    role: Role
    content: str


class _Image(_Stored, tag="image"):
    role: Role
    url: str | None = None
    data: bytes | None = None
    media_type: str | None = None


class _MultiModal(_Stored, tag="multimodal"):
    role: Role
    items: list[_Text | _Image]


class _Calls(_Reply, tag="tool_call"):
    tool_calls: list[ToolCall]
    content: str | None = None
    provider_fields: dict[str, Any] = {}


class _Results(_Stored, tag="tool_result"):
    tool_calls: list[ToolCall]


class _Aggregate(_Stored, tag="aggregate"):
    call: _Calls
    result: _Results


class _Envelope(_Reply, tag="envelope"):
    content: dict[str, Any]


class _History(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1]
    messages: list[_Text | _Image | _MultiModal | _Calls | _Results | _Aggregate | _Envelope]


_STORED: dict[type, type[_Stored]] = {
    TextMessage: _Text,
    ImageMessage: _Image,
    MultiModalMessage: _MultiModal,
    ToolCallMessage: _Calls,
    ToolCallResultMessage: _Results,
    ToolCallAggregateMessage: _Aggregate,
    MessageEnvelope: _Envelope,
}
_LOADED = {stored: kind for kind, stored in _STORED.items()}


def dump_history(history: Iterable[Message]) -> str:
    """The messages as JSON text. One that would not come back whole is an error."""
    messages = [_stored(message) for message in whole_messages(list(history)) if not is_update(message)]
    return json.dumps(msgspec.to_builtins(_History(1, messages)), indent=2)


def load_history(text: str | bytes) -> list[Message]:
    """The messages that `dump_history` wrote."""
    try:
        data = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        history = msgspec.convert(data, _History)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InvalidMessageError(f"This is not a history that dump_history wrote: {error}") from error
    return list(map(_loaded, history.messages))


def _stored(message: Message) -> Any:
    stored = _STORED.get(type(message))
    if stored is None:
        raise InvalidMessageError(f"A {type(message).__name__} cannot be saved as JSON.")
    fields = {name: getattr(message, name) for name in stored.__struct_fields__}
    match message:
        case MultiModalMessage():
            fields["items"] = list(map(_stored, message.items))
        case ToolCallAggregateMessage():
            fields.update(call=_stored(message.call), result=_stored(message.result))
        case MessageEnvelope():
            fields["content"] = _raw(message.content)
    return stored(**fields)


def _raw(content: object) -> dict[str, Any]:
    if isinstance(content, Mapping):
        return dict(content)
    raise InvalidMessageError(
        f"An envelope is saved only if it holds a mapping, not a {type(content).__name__}."
    )


def _loaded(stored: _Stored) -> Message:
    fields = msgspec.structs.asdict(stored)
    match stored:
        case _MultiModal():
            fields["items"] = list(map(_loaded, stored.items))
        case _Aggregate():
            fields.update(call=_loaded(stored.call), result=_loaded(stored.result))
    message: Message = _LOADED[type(stored)](**fields)
    return message
