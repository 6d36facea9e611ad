"""Reading an exchange back. It may hold whatever a client or a host sent, so nothing here trusts a shape."""

from abc import ABC, abstractmethod
from typing import Any, TypeVar

import msgspec

from mockserver.core.draft import Decoded, Delta, DraftChoice, Json, TextKind
from mockserver.core.event_stream import ServerEvent, events_in
from mockserver.core.events import Event
from mockserver.core.exchange import parse_body
from mockserver.core.transcript import Turn

T = TypeVar("T")


def field_of(value: Any, key: str, kind: type[T]) -> T | None:
    """`value[key]`, if the value is an object and the field is of this kind."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, kind) else None


def objects_in(value: Any, key: str) -> list[Json]:
    """The objects in the list `value[key]`, if there is one."""
    return [each for each in field_of(value, key, list) or () if isinstance(each, dict)]


def as_text(value: Any) -> str:
    """What stands where text belongs: other JSON is shown as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return msgspec.json.encode(value).decode()


def text_and_attachments(content: Any) -> tuple[str, list[str]]:
    """A message's text, and the type of each part that is not text."""
    if not isinstance(content, list):
        return as_text(content), []
    texts, attachments = [], []
    for part in content:
        text = part.get("text", part.get("refusal")) if isinstance(part, dict) else part
        if isinstance(text, str):
            texts.append(text)
        else:
            attachments.append(field_of(part, "type", str) or "unknown")
    return "\n".join(texts), attachments


def named_by_type(chunks: list[Json]) -> bytes | None:
    """A stream in which each event bears the `type` of its JSON, if every chunk has one."""
    if not all(field_of(chunk, "type", str) for chunk in chunks):
        return None
    return b"".join(Event(chunk, chunk["type"]).framed() for chunk in chunks)


class Forgotten(Exception):
    """A request goes on from turns that only the host could supply."""


class Memory(ABC):
    """What a host keeps between requests, rebuilt from exchanges. `History` says what each method does."""

    @abstractmethod
    def add(self, method: str, path: str, request: bytes, reply: bytes, number: int) -> None: ...

    @abstractmethod
    def forget(self, stored_id: str) -> None: ...

    @abstractmethod
    def turns(self, body: Any) -> list[Turn]: ...

    @abstractmethod
    def spelled_out(self, body: Any) -> bytes | None: ...

    @abstractmethod
    def conversations_in(self, path: str, body: Any) -> set[str]: ...

    @abstractmethod
    def is_stateful(self, method: str, path: str, body: Any) -> bool: ...


class Reader(ABC):
    """How to read one API's exchanges back. No method raises, whatever it is given."""

    name: str
    memory: type[Memory] | None = None  # where a request may refer to what the host keeps
    made_up_keys: tuple[
        str, ...
    ] = ()  # a request's keys that hold an id which differs in each run of a script
    sources_key: str | None = None  # the key of a script's reply that gives `Draft.sources` exactly

    @abstractmethod
    def transcript(self, body: Any) -> list[Turn]:
        """The conversation in a request's JSON, even a refused one's."""

    @abstractmethod
    def decode(self, body: bytes, streamed: bool) -> Decoded: ...

    def is_last(self, event: ServerEvent) -> bool:
        """Whether clients stop reading at this event."""
        return False

    def asks_for_stream(self, body: Any) -> bool:
        return bool(field_of(body, "stream", bool))

    def stream_from(self, chunks: list[Json]) -> bytes | None:
        """The stream that a recorder kept as its events' JSON, or None if it is not this API's."""
        return None

    def is_pending(self, reply: Any) -> bool:
        """Whether a client that got this JSON will ask again until the model has finished."""
        return False

    def poll_for(self, body: Any, reply: Any) -> tuple[str, Json] | None:
        """If the reply only promises an answer: the route to GET it at, and the request that would wait."""
        return None

    def normalize_ids(self, body: Any) -> None:  # noqa: B027
        """Rename a request's call ids by first appearance, so that each result still belongs to its call."""


class Decoder(ABC):
    """Builds a draft from a body, or from each event of a stream in turn."""

    def __init__(self, streamed: bool) -> None:
        self.streamed = streamed
        self.draft = Decoded(done=not streamed)

    def read(self, body: bytes) -> Decoded:
        for data in [event.data for event in events_in(body)] if self.streamed else [body]:
            self.draft.deltas.append([])
            if isinstance(value := parse_body(data), dict):
                self.read_json(value)
            elif data or not self.streamed:
                self.read_text(data)
        self.finish()
        return self.draft

    @abstractmethod
    def read_json(self, chunk: Json) -> None: ...

    @abstractmethod
    def read_text(self, data: bytes) -> None:
        """Data that is not a JSON object."""

    @abstractmethod
    def finish(self) -> None: ...

    def say(self, delta: Delta) -> None:
        self.draft.deltas[-1].append(delta)

    def add_text(self, choice: DraftChoice, kind: TextKind, text: str, index: int = 0) -> None:
        if text or not self.streamed:
            choice.add_text(kind, text)
            self.say(Delta(kind, text, index))

    def fail(self, error: Any) -> None:
        self.draft.error = error if isinstance(error, dict) else {"message": str(error)}
        self.say(Delta("error", str(self.draft.error.get("message", ""))))

    def close(self) -> None:
        self.draft.done = True
        self.say(Delta("done"))
