"""The model's side of one run: which reply each request gets. It does no I/O, and any transport can ask it.

A healthy run keeps what the test's own mock answers. Every later run is answered from those replies, so a
request that a change has altered cannot miss that mock.
"""

import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from mockserver.apis import Api
from mockserver.core.change import HttpReply, Variation
from mockserver.core.exchange import Ending, Request, parse_body
from mockserver.core.transcript import Turn, reply_turns
from mockserver.sweep.embeddings import Embeddings
from mockserver.sweep.places import Line, Place
from mockserver.sweep.values import masked

MOST_RETRIES = 50
PATIENCE = 600
"""An app that would wait this many seconds for the next byte has no timeout. It is the SDKs' default."""

_SPEAKERS = ("system", "developer", "user", "tool", "function")
_RESULTS = ("tool", "function")


@dataclass(eq=False)
class Exchange:
    api: Api
    request: Request = field(repr=False)
    url: str = field(repr=False)
    timeout: float | None  # for a read; infinite if the client has none, and None if we cannot tell
    place: Place | None
    at: float
    reply: HttpReply | None = None  # None leaves the app whatever the test's mock gives or raises.
    reaches_mock: bool = True
    original: "Exchange | None" = None  # the one that it stands for in the healthy run
    by_app: bool = True  # False if none of the app's lines ran since the last request, as when an SDK retries
    stack: Sequence[Line] = ()  # the app's lines that led to it, if they are all on one stack
    by_our_mock: bool = False
    host: str = ""  # the one that our mock's script names

    @cached_property
    def turns(self) -> list[Turn]:
        return self.api.transcript(self.request.body)

    @cached_property
    def streamed(self) -> bool:
        options = self.api.editor.options_of(self.request)
        return bool(options and options.stream)

    @cached_property
    def tool_names(self) -> list[str]:
        options = self.api.editor.options_of(self.request)
        return options.tool_names if options else []

    @cached_property
    def asked(self) -> tuple[tuple[str, str], ...]:
        """What the app itself says. Its copy of the model's turns differs under most changes."""
        return tuple((turn.role, masked(turn.text)) for turn in self.turns if turn.role in _SPEAKERS)

    @cached_property
    def topic(self) -> tuple[tuple[str, str], ...]:
        """As `asked`, but a tool's results, however many, count only by their place."""
        turns = ((role, "" if role in _RESULTS else text) for role, text in self.asked)
        return tuple(turn for turn, _ in groupby(turns))

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(role for role, _ in self.topic)

    @cached_property
    def tool_results(self) -> list[str]:
        return [turn.text for turn in self.turns if turn.role in _RESULTS]

    @cached_property
    def fingerprint(self) -> object:
        """Equal for a request that is sent again, even if its prompt gives the time."""
        return self.url, _without_times(self.request.body)

    @cached_property
    def said(self) -> Turn:
        return said_in(self.api, self.reply)


def said_in(api: Api, reply: HttpReply | None) -> Turn:
    if reply is None or reply.status != 200:
        return Turn("assistant")
    streamed = not isinstance(parse_body(reply.body), dict)
    return next(iter(reply_turns(api.decode(reply.body, streamed))), Turn("assistant"))


class Traffic:
    """With no arguments it only records. `changed` has the replies to send in place of healthy ones."""

    def __init__(
        self,
        healthy: Sequence[Exchange] | None = None,
        changed: Mapping[Exchange, HttpReply] | None = None,
        *,
        lasting: bool = False,
        of_embeddings: Variation | None = None,
    ) -> None:
        self.healthy = healthy
        self.exchanges: list[Exchange] = []
        self.embeddings = Embeddings(healthy is None, of_embeddings)
        self.first_changed: Exchange | None = None
        self.retries: list[Exchange] = []  # of the first request whose reply was changed
        self.improvised = False  # whether a request had no like in the healthy run
        self.stalled: Exchange | None = None  # a request for whose reply the app would have gone on waiting
        self.stall_is_certain = True
        self.times_retries = True  # False if the test has replaced the app's way of waiting
        self._changed = changed or {}
        self._lasting = lasting  # whether a request that is sent again gets the changed reply again
        self._unused = list(healthy or ())
        self._lock = threading.Lock()

    def open(
        self, api: Api, request: Request, url: str, timeout: float | None = None, place: Place | None = None
    ) -> Exchange:
        """If the exchange `reaches_mock`, put the request to the test's mock, and then call `close`."""
        exchange = Exchange(api, request, url, timeout, place, time.monotonic())
        with self._lock:
            self.exchanges.append(exchange)
            if self.healthy is not None:
                self._answer(exchange, self.healthy)
        return exchange

    def close(self, exchange: Exchange, reply: HttpReply | None) -> None:
        """With what the test's mock answered, or None if it raised."""
        if self.healthy is None:
            exchange.reply = reply

    def withdraw(self, exchange: Exchange) -> None:
        """It turned out not to be the app's doing."""
        with self._lock:
            self.exchanges.remove(exchange)
            self.retries = [each for each in self.retries if each is not exchange]

    @property
    def retries_without_end(self) -> bool:
        """An SDK makes a few retries of its own for each of the app's."""
        by_app = sum(each.by_app for each in self.retries[:-1])
        return by_app >= MOST_RETRIES or len(self.retries) >= 4 * MOST_RETRIES

    @property
    def is_endless(self) -> bool:
        return len(self.exchanges) > len(self.healthy or self.exchanges) + 5 * MOST_RETRIES

    def _answer(self, exchange: Exchange, healthy: Sequence[Exchange]) -> None:
        first = self.first_changed
        if first and self._lasting and exchange.fingerprint == first.fingerprint:
            self.retries.append(exchange)
            exchange.original, exchange.reaches_mock = first.original, False
            # A stall has shown all that it can by now, and a healthy reply lets endless retries end.
            over = self.stalled or self.retries_without_end
            self._send(exchange, first.original.reply if over and first.original else first.reply)
            return
        alike = [each for each in healthy if (each.api, each.streamed) == (exchange.api, exchange.streamed)]
        unused = [each for each in alike if each in self._unused]
        original = (
            _first(each for each in unused if each.asked == exchange.asked)
            or _first(each for each in alike if each.asked == exchange.asked)
            or _first(each for each in unused if each.topic == exchange.topic)
            or _first(each for each in unused if each.roles == exchange.roles)
        )
        if original is None:
            self.improvised = True
            original = _first([*unused, *reversed(alike)])
        if original is None:
            return
        exchange.original, exchange.reaches_mock = original, original in unused
        if original in unused:
            self._unused.remove(original)
        elif first and original is first.original:
            self.retries.append(exchange)
        if original in unused and original in self._changed:
            self.first_changed = first or exchange
            self._send(exchange, self._changed[original])
        else:
            self._send(exchange, original.reply)

    def _send(self, exchange: Exchange, reply: HttpReply | None) -> None:
        exchange.reply = reply
        exchange.reaches_mock |= reply is None
        if reply and reply.ending is Ending.HANG and (exchange.timeout or 0) >= PATIENCE:
            self.stalled = exchange


def _first(exchanges: Iterable[Exchange]) -> Exchange | None:
    return next(iter(exchanges), None)


def _without_times(value: Any) -> Any:
    """Only sentences are masked. A model's name or a limit that differs makes another request."""
    if isinstance(value, dict):
        return {key: _without_times(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_without_times, value))
    return masked(value) if isinstance(value, str) and " " in value else value
