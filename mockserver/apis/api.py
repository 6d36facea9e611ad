"""What an API that rules answer must provide."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from mockserver.model.draft import Decoded, Draft
from mockserver.model.events import Encoded, Event
from mockserver.model.hosts import Dialect
from mockserver.model.prompt import ApiName, Options, Prompt
from mockserver.model.refusals import Policy, Refusal
from mockserver.model.transcript import Turn
from mockserver.script.format import Fault, Reply, ScriptFile, StreamShape
from mockserver.shaping.errors import ApiError
from mockserver.shaping.ids import Ids
from mockserver.shaping.templates import Template
from mockserver.wire.exchange import Answer, Request


@dataclass
class Context:
    """What the APIs know of the mount that they answer for."""

    settings: ScriptFile
    policy: Policy
    dialect: Dialect
    ids: Ids
    state: dict[str, Any] | None = field(default_factory=dict)
    """What each API keeps between requests, by its name. None where processes would have to share it."""


class Encoder(ABC):
    """Puts one reply into an API's form. Its methods raise UnfitReply."""

    malformed_event: Event

    @abstractmethod
    def encode(self, draft: Draft) -> Encoded: ...

    @abstractmethod
    def exact(self, reply: Reply) -> Encoded | None:
        """The reply's wire-level keys. None when its ordinary keys answer this request."""

    @abstractmethod
    def error_event(self, error: ApiError, fault: Fault | None, before: list[Event]) -> Event: ...


class Api(ABC):
    name: ApiName

    @abstractmethod
    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        """Read the request, and refuse what the host refuses."""

    @abstractmethod
    def encoder(self, options: Options, dialect: Dialect, shape: StreamShape) -> Encoder: ...

    @abstractmethod
    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        """Fill a rendered reply in for one request."""

    @abstractmethod
    def decode(self, body: bytes, streamed: bool) -> Decoded:
        """Read a reply back. Whatever the bytes hold, this does not raise."""

    @abstractmethod
    def transcript(self, body: Any) -> list[Turn]:
        """The conversation in a request's JSON, even a refused one's. This does not raise."""
