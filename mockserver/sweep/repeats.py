"""Which reruns can teach nothing new: those whose every line has met the same change in another test."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urlsplit

from mockserver.core.change import Change
from mockserver.core.exchange import parse_body
from mockserver.sweep.findings import Result, Verdict
from mockserver.sweep.observations import Run
from mockserver.sweep.places import Line
from mockserver.sweep.traffic import Exchange, Traffic

_ATTEMPTS = 2  # Where one test leaves a change unchecked, another on the same path may do better.


@dataclass
class _Known:
    test: str
    attempts: Counter[Line] = field(default_factory=Counter)
    crashes: set[Line] = field(default_factory=set)


class Tried:
    def __init__(self) -> None:
        self._known: dict[object, _Known] = {}
        self._untried: set[object] = set()

    def verdict_for(self, change: Change, healthy: Run) -> tuple[Verdict, str] | None:
        """None if the change has to be tried on this test."""
        if (change.name, _requests(healthy.traffic)) in self._untried:
            return "untried", ""
        if (known := self._known.get(_key(change, healthy))) is None:
            return None
        if known.crashes & healthy.seen.lines:
            return "covered", f"It runs the line that broke in {known.test}."
        if all(known.attempts[line] >= _ATTEMPTS for line in _path(change, healthy)):
            return "covered", f"The same lines met the same kind of reply in {known.test}."
        return None

    def add(self, change: Change, healthy: Run, results: list[Result]) -> None:
        if not results:
            self._untried.add((change.name, _requests(healthy.traffic)))
            return
        known = self._known.setdefault(_key(change, healthy), _Known(results[0].test))
        weight = 1 if any(result.verdict == "unchecked" for result in results) else _ATTEMPTS
        known.attempts.update(dict.fromkeys(_path(change, healthy), weight))
        places = (each.place for each in results if each.verdict == "broke" and each.place_of == "error")
        known.crashes |= {Line(place.file, place.number) for place in places if place}


def _is_an_error_status(change: Change) -> bool:
    return "status" in change.causes


def _path(change: Change, healthy: Run) -> set[Line]:
    """An error status never reaches the lines that read a reply, only those that asked for it."""
    exchanges = healthy.traffic.exchanges
    if _is_an_error_status(change) and all(each.stack for each in exchanges):
        return {line for each in exchanges for line in each.stack}
    return healthy.seen.lines


def _key(change: Change, healthy: Run) -> object:
    return change.name, (_clients if _is_an_error_status(change) else _replies)(healthy.traffic)


@lru_cache(maxsize=1)
def _clients(traffic: Traffic) -> object:
    return frozenset(map(_client, traffic.exchanges))


@lru_cache(maxsize=1)
def _replies(traffic: Traffic) -> object:
    return frozenset((_client(each), _reply(each)) for each in traffic.exchanges)


@lru_cache(maxsize=1)
def _requests(traffic: Traffic) -> object:
    """With all that decides whether a change applies."""
    return frozenset((_client(each), _reply(each), _request(each)) for each in traffic.exchanges)


def _client(exchange: Exchange) -> object:
    host = exchange.host or urlsplit(exchange.url).hostname
    return (
        exchange.api,
        host,
        exchange.streamed,
        exchange.timeout,
        exchange.place,
        bool(exchange.tool_results),
    )


def _reply(exchange: Exchange) -> object:
    said = exchange.said
    text = (
        min(len(said.text), 2),
        said.text.isascii(),
        isinstance(parse_body(said.text.encode()), dict | list),
    )
    calls = min(len(said.calls), 2), any(parse_body(call.arguments.encode()) for call in said.calls)
    return said.finish_reason, bool(said.reasoning), text, calls


def _request(exchange: Exchange) -> object:
    options, reply = exchange.api.editor.options_of(exchange.request), exchange.reply
    return options, reply and (reply.status, reply.content_type)
