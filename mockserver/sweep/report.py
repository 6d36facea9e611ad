"""Findings as people read them: one entry for each distinct bug, worst first, then what is not known."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from mockserver.sweep.changes import CHANGES, FAULTS
from mockserver.sweep.judging import BUGS, Finding, Verdict
from mockserver.sweep.places import Place, short_path
from mockserver.terminal import printable

Styled = tuple[str, str]  # a line, and its colour if it has one

KEY = "Marks: . passed or noticed, B broke, H hung, S silent, ? could not tell"

_MARKS = {"broke": "B", "hung": "H", "silent": "S", "passed": ".", "noticed": ".", "untried": ""}
_COLOURS = {"broke": "red", "hung": "red", "silent": "yellow", "passed": "green", "noticed": "green"}
_SILENT = {
    "arguments": "A tool call with damaged arguments is taken for a whole one.",
    "cut": "A stream that was cut short is taken for a whole reply.",
    "finish reason": "A reply that was stopped early is taken for a whole one.",
    "error-event": "An error in the stream is ignored.",
    "rate-limit": "An error status is taken for an empty answer.",
    "refusal": "A refusal is taken for an empty answer.",
}
_EMPTIED = {
    "arguments": "A tool call that was cut short is dropped, and the answer is empty.",
    "cut": "A stream that was cut short is taken for an empty answer.",
}
_PLACES = {"request": "Asked at", "error": "Raised at", "hang": "Stuck at", "assertion": "Failed at"}
_ORDER = {name: number for number, name in enumerate(CHANGES)}
_LISTED = 8
_LABEL = 13


def mark(verdict: Verdict) -> Styled:
    """One character of progress."""
    return _MARKS.get(verdict, "?"), _COLOURS.get(verdict, "")


@dataclass
class Bug:
    findings: list[Finding]
    script: Path | None = None

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def title(self) -> str:
        first = self.first
        if first.verdict != "silent":
            return first.detail
        cause = (CHANGES[first.change].causes or (first.change,))[0]
        return (_EMPTIED if first.emptied else {}).get(cause) or _SILENT[cause]

    @property
    def changes(self) -> list[str]:
        return sorted({finding.change for finding in self.findings}, key=_ORDER.__getitem__)

    @property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(finding.test for finding in self.findings))


def bugs_in(findings: Iterable[Finding]) -> list[Bug]:
    """Findings that share a sign of their cause are one bug."""
    groups: list[tuple[set[object], list[Finding]]] = []
    for finding in (each for each in findings if each.verdict in BUGS):
        signs, members = set(_signs(finding)), [finding]
        for group in [group for group in groups if group[0] & signs]:
            groups.remove(group)
            signs, members = signs | group[0], group[1] + members
        groups.append((signs, members))
    bugs = [Bug(sorted(each, key=lambda f: (_ORDER[f.change], not f.script, f.test))) for _, each in groups]
    return sorted(bugs, key=_rank)


def _signs(finding: Finding) -> Iterator[object]:
    where, causes = finding.place and finding.place.key, CHANGES[finding.change].causes or (finding.change,)
    if finding.verdict == "hung":
        yield "hung", finding.place and finding.place.file  # a busy loop is stopped on any of its lines
    elif finding.verdict == "silent":
        yield "silent", where, causes
    elif finding.place_of in ("error", "hang"):
        yield "raised", where, finding.detail.partition(":")[0]
    else:
        yield "wrong", where, finding.change
        yield from (("wrong", finding.test, finding.detail, cause) for cause in causes)


def _rank(bug: Bug) -> tuple[int, int, int, int, str]:
    """Faults are listed by their harm. A variation is worse the more tests it breaks."""
    first = bug.first
    harm = _ORDER[first.change] if first.change in FAULTS else 0
    return BUGS.index(first.verdict), harm, -len(bug.tests), _ORDER[first.change], first.test


@dataclass
class Report:
    rerun: Callable[[Finding], str]  # the command that tries only that again
    use: Callable[[Finding, Path], str]  # how to use a written script
    strict_flag: str
    strict: bool = False
    of_tests: bool = True
    verbose: bool = False
    folder: Path = field(default_factory=Path.cwd)
    findings: list[Finding] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.bugs: list[Bug] = []
        self._out: Path | None = None

    def conclude(self, out: Path | None) -> None:
        """Group the findings, and write each bug's script. Raises OSError."""
        self.bugs, self._out = bugs_in(self.findings), out
        for bug in self.bugs if out else ():
            if out and bug.first.script:
                bug.script = self._write(bug.first, out)

    @property
    def fails(self) -> bool:
        return any(self.strict or bug.first.verdict == "broke" for bug in self.bugs)

    @property
    def judged(self) -> bool:
        return any(mark(finding.verdict)[0] not in ("", "?") for finding in self.findings)

    def lines(self, width: int, interrupted: bool = False) -> Iterator[Styled]:
        self._width = min(max(width, 60), 120)
        entries = [line for number, bug in enumerate(self.bugs, 1) for line in self._entry(number, bug)]
        sections = [*self._raised(), *self._doubts(), *self._untried()]
        for text, colour in [
            *entries,
            *((line, "") for line in sections),
            *self._index(),
            *self._totals(interrupted),
        ]:
            yield printable(text), colour

    def _write(self, finding: Finding, out: Path) -> Path:
        test = re.sub(r"\W+", "_", finding.test.rpartition("::")[2], flags=re.ASCII).strip("_")[:80]
        stem = f"{test}-{finding.change}" if self.of_tests else finding.change
        taken = [bug.script for bug in self.bugs]
        names = (out / f"{stem}{f'-{n}' if n > 1 else ''}.yaml" for n in range(1, len(taken) + 2))
        path = next(name for name in names if name not in taken)
        notes = [f"{finding.change}: {CHANGES[finding.change].sent}", f"{finding.verdict}: {finding.detail}"]
        lines = [line for note in notes for line in textwrap.wrap(note, 108)]
        lines += self.use(finding, path).splitlines()
        if finding.passes:
            lines.append("The test passes on these replies, bug and all, until it checks the tool's result.")
        if finding.verdict != "broke":
            lines.append("Assert what the app should do with the damage, such as raise.")
        out.mkdir(parents=True, exist_ok=True)
        header = "".join(f"# {printable(line)}\n" for line in lines)
        path.write_text(header + finding.script, encoding="utf-8")
        return path

    def _entry(self, number: int, bug: Bug) -> Iterator[Styled]:
        first = bug.first
        heading = f"{number}. {first.verdict.upper()}: {bug.title}"
        wrapped = textwrap.wrap(heading, self._width, max_lines=3, subsequent_indent="   ")
        yield from ((line, _COLOURS[first.verdict]) for line in wrapped)
        lines = list(self._place(first))
        for name in bug.changes:
            lines += self._row("Sent" if name == first.change else "Or", f"[{name}] {CHANGES[name].sent}")
            lines += self._row("", f"Hosts: {CHANGES[name].hosts}")
        if first.verdict == "silent":
            lines += self._row("Result", first.detail)
        advice = (
            sentence for name in bug.changes for sentence in re.split(r"(?<=\.) ", CHANGES[name].advice)
        )
        lines += self._row("Fix", " ".join(dict.fromkeys(advice)))
        if len(bug.tests) > 1:
            tests = bug.tests if self.verbose else [f"{first.test} and {len(bug.tests) - 1} more"]
            lines += [_labelled("" if n else "Tests", test) for n, test in enumerate(tests)]
        lines.append(_labelled("Rerun", self.rerun(first)))
        if self._out:
            lines.append(_labelled("Script", str(bug.script or "None: no one script gave the same result.")))
        yield from ((line, "") for line in [*lines, ""])

    def _place(self, finding: Finding) -> Iterator[str]:
        if place := finding.place:
            label = _PLACES[finding.place_of]
            yield _labelled(label, self._where(place))
            if place.code:
                yield _labelled("", f"  {place.code}")

    def _index(self) -> Iterator[Styled]:
        """A long report scrolls away, so it ends with a line for each bug."""
        for number, bug in enumerate(self.bugs if len(self.bugs) > 2 else (), 1):
            place = bug.first.place
            where = f"{place.inside or self._where(place)} " if place else ""
            yield f"{number:2}. {bug.first.verdict:<7}{where}[{', '.join(bug.changes)}]", ""

    def _where(self, place: Place) -> str:
        inside = f", in {place.inside}" if place.inside else ""
        return f"{short_path(place.file, self.folder)}:{place.number}{inside}"

    def _row(self, label: str, text: str) -> list[str]:
        lines = textwrap.wrap(text, self._width - _LABEL, max_lines=6, break_on_hyphens=False)
        return [_labelled("" if number else label, line) for number, line in enumerate(lines)]

    def _section(self, title: str, groups: dict[str, list[str]]) -> Iterator[str]:
        if not groups:
            return
        yield title
        listed = list(groups.items())[: None if self.verbose else _LISTED]
        for text, names in listed:
            line = f"{text} [{', '.join(dict.fromkeys(names))}]" if any(names) else text
            yield from textwrap.wrap(
                line, self._width, initial_indent="   ", subsequent_indent="     ", break_on_hyphens=False
            )
        if len(groups) > len(listed):
            yield f"   ... and {len(groups) - len(listed)} more, which -v lists."
        yield ""

    def _raised(self) -> Iterator[str]:
        """Raising is fine, but only the user knows whether it was meant."""
        groups: dict[str, list[str]] = {}
        for each in self.findings:
            if each.verdict == "noticed" and each.place_of == "error":
                where = f" at {self._where(each.place)}" if each.place else ""
                groups.setdefault(each.detail.partition(":")[0][:80] + where, []).append(each.change)
        return self._section("Raised under a fault, which is fine if you meant it:", groups)

    def _doubts(self) -> Iterator[str]:
        found: dict[tuple[str, str], list[Finding]] = {}
        for each in self.findings:
            if mark(each.verdict)[0] == "?":
                found.setdefault((each.verdict, each.detail), []).append(each)
        groups = {}
        for (verdict, detail), members in found.items():
            tests = Bug(members).tests
            named = (
                ", ".join(tests)
                if self.verbose or len(tests) == 1
                else f"{tests[0]} and {len(tests) - 1} more"
            )
            subject = f"{verdict}, {named}" if self.of_tests else verdict
            groups[f"{subject}: {detail}"] = [each.change for each in members]
        return self._section("Could not tell:", groups)

    def _untried(self) -> Iterator[str]:
        tried = {each.change for each in self.findings if each.verdict != "untried"}
        groups: dict[str, list[str]] = {}
        for each in self.findings:
            if each.change and each.change not in tried:
                groups.setdefault(CHANGES[each.change].needs, []).append(each.change)
        return self._section(
            f"Not tried, since {'no test has' if self.of_tests else 'the run lacks'}:", groups
        )

    def _totals(self, interrupted: bool) -> Iterator[Styled]:
        counts = Counter(bug.first.verdict for bug in self.bugs)
        found = ", ".join(f"{counts[verdict]} {verdict}" for verdict in BUGS if counts[verdict])
        rest = Counter(each.verdict for each in self.findings if each.verdict not in (*BUGS, "untried"))
        tests = len({each.test for each in self.findings if each.change})
        scope = _count(sum(each.reruns for each in self.findings), "rerun")
        scope += f" of {_count(tests, 'test')}" if self.of_tests else ""
        result = f"{_count(len(self.bugs), 'bug')} ({found})" if self.bugs else "No bug found"
        others = ", ".join(f"{rest[verdict]} {verdict}" for verdict in get_args(Verdict) if rest[verdict])
        verdicts = f" {'Other verdicts' if self.bugs else 'Verdicts'}: {others}." if others else ""
        if interrupted:
            yield "Interrupted: this is what was found so far.", "yellow"
        if not self.judged:
            yield "Nothing could be judged.", "yellow"
            return
        colour = "red" if self.fails else "yellow" if self.bugs else "green"
        yield f"{result} in {scope}.{verdicts}", colour
        if self.bugs and not self.fails:
            yield f"Bugs under a fault fail the run only with {self.strict_flag}.", ""


def _labelled(label: str, text: str) -> str:
    return f"   {label:<{_LABEL - 3}}{text}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
