"""One reply as it comes in, and the interaction that it becomes."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from mockserver.cassettes.headers import useful_headers
from mockserver.cassettes.interaction import Headers, Interaction
from mockserver.cassettes.secrets import Scrubber, without_secrets
from mockserver.wire.exchange import Request

_KEPT_REQUEST_HEADERS = ("accept", "content-type", "user-agent")


class Take:
    def __init__(
        self, request: Request, url: str, started: float, status: int, headers: Headers, sent: Headers
    ) -> None:
        """`headers` are the reply's, `sent` those that the upstream was given."""
        asked_with = [*request.headers.items(), *sent]
        self._scrubber = Scrubber(url, [*asked_with, *headers])
        self._started = started
        self._times: list[float] = []
        self._ends: list[int] = []
        self.body = bytearray()
        self.severed = False
        self.request_headers = self._clean([(n, v) for n, v in sent if n in _KEPT_REQUEST_HEADERS])
        self.head = Interaction(
            request.method,
            self._scrubber.content(without_secrets(url).encode()).decode(),
            Scrubber(url, asked_with).content(request.raw),  # only what a replay can scrub alike
            status,
            self._clean(useful_headers(headers)),
            b"",
        )

    def add(self, chunk: bytes) -> None:
        self.body += chunk
        self._ends.append(len(self.body))
        self._times.append(time.monotonic() - self._started)

    @property
    def said_done(self) -> bool:
        return self.body[-32:].rstrip().endswith((b"data: [DONE]", b"data:[DONE]"))

    def scrub(self, body: bytes) -> bytes:
        """Event by event, so that one error event does not put a whole answer under the stricter rules."""
        return b"".join(self._scrubber.reply(event, self.head.status) for event in self._events(body))

    def interaction(self) -> Interaction:
        body = bytes(self.body)
        ends = accumulate(map(len, self._events(body)))
        times = [*self._times, time.monotonic() - self._started]  # the last is for an empty body
        arrivals = tuple(times[bisect_left(self._ends, end)] for end in ends)
        return replace(self.head, body=self.scrub(body), arrivals=arrivals, severed=self.severed)

    def _events(self, body: bytes) -> list[bytes]:
        return replace(self.head, body=body).events

    def _clean(self, headers: Sequence[tuple[str, str]]) -> Headers:
        return tuple((name, self._scrubber.content(value.encode()).decode()) for name, value in headers)
