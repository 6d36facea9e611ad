"""One blocking HTTP request whose reply is read as it comes, with the standard library alone."""

import base64
import contextlib
import importlib.util
import ipaddress
import socket
import ssl
import urllib.request
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from mockserver import limits
from mockserver.cassettes.interaction import Headers, Malformed
from mockserver.cassettes.reading.compression import Inflater

_CONNECT_SECONDS = 10
_READ_BYTES = 65_536

# VCR.py and tracing libraries patch `http.client`. They do not know of this second copy of the module.
_spec = importlib.util.find_spec("http.client")
assert _spec and _spec.loader
_http: Any = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_http)


class HttpError(Exception):
    """The connection broke. The message quotes nothing that was sent or received."""


class NotConnected(HttpError):
    pass


class TimedOut(HttpError):
    pass


class HttpCall:
    """Follows no redirect, since one may lead to another host."""

    def __init__(self, timeout: float) -> None:
        """`timeout` is the longest silence, in seconds."""
        self.status = 0
        self.headers: Headers = ()
        self._timeout = timeout
        self._socket: socket.socket | None = None
        self._response: Any = None

    def send(self, method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes) -> None:
        """Returns when the reply's headers have come. Raises HttpError."""
        with _errors():
            connection, target, for_proxy = _connect(urlsplit(url))
            self._socket = connection.sock
            connection.sock.settimeout(self._timeout)
            connection.putrequest(method, target)
            length = [("content-length", str(len(body)))] if body or method not in ("GET", "HEAD") else []
            for name, value in [*headers, *for_proxy.items(), *length]:
                connection.putheader(name, value)
            connection.endheaders(body)
            self._response = connection.getresponse()
        self.status = self._response.status
        self.headers = tuple((name.lower(), value) for name, value in self._response.getheaders())

    def chunks(self) -> Iterator[bytes]:
        """The body, decompressed. Raises HttpError if it is cut short."""
        encoding = dict(self.headers).get("content-encoding", "identity")
        with _errors():
            if encoding != "identity":
                yield Inflater(limits.REPLY_BYTES).inflate(self._response.read(), encoding)
            while chunk := self._response.read1(_READ_BYTES):
                yield chunk
        if self._response.length:
            raise HttpError("the body ended early")

    def wait_at_most(self, seconds: float) -> None:
        """Shorten the longest silence from now on."""
        if self._socket:
            with contextlib.suppress(OSError):  # the body may have ended, and the socket with it
                self._socket.settimeout(seconds)

    def interrupt(self) -> None:
        """End a read that another thread is waiting in."""
        if self._socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # TLS's own would drop its state

    def close(self) -> None:
        for opened in filter(None, (self._response, self._socket)):
            opened.close()


def basic_login(url: SplitResult) -> str | None:
    """The header value for a URL's `user:password@`."""
    login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
    return f"Basic {base64.b64encode(login.encode()).decode()}" if login != ":" else None


def _connect(url: SplitResult) -> tuple[Any, str, dict[str, str]]:
    """An open connection, the target to ask it for, and the headers that a proxy needs with the request."""
    host, secure = url.hostname or "", url.scheme == "https"
    port, proxy = url.port or (443 if secure else 80), _proxy_for(url)
    address = (proxy.hostname, proxy.port or 80) if proxy else (host, port)
    if secure:
        connection = _http.HTTPSConnection(
            *address, timeout=_CONNECT_SECONDS, context=ssl.create_default_context()
        )
    else:
        connection = _http.HTTPConnection(*address, timeout=_CONNECT_SECONDS)
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    for_proxy = {"proxy-authorization": login} if proxy and (login := basic_login(proxy)) else {}
    if proxy and secure:
        connection.set_tunnel(host, port, for_proxy)
    elif proxy:
        target = f"http://{url.netloc.rpartition('@')[2]}{target}"
    try:
        connection.connect()
    except OSError as error:
        connection.close()
        raise NotConnected(f"{'through the proxy: ' if proxy else ''}{error}") from None
    return connection, target, {} if secure else for_proxy


def _proxy_for(url: SplitResult) -> SplitResult | None:
    proxies = urllib.request.getproxies()
    named = proxies.get(url.scheme) or proxies.get("all")
    if not named or _is_loopback(url.hostname) or urllib.request.proxy_bypass(url.netloc.rpartition("@")[2]):
        return None
    proxy = urlsplit(named if "://" in named else f"http://{named}")
    if proxy.scheme != "http":
        raise NotConnected(f"the proxy's URL starts with {proxy.scheme}://, and only http:// is supported")
    return proxy


def _is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


@contextlib.contextmanager
def _errors() -> Iterator[None]:
    """The original error is left out, because it may quote a header that holds a key."""
    try:
        yield
    except TimeoutError:
        raise TimedOut("it timed out") from None
    except (OSError, ValueError, Malformed, _http.HTTPException) as error:
        raise HttpError(type(error).__name__) from None
