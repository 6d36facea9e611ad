"""One exchange from the responder's answer to its last byte, journalled as it goes."""

import asyncio
import logging
import math
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, MutableMapping, Sequence
from time import perf_counter
from typing import Any, TypeVar

from msgspec.structs import replace

from mockserver.apis import mock_error
from mockserver.core.exchange import Answer, Ending, Headers, Piece, Request, encode_headers
from mockserver.redaction import without_keys
from mockserver.server.entry import Entry
from mockserver.server.journal import Journal

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]

T = TypeVar("T")

_HEADER_LINES = re.compile(rb"(?:[\w!#$%&'*+.^`|~-]+: [\t -~\x80-\xff]*\r\n)*")
_COMPLETE = Ending.COMPLETE  # looking up an enum's member is slow


class ClientLeft(Exception):
    pass


class Severed(ConnectionAbortedError):
    """Raising in the middle of a response is ASGI's way to have the server cut the connection."""


class Delivery:
    """An answer on its way. The server's own answers have no request and no journal.

    Call `at_once`, and if that gives nothing, `run`. `run` alone does the same, more slowly.
    """

    __slots__ = ("_added", "_answer", "_entry", "_journal", "_request", "_send", "_started")

    def __init__(
        self,
        answer: Answer | Awaitable[Answer],
        added: Sequence[tuple[bytes, bytes]] = (),
        request: Request | None = None,
        journal: Journal | None = None,
        started: float | None = None,
    ) -> None:
        self._answer = _without_keys(answer) if isinstance(answer, Answer) and answer.detail else answer
        self._added = added  # the server's headers, which replace the answer's of the same name
        self._request = request
        self._journal = journal
        self._started = started or perf_counter()

    @property
    def upgrade(self) -> Answer | None:
        """The answer, if it opens a WebSocket. The journal has the turns, and not the handshake."""
        return self._answer if isinstance(self._answer, Answer) and self._answer.session else None

    def at_once(self) -> tuple[Answer, bytes] | None:
        """If nothing in the answer waits, journal it as sent, and give it with its whole body."""
        answer = self._answer
        if not isinstance(answer, Answer) or answer.delay or answer.ending is not _COMPLETE:
            return None
        pieces = answer.pieces
        if not isinstance(pieces, list) or len(pieces) != 1 or pieces[0][0]:
            return None
        if answer.encoded_headers is None and not _valid(answer.headers):
            return None
        body = pieces[0][1]
        if self._journal and self._request:
            self._journal.open(self._request, answer, perf_counter() - self._started, body)
        return (self._as_sent(answer) if self._added or not answer.encoded_headers else answer), body

    async def run(self, receive: Receive, send: Send) -> None:
        """Send it by ASGI. Raises Severed."""
        if whole := self.at_once():
            await send(_start(whole[0]))
            return await send({"type": "http.response.body", "body": whole[1]})
        answer = await self._settled(receive)
        self._send = send
        self._entry: Entry | None = None
        if self._journal and self._request:
            self._entry = self._journal.open(self._request, answer, perf_counter() - self._started)
        try:
            if await _while_connected(self._play(answer), receive):
                self._end("complete")
                return await send({"type": "http.response.body", "body": b""})
        except ClientLeft:
            return None
        else:
            self._end("disconnect")
            raise Severed("The reply cuts the connection here.")
        finally:
            self._end("client_left")
            if close := getattr(answer.pieces, "aclose", None):
                await close()

    async def _settled(self, receive: Receive) -> Answer:
        answer = self._answer
        try:
            if not isinstance(answer, Answer):
                answer = await _while_connected(answer, receive)
            if not _valid(answer.headers):
                raise ValueError("A header of the reply has a character that HTTP does not allow.")
        except ClientLeft:
            return Answer(0, [], [], delay=math.inf)
        except Exception as error:
            return internal_error(self._request, error)
        return answer

    def _as_sent(self, answer: Answer) -> Answer:
        replaced = dict(self._added)
        headers = [(name.lower(), value) for name, value in answer.headers]
        kept = [header for header in headers if header[0] not in replaced]
        return Answer(answer.status, [*kept, *self._added], answer.pieces)

    async def _play(self, answer: Answer) -> bool:
        """Send all but the end of the body, and say whether it should be ended properly."""
        if answer.delay:
            await _pause(answer.delay)
        await self._send(_start(self._as_sent(answer)))
        if isinstance(answer.pieces, Iterable):
            await self._paced(answer, answer.pieces)
        elif not await self._relayed(answer, answer.pieces):
            return False
        if answer.ending is Ending.HANG:
            if self._entry:
                self._entry.hung = True
            await _pause(math.inf)
        return answer.ending is Ending.COMPLETE

    async def _paced(self, answer: Answer, pieces: Iterable[Piece]) -> None:
        """Keep to a timetable. A stream that is late catches up by joining the pieces that are overdue."""
        due = perf_counter()
        ready: list[bytes] = []
        for delay, data in pieces:
            due += delay
            if (ready and not delay) or due > perf_counter():  # with no delay, it was split off on purpose
                if ready:
                    await self._write(answer, b"".join(ready))
                    ready.clear()
                await asyncio.sleep(due - perf_counter())
            ready.append(data)
        await self._write(answer, b"".join(ready))

    async def _relayed(self, answer: Answer, live: AsyncIterator[bytes]) -> bool:
        try:
            async for data in live:
                await self._write(answer, data)
        except Exception:
            return False
        return True

    def _write(self, answer: Answer, data: bytes) -> Awaitable[None]:
        if data and self._journal and self._entry:
            kept = answer.redact(data) if answer.redact else data
            self._journal.wrote(self._entry, perf_counter() - self._started, kept)
        return self._send({"type": "http.response.body", "body": data, "more_body": True})

    def _end(self, ending: str) -> None:
        """The first ending holds."""
        if self._entry and self._entry.ending is None:
            self._entry.duration = perf_counter() - self._started
            self._entry.ending = ending


