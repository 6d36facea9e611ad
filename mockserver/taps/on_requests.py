"""The tap on requests."""

import io
import socket
from collections.abc import Callable, Iterator
from functools import partial
from http.client import IncompleteRead, RemoteDisconnected, responses
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from urllib3.exceptions import HTTPError, NewConnectionError, ProtocolError, ReadTimeoutError

from mockserver.core.exchange import Ending, Headers
from mockserver.taps.calls import Call, Redirect, Refuse, Reply, decoded, encoded
from mockserver.taps.passage import Passage, Pieces, mark_live, noted, routed, run_sync
from mockserver.taps.patching import Hooks

__tracebackhide__ = True


def hooks(_: ModuleType) -> Hooks:
    pool = partial(partial, _pool_for)
    by_name = {
        "send": partial(partial, _send),
        "get_connection": pool,
        "get_connection_with_tls_context": pool,
    }
    return {
        requests.adapters.BaseAdapter: by_name,
        _real_connection(): {"_new_conn": mark_live, "_send_output": mark_live},
    }


def _real_connection() -> Any:
    """VCR.py may have put its own class in this place."""
    connection = urllib3.connection.HTTPConnection
    return getattr(connection, "_baseclass", connection)


def _send(adapter: Any, beneath: Any, request: Any, *args: Any, **options: Any) -> Any:
    send = partial(beneath, request, *args, **options)
    return run_sync(_RequestsPassage(adapter, send, request, options.get("timeout")).run())


class _RequestsPassage(Passage):
    def __init__(self, adapter: Any, beneath: Callable[[], Any], request: Any, timeout: Any) -> None:
        self._adapter, self._beneath, self._request = adapter, beneath, request
        body = request.body.encode() if isinstance(request.body, str) else request.body
        read = timeout[1] if isinstance(timeout, tuple) else getattr(timeout, "read_timeout", timeout)
        headers = [(_text(name), _text(value)) for name, value in request.headers.items()]
        body = body if isinstance(body, bytes) else b""
        super().__init__(Call("requests", request.method, request.url, headers, body, read))

    async def send(self) -> Any:
        return self._beneath()

    async def send_past_mocks(self) -> Any:
        call, request = self.call, self._request
        pool: Any = urllib3.HTTPConnectionPool(call.host, timeout=call.read_timeout)
        pool._get_conn = lambda **_: _following(partial(_real_connection(), call.host), self)
        pool._put_conn = lambda _: None
        retries = getattr(self._adapter, "max_retries", False)
        options = {"preload_content": False, "decode_content": False, "retries": retries}
        try:
            raw = pool.urlopen(call.method, call.target, request.body, request.headers, **options)
        except HTTPError as error:
            timed_out = isinstance(getattr(error, "reason", error), ReadTimeoutError)
            raise self.error(Ending.HANG if timed_out else Ending.DISCONNECT, in_body=False) from error
        return requests.adapters.HTTPAdapter.build_response(self._adapter, request, raw)

    def watch(self, response: Any) -> Reply:
        reply, raw = Reply(response.status_code, encoded(response.headers.items())), response.raw
        if response._content is False and hasattr(raw, "stream"):
            stream = raw.stream
            raw.stream = lambda *args, **options: noted(stream(*args, **options), reply)
        else:  # a mock adapter made it
            reply.received, reply.complete = [response.content or b""], True
        return reply

    async def drain(self, response: Any) -> None:
        with response:
            response.content  # noqa: B018

    def play(self, status: int, headers: Headers, pieces: Pieces) -> Any:
        assert isinstance(pieces, Iterator), "A sync request cannot have an async answer."
        response: Any = requests.Response()
        response.status_code, response.reason = status, responses.get(status, "")
        response.headers.update(decoded(headers))
        response.encoding = requests.utils.get_encoding_from_headers(response.headers)
        response.raw, response.connection = _Body(pieces), self._adapter
        response.url, response.request = self._request.url, self._request
        return response

    def error(self, ending: Ending, *, in_body: bool) -> Exception:
        """In a body these are urllib3's errors, which requests turns into its own as it reads."""
        if ending is Ending.HANG:
            pool = urllib3.connectionpool.ConnectionPool(self.call.host)
            timeout = ReadTimeoutError(pool, self.call.path, "Read timed out.")
            return timeout if in_body else requests.ReadTimeout(timeout, request=self._request)
        if in_body:
            return ProtocolError("Response ended prematurely", IncompleteRead(b""))
        closed = RemoteDisconnected("Remote end closed connection without response")
        return requests.ConnectionError(ProtocolError("Connection aborted.", closed), request=self._request)


class _Body(io.RawIOBase):
    """As much of a urllib3 response as requests and its users read."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def stream(self, amt: int | None = None, decode_content: bool | None = None) -> Iterator[bytes]:
        return iter(partial(self._take, amt), b"")

    def _take(self, size: int | None) -> bytes:
        data = self._rest or next(self._pieces, b"")
        self._rest = data[size:] if size else b""
        return data[:size]


def _pool_for(_adapter: Any, own: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """A pool that is for the named host as far as VCR.py can tell, and whose connections follow the route."""
    if not (found := routed()):
        return own(*args, **options)
    passage, route = found
    if route == Redirect(passage.call.url) and options.get("proxies") == {}:
        return own(*args, **options)
    pool: Any = urllib3.connection_from_url(passage.call.url)
    pool._new_conn = partial(_following, pool._new_conn, passage)
    return pool


def _following(new_connection: Callable[[], Any], passage: Passage) -> Any:
    connection, route = new_connection(), passage.route
    real = getattr(connection, "real_connection", connection)  # VCR.py wraps it
    put_request = real.putrequest
    url = urlsplit(route.url if isinstance(route, Redirect) else "")

    def connect() -> None:
        if isinstance(route, Refuse):
            raise NewConnectionError(real, route.reason)
        real.sock = socket.create_connection((url.hostname, url.port or 80))
        real.is_verified = True  # there is no certificate to warn about

    def put_routed_request(method: str, _target: str, **options: Any) -> None:
        put_request(method, url._replace(scheme="", netloc="").geturl(), **options)
        for name, value in (passage.added_headers | {"connection": "close"}).items():
            real.putheader(name, value)

    real.connect, real.putrequest, real.is_verified = connect, put_routed_request, True
    return connection


def _text(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value
