"""A conversation as a list of turns, whichever API carried it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from mockserver.core.draft import Draft, joined

T = TypeVar("T")

STORED = "stored"
"""The role of a turn that stands for turns which the host keeps. Its text is their id."""


class ToolCall(Struct, gc=False):
    id: str
    name: str
    arguments: str
    custom: bool = False  # its arguments are free text, not JSON


class Turn(Struct, gc=False):
    role: str  # `tool` for a call's result; the type of an item that has no speaker, such as `reasoning`
    text: str = ""
    path: str = ""  # where it stands in its request, such as `messages[2]`; empty in a reply
    name: str | None = None
    calls: Sequence[ToolCall] = ()
    call_id: str | None = None  # the call that a result answers
    attachments: Sequence[str] = ()  # the type of each part that is not text
    reasoning: str = ""
    refusal: str = ""
    finish_reason: str | None = None
    earlier: int | None = None  # the number of the exchange that it comes from, if the host kept it
    wire: Any = None  # its JSON, where a later request may have to repeat it


def reply_turns(reply: Draft) -> list[Turn]:
    """One turn for each choice, with its streamed pieces joined."""
    return [
        Turn(
            "assistant",
            joined(choice.content) or "",
            calls=[
                ToolCall(call.id, call.name, "".join(call.arguments), call.custom) for call in choice.calls
            ],
            reasoning=joined(choice.reasoning) or "",
            refusal=joined(choice.refusal) or "",
            finish_reason=choice.finish_reason,
        )
        for choice in reply.choices
    ]


def chain_to(last: T | None, parent_of: Callable[[T], T | None]) -> list[T]:
    """A stored exchange and all those that it continues, oldest first."""
    chain = []
    while last is not None:
        chain.append(last)
        last = parent_of(last)
    return chain[::-1]