def internal_error(request: Request | None, error: Exception) -> Answer:
    logging.getLogger("mockserver").exception("The mock failed on a request")
    return mock_error(request, 400, "mock_internal_error", f"The mock failed on this request: {error!r}")


async def read_body(receive: Receive, limit: int) -> bytes | None:
    """None when it is past the limit. Raises ClientLeft."""
    parts, size = [], 0
    while True:
        message = await receive()
        if message["type"] != "http.request":
            raise ClientLeft
        parts.append(message.get("body", b""))
        size += len(parts[-1])
        if size > limit:
            return None
        if not message.get("more_body"):
            return b"".join(parts)


def _without_keys(answer: Answer) -> Answer:
    """A refusal or a miss may quote the request, and the client puts it in a traceback."""
    detail = without_keys(answer.detail or "")
    if detail == answer.detail or not isinstance(answer.pieces, list):
        return answer
    headers = [header for header in answer.headers if header[0].lower() != b"content-length"]
    pieces = [(delay, without_keys(data)) for delay, data in answer.pieces]
    return replace(answer, detail=detail, headers=headers, pieces=pieces, encoded_headers=None)


def _start(answer: Answer) -> Message:
    return {"type": "http.response.start", "status": answer.status, "headers": answer.headers}


def _valid(headers: Headers) -> bool:
    lines = encode_headers(headers)
    return lines.count(b"\n") == len(headers) and bool(_HEADER_LINES.fullmatch(lines))


async def _while_connected(work: Awaitable[T], receive: Receive) -> T:
    """Await `work`, but cancel it and raise ClientLeft as soon as the client goes."""
    task, departure = asyncio.ensure_future(work), asyncio.ensure_future(_departure(receive))
    try:
        await asyncio.wait((task, departure), return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            return task.result()
        raise ClientLeft
    finally:
        departure.cancel()
        if task.cancel():
            await asyncio.wait((task,))


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass  # the rest of a body that nobody wanted


async def _pause(seconds: float) -> None:
    await (asyncio.Event().wait() if seconds == math.inf else asyncio.sleep(seconds))
