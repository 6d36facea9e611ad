"""What a handler sees of a request and its reply, and what it can ask for. None of it does I/O."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from mockserver.core.exchange import URL_HEADER, Answer, Headers, Request

_FRAMING = (b"content-encoding", b"content-length", b"transfer-encoding")


class Call:
    """A request as the app made it. It holds the app's key, so its repr shows no header and no query."""

    def __init__(
        self,
        library: str,
        method: str,
        url: str,
        headers: Iterable[tuple[str, str]],
        body: bytes,
        read_timeout: float | None,
        *,
        is_async: bool = False,
        to_app: bool = False,
    ) -> None:
        parts = urlsplit(url)
        self.library = library
        self.method = method.upper()
        self.origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self.host = parts.hostname or ""
        self.path = parts.path or "/"
        self.query = parts.query
        self.target = f"{self.path}?{self.query}" if self.query else self.path
        self.url = self.origin + self.target
        self.headers = {name.lower(): value for name, value in headers}
        self.body = body  # empty when it is a streamed upload, which only the library may read
        self.read_timeout = read_timeout
        self.is_async = is_async
        self.to_app = to_app  # it goes to an ASGI or WSGI app in this process, as a test client's does

    def request(self) -> Request:
        headers = encoded([*self.headers.items(), (URL_HEADER, self.url)])
        return Request(self.method, self.path, self.query, headers, self.body)

    def __repr__(self) -> str:
        return f"<Call {self.method} {self.origin}{self.path}>"


class Reply:
    """What came from beneath the tap. A watched one grows as the app reads it."""

    def __init__(
        self,
        status: int = 0,
        headers: Headers | None = None,
        decompress: Callable[[bytes], bytes] | None = None,
        error: Exception | None = None,
    ) -> None:
        self.status = status  # 0 when an error came instead
        self.headers = without_framing(headers or [])
        self.error = error
        self.live = False  # no mock in this process answered, and the request went on towards a socket
        self.complete = False
        self.received: list[bytes] = []
        self._decompress = decompress

    @property
    def pieces(self) -> list[bytes]:
        """The body so far, decompressed. Unless it came compressed, there is a piece for each read."""
        return [self._decompress(b"".join(self.received))] if self._decompress else self.received.copy()

    @property
    def body(self) -> bytes:
        return b"".join(self.pieces)


@dataclass(frozen=True)
class Watch:
    """Pass the request on. `seen` is called once, when the headers or an error come."""

    seen: Callable[[Reply], None]


@dataclass(frozen=True)
class Replace:
    """Pass the request on and read the whole reply. The app gets what `change` gives, if not None."""

    change: Callable[[Reply], Answer | None]


@dataclass(frozen=True, repr=False)
class Redirect:
    """Unless a mock beneath has a reply for the request, send it to this plain-HTTP URL, past any proxy."""

    url: str


@dataclass(frozen=True)
class Refuse:
    """Unless a mock beneath answers the request, raise the library's error for a failed connection."""

    reason: str


Step = Answer | Watch | Replace | Redirect | Refuse
Handler = Callable[[Call], Step | None]


def encoded(headers: Iterable[tuple[str, str]]) -> Headers:
    return [(name.encode("latin-1"), value.encode("latin-1", "replace")) for name, value in headers]


def decoded(headers: Headers) -> list[tuple[str, str]]:
    return [(name.decode("latin-1"), value.decode("latin-1")) for name, value in headers]


def without_framing(headers: Headers) -> Headers:
    return [(name.lower(), value) for name, value in headers if name.lower() not in _FRAMING]
