"""What the APIs' decoders share. They read whatever a host or a script sent, so they trust no shape."""

from abc import ABC, abstractmethod
from typing import Any, Literal, TypeVar

import msgspec

from mockserver.core.draft import Decoded, Delta, DraftChoice, Json
from mockserver.core.event_stream import parse_event, split_events
from mockserver.core.exchange import parse_body

T = TypeVar("T")


def field_of(value: Any, key: str, kind: type[T]) -> T | None:
    """`value[key]`, if the value is an object and the field is of this kind."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, kind) else None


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


class Reader(ABC):
    """Builds a draft from a body, or from each event of a stream in turn."""

    def __init__(self, streamed: bool) -> None:
        self.streamed = streamed
        self.draft = Decoded(done=not streamed)

    def read(self, body: bytes) -> Decoded:
        for event in split_events(body) if self.streamed else [body]:
            self.draft.deltas.append([])
            data = parse_event(event).data if self.streamed else event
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

    def add_text(
        self, choice: DraftChoice, kind: Literal["content", "refusal", "reasoning"], text: str, index: int = 0
    ) -> None:
        if text or not self.streamed:
            if getattr(choice, kind) is None:
                setattr(choice, kind, [])
            getattr(choice, kind).append(text)
            self.say(Delta(kind, text, index))

    def fail(self, error: Any) -> None:
        self.draft.error = error if isinstance(error, dict) else {"message": str(error)}
        self.say(Delta("error", str(self.draft.error.get("message", ""))))

    def close(self) -> None:
        self.draft.done = True
        self.say(Delta("done"))
