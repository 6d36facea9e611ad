"""The responder that forwards to a real server and writes each exchange down.

An exchange is on disk before its client can tell that it has ended. Each is read by a task of its own,
so a client that stops reading halfway still leaves a whole recording.
"""

import asyncio
import contextlib
import logging
import os
import time
from collections.abc import AsyncIterator, Awaitable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from mockserver import limits
from mockserver.cassettes.interaction import CassetteError
from mockserver.cassettes.reading import holds_interactions
from mockserver.cassettes.recording.take import Take
from mockserver.cassettes.recording.upstream import Upstream
from mockserver.cassettes.recording.writer import CassetteWriter, interaction_text
from mockserver.cassettes.replay.player import Replay
from mockserver.terminal import printable
from mockserver.wire.errors import mock_error
from mockserver.wire.exchange import Answer, Request, Responder

if TYPE_CHECKING:
    import httpx2

Mode = Literal["create", "append", "overwrite"]

_AFTER_DONE_SECONDS = 1.0
_log = logging.getLogger("mockserver")


class _Relay:
    """Chunks on their way from the reading task to the client."""

    def __init__(self) -> None:
        self.answer: asyncio.Queue[Answer] = asyncio.Queue()
        self.chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.whole = False

    async def stream(self) -> AsyncIterator[bytes]:
        while (chunk := await self.chunks.get()) is not None:
            yield chunk
        if not self.whole:
            raise ConnectionAbortedError("the upstream's reply was cut short")


class Recorder(Responder):
    """Forwards to `upstream`, a base URL, and records into a VCR.py cassette at `path`.

    Args:
        mode: "create" refuses a cassette that has recordings; "overwrite" replaces it; "append" replays
            what it has, matched by `matching` (the options of `Replay`), and records the rest.
        keys: maps a stand-in key that clients send to the real key to forward in its place.
        linger: how many seconds closing waits for replies that are still coming in.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        upstream: str,
        *,
        mode: Mode = "create",
        keys: Mapping[str, str] | None = None,
        linger: float = 60.0,
        **matching: Any,
    ) -> None:
        if mode not in ("create", "append", "overwrite"):
            raise ValueError(f"mode is {mode!r}; choose from create, append and overwrite")
        self.path = Path(path)
        self._upstream = Upstream(upstream, dict(keys or {}))
        if self.path.is_dir() or self.path.suffix.lower() in (".json", ".har", ".gz"):
            raise CassetteError(f"{path}: recordings are written as VCR.py YAML; name a file like chat.yaml")
        if mode == "create" and holds_interactions(self.path):
            raise CassetteError(f"{path}: already has recordings; choose to append to it or overwrite it")
        known = [self.path] if mode == "append" and holds_interactions(self.path) else []
        self._known = Replay(*known, **matching)
        self._writer = CassetteWriter(self.path, overwrite=mode == "overwrite")
        self._linger = linger
        self._tasks: set[asyncio.Task[None]] = set()
        self.label = f"recording {self.path.name}"
        self.recorded = 0
        self.failures: list[str] = []
        """Why exchanges that took place are not in the cassette."""

    def create_file(self) -> None:
        """Write the empty cassette now. Otherwise it appears with the first exchange."""
        self._writer.create()

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        if recording := self._known.find(request):
            return recording.answer
        if reason := self._upstream.refusal(request):
            return mock_error(400, "mock_not_forwarded", reason)
        relay = _Relay()
        task = asyncio.create_task(self._forward(request, relay))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return relay.answer.get()

    def unused(self) -> list[str]:
        return self._known.unused()

    async def aclose(self) -> None:
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks, timeout=self._linger)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
        await self._upstream.aclose()

    async def _forward(self, request: Request, relay: _Relay) -> None:
        started = time.monotonic()
        try:
            response = await self._upstream.send(request)
        except Exception as error:  # TLS, proxy and URL errors share no base class with the network's
            relay.answer.put_nowait(self._unreachable(_cause(error)))
            return
        try:
            if not 200 <= response.status_code <= 599:  # no cassette could be read with it
                relay.answer.put_nowait(self._unreachable(f"status {response.status_code} is not HTTP's"))
                return
            sent = tuple(response.request.headers.multi_items())
            url, headers = self._upstream.url(request), tuple(response.headers.multi_items())
            take = Take(request, url, started, response.status_code, headers, sent)
            relay.answer.put_nowait(self._live_answer(take, relay))
            await self._record(response, take, relay)
        except CassetteError as error:
            self.failures.append(str(error))
            _log.error("Not recorded: %s", printable(str(error)))
        finally:
            relay.chunks.put_nowait(None)
            await response.aclose()

    async def _record(self, response: "httpx2.Response", take: Take, relay: _Relay) -> None:
        import httpx2

        chunks, relayed = response.aiter_bytes(), 0
        try:
            async for chunk in chunks:
                self._add(take, chunk)
                if take.said_done:  # clients stop at [DONE], so it waits until the exchange is saved
                    with contextlib.suppress(asyncio.TimeoutError):
                        await asyncio.wait_for(self._drain(chunks, take), _AFTER_DONE_SECONDS)
                    break
                if (
                    take.head.status < 400
                ):  # an error goes out whole, so no secret is cut in two for the journal
                    relay.chunks.put_nowait(chunk)
                    relayed += len(chunk)
        except (httpx2.HTTPError, OSError):
            take.severed = True
        await asyncio.to_thread(self._save, take)
        self.recorded += 1
        if held := bytes(take.body[relayed:]):
            relay.chunks.put_nowait(held)
        relay.whole = not take.severed

    async def _drain(self, chunks: AsyncIterator[bytes], take: Take) -> None:
        async for chunk in chunks:
            self._add(take, chunk)

    def _add(self, take: Take, chunk: bytes) -> None:
        take.add(chunk)
        if len(take.body) > limits.REPLY_BYTES:
            raise CassetteError(
                f"{self.path}: a reply passed the limit of {limits.REPLY_BYTES // limits.MB} MB"
            )

    def _save(self, take: Take) -> None:
        self._writer.add(interaction_text(take.interaction(), take.request_headers))

    def _live_answer(self, take: Take, relay: _Relay) -> Answer:
        headers = [(name.encode(), value.encode()) for name, value in take.head.headers]
        return Answer(
            take.head.status, headers, relay.stream(), source=self._upstream.name, redact=take.scrub
        )

    def _unreachable(self, cause: str) -> Answer:
        message = f"The upstream {self._upstream.name} did not answer ({cause}). Nothing was recorded."
        return mock_error(502, "mock_upstream_unreachable", message)


def _cause(error: Exception) -> str:
    """Only a failure to connect is quoted: a protocol error may hold the header it objects to, key too."""
    name = type(error).__name__
    return f"{name}: {error}" if "Connect" in name and str(error) else name
