"""One client's connection: httptools parses its requests, and they are answered in order.

An answer that never waits is written as soon as its request is parsed, in one piece and with no task. Any
other is sent by ASGI, in a task, and later requests queue behind it.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import cast
from urllib.parse import unquote, urlsplit

import httptools
from msgspec import Struct

from mockserver import limits
from mockserver.apis import mock_error
from mockserver.core.exchange import Answer, Headers, encode_headers
from mockserver.server.app import App, declared_too_long, is_admin
from mockserver.server.delivery import Message, Receive, Scope, Send, Severed

_MOST_QUEUED = 1000  # reading stops here, and with it any news of the client's leaving
_PHRASES = {status.value: status.phrase.encode() for status in HTTPStatus}
# What `_Framing` makes of the usual reply, in one step.
_USUAL_REPLY = (
    b"HTTP/1.1 200 OK\r\n%bconnection: keep-alive\r\ntransfer-encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n"
)


class _Incoming(Struct, gc=False):
    method: str
    target: str
    version: str
    headers: Headers
    raw: bytes | None  # None when it is past the limit
    keep_alive: bool


class _Reader:
    """Turns bytes into `requests`. The methods named `on_` are httptools' callbacks."""

    def __init__(self) -> None:
        self.requests: deque[_Incoming] = deque()
        self.mistake: str | None = None  # why the bytes after the last request are not HTTP
        self.given_up = False  # on all further bytes
        self.expects_continue = False
        self._parser = httptools.HttpRequestParser(self)
        self._target = b""
        self._headers: Headers = []
        self._body: list[bytes] = []
        self._size = 0
        self._in_body = False

    def feed(self, data: bytes) -> None:
        while data and not self.given_up:
            try:
                self._parser.feed_data(data)
                break
            except httptools.HttpParserUpgrade as upgrade:
                data = self._decline_upgrade() + data[upgrade.args[0] :]
            except httptools.HttpParserError as error:
                self.mistake, self.given_up = str(error), True
        if self._in_body and not self.given_up:
            self._look_at_unfinished()

    def close(self) -> None:
        self.requests.clear()
        self.mistake, self.given_up, self.expects_continue = None, True, False
        self.__dict__.pop("_parser", None)  # it refers back to this, and would wait for the collector

    def on_url(self, part: bytes) -> None:
        self._target += part

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers.append((name.lower(), value.rstrip()))

    def on_headers_complete(self) -> None:
        self._in_body = True

    def on_body(self, part: bytes) -> None:
        self._body.append(part)
        self._size += len(part)

    def on_message_complete(self) -> None:
        if not self._parser.should_upgrade():
            raw = b"".join(self._body) if self._size <= limits.BODY_BYTES else None
            self._queue(raw, self._parser.should_keep_alive())

    def _queue(self, raw: bytes | None, keep_alive: bool) -> None:
        method, version = self._parser.get_method().decode(), self._parser.get_http_version()
        target, keep_alive = self._target.decode("latin-1"), keep_alive and version == "1.1"
        self.requests.append(_Incoming(method, target, version, self._headers, raw, keep_alive))
        self._target, self._headers, self._body, self._size = b"", [], [], 0
        self._in_body = self.expects_continue = False

    def _look_at_unfinished(self) -> None:
        if self._size > limits.BODY_BYTES or declared_too_long(self._headers):
            self._queue(None, keep_alive=False)
            self.given_up = True
        elif not self._size and self._parser.get_http_version() == "1.1":
            self.expects_continue = dict(self._headers).get(b"expect", b"").lower() == b"100-continue"

    def _decline_upgrade(self) -> bytes:
        """The request's head without its offer, for a new parser to read.

        Java's HttpClient and `curl --http2` offer h2c, and httptools skips the body of any such request.
        """
        method, version = self._parser.get_method(), self._parser.get_http_version().encode()
        if method == b"CONNECT":
            self.mistake, self.given_up = "The mock is not a proxy", True
        headers = encode_headers([header for header in self._headers if header[0] != b"upgrade"])
        head = b"%b %b HTTP/%b\r\n%b\r\n" % (method, self._target, version, headers)
        self._parser = httptools.HttpRequestParser(self)
        self._target, self._headers, self._in_body = b"", [], False
        return head


class _Framing:
    """A response's head, and how its body is told apart from whatever follows it."""

    def __init__(self, request: _Incoming, status: int, headers: Headers) -> None:
        given = dict(headers)
        length = given.get(b"content-length", b"")
        self._has_body = request.method != "HEAD" and status not in (204, 304)
        self._owed = int(length) if self._has_body and length.isdigit() else None
        self._chunked = self._has_body and not length and request.version == "1.1"
        self._keep_alive = request.keep_alive and b"close" not in given.get(b"connection", b"").lower()
        lines = [header for header in headers if header[0] not in (b"connection", b"transfer-encoding")]
        lines.append((b"connection", b"keep-alive" if self._keep_alive else b"close"))
        if self._chunked:
            lines.append((b"transfer-encoding", b"chunked"))
        self.head = b"HTTP/1.1 %d %b\r\n%b\r\n" % (status, _PHRASES.get(status, b""), encode_headers(lines))
        self._ended = False

    def body(self, data: bytes, more: bool) -> bytes:
        self._ended = not more
        if self._owed is not None:
            self._owed -= len(data)
        if not self._chunked:
            return data if self._has_body else b""
        end = b"" if more else b"0\r\n\r\n"
        return b"".join((b"%x\r\n" % len(data), data, b"\r\n", end)) if data else end

    def reusable(self) -> bool:
        """Whether the client can find the start of another response after this one."""
        delimited = self._chunked or self._owed == 0 or not self._has_body
        return self._keep_alive and self._ended and delimited


