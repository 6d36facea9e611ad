"""Which reruns can teach nothing new: those of a test whose every line has met the same change before."""

from collections import Counter
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from mockserver.core.exchange import parse_body
from mockserver.sweep.findings import Result, Verdict
from mockserver.sweep.observations import Run
from mockserver.sweep.places import Line
from mockserver.sweep.traffic import Exchange, Traffic

_ATTEMPTS = 2  # Where one test leaves a change unchecked, another on the same path may do better.

Kind = frozenset[object]


class Tried:
    def __init__(self) -> None:
        self._attempts: dict[tuple[str, Kind], Counter[Line]] = {}
        self._tests: dict[tuple[str, Kind], str] = {}
        self._kinds: WeakKeyDictionary[Traffic, Kind] = WeakKeyDictionary()

    def verdict_for(self, change: str, healthy: Run) -> tuple[Verdict, str] | None:
        """None if the change has to be tried on this test."""
        key = change, self._kind(healthy)
        attempts = self._attempts.get(key)
        if attempts is None or any(attempts[line] < _ATTEMPTS for line in healthy.seen.lines):
            return None
        if key not in self._tests:
            return "untried", ""
        return "covered", f"The same lines met the same kind of reply in {self._tests[key]}."

    def add(self, change: str, healthy: Run, results: list[Result]) -> None:
        key = change, self._kind(healthy)
        weight = 1 if any(result.verdict == "unchecked" for result in results) else _ATTEMPTS
        self._attempts.setdefault(key, Counter()).update(dict.fromkeys(healthy.seen.lines, weight))
        if results:
            self._tests.setdefault(key, results[0].test)

    def _kind(self, run: Run) -> Kind:
        if run.traffic not in self._kinds:
            self._kinds[run.traffic] = frozenset(map(_kind_of, run.traffic.exchanges))
        return self._kinds[run.traffic]


def _kind_of(exchange: Exchange) -> object:
    """All that decides whether a change applies to an exchange, and what it then does."""
    said, options = exchange.said, exchange.api.editor.options_of(exchange.request)
    asked = options and (
        options.model,
        options.stream,
        options.wants_json,
        options.output_schema is not None,
        options.tool_choice,
        frozenset(tool.strict for tool in options.tools),
        bool(exchange.tool_results),
    )
    text = (
        min(len(said.text), 2),
        said.text.isascii(),
        isinstance(parse_body(said.text.encode()), dict | list),
    )
    calls = min(len(said.calls), 2), any(parse_body(call.arguments.encode()) for call in said.calls)
    reply = exchange.reply and exchange.reply.status, said.finish_reason, bool(said.reasoning), text, calls
    return exchange.api, urlsplit(exchange.url).hostname, exchange.timeout, exchange.place, asked, reply
