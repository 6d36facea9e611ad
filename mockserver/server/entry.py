"""One exchange. It keeps raw bytes, and parses them only when asked."""

from bisect import bisect_left
from itertools import accumulate, pairwise
from typing import Any

from msgspec import Struct

from mockserver.wire.event_stream import event_ends
from mockserver.wire.exchange import Headers, Outcome, parse_body
from mockserver.wire.secrets import REDACTED, is_secret

_REDACTED_VALUE = b":" + REDACTED.encode()


class Entry(Struct, gc=False, eq=False):
    number: int  # from 1, within its mount
    time: float
    method: str
    path: str  # below the mount, with its query
    packed_headers: bytes
    raw: bytes
    status: int  # 0 when none is ever sent
    outcome: Outcome
    detail: str | None
    source: str | None
    field: str | None
    raw_response_headers: Headers
    writes: list[tuple[float, bytes]]  # seconds since the request, and the bytes sent
    warnings: tuple[str, ...] = ()
    size: int = 0  # what the journal counts for it
    duration: float | None = None
    ending: str | None = None  # "complete", "disconnect" or "client_left"; None while open

    @property
    def headers(self) -> dict[str, str]:
        return unpack_headers(self.packed_headers)

    @property
    def body(self) -> Any:
        """The request's JSON, or None if it was not JSON."""
        return parse_body(self.raw)

    @property
    def response_headers(self) -> dict[str, str]:
        return unpack_headers(pack_headers([(n.lower(), value) for n, value in self.raw_response_headers]))

    @property
    def response_text(self) -> str:
        return b"".join(data for _, data in self.writes[:]).decode(errors="replace")

    @property
    def events(self) -> list[dict[str, Any]]:
        """Each event of a stream, with the time at which its last byte was sent."""
        if "text/event-stream" not in self.response_headers.get("content-type", ""):
            return []
        writes = self.writes[:]
        sent, offsets = b"".join(data for _, data in writes), list(accumulate(len(d) for _, d in writes))
        ends = sorted({0, len(sent), *event_ends(sent)})
        return [
            {
                "at": round(writes[bisect_left(offsets, end)][0], 6),
                "text": sent[start:end].decode(errors="replace"),
            }
            for start, end in pairwise(ends)
        ]

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _JSON_FIELDS}
        fields["warnings"] = list(self.warnings)
        if fields["body"] is None:
            fields["request_text"] = self.raw.decode(errors="replace")
        return fields

    def summary(self) -> str:
        line = f"{self.method} {self.path[:200]} -> {self.status or 'no response'}"
        if self.outcome != "answered":
            return f"{line} {self.outcome}: {(self.detail or '')[:2000]}"
        return f"{line} from {self.source}" if self.source else line

    def __repr__(self) -> str:
        return f"<Entry {self.number}: {self.summary()}>"


def pack_headers(headers: Headers) -> bytes:
    """Without keys, and as one object, which is far smaller than a list of pairs."""
    return b"\n".join([h[0] + _REDACTED_VALUE if is_secret(h[0]) else b":".join(h) for h in headers])


def unpack_headers(packed: bytes) -> dict[str, str]:
    headers: dict[str, str] = {}
    for line in filter(None, packed.decode("latin-1").split("\n")):
        name, _, value = line.partition(":")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


_JSON_FIELDS = (
    *(
        "number",
        "time",
        "method",
        "path",
        "headers",
        "body",
        "status",
        "outcome",
        "detail",
        "source",
        "field",
    ),
    *("response_headers", "response_text", "events", "duration", "ending"),
)
