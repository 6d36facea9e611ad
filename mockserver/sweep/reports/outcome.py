"""All that a sweep learnt, and whether that fails the run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from mockserver.sweep.findings import BUGS, CLEARED, Coverage, Finding, Result
from mockserver.sweep.reports.file_format import KnownFinding

UNJUDGED_TESTS = ("live", "unrepeatable", "stopped")


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    rerun: Callable[[Result], str]  # the command that tries only that result again
    use: Callable[[Result, Path], str]  # how to use a script that was written for it
    strict: bool = False
    verbose: bool = False
    json: Path | None = None
    known: Path | None = None
    out: Path | None = None
    of_tests: bool = True  # False for the sweep of a command
    folder: Path = field(default_factory=Path.cwd)  # The terminal's paths start here.
    root: Path = field(default_factory=Path.cwd)  # The files' paths start here.

    def flag(self, name: str) -> str:
        return f"--chat-sweep-{name}" if self.of_tests else f"--{name}"


@dataclass
class Outcome:
    options: ReportOptions
    results: list[Result] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    mended: list[KnownFinding] = field(default_factory=list)
    interrupted: bool = False

    @property
    def judged(self) -> bool:
        return any(result.verdict in (*BUGS, *CLEARED) for result in self.results)

    @property
    def unchecked(self) -> list[Result]:
        return [result for result in self.results if result.verdict == "unchecked"]

    @property
    def unjudged_tests(self) -> list[Coverage]:
        return [each for each in self.coverage if each.status in UNJUDGED_TESTS]

    @property
    def is_whole(self) -> bool:
        """Whether all the model traffic that the sweep saw was judged."""
        return self.judged and not (self.unchecked or self.unjudged_tests or self.interrupted)

    @property
    def swept(self) -> int:
        rerun = {each.test for each in self.results if each.change}
        listed = {each.test: each.status for each in self.coverage}
        return sum(listed.get(test, "swept") in ("swept", "covered") for test in rerun | listed.keys())

    @property
    def reruns(self) -> int:
        return sum(result.reruns for result in self.results)

    @property
    def fails(self) -> bool:
        return any(map(self.fails_on, self.findings)) or (self.options.strict and not self.is_whole)

    def fails_on(self, finding: Finding) -> bool:
        return not finding.known and (
            self.options.strict or finding.on_named_host or finding.under_a_variation
        )
