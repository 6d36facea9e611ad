"""One exchange with an upstream, from its request to its saving.

Each has a thread of its own, so a client that stops reading halfway still leaves a whole recording.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from mockserver import limits
from mockserver.cassettes.interaction import CassetteError
from mockserver.cassettes.recording.capture import Capture
from mockserver.cassettes.recording.client import HttpCall, HttpError, TimedOut
from mockserver.cassettes.recording.upstream import Destination
from mockserver.cassettes.replay.matching import endpoint_of
from mockserver.core.exchange import Answer, Request

_SILENCE_SECONDS = 600
_AFTER_END_SECONDS = 1.0  # some hosts keep the connection open after the last event


class Forwarding:
    """Made on the server's event loop. `work` runs on the thread, and calls `relay` or `answer_with`."""

    def __init__(
        self, request: Request, destination: Destination, work: Callable[["Forwarding"], None]
    ) -> None:
        self.request, self.destination = request, destination
        self.name = endpoint_of(request.method, request.path).name
        self._loop = asyncio.get_running_loop()
        self.answers: asyncio.Queue[Answer] = asyncio.Queue()  # the client gets the first
        self.done: asyncio.Future[None] = self._loop.create_future()
        self._chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._call = HttpCall(_SILENCE_SECONDS)
        self._whole = False
        self._ending = threading.Lock()  # goes to whichever comes first: saving or stopping
        threading.Thread(target=self._run, args=(work,), name="chat-mock-upstream", daemon=True).start()

    def answer_with(self, answer: Answer) -> None:
        self._on_loop(self.answers.put_nowait, answer)

    def relay(self, save: Callable[[Capture], None], if_not_found: Callable[[], bytes | None]) -> None:
        """The client cannot tell that the reply has ended until `save` has returned.

        `if_not_found` may give another body to send. Raises HttpError if the upstream does not answer.
        """
        started, chunks = time.monotonic(), self._send(if_not_found)
        if not 200 <= self._call.status <= 599:  # no cassette could be read with it
            raise HttpError(f"status {self._call.status} is not HTTP's")
        capture = Capture(self.request, self.destination, started, self._call.status, self._call.headers)
        headers = [(name.encode(), value.encode()) for name, value in capture.head.headers]
        source = self.destination.name
        self.answer_with(
            Answer(self._call.status, headers, self._stream(), source=source, redact=capture.scrub)
        )
        self._read(chunks, capture)
        if self._ending.acquire(blocking=False):
            save(capture)
            self._pass_on(capture.held, capture)
            self._whole = not capture.severed

    def stop(self) -> bool:
        """False if it is too late, because the exchange is being saved."""
        stopped = self._ending.acquire(blocking=False)
        if stopped:
            self._call.interrupt()
        return stopped

    def _run(self, work: Callable[["Forwarding"], None]) -> None:
        try:
            work(self)
        finally:
            self._call.close()
            self._on_loop(self._chunks.put_nowait, None)
            self._on_loop(self.done.set_result, None)

    def _send(self, if_not_found: Callable[[], bytes | None]) -> Iterator[bytes]:
        method, (url, headers, *_) = self.request.method, self.destination
        self._call.send(method, url, headers, self.request.raw)
        if self._call.status not in (400, 404):
            return self._call.chunks()
        said = b"".join(self._call.chunks())
        if not (b"not found" in said.lower().replace(b"_", b" ") and (body := if_not_found())):
            return iter([said])
        self._call.close()
        self._call.send(method, url, [each for each in headers if each[0] != "content-encoding"], body)
        return self._call.chunks()

    def _read(self, chunks: Iterator[bytes], capture: Capture) -> None:
        try:
            for chunk in chunks:
                self._pass_on(capture.add(chunk), capture)
                if len(capture.body) > limits.REPLY_BYTES:
                    raise CassetteError(f"a reply passed the limit of {limits.REPLY_BYTES // limits.MB} MB")
                if capture.ended:
                    self._call.wait_at_most(_AFTER_END_SECONDS)
        except HttpError as error:
            capture.severed = not (capture.ended and isinstance(error, TimedOut))

    def _pass_on(self, data: bytes, capture: Capture) -> None:
        if data:
            self._on_loop(self._chunks.put_nowait, capture.scrub(data) if self.destination.for_test else data)

    async def _stream(self) -> AsyncIterator[bytes]:
        while (chunk := await self._chunks.get()) is not None:
            yield chunk
        if not self._whole:
            raise ConnectionAbortedError("the upstream's reply was cut short")

    def _on_loop(self, function: Callable[[Any], None], value: Any) -> None:
        with contextlib.suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(function, value)
