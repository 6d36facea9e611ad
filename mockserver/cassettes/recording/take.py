"""One reply as it comes in, and the interaction that it becomes."""

import re
import time
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from mockserver.cassettes.headers import useful_headers
from mockserver.cassettes.interaction import Headers, Interaction
from mockserver.cassettes.replay.matching import endpoint_of, plain_body, target_of
from mockserver.cassettes.secrets import Scrubber
from mockserver.core.event_stream import event_ends, parse_event
from mockserver.core.exchange import Request
from mockserver.redaction import without_secrets

_KEPT_REQUEST_HEADERS = ("accept", "content-type", "user-agent")
_TERMINAL_EVENT = re.compile(rb'"type"\s*:\s*"response\.(?:completed|incomplete|failed|cancelled)"')
_DONE_BYTES = 32


class Take:
    def __init__(
        self, request: Request, url: str, started: float, status: int, headers: Headers, sent: Headers
    ) -> None:
        """`headers` are the reply's, `sent` those that the upstream was given."""
        asked_with, posted = [*request.headers.items(), *sent], plain_body(request)
        self._scrubber = Scrubber(url, [*asked_with, *headers], posted)
        self._started = started
        self._times: list[float] = []
        self._ends: list[int] = []
        self._relayed = 0
        self.body = bytearray()
        self.severed = False
        self.ended = False
        """Whether the stream's last event has come. Clients stop there, without waiting for the rest."""
        self.request_headers = self._clean([(n, v) for n, v in sent if n in _KEPT_REQUEST_HEADERS])
        stored_url, target = self._clean_url(url), self._clean_url(target_of(request))
        same = endpoint_of(request.method, stored_url).name == endpoint_of(request.method, target).name
        self.head = Interaction(
            request.method,
            stored_url,
            Scrubber(url, asked_with, posted).request_body,  # only what a replay can scrub alike
            status,
            self._clean(useful_headers(headers)),
            b"",
            asked_at="" if same else target,
        )

    def add(self, chunk: bytes) -> bytes:
        """Returns what the client may have now. The rest waits until the exchange is saved.

        JSON goes out whole and a stream in whole events, so that no secret is cut in two for the journal.
        """
        self.body += chunk
        self._ends.append(len(self.body))
        self._times.append(time.monotonic() - self._started)
        start = self._relayed
        if self.head.status < 400 and not self.ended:
            if replace(self.head, body=bytes(self.body[:_DONE_BYTES])).streamed:
                self._pass_events(chunk)
            elif "json" not in self.head.content_type and len(self.body) >= _DONE_BYTES:
                self._relayed = len(self.body)
        return bytes(self.body[start : self._relayed])

    @property
    def held(self) -> bytes:
        return bytes(self.body[self._relayed :])

    def scrub(self, body: bytes) -> bytes:
        """Event by event, so that one error event does not put a whole answer under the stricter rules."""
        return b"".join(self._scrubber.reply(event, self.head.status) for event in self._events(body))

    def interaction(self) -> Interaction:
        body = bytes(self.body)
        ends = accumulate(map(len, self._events(body)))
        times = [*self._times, time.monotonic() - self._started]  # the last is for an empty body
        arrivals = tuple(times[bisect_left(self._ends, end)] for end in ends)
        return replace(self.head, body=self.scrub(body), arrivals=arrivals, severed=self.severed)

    def _pass_events(self, chunk: bytes) -> None:
        if b"\n" in chunk or b"\r" in chunk:
            start = self._relayed
            for end in event_ends(self.held):
                if _is_last(bytes(self.body[self._relayed : start + end])):
                    self.ended = True
                    return
                self._relayed = start + end
        if len(self.body) - self._relayed <= _DONE_BYTES:  # some hosts send no blank line after [DONE]
            self.ended = _is_last(self.held)

    def _events(self, body: bytes) -> list[bytes]:
        return replace(self.head, body=body).events

    def _clean(self, headers: Sequence[tuple[str, str]]) -> Headers:
        return tuple((name, self._scrubber.header(name, value)) for name, value in headers)

    def _clean_url(self, url: str) -> str:
        return self._scrubber.content(without_secrets(url).encode()).decode()


def _is_last(event: bytes) -> bool:
    """Chat Completions ends in [DONE], and Responses in a terminal event."""
    data = parse_event(event).data
    return data.strip() == b"[DONE]" or bool(_TERMINAL_EVENT.search(data))
