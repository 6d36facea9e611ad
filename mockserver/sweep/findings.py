"""What a sweep learns: a result for each test and change, and the findings that the results add up to."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from mockserver.apis import VENDORS, dialect_at
from mockserver.core.change import Change, Fault
from mockserver.sweep.names import ORDER, change_named
from mockserver.sweep.places import Place, short_path

BugVerdict = Literal["broke", "hung", "refused", "silent"]
Verdict = Literal[
    "broke", "hung", "refused", "silent", "passed", "noticed", "unchecked", "untried", "covered"
]
PlaceOf = Literal["request", "error", "hang", "assertion"]
Status = Literal[
    "swept",
    "covered",
    "no-traffic",
    "no-app",
    "mocked-above-http",
    "failed",
    "skipped",
    "live",
    "opted-out",
    "unrepeatable",
    "stopped",
]

BUGS: tuple[BugVerdict, ...] = ("broke", "hung", "refused", "silent")  # worst first
CLEARED = ("passed", "noticed")
_THIS_MACHINE = ("", "localhost", "127.0.0.1", "::1")


class Logged(Struct, frozen=True):
    """An exception that the app caught and logged."""

    error: str
    place: Place | None = None


class Result(Struct, tag=True):
    """The verdict on one test under one change."""

    test: str
    change: str  # empty for a refused request, or when the result concerns the whole test
    verdict: Verdict
    reason: str = ""
    api: str = ""
    url: str = ""  # of the request, as the app named it
    place: Place | None = None
    place_of: PlaceOf = "request"
    logged: Logged | None = None
    title: str = ""  # in place of the usual one; for a refused request, the name of the check
    fix: str = ""  # in place of the change's own
    emptied: bool = False  # whether the app made an empty answer of the damage, and not a shorter one
    script: str = ""
    reruns: int = 0
    host: str = ""  # the one that the test's script names, which counts before the URL


class Coverage(Struct, tag=True):
    """What the sweep did with a test. Every test has one."""

    test: str
    status: Status
    detail: str = ""


class Planned(Struct, tag=True):
    """How many tests are about to be rerun."""

    count: int


def host_of(result: Result) -> str | None:
    """The host that the app names, or None for one that we do not know. By default it is the API's own."""
    url = urlsplit(result.url)
    if known := result.host or dialect_at(url.netloc.rpartition("@")[2]):
        return known
    own = (v for v in VENDORS for route in v.routes if route.reader and route.reader.name == result.api)
    return next(own, VENDORS[0]).dialects[0] if is_on_this_machine(result.url) else None


def is_on_this_machine(url: str) -> bool:
    return (urlsplit(url).hostname or "") in _THIS_MACHINE


def change_of(result: Result) -> Change | None:
    return change_named(result.change, result.api) if result.change else None


@dataclass
class Finding:
    """One bug, with every result that shows it."""

    results: list[Result]
    known: bool = False
    script: Path | None = None

    @property
    def first(self) -> Result:
        return self.results[0]

    @property
    def verdict(self) -> BugVerdict:
        return next(verdict for verdict in BUGS if verdict == self.first.verdict)

    @property
    def title(self) -> str:
        first, change = self.first, change_of(self.first)
        if first.title and first.verdict != "refused":
            return first.title
        if first.verdict == "silent" and isinstance(change, Fault):
            return (change.silent_if_empty if first.emptied else "") or change.silent
        return logged.error if (logged := _cause(first)) else first.reason

    @property
    def place(self) -> Place | None:
        return _place(self.first)

    @property
    def kind(self) -> str:
        """The exception's name, or the check's. It tells apart two bugs on one line."""
        return self.first.title if self.verdict == "refused" else _exception(self.first)

    @property
    def changes(self) -> list[str]:
        return list(dict.fromkeys(result.change for result in self.results if result.change))

    @property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(result.test for result in self.results))

    @property
    def on_named_host(self) -> bool:
        return any(map(_on_named_host, self.results))

    @property
    def under_a_variation(self) -> bool:
        return any(not isinstance(change_of(result), Fault) for result in self.results)

    def where(self, root: Path) -> str | None:
        """`path:line`, the same on every machine."""
        if (place := self.place) is None:
            return None
        path = short_path(place.file, root)
        if Path(path).anchor == root.anchor:  # The app lies outside the root.
            path = os.path.relpath(path, root)
        return (place.inside or f"{path}:{place.number}").replace("\\", "/")


def findings_in(results: Iterable[Result]) -> list[Finding]:
    """Results that share a sign of their cause are one finding. Their order makes no difference."""
    groups: list[tuple[set[object], list[Result]]] = []
    for result in (each for each in results if each.verdict in BUGS):
        signs, members = set(_signs(result)), [result]
        for group in [group for group in groups if group[0] & signs]:
            groups.remove(group)
            signs, members = signs | group[0], group[1] + members
        groups.append((signs, members))
    return sorted((Finding(sorted(members, key=_clearest)) for _, members in groups), key=_rank)


def _on_named_host(result: Result) -> bool:
    change = change_of(result)
    return change is None or change.can_happen_on(host_of(result))


def _cause(result: Result) -> Logged | None:
    """A logged exception explains a failed assertion. One that the app raised speaks for itself."""
    return result.logged if result.verdict == "broke" and result.place_of != "error" else None


def _place(result: Result) -> Place | None:
    logged = _cause(result)
    return (logged and logged.place) or result.place


def _exception(result: Result) -> str:
    if logged := _cause(result):
        return logged.error.partition(":")[0]
    return result.reason.partition(":")[0] if result.verdict == "broke" and result.place_of == "error" else ""


def _signs(result: Result) -> Iterator[object]:
    place, change = _place(result), change_of(result)
    where, causes = place and place.key, (change and change.causes) or (result.change,)
    if result.verdict == "refused":
        yield "refused", result.title, where or result.reason
    elif result.verdict == "hung" and result.place_of == "hang":
        yield "hung", result.title, place and place.file  # A busy loop is stopped on any of its lines.
    elif exception := _exception(result):
        yield "raised", exception, where or result.reason
    elif result.title:
        yield result.verdict, where, result.title
    elif result.verdict != "broke":
        yield result.verdict, where, causes
    else:
        yield "wrong", where, result.change
        yield from (("wrong", result.test, result.reason, cause) for cause in causes)


def _clearest(result: Result) -> tuple[bool, int, bool, str, str]:
    order = ORDER.get(result.change, 0)
    return not _on_named_host(result), order, not result.script, result.test, result.reason


def _rank(finding: Finding) -> tuple[object, ...]:
    """Faults are listed by their harm. A variation is worse the more tests it breaks."""
    first = finding.first
    order = ORDER.get(first.change, 0)
    harm = order if isinstance(change_of(first), Fault) else 0
    worst = BUGS.index(finding.verdict), harm, -len(finding.tests)
    return not finding.on_named_host, worst, order, first.test, first.reason
