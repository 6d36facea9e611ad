"""Reading server-sent events. A line ends in LF, CRLF or CR, and an event in a blank line."""

import re
from itertools import pairwise
from typing import NamedTuple

_EVENT_END = re.compile(rb"(?:\r\n|\n|\r(?!\n)){2,}")


class ServerEvent(NamedTuple):
    name: str  # empty without an `event:` line
    data: bytes  # empty for a comment


def event_ends(stream: bytes) -> list[int]:
    """The offset just past each whole event."""
    return [found.end() for found in _EVENT_END.finditer(stream)]


def split_events(stream: bytes) -> list[bytes]:
    """Cut after each event. The pieces join up to the same bytes, so the last may be unfinished."""
    edges = [0, *event_ends(stream), len(stream)]
    return [stream[start:end] for start, end in pairwise(edges) if start < end]


def parse_event(event: bytes) -> ServerEvent:
    name, data = "", []
    for line in event.removeprefix(b"\xef\xbb\xbf").splitlines():
        field, _, value = line.partition(b":")
        if field == b"data":
            data.append(value.removeprefix(b" "))
        elif field == b"event":
            name = value.strip().decode(errors="replace")
    return ServerEvent(name, b"\n".join(data))
