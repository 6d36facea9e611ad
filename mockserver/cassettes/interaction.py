"""One recorded request and its reply, whichever tool recorded it."""

import re
from dataclasses import dataclass
from pathlib import Path

from mockserver.core.event_stream import is_stream, split_events
from mockserver.documents import DocumentError

FORMAT_VERSION = 1
EXTENSION_KEY = "chat_mock"  # in a VCR.py response: what VCR.py itself would lose

Headers = tuple[tuple[str, str], ...]

_API_KEY = re.compile(rb"(?i)\bapi key\b")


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
    test: str = ""
    """The test that it was recorded for, in a cassette that several may share."""
    asked_at: str = ""
    """The path and query that the client used, where `url` does not show the same endpoint."""

    def is_for(self, test: str) -> bool:
        return not test or self.test in ("", test)

    @property
    def retryable(self) -> bool:
        """Whether it is a failure that a client would retry."""
        return self.severed or self.status in (408, 409, 429) or self.status >= 500

    @property
    def key_refused(self) -> bool:
        """Some hosts answer a wrong key with a 400."""
        return self.status in (401, 403) or (self.status == 400 and bool(_API_KEY.search(self.body)))

    @property
    def label(self) -> str:
        return f"{self.file.name} #{self.number}"

    @property
    def content_type(self) -> str:
        return dict(self.headers).get("content-type", "")

    @property
    def streamed(self) -> bool:
        return is_stream(self.content_type, self.body)

    @property
    def events(self) -> list[bytes]:
        """The body in the pieces it is sent in."""
        return split_events(self.body) if self.streamed else [self.body]
