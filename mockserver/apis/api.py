"""What an API that rules answer must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mockserver.apis.reading import Reader
from mockserver.core.change import Change
from mockserver.core.draft import Draft, Json
from mockserver.core.editing import Editor
from mockserver.core.events import Encoded, Event
from mockserver.core.exchange import Answer, Request
from mockserver.core.ids import Ids
from mockserver.core.prompt import Options, Prompt
from mockserver.core.refusals import Policy, Refusal
from mockserver.core.reply import Embeddings, Error, Fault, Reply, StreamShape
from mockserver.core.templates import Template


@dataclass
class Context:
    """What the APIs know of the mount that they answer for."""

    policy: Policy
    ids: Ids
    embeddings: Embeddings | None  # None where the script has switched them off
    embedding_errors: list[tuple[str, int | Error]]  # those still to be given, each with its place
    state: dict[str, Any] | None
    """What each API keeps between requests, by its name. None where processes would have to share it."""


class Encoder(ABC):
    """Puts one reply into an API's form. Its methods raise BadReply."""

    malformed_event: Event
    sends_length = False  # whether a whole body has a content-length, rather than chunks

    @abstractmethod
    def encode(self, draft: Draft) -> Encoded: ...

    @abstractmethod
    def exact(self, reply: Reply) -> Encoded | None:
        """The reply's wire-level keys. None when its ordinary keys answer this request."""

    def cut_exact(self, reply: Reply, cut: Callable[[Draft], Draft]) -> Encoded | None:
        """What `cut` leaves of the stream that `exact` gives. None if that stream has no draft."""
        return None

    @abstractmethod
    def headers(self, streamed: bool, error: Error | None) -> dict[str, object]:
        """By lower-case name. `Api.answer` adds those that differ each time."""

    @abstractmethod
    def error_body(self, error: Error) -> bytes:
        """In the host's own words, where the script gives none."""

    @abstractmethod
    def error_events(self, error: Error, fault: Fault | None, before: list[Event]) -> list[Event]:
        """What ends a stream that fails after these events."""

    def failure(self, error: Error, fault: Fault) -> Encoded | None:
        """What a plain request gets for an error in mid-stream. None for an ordinary HTTP error."""
        return None


def with_resolved_names(
    value: Any, options: Options, is_call: Callable[[str, Json], bool], key: str = ""
) -> Any:
    """Exact JSON, with each call's name resolved. `is_call` is given an object and the key that holds it."""
    if isinstance(value, list):
        return [with_resolved_names(each, options, is_call) for each in value]
    if not isinstance(value, dict):
        return value
    copy = {name: with_resolved_names(each, options, is_call, name) for name, each in value.items()}
    if is_call(key, copy) and isinstance(copy.get("name"), str):
        copy["name"] = options.resolve(copy["name"])
    return copy


class Api(Reader):
    title: str  # its name in a sentence
    error_forms: tuple[str, ...] = ("error",)  # what a fault's `error_as` may ask for
    editor: type[Editor]
    changes: Mapping[str, Change]  # its variations, in the order in which they are applied, and its faults

    @abstractmethod
    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        """Read the request, and refuse what the host refuses."""

    @abstractmethod
    def encoder(self, options: Options, dialect: str, shape: StreamShape) -> Encoder: ...

    @abstractmethod
    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        """Fill a rendered reply in for one request."""
