"""The pieces of a streamed reply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import zip_longest
from typing import Any

from reference_impl.core.errors import InvalidMessageError, InvalidResponseError
from reference_impl.core.messages import (
    Message,
    Role,
    TextMessage,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    Usage,
)


@dataclass(frozen=True)
class TextMessageUpdate(Message):
    """One piece of text. A text stream ends with an empty one that carries the finish reason and usage.

    That last one also has the stream's `whole_text`, and stands for the whole answer in a history.
    """

    role: Role
    content: str
    sender: str | None = None
    _: KW_ONLY
    finish_reason: str | None = None
    usage: Usage | None = None
    whole_text: str | None = field(default=None, repr=False, compare=False)

    @property
    def text(self) -> str:
        return self.content


class ToolCallMessageUpdate(Message):
    """One fragment of the call at position `index`: `delta` is new, and `arguments` is the text so far.

    `earlier` holds the call's fragments before this one. It is shared, not copied, and may grow afterwards:
    joining the text for every fragment would make a stream quadratic.
    """

    def __init__(
        self,
        index: int,
        id: str | None,
        name: str | None,
        delta: str,
        sender: str | None = None,
        *,
        earlier: Sequence[str] = (),
        finish_reason: str | None = None,
        usage: Usage | None = None,
    ) -> None:
        self.index = index
        self.id = id
        self.name = name
        self.delta = delta
        self.sender = sender
        self.finish_reason = finish_reason
        self.usage = usage
        self._earlier = earlier
        self._earlier_count = len(earlier)

    @property
    def arguments(self) -> str:
        return "".join(self._earlier[: self._earlier_count]) + self.delta

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{key}={getattr(self, key)!r}" for key in ("index", "id", "name", "delta", "sender")
        )
        return f"ToolCallMessageUpdate({fields})"


def is_update(message: Message) -> bool:
    return isinstance(message, TextMessageUpdate | ToolCallMessageUpdate)


def join_updates(updates: Iterable[Message]) -> Message:
    """The reply that a stream's items add up to: what `generate_reply` would have returned."""
    items = list(updates)
    if not items:
        raise InvalidResponseError("The stream held no reply.")
    if whole := [item for item in items if not is_update(item)]:
        return whole[-1]
    sender = items[-1].sender
    return merge_tool_updates(items, sender) or TextMessage(
        next(item.role for item in items if isinstance(item, TextMessageUpdate)),
        "".join(item.text for item in items),
        sender,
        **_ending(items),
    )


def whole_messages(history: Sequence[Message]) -> Iterator[Message]:
    """A history in which a text stream's last item stands for its answer, and the pieces are left out."""
    for message, following in zip_longest(history, history[1:]):
        if not isinstance(message, TextMessageUpdate):
            yield message
        elif message.whole_text is not None:
            yield TextMessage(message.role, message.whole_text, message.sender, **_ending([message]))
        elif not (is_update(following) or isinstance(following, ToolCallMessage | ToolCallAggregateMessage)):
            raise InvalidMessageError(
                "The history holds a piece of a stream, but not its whole text. Add join_updates(updates)."
            )


def merge_tool_updates(updates: Sequence[Message], sender: str | None) -> ToolCallMessage | None:
    """The tool-call message that a stream's updates add up to, or None when they hold no call."""
    by_index: dict[int, list[ToolCallMessageUpdate]] = {}
    for update in updates:
        if isinstance(update, ToolCallMessageUpdate):
            by_index.setdefault(update.index, []).append(update)
    if not by_index:
        return None
    return ToolCallMessage(
        [_merged_call(fragments) for fragments in by_index.values()],
        sender,
        "".join(update.text for update in updates) or None,
        **_ending(updates),
    )


def _ending(updates: Sequence[Message]) -> dict[str, Any]:
    return {
        "finish_reason": next((u.finish_reason for u in reversed(updates) if u.finish_reason), None),
        "usage": next((u.usage for u in reversed(updates) if u.usage), None),
    }


def _merged_call(fragments: Sequence[ToolCallMessageUpdate]) -> ToolCall:
    return ToolCall(
        name=next((fragment.name for fragment in reversed(fragments) if fragment.name), ""),
        arguments="".join(fragment.delta for fragment in fragments),
        id=next((fragment.id for fragment in fragments if fragment.id), None),
    )
