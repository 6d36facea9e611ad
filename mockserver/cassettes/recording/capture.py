"""One reply as it comes in, and the interaction that it becomes."""

import re
import time
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from mockserver.apis import READERS
from mockserver.cassettes.headers import useful_headers
from mockserver.cassettes.interaction import Headers, Interaction
from mockserver.cassettes.recording.upstream import Destination
from mockserver.cassettes.replay.matching import endpoint_of, plain_body, target_of
from mockserver.cassettes.secrets import Scrubber
from mockserver.core.event_stream import event_ends, parse_event
from mockserver.core.exchange import Request
from mockserver.redaction import MARK, looks_random, without_secrets

_KEPT_REQUEST_HEADERS = ("accept", "content-type", "user-agent")
_ACCOUNT_ID = re.compile(r"(?<=/)[\w-]{32,}(?=/)")
_FEW_BYTES = 32  # enough to tell a stream by its start, and to hold an event that only says "the end"


class Capture:
    def __init__(
        self, request: Request, destination: Destination, started: float, status: int, headers: Headers
    ) -> None:
        url, sent = destination.url, destination.headers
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
        stored_url = _without_account(request.method, self._clean_url(url))
        target = self._clean_url(target_of(request))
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
            if replace(self.head, body=bytes(self.body[:_FEW_BYTES])).streamed:
                self._pass_events(chunk)
            elif "json" not in self.head.content_type and len(self.body) >= _FEW_BYTES:
                self._relayed = len(self.body)
        return bytes(self.body[start : self._relayed])

    @property
    def held(self) -> bytes:
        return bytes(self.body[self._relayed :])

    def scrub(self, body: bytes) -> bytes:
        """Each event is scrubbed apart, so that one error does not put an answer under the stricter rules."""
        return b"".join(self._scrubber.reply(event, self.head.status) for event in self._events(body))

    def interaction(self) -> Interaction:
        body = bytes(self.body)
        ends = accumulate(map(len, self._events(body)))
        times = [*self._times, time.monotonic() - self._started]  # the last is for an empty body
        arrivals = tuple(times[bisect_left(self._ends, end)] for end in ends)
        whole = self._scrubber.across_events(body) if replace(self.head, body=body).streamed else body
        return replace(self.head, body=self.scrub(whole), arrivals=arrivals, severed=self.severed)

    def _pass_events(self, chunk: bytes) -> None:
        if b"\n" in chunk or b"\r" in chunk:
            start = self._relayed
            for end in event_ends(self.held):
                if _is_last(bytes(self.body[self._relayed : start + end])):
                    self.ended = True
                    return
                self._relayed = start + end
        if len(self.body) - self._relayed <= _FEW_BYTES:  # some hosts send no blank line after the last event
            self.ended = _is_last(self.held)

    def _events(self, body: bytes) -> list[bytes]:
        return replace(self.head, body=body).events

    def _clean(self, headers: Sequence[tuple[str, str]]) -> Headers:
        return tuple((name, self._scrubber.header(name, value)) for name, value in headers)

    def _clean_url(self, url: str) -> str:
        return self._scrubber.content(without_secrets(url).encode()).decode()


def _is_last(event: bytes) -> bool:
    parsed = parse_event(event)
    return any(reader.is_last(parsed) for reader in READERS)


def _without_account(method: str, url: str) -> str:
    """Some gateways have an account's id in their base path, which matching does not look at."""
    hidden = _ACCOUNT_ID.sub(lambda found: MARK if looks_random(found[0]) else found[0], url)
    return hidden if endpoint_of(method, hidden) == endpoint_of(method, url) else url
