"""One exchange from the responder's answer to its last byte, journalled as it goes."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Iterable
from time import perf_counter

from mockserver.server.asgi import ClientLeft, Receive, Send, while_connected
from mockserver.server.journal import Journal
from mockserver.server.whole import frame_whole, stays_open
from mockserver.wire.exchange import Answer, Ending, Headers, Piece, Request


async def send_answer(answer: Answer, send: Send) -> None:
    """For the server's own errors, which belong to no journal."""
    assert isinstance(answer.pieces, Iterable)
    await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
    await send({"type": "http.response.body", "body": b"".join(data for _, data in answer.pieces)})


async def wait_for_answer(pending: Awaitable[Answer], receive: Receive) -> Answer:
    try:
        answer: Answer = await while_connected(pending, receive)
    except ClientLeft:
        return Answer(0, [], [], delay=math.inf)
    return answer


class Delivery:
    __slots__ = ("_answer", "_cors", "_entry", "_journal", "_send", "_started")

    def __init__(
        self, request: Request, answer: Answer, journal: Journal, send: Send, started: float, cors: Headers
    ) -> None:
        self._answer = answer
        self._cors = cors
        self._journal = journal
        self._send = send
        self._started = started
        status = 0 if answer.delay == math.inf else answer.status
        self._entry = journal.open(request, answer, status, perf_counter() - started)

    async def run(self, receive: Receive) -> None:
        answer, entry = self._answer, self._entry
        pieces = answer.pieces
        instant = isinstance(pieces, list) and len(pieces) == 1 and not (pieces[0][0] or answer.delay)
        try:
            # Watching for the client's departure costs two tasks, which only an answer that waits needs.
            if instant and answer.ending is Ending.COMPLETE:
                body = pieces[0][1]  # type: ignore[index]
                head = answer.encoded_headers
                framed = frame_whole(self._send, head, body) if head and not self._cors else None
                if framed is None:
                    await self._start()
                await self._write(body, False, framed)
            elif await while_connected(self._play(), receive):
                await self._write(b"", more=False)
            else:
                entry.ending = "disconnect"  # the server severs a response that is left unfinished
        except ClientLeft:
            entry.ending = "client_left"
        finally:
            entry.duration = perf_counter() - self._started
            if not isinstance(pieces, list) and (close := getattr(pieces, "aclose", None)):
                await close()

    async def _play(self) -> bool:
        """Send all but the end of the body, and say whether it should be ended properly."""
        answer = self._answer
        if answer.delay:
            await _pause(answer.delay)
        await self._start()
        if isinstance(answer.pieces, Iterable):
            await self._paced(answer.pieces)
        elif not await self._relayed(answer.pieces):
            return False
        if answer.ending is Ending.HANG:
            await _pause(math.inf)
        return answer.ending is Ending.COMPLETE

    async def _paced(self, pieces: Iterable[Piece]) -> None:
        """Keep to a timetable. A stream that is late catches up by joining the pieces that are overdue."""
        due = perf_counter()
        ready: list[bytes] = []
        for delay, data in pieces:
            due += delay
            if (ready and not delay) or due > perf_counter():  # with no delay, it was split off on purpose
                if ready:
                    await self._write(b"".join(ready), more=True)
                    ready.clear()
                await asyncio.sleep(due - perf_counter())
            ready.append(data)
        await self._write(b"".join(ready), more=True)

    async def _relayed(self, live: AsyncIterator[bytes]) -> bool:
        try:
            async for data in live:
                await self._write(data, more=True)
        except Exception:
            return False
        return True

    def _start(self) -> Awaitable[None]:
        replaced = dict(self._cors)
        headers = [
            header for header in self._answer.headers if header[0].lower() not in replaced
        ] + self._cors
        if stays_open(self._send) and b"connection" not in dict(headers):
            headers.append((b"connection", b"keep-alive"))
        return self._send({"type": "http.response.start", "status": self._answer.status, "headers": headers})

    def _write(self, data: bytes, more: bool, framed: bytes | None = None) -> Awaitable[None]:
        redact = self._answer.redact
        if data:
            self._journal.wrote(self._entry, perf_counter() - self._started, redact(data) if redact else data)
        if not more:
            self._entry.ending = "complete"
        return self._send({"type": "http.response.body", "body": framed or data, "more_body": more})


async def _pause(seconds: float) -> None:
    await (asyncio.Event().wait() if seconds == math.inf else asyncio.sleep(seconds))
