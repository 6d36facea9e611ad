"""The responder that forwards to a real server and writes each exchange down.

An exchange is on disk before its client can tell that it has ended. Each is read by a task of its own,
so a client that stops reading halfway still leaves a whole recording.
"""

import asyncio
import contextlib
import logging
import os
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from mockserver import limits
from mockserver.apis import mock_error
from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.reading import parse_cassette, recorded_in
from mockserver.cassettes.recording.chains import Chains, Forgotten
from mockserver.cassettes.recording.client import Call, HttpError
from mockserver.cassettes.recording.conversations import Conversations
from mockserver.cassettes.recording.entries import interaction_text
from mockserver.cassettes.recording.take import Take
from mockserver.cassettes.recording.upstream import SILENCE_SECONDS, Upstream
from mockserver.cassettes.recording.writer import CassetteWriter
from mockserver.cassettes.replay.matching import SlowMask, endpoint_of, plain_body
from mockserver.cassettes.replay.player import Replay
from mockserver.core.exchange import Answer, Request, Responder
from mockserver.terminal import printable

Mode = Literal["create", "append", "update", "overwrite"]

_AFRESH = "Record it afresh, with --chat-record=rewrite or --overwrite."
_log = logging.getLogger("mockserver")


class _Relay:
    """Chunks on their way from the reading task to the client."""

    def __init__(self, refusal: Interaction | None) -> None:
        self.refusal = refusal  # the recorded refusal of a key that this exchange asks about again
        self.answer: asyncio.Queue[Answer] = asyncio.Queue()
        self.chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.read = False  # whether the upstream's part is over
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
            what it has, matched by `matching` (the options of `Replay`), and records the rest; "update"
            does as "append", and on closing drops what was not played.
        keys: maps a stand-in key that clients send to the real key to forward in its place.
        linger: how many seconds closing waits for replies that are still coming in.
        test: a name to store with each exchange. Those that bear another name are left alone.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        upstream: str,
        *,
        mode: Mode = "create",
        keys: Mapping[str, str] | None = None,
        linger: float = 60.0,
        test: str = "",
        **matching: Any,
    ) -> None:
        if mode not in get_args(Mode):
            raise ValueError(f"mode is {mode!r}; choose from {', '.join(get_args(Mode))}")
        self.path = Path(path)
        self._upstream = Upstream(upstream, dict(keys or {}))
        if os.path.isdir(path) or self.path.suffix.lower() in (".json", ".har", ".gz"):  # noqa: PTH112
            raise CassetteError(f"{path}: recordings are written as VCR.py YAML; name a file like chat.yaml")
        self._mode, self._test, self._linger = mode, test, linger
        self._old: list[Interaction] = []
        with contextlib.suppress(*([CassetteError] if mode == "overwrite" else [])):
            self._old = [each for each in recorded_in(self.path) if self._takes_over(each)]
        if mode == "create" and self._old:
            raise CassetteError(f"{path}: already has recordings; choose to append to it or overwrite it")
        self._playable = [] if mode == "overwrite" else self._old
        self._known = Replay.of(self._playable, **matching)
        self._conversations = Conversations(self._playable)
        self._writer = CassetteWriter(self.path, replaces=self._old if mode == "overwrite" else None)
        self._flights: dict[asyncio.Task[None], _Relay] = {}
        self._writable = self._asked = self._troubled = self._closed = False
        self._setbacks: list[Interaction] = []
        # Errors alone must not replace good recordings, so they wait here for a real answer.
        self._guarding = mode == "overwrite" and not all(each.key_refused for each in self._old)
        self._waiting: list[bytes] = []
        self._guard = threading.Lock()
        self.label = f"recording {self.path.name}"
        self.passed: bool | None = None
        """Whether the client's run succeeded. Whoever knows may say so before closing."""
        self.recorded = 0
        self.dropped = 0
        """How many unplayed recordings an update took out."""
        self.failures: list[str] = []
        """Why exchanges that were asked for are not in the cassette."""

    def create_file(self) -> None:
        """Write the empty cassette now. Otherwise it appears with the first exchange."""
        self._writer.create()

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        self._asked = True
        try:
            recording = self._known.find(request, repeat=not self._conversations.is_stateful(request))
        except SlowMask as error:
            self._troubled = True
            return mock_error(request, 400, "mock_not_forwarded", str(error))
        if recording and not (self._mode == "update" and recording.interaction.key_refused):
            return recording.answer
        if reason := self._upstream.refusal(request):
            return mock_error(request, 400, "mock_not_forwarded", reason)
        relay = _Relay(recording.interaction if recording else None)
        task = asyncio.create_task(self._exchange(request, relay))
        self._flights[task] = relay
        task.add_done_callback(self._flights.pop)
        return relay.answer.get()

    def unused(self) -> list[str]:
        return [] if self._mode == "update" else self._known.unused()

    async def aclose(self) -> None:
        if self._flights:
            _, unfinished = await asyncio.wait(self._flights, timeout=self._linger)
            for task in unfinished:
                if task in self._flights and not self._flights[task].read:
                    task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
        if not self._closed:
            self._closed = True
            try:
                await asyncio.to_thread(self._settle)
            except CassetteError as error:
                self._fail(str(error))
        self._writer.close()

    def _takes_over(self, interaction: Interaction) -> bool:
        """Whether a stored interaction is this recorder's to replay or replace."""
        return interaction.is_for(self._test)

    def _no_longer_needed(self) -> list[Interaction]:
        if self._mode == "overwrite":  # they go with the first exchange, unless there was none to make
            return self._old if self.passed and not self.recorded else []
        return self._known.unplayed() if self._mode == "update" else []

    def _settle(self) -> None:
        """A run that broke off has not shown which recordings are no longer needed."""
        if self._waiting and not self._overwrite_with_errors():
            return
        finished = self._asked if self.passed is None else self.passed
        if finished and not (self._troubled or self.failures):
            self._drop_unneeded()
        elif self._mode == "update" and not self.passed:
            self._take_back(self._setbacks)
        elif self.passed is False:
            self._take_back([each for each in self._setbacks if each.key_refused])

    def _overwrite_with_errors(self) -> bool:
        """The upstream gave nothing else. Returns whether they took the old recordings' place."""
        errors, self._setbacks = self._setbacks, []
        if refusal := next((each for each in errors if each.key_refused), None):
            raise CassetteError(
                f"{self.path}: the upstream refused the key ({refusal.status}), so the old recordings stay. "
                "To record the refusal in their place, delete them first."
            )
        if self.passed is False:
            _log.warning("The upstream gave only errors, so the old recordings stay.")
            return False
        self._write(self._waiting)
        return True

    def _drop_unneeded(self) -> None:
        stale = self._no_longer_needed()
        if self._conversations.used_in(stale) & self._conversations.used_in(set(self._old) - set(stale)):
            raise CassetteError(f"{self.path}: a turn of a recorded conversation was left out. {_AFRESH}")
        self._writer.drop(stale)
        self.dropped += len(stale)

    def _take_back(self, errors: list[Interaction]) -> None:
        """Or a later run, with the right key, would replay them."""
        self._setbacks = [each for each in self._setbacks if each not in errors]
        if errors:
            self._writer.drop(errors)
            self.recorded -= len(errors)
            _log.warning("The run broke off, so the upstream's errors were not kept.")

    async def _exchange(self, request: Request, relay: _Relay) -> None:
        try:
            named = self._conversations.named_by(request)
            if named and named & self._conversations.used_in(self._known.unplayed()):
                raise CassetteError(
                    f"{self.path}: a turn of a conversation changed, and the upstream would add it "
                    f"after the old ones. {_AFRESH}"
                )
            if not self._writable:
                await asyncio.to_thread(self._writer.prepare)
                self._writable = True
            await self._forward(request, relay)
        except CassetteError as error:
            self._writable = False
            self._fail(str(error))
        except asyncio.CancelledError:
            name = endpoint_of(request.method, request.path).name
            self._fail(f"{self.path}: the recorder stopped while {name} was still being answered")
            raise
        finally:
            relay.chunks.put_nowait(None)
            if self.failures:  # reaches only a client that has had no answer yet
                relay.answer.put_nowait(mock_error(request, 400, "mock_not_recorded", self.failures[-1]))

    async def _forward(self, request: Request, relay: _Relay) -> None:
        started = time.monotonic()
        try:
            response, chunks = await asyncio.to_thread(self._send, request)
        except Forgotten:
            message = f"{self.path}: the upstream no longer has the recorded conversation. {_AFRESH}"
            raise CassetteError(message) from None
        except HttpError as error:
            relay.answer.put_nowait(self._unreachable(request, str(error)))
            return
        try:
            if not 200 <= response.status <= 599:  # no cassette could be read with it
                relay.answer.put_nowait(self._unreachable(request, f"status {response.status} is not HTTP's"))
                return
            sent = self._upstream.headers(request)
            url, headers = self._upstream.url(request), response.headers
            take = Take(request, url, started, response.status, headers, sent)
            relay.answer.put_nowait(self._live_answer(take, relay))
            await self._read(chunks, take, relay)
            relay.read = True
            await asyncio.to_thread(self._save, take, relay.refusal)
            if take.held:
                relay.chunks.put_nowait(take.held)
            relay.whole = not take.severed
        finally:
            response.interrupt()
            response.close()

    def _send(self, request: Request) -> tuple[Call, Iterator[bytes]]:
        call = Call(SILENCE_SECONDS)
        call.send(request.method, self._upstream.url(request), self._upstream.headers(request), request.raw)
        if not (self._playable and call.status in (400, 404)):
            return call, call.chunks()
        said = b"".join(call.chunks())
        if b"not found" in said.lower().replace(b"_", b" "):
            if self._conversations.named_by(request):
                raise Forgotten
            if body := self._chains.spelled_out(plain_body(request)):
                call.close()
                headers = [header for header in request.raw_headers if header[0] != b"content-encoding"]
                return self._send(Request(request.method, request.path, request.query, headers, body))
        return call, iter([said])

    async def _read(self, chunks: Iterator[bytes], take: Take, relay: _Relay) -> None:
        try:
            # After the last event, some hosts keep the connection open.
            while chunk := await asyncio.wait_for(asyncio.to_thread(next, chunks, b""), take.ended or None):
                if ready := take.add(chunk):
                    relay.chunks.put_nowait(ready)
                if len(take.body) > limits.REPLY_BYTES:
                    limit = limits.REPLY_BYTES // limits.MB
                    raise CassetteError(f"{self.path}: a reply passed the limit of {limit} MB")
        except asyncio.TimeoutError:
            pass
        except HttpError:
            take.severed = True

    def _save(self, take: Take, refusal: Interaction | None) -> None:
        interaction = replace(take.interaction(), test=self._test)
        text = interaction_text(interaction, take.request_headers)
        self._troubled = setback = interaction.retryable or interaction.key_refused
        if refusal and setback:
            return  # the recorded one stands
        if setback:
            self._setbacks += parse_cassette(b"interactions:\n" + text, self.path)
        with self._guard:
            self._waiting.append(text)
            self._guarding &= setback
            if self._guarding:
                return
            texts, self._waiting = self._waiting, []
        self._write(texts)
        if refusal:
            self._writer.drop([refusal])

    def _write(self, texts: list[bytes]) -> None:
        self._writer.add(b"".join(texts))
        with self._guard:
            self.recorded += len(texts)

    @cached_property
    def _chains(self) -> Chains:
        return Chains(self._playable)

    def _fail(self, cause: str) -> None:
        self.failures.append(cause)
        _log.error("Not recorded: %s", printable(cause))

    def _live_answer(self, take: Take, relay: _Relay) -> Answer:
        headers = [(name.encode(), value.encode()) for name, value in take.head.headers]
        return Answer(
            take.head.status, headers, relay.stream(), source=self._upstream.name, redact=take.scrub
        )

    def _unreachable(self, request: Request, cause: str) -> Answer:
        self._troubled = True
        message = f"The upstream {self._upstream.name} did not answer ({cause}). Nothing was recorded."
        return mock_error(request, 502, "mock_upstream_unreachable", message)
