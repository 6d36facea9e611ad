"""The report as people read it: the findings, worst first, then what is not known, then the totals."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mockserver.core.change import Change
from mockserver.redaction import redact
from mockserver.sweep.findings import BUGS, CLEARED, Finding, Result, Status, Verdict, change_of, host_of
from mockserver.sweep.places import Place, short_path
from mockserver.sweep.reports.outcome import Outcome
from mockserver.terminal import printable

Styled = tuple[str, str]  # a line, and its colour if it has one

KEY = "Marks: . passed or noticed, B broke, H hung, R refused, S silent, ? could not be judged"

_MARKS = {"broke": "B", "hung": "H", "refused": "R", "silent": "S", "unchecked": "?"}
_PLACES = {"request": "Asked at", "error": "Raised at", "hang": "Stuck at", "assertion": "Failed at"}
_STATUSES: dict[Status, str] = {
    "swept": "swept.",
    "covered": "left out, as a swept test takes the same path. EXHAUSTIVE reruns them too.",
    "no-traffic": "with no model traffic. There is nothing to do, unless one was meant to call a model.",
    "no-app": (
        "calling the SDK directly, with none of the project's code in between. To sweep one, move the call "
        "into a function of the app, and test that."
    ),
    "mocked-above-http": (
        "mocked above HTTP, so that no reply passes through the SDK. To sweep one, mock its HTTP requests "
        "instead, with the chat_mock fixture or a cassette."
    ),
    "live": "live, so a rerun would call a real host. To sweep one, record a cassette for it.",
    "failed": "failed anyway. Only a test that passes is swept, so mend these first.",
    "skipped": "skipped, or expected to fail. Only a test that passes is swept.",
    "opted-out": "opted out. To sweep one, take `sweep=False` off its marker.",
    "unrepeatable": "unrepeatable. To sweep one, reset the cache or history that it leaves behind.",
    "stopped": "not reached, because the run was stopped. Run the sweep again.",
}
_NEED_NO_NAMES = ("swept", "covered", "no-traffic", "skipped")
_REFUSED_FIX = "Mend the request. The test's own mock took it, but the real API would not."
_LISTED = 8
_LABEL = 13
# CI services take a line that starts with `::`, or holds `##[`, for a command.
_CI_COMMAND = re.compile(r"^(\s*:)(?=:)|(#)(?=#(?:vso)?\[)", re.MULTILINE)


def mark(verdict: Verdict) -> Styled:
    """One character of progress, or none if nothing was tried."""
    if verdict in CLEARED:
        return ".", "green"
    return _MARKS.get(verdict, ""), "red" if verdict in BUGS else ""


def fix_for(finding: Finding) -> str:
    sentences = (each for change in _changes(finding) for each in re.split(r"(?<=\.) ", change.fix))
    return finding.first.fix or " ".join(dict.fromkeys(sentences)) or _REFUSED_FIX


class Text:
    def __init__(self, outcome: Outcome, width: int) -> None:
        self._outcome = outcome
        self._options = outcome.options
        self._width = min(max(width, 60), 120)
        self._new = [finding for finding in outcome.findings if not finding.known]
        self._names_tests = self._options.of_tests or len(outcome.coverage) > 1  # A command may have tests.

    def lines(self) -> Iterator[Styled]:
        sections = (self._known, self._mended, self._reasons, self._unchecked, self._untried, self._coverage)
        plain = [(line, "") for section in (*sections, self._index) for line in section()]
        return _safe([*self._findings(), *plain, *self._totals()])

    def entry(self, finding: Finding, number: str = "") -> Iterator[Styled]:
        heading = f"{number}{finding.verdict.upper()}: {finding.title}"
        wrapped = textwrap.wrap(heading, self._width, max_lines=3, subsequent_indent="   ")
        colour = "red" if self._outcome.fails_on(finding) else "yellow"
        return _safe([*((line, colour) for line in wrapped), *((line, "") for line in self._rows(finding))])

    def _findings(self) -> Iterator[Styled]:
        apart = next((finding for finding in self._new if not finding.on_named_host), None)
        for number, finding in enumerate(self._new, 1):
            if finding is apart:
                hosts = sorted({host_of(each) or "one that we do not know" for each in finding.results})
                yield f"These need another host than the one that the app names ({', '.join(hosts)}):", ""
                yield "", ""
            yield from self.entry(finding, f"{number}. ")
            yield "", ""

    def _rows(self, finding: Finding) -> Iterator[str]:
        first, tests = finding.first, finding.tests
        if first.logged:
            yield from (
                self._row("Caught", first.logged.error) if first.logged.error not in first.reason else ()
            )
            yield from self._place("Raised at", first.logged.place)
        yield from self._place(_PLACES[first.place_of], first.place)
        changes = _changes(finding)
        for number, change in enumerate(changes):
            yield from self._row("Or" if number else "Sent", f"[{change.name}] {change.sent}")
            if change.hosts not in (each.hosts for each in changes[number + 1 : number + 2]):
                yield from self._row("", f"Hosts: {change.hosts.text}")
        if finding.verdict == "refused" and first.title:
            yield _labelled("Check", first.title)
        if first.reason != finding.title:
            yield from self._row("Result", first.reason)
        yield from self._row("Fix", fix_for(finding))
        if len(tests) > 1:
            listed = tests if self._options.verbose else [self._some(tests)]
            yield from (_labelled("" if number else "Tests", test) for number, test in enumerate(listed))
        yield _labelled("Rerun", redact(self._options.rerun(first)))
        if finding.script:
            yield _labelled("Script", short_path(str(finding.script), self._options.folder))

    def _place(self, label: str, place: Place | None) -> Iterator[str]:
        if place:
            yield _labelled(label, self._where(place))
        if place and place.code:
            yield _labelled("", f"  {place.code}")

    def _where(self, place: Place) -> str:
        inside = f", in {place.inside}" if place.inside else ""
        return f"{short_path(place.file, self._options.folder)}:{place.number}{inside}"

    def _row(self, label: str, text: str) -> list[str]:
        lines = textwrap.wrap(text, self._width - _LABEL, max_lines=8, break_on_hyphens=False)
        return [_labelled("" if number else label, line) for number, line in enumerate(lines)]

    def _some(self, tests: Sequence[str]) -> str:
        if self._options.verbose or len(tests) == 1:
            return ", ".join(tests)
        return f"{tests[0]} and {len(tests) - 1} more"

    def _wrapped(self, text: str, indent: int = 3) -> list[str]:
        first, later = " " * indent, " " * (indent + 2)
        wrapper = textwrap.TextWrapper(
            self._width, first, later, break_long_words=False, break_on_hyphens=False
        )
        return wrapper.wrap(text)

    def _section(self, title: str, items: Sequence[str], limit: int | None = _LISTED) -> Iterator[str]:
        if not items:
            return
        listed = items[: None if self._options.verbose else limit]
        yield title
        yield from (line for item in listed for line in self._wrapped(item))
        if len(items) > len(listed):
            yield f"   ... and {len(items) - len(listed)} more, which -v lists."
        yield ""

    def _brief(self, finding: Finding) -> str:
        place = finding.place
        return _one_line(
            finding.verdict, (place.inside or self._where(place)) if place else None, finding.changes
        )

    def _known(self) -> Iterator[str]:
        known = [self._brief(finding) for finding in self._outcome.findings if finding.known]
        return self._section("Known, so they do not fail the run:", known)

    def _mended(self) -> Iterator[str]:
        mended = [_one_line(each.verdict, each.place, each.changes) for each in self._outcome.mended]
        file = short_path(str(self._options.known), self._options.folder)
        return self._section(f"Mended, so take them out of {file}:", mended, None)

    def _reasons(self) -> Iterator[str]:
        by_test: dict[str, list[Result]] = defaultdict(list)
        for result in self._outcome.results if self._options.verbose else ():
            if result.verdict != "untried":
                by_test[result.test].append(result)
        for test, results in by_test.items():
            reasons = _grouped(
                (f"{each.verdict}: {each.reason}".rstrip(": "), each.change) for each in results
            )
            yield from self._section(f"Verdicts on {test}:", _with_names(reasons))

    def _unchecked(self) -> Iterator[str]:
        groups: dict[str, list[Result]] = defaultdict(list)
        for result in self._outcome.unchecked:
            groups[result.reason].append(result)
        items = {}
        for reason, results in groups.items():
            tests = self._some(list(dict.fromkeys(each.test for each in results)))
            items[f"{tests}: {reason}" if self._names_tests else reason] = [each.change for each in results]
        return self._section("Could not be judged:", _with_names(items))

    def _untried(self) -> Iterator[str]:
        results = self._outcome.results
        tried = {each.change for each in results if each.verdict != "untried"}
        untried = filter(None, (change_of(each) for each in results if each.change not in tried))
        title = f"Not tried, since {'no test has' if self._options.of_tests else 'the run lacks'}:"
        return self._section(title, _with_names(_grouped((each.needs, each.name) for each in untried)))

    def _coverage(self) -> Iterator[str]:
        coverage = self._outcome.coverage
        if not coverage or not (self._names_tests or self._outcome.unjudged_tests):
            return
        yield f"Of {_count(len(coverage), 'test')}:"
        for status, meaning in _STATUSES.items():
            if own := [each for each in coverage if each.status == status]:
                yield from self._wrapped(
                    f"{len(own)} {meaning}".replace("EXHAUSTIVE", self._options.flag("exhaustive"))
                )
            if self._options.verbose or status not in _NEED_NO_NAMES:
                details = _grouped((each.detail, each.test) for each in own)
                for detail, tests in list(details.items())[: None if self._options.verbose else 3]:
                    yield from self._wrapped(f"{self._some(tests)}: {detail}".rstrip(": "), 7)
        yield ""

    def _index(self) -> Iterator[str]:
        """A long report scrolls away, so it ends with a line for each finding."""
        for number, finding in enumerate(self._new if len(self._new) > 2 else (), 1):
            yield f"{number:2}. {self._brief(finding)}"

    def _totals(self) -> Iterator[Styled]:
        outcome, options = self._outcome, self._options
        colour = "red" if outcome.fails else "green" if outcome.is_whole and not self._new else "yellow"
        if outcome.interrupted:
            yield "Interrupted: this is what was found so far.", "yellow"
        if not outcome.judged:
            yield "Nothing could be judged." if outcome.results else "Nothing was swept.", colour
            return
        yield self._summary(), colour
        if not all(map(outcome.fails_on, self._new)):
            yield f"A fault that needs another host fails the run only with {options.flag('strict')}.", ""
        if options.strict and not outcome.is_whole:
            yield f"With {options.flag('strict')}, what could not be judged fails the run.", colour

    def _summary(self) -> str:
        outcome, known = self._outcome, len(self._outcome.findings) - len(self._new)
        scope = _count(outcome.reruns, "rerun")
        scope += f" of {_count(outcome.swept, 'test')}" if self._names_tests else ""
        bug = "new bug" if known else "bug"
        if self._new:
            kinds = _tally((each.verdict for each in self._new), BUGS)
            said = f"{_count(len(self._new), bug)} ({kinds}) in {scope}."
        elif outcome.is_whole:
            said = f"No {bug} found in {scope}."
        else:
            said = f"Not all could be judged, so there may be bugs that {scope} did not show."
        others = _tally((each.verdict for each in outcome.results), (*CLEARED, "unchecked"))
        said += f" {known} known." if known else ""
        return said + (
            f" {'Other verdicts' if outcome.findings else 'Verdicts'}: {others}." if others else ""
        )


def _changes(finding: Finding) -> list[Change]:
    changes: dict[str, Change] = {}
    for change in filter(None, map(change_of, finding.results)):
        changes.setdefault(change.name, change)
    return list(changes.values())


def _safe(lines: Iterable[Styled]) -> Iterator[Styled]:
    return ((_CI_COMMAND.sub(r"\1\2 ", printable(text)), colour) for text, colour in lines)


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def _with_names(groups: Mapping[str, list[str]]) -> list[str]:
    return [_one_line(text, None, names) for text, names in groups.items()]


def _one_line(text: str, place: str | None, changes: Iterable[str]) -> str:
    names = ", ".join(filter(None, dict.fromkeys(changes)))
    return " ".join(filter(None, (text, place, names and f"[{names}]")))


def _tally(verdicts: Iterable[str], counted: Iterable[str]) -> str:
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in counted if counts[verdict])


def _labelled(label: str, text: str) -> str:
    return f"   {label:<{_LABEL - 3}}{text}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
