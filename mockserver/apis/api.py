"""What an API that rules answer must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from mockserver.apis.reading import Reader
from mockserver.core.draft import Draft, Json
from mockserver.core.events import Encoded, Event
from mockserver.core.exchange import Answer, Request
from mockserver.core.prompt import ApiName, Options, Prompt
from mockserver.model.hosts import Dialect
from mockserver.model.refusals import Policy, Refusal
from mockserver.script.format import Fault, Reply, ScriptFile, StreamShape, Variation
from mockserver.shaping.errors import ApiError
from mockserver.shaping.ids import Ids
from mockserver.shaping.templates import Template


@dataclass
class Context:
    """What the APIs know of the mount that they answer for."""

    settings: ScriptFile
    policy: Policy
    dialect: Dialect
    ids: Ids
    state: dict[str, Any] | None = field(default_factory=dict)
    """What each API keeps between requests, by its name. None where processes would have to share it."""
    embedding_errors_given: int = 0


class Encoder(ABC):
    """Puts one reply into an API's form. Its methods raise BadReply."""

    malformed_event: Event

    @abstractmethod
    def encode(self, draft: Draft) -> Encoded: ...

    @abstractmethod
    def exact(self, reply: Reply) -> Encoded | None:
        """The reply's wire-level keys. None when its ordinary keys answer this request."""

    @abstractmethod
    def error_event(self, error: ApiError, fault: Fault | None, before: list[Event]) -> Event: ...

    def failure(self, error: ApiError, fault: Fault) -> Encoded | None:
        """What a plain request gets for an error in mid-stream. None for an ordinary HTTP error."""
        return None


@dataclass
class Varying:
    """A reply that a variation changes in place: a body, or else events, the closing one among them."""

    options: Options
    encoded: Encoded
    body: Json | None

    @property
    def chunks(self) -> list[Json]:
        return [event.data for event in self.encoded.events if isinstance(event.data, dict)]


Variations = Mapping[Variation, Callable[[Varying], None]]


class Api(Reader):
    name: ApiName

    @property
    def variations(self) -> Variations:
        """Other ways to put the same reply in this API's form. Most runs never load them."""
        found: Variations = import_module(f"mockserver.apis.openai.{self.name}.variations").VARIATIONS
        return found

    @abstractmethod
    def parse(self, request: Request, context: Context) -> Prompt | Refusal:
        """Read the request, and refuse what the host refuses."""

    @abstractmethod
    def encoder(self, options: Options, dialect: Dialect, shape: StreamShape) -> Encoder: ...

    @abstractmethod
    def answer(self, template: Template, prompt: Prompt, context: Context, source: str) -> Answer:
        """Fill a rendered reply in for one request."""
