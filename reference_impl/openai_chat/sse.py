"""Server-sent events.

The SDK's own reader hides `[DONE]` and fails on an event without data (STR-9). Lines are split as bytes,
so neither a character cut between reads nor a U+2028 in a model's text can disturb them.
"""

import codecs
from typing import NamedTuple


class Event(NamedTuple):
    name: bytes
    data: bytes


class EventDecoder:
    """Takes a body in reads of any size, and gives the events that hold data."""

    def __init__(self) -> None:
        self._unfinished: list[bytes] = []
        self._after_cr = False
        self._name = b""
        self._data: list[bytes] = []

    def feed(self, read: bytes) -> list[Event]:
        if self._after_cr:
            read = read.removeprefix(b"\n")
        self._after_cr = read.endswith(b"\r")
        end = max(read.rfind(b"\n"), read.rfind(b"\r")) + 1
        if not end:
            self._unfinished.append(read)
            return []
        lines = b"".join([*self._unfinished, read[:end]]).splitlines()
        self._unfinished = [read[end:]]
        return [event for line in lines if (event := self._take(line))]

    def finish(self) -> list[Event]:
        """The event that the body left open, if any. Its data may be cut."""
        self._after_cr = False
        return self.feed(b"\n\n")

    def _take(self, line: bytes) -> Event | None:
        if not line:
            event = Event(self._name, b"\n".join(self._data).strip())
            self._name, self._data = b"", []
            return event if event.data else None
        field, _, value = line.removeprefix(codecs.BOM_UTF8).partition(b":")
        if field == b"data":
            self._data.append(value)
        elif field == b"event":
            self._name = value.strip()
        return None
