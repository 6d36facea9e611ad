"""Messages as the model must see them. The sender decides the role: an agent's own are the assistant's."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count

from reference_impl.core.errors import InvalidMessageError
from reference_impl.core.messages import (
    ImageMessage,
    Message,
    MultiModalMessage,
    Role,
    TextMessage,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
)
from reference_impl.openai_chat.request import Json

_REFUSED_IN_NAMES = re.compile(r"[\s<|\\/>]")
_LONGEST_ID = 40  # on Azure, and on OpenAI's older models


def to_chat_messages(message: Message, agent_name: str) -> list[Json] | None:
    """The raw chat messages that stand for `message`, or None when it is unsupported."""
    if not isinstance(message, Message):
        raise InvalidMessageError(
            f"A history holds messages, such as TextMessage, not {type(message).__name__}."
        )
    own = bool(message.sender) and message.sender == agent_name
    foreign = bool(message.sender) and not own
    match message:
        case TextMessage():
            return [_named(_text_role(message, own), message.content, message.sender)]
        case ImageMessage() if not own:
            return [_named("user", [_part(message)], message.sender)]
        case MultiModalMessage() if not own:
            return [_named("user", [_part(item) for item in message.items], message.sender)]
        case ToolCallMessage() if foreign:
            raise InvalidMessageError(f"{agent_name!r} cannot take the tool calls of {message.sender!r}.")
        case ToolCallMessage():
            return [_assistant_calls(message)]
        case ToolCallResultMessage():
            return _tool_results(message)
        case ToolCallAggregateMessage() if foreign:
            results = [call.result for call in message.result.tool_calls if call.result is not None]
            return [_named("user", result, message.sender) for result in results]
        case ToolCallAggregateMessage():
            return [_assistant_calls(message.call), *_tool_results(message.result)]
    return None


def name_problem(name: str) -> str | None:
    """Why the API would refuse this as the name of a message's author, if it would."""
    if not _REFUSED_IN_NAMES.search(name):
        return None
    allowed = _REFUSED_IN_NAMES.sub("_", name)
    return f"The API refuses the name {name!r}: it may hold no space or < | \\ / >. Try {allowed!r}."


def _text_role(message: TextMessage, own: bool) -> str:
    if message.role == Role.SYSTEM:
        return "system"
    if own:
        return "assistant"
    if message.sender or message.role == Role.USER:
        return "user"
    if message.role == Role.ASSISTANT:
        return "assistant"
    raise InvalidMessageError(
        f"Text with no sender is the system's, user's or assistant's, not {message.role}."
    )


def _named(role: str, content: str | list[Json], sender: str | None) -> Json:
    if not sender:
        return {"role": role, "content": content}
    if problem := name_problem(sender):
        raise InvalidMessageError(problem)
    return {"role": role, "content": content, "name": sender}


def _part(item: TextMessage | ImageMessage) -> Json:
    if isinstance(item, TextMessage):
        return {"type": "text", "text": item.content}
    return {"type": "image_url", "image_url": {"url": item.uri}}


def _assistant_calls(message: ToolCallMessage) -> Json:
    if not message.tool_calls:  # the API refuses an empty list
        return {"role": "assistant", "content": message.text}
    calls = [
        {
            **call.provider_fields,
            "id": call_id,
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments},
        }
        for call_id, call in _by_id(message.tool_calls).items()
    ]
    text = {"content": message.content} if message.content else {}
    return {**message.provider_fields, "role": "assistant", **text, "tool_calls": calls}


def _tool_results(message: ToolCallResultMessage) -> list[Json]:
    return [
        {"role": "tool", "tool_call_id": call_id, "content": call.result}
        for call_id, call in _by_id(message.tool_calls).items()
        if call.result is not None
    ]


def _by_id(calls: Sequence[ToolCall]) -> dict[str, ToolCall]:
    """A missing or repeated id is made from the position, which a call and its result share (IN-18)."""
    by_id: dict[str, ToolCall] = {}
    for position, call in enumerate(calls):
        candidates = chain([call.id], _made_up_ids(call.name, position))
        by_id[next(call_id for call_id in candidates if call_id and call_id not in by_id)] = call
    return by_id


def _made_up_ids(name: str, position: int) -> Iterator[str]:
    for clashes in count():
        ending = f"_{position}{'_' * clashes}"
        yield name[: _LONGEST_ID - len(ending)] + ending
