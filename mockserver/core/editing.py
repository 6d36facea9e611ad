"""A reply's JSON, open for changes. Each API says how its text, its calls and its ending are edited."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mockserver.core.draft import Json
from mockserver.core.events import Encoded, Event
from mockserver.core.exchange import Request
from mockserver.core.prompt import Options

Slot = tuple[Json, str]
"""An object, and the key under which it holds a piece of text."""


class EditableCall(NamedTuple):
    name: str
    arguments: str


@dataclass
class Editor(ABC):
    """The methods change the reply in place. It may hold any JSON, so they trust no shape and never raise."""

    options: Options
    body: Json | None  # None for a stream
    events: list[Event]  # The data of each is a dict if it is a JSON object, and otherwise the event's bytes.
    asked: Json = field(default_factory=dict)  # the request's body, unless the reply is a script's
    host: str | None = None  # the dialect of the host that the request names, if we know it
    scripted: Encoded | None = None  # A script's reply has slots for its ids and counts, and may be stored.

    @property
    def chunks(self) -> list[Json]:
        return [event.data for event in self.events if isinstance(event.data, dict)]

    @staticmethod
    @abstractmethod
    def options_of(request: Request) -> Options | None:
        """What the request asks for, with no check applied. None if it cannot be read."""

    @property
    @abstractmethod
    def is_healthy(self) -> bool:
        """Whether the model finished by itself. A test's own failures are left as they are."""

    @property
    @abstractmethod
    def text(self) -> str:
        """The text that the reply ends in."""

    @property
    @abstractmethod
    def calls(self) -> list[EditableCall]: ...

    @abstractmethod
    def is_strict(self, tool: str) -> bool:
        """Whether the host holds this tool's arguments to its schema."""

    @property
    @abstractmethod
    def may_invent_tools(self) -> bool:
        """Whether the request leaves the model free to call a tool that it was not offered."""

    @property
    def truncates(self) -> bool:
        """Whether the request asks the host to shorten a prompt that is too long."""
        return False

    @abstractmethod
    def set_text(self, text: str) -> None: ...

    @abstractmethod
    def set_calls(self, calls: Sequence[EditableCall]) -> None:
        """Each takes the place, and the id, of one of the reply's calls. The calls left over are dropped."""

    @abstractmethod
    def say_only(self, text: str | None, refusal: str | None = None) -> None:
        """Replace all the text and all the calls."""

    @abstractmethod
    def finish(self, reason: Literal["length", "content_filter"] | None = None) -> None:
        """With no reason, a reply that lacks a proper finish gets one."""

    @abstractmethod
    def cut(self, inside: bool = True) -> None:
        """End a stream after the last thing that it says: inside that text or call, or just after it."""

    @abstractmethod
    def fail(self) -> None:
        """Add the host's report of an error to a stream that was cut."""

    @abstractmethod
    def error_body(self, status: int) -> bytes:
        """The host's usual error of this status. A 400 is for a prompt that is too long."""

    def drop_usage(self) -> None:  # noqa: B027
        """Leave the token counts out, if a whole stream may lack them."""


def text_in(slots: Sequence[Slot]) -> str:
    return "".join(holder[key] for holder, key in slots)


def spread(text: str, slots: Sequence[Slot]) -> list[Json]:
    """Replace the slots' text, in pieces of the same sizes. Gives the holders that are left empty."""
    filled = [slot for slot in slots if text_in([slot])] or slots[:1]
    for number, (holder, key) in enumerate(filled, 1):
        size = len(text) if number == len(filled) else len(holder[key])
        holder[key], text = text[:size], text[size:]
    return [holder for holder, key in filled if not holder[key]]