class Connection(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, app: App, busy_or_open: set["Connection"]) -> None:
        self.task: asyncio.Task[None] | None = None  # that of the answer being sent
        self._app = app
        self._busy_or_open = busy_or_open
        self._reader = _Reader()
        self._writable = asyncio.Event()
        self._lost = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._writable.set()
        self._busy_or_open.add(self)

    def connection_lost(self, _: Exception | None) -> None:
        self._reader.close()
        self._lost.set()
        self._writable.set()
        if self.task is None:
            self._busy_or_open.discard(self)

    def abort(self) -> None:
        self._transport.abort()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()
        asyncio.get_running_loop().call_soon(self._resume)

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        self._answer_queued()
        if len(self._reader.requests) > _MOST_QUEUED and not self._transport.is_closing():
            self._transport.pause_reading()

    def _resume(self) -> None:
        self._answer_queued()
        if len(self._reader.requests) <= _MOST_QUEUED and not self._transport.is_closing():
            self._transport.resume_reading()

    def _answer_queued(self) -> None:
        reader = self._reader
        while reader.requests:
            if self.task or not self._writable.is_set() or self._transport.is_closing():
                return
            self._answer(reader.requests.popleft())
        if reader.mistake and not self.task:
            refusal = mock_error(
                None, 400, "mock_bad_request", f"This is not an HTTP/1 request: {reader.mistake}."
            )
            [(_, body)] = cast(list[tuple[float, bytes]], refusal.pieces)
            self._write_whole(_Incoming("", "", "1.0", [], b"", keep_alive=False), refusal, body)
        elif reader.expects_continue and not self.task:
            reader.expects_continue = False
            self._write(b"HTTP/1.1 100 Continue\r\n\r\n")

    def _answer(self, request: _Incoming) -> None:
        path, _, query = request.target.partition("?")
        if path[0] != "/" or "%" in path:
            path = _plain_path(path)
        if is_admin(path) and request.raw is not None:
            return self._start_task(request, partial(self._app, self._scope(request, path, query)))
        delivery = self._app.begin(request.method, path, query, request.headers, request.raw)
        whole = delivery.at_once()
        if whole is None:
            return self._start_task(request, delivery.run)
        answer, body = whole
        if answer.encoded_headers and body and request.keep_alive and request.method != "HEAD":
            return self._transport.write(_USUAL_REPLY % (answer.encoded_headers, len(body), body))
        return self._write_whole(request, answer, body)

    def _write_whole(self, request: _Incoming, answer: Answer, body: bytes) -> None:
        framing = _Framing(request, answer.status, answer.headers)
        self._write(framing.head + framing.body(body, more=False))
        if not framing.reusable():
            self._hang_up()

    def _start_task(self, request: _Incoming, handler: Callable[[Receive, Send], Awaitable[None]]) -> None:
        self.task = asyncio.create_task(self._run(request, handler))

    async def _run(self, request: _Incoming, handler: Callable[[Receive, Send], Awaitable[None]]) -> None:
        unread = [{"type": "http.request", "body": request.raw or b""}]
        framing: _Framing | None = None

        async def receive() -> Message:
            if unread:
                return unread.pop()
            await self._lost.wait()
            return {"type": "http.disconnect"}

        async def send(message: Message) -> None:
            nonlocal framing
            if framing is None:
                framing = _Framing(request, message["status"], message["headers"])
                self._write(framing.head)
                return
            more = message.get("more_body", False)
            self._write(framing.body(message.get("body", b""), more))
            if more and not self._writable.is_set():
                await self._writable.wait()

        try:
            await handler(receive, send)
        except Severed:
            pass
        except Exception:
            logging.getLogger("mockserver").exception("The mock failed on a request")
        finally:
            self.task = None
            if self._lost.is_set():
                self._busy_or_open.discard(self)
            elif framing and framing.reusable():
                self._resume()
            else:
                self._hang_up()

    def _scope(self, request: _Incoming, path: str, query: str) -> Scope:
        return {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": request.version,
            "method": request.method,
            "scheme": "http",
            "path": path,
            "query_string": query.encode("latin-1"),
            "headers": request.headers,
            "server": self._transport.get_extra_info("sockname")[:2],
        }

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def _hang_up(self) -> None:
        still_sending = self._reader.given_up
        self._reader.close()
        if still_sending and not self._transport.is_closing():
            # To close on unread bytes would reset the connection, and the client would lose its answer.
            with suppress(OSError):
                self._transport.write_eof()
        else:
            self._transport.close()


def _plain_path(path: str) -> str:
    """Without percent-encoding, or the scheme and host that a client puts first when it talks to a proxy."""
    if not path.startswith("/"):
        with suppress(ValueError):
            path = urlsplit(path).path or "/"
    return unquote(path)
