"""The JSON that a sweep writes. A project can keep it as its list of known findings."""

from typing import Literal

from msgspec import Struct

from mockserver.sweep.findings import BugVerdict, Status


class KnownFinding(Struct, kw_only=True):
    """The keys by which a finding is known again."""

    verdict: BugVerdict
    changes: list[str]
    place: str | None = None
    tests: list[str] = []
    code: str | None = None
    kind: str | None = None


class KnownFile(Struct, kw_only=True):
    version: Literal[1] = 1
    findings: list[KnownFinding]


class FindingEntry(Struct, kw_only=True):
    """One bug.

    `changes` names the variations and faults that show it, and is empty for a refused request. `place` is
    `path:line`, from the project's root, and `code` is that line. `kind` names the exception, or the check
    that refuses the request. `fails` says whether it fails the run, and `script` is the path of a script that
    reproduces it.
    """

    verdict: BugVerdict
    changes: list[str]
    place: str | None
    tests: list[str]
    code: str | None
    kind: str | None
    title: str
    reason: str
    fix: str
    on_named_host: bool
    known: bool
    fails: bool
    rerun: str
    script: str | None


class UncheckedEntry(Struct):
    """A rerun that could not be judged."""

    test: str
    change: str | None
    reason: str


class CoverageEntry(Struct):
    """What the sweep did with a test."""

    test: str
    status: Status
    detail: str


class ReportFile(Struct, kw_only=True):
    """The report of a sweep.

    `swept` counts the tests that were rerun, and those that another test stood for. `mended` lists the known
    findings that were tried again and are gone.
    """

    version: Literal[1]
    swept: int
    findings: list[FindingEntry]
    mended: list[KnownFinding]
    unchecked: list[UncheckedEntry]
    coverage: list[CoverageEntry]
    reruns: int
    interrupted: bool
    fails: bool
