"""One recorded request and its reply, whichever tool recorded it."""

from dataclasses import dataclass
from pathlib import Path

from mockserver.documents import DocumentError
from mockserver.wire.event_stream import split_events

FORMAT_VERSION = 1
EXTENSION_KEY = "chat_mock"  # in a VCR.py response: what VCR.py itself would lose

Headers = tuple[tuple[str, str], ...]


class CassetteError(DocumentError):
    """A cassette cannot be read or written. The message names the file and the cause."""


class Malformed(Exception):
    """The cause alone, raised where the file's name is not known."""


@dataclass(frozen=True, slots=True)
class Interaction:
    method: str
    url: str
    request_body: bytes
    status: int
    headers: Headers
    """The reply's useful headers, with lower-case names."""
    body: bytes
    """The reply's body, decompressed."""
    arrivals: tuple[float, ...] = ()
    """For each of `events`, the seconds from the request to its arrival. Empty where unknown."""
    severed: bool = False
    """Whether the connection broke before the body ended."""
    file: Path = Path()
    number: int = 0

    @property
    def label(self) -> str:
        return f"{self.file.name} #{self.number}"

    @property
    def content_type(self) -> str:
        return dict(self.headers).get("content-type", "")

    @property
    def streamed(self) -> bool:
        return "text/event-stream" in self.content_type.lower() or self.body.startswith(b"data: ")

    @property
    def events(self) -> list[bytes]:
        """The body in the pieces it is sent in."""
        return split_events(self.body) if self.streamed else [self.body]
