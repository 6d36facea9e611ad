"""A reply in one API's form. Events stay data until they are framed, so that faults can work on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


@dataclass
class Event:
    data: Any  # JSON, or text or bytes that are sent as they are
    name: str = ""
    comment: str = ""  # sent just before it, and not counted as an event
    sorted_keys: bool = False

    def framed(self) -> bytes:
        if isinstance(self.data, str | bytes):
            return self.data.encode() if isinstance(self.data, str) else self.data
        comment = f": {self.comment}\n\n" if self.comment else ""
        name = f"event: {self.name}\n" if self.name else ""
        data = msgspec.json.encode(self.data, order="sorted" if self.sorted_keys else None)
        return f"{comment}{name}data: ".encode() + data + b"\n\n"


@dataclass
class Encoded:
    """A body, or else a stream."""

    body: bytes | None = None
    events: list[Event] = field(default_factory=list)
    closing: Event | None = None  # what tells a client that the stream is whole
    fresh_ids: int = 0
    completion_tokens: int = 0
    usage_padding: int = 0  # how much the event with the usage is padded, before its counts are filled in
    stored: bytes = b""  # what an API with state keeps of the reply


def round_robin(sequences: Iterable[Iterable[T]]) -> list[T]:
    return [item for row in zip_longest(*sequences) for item in row if item is not None]
