"""Failures grouped by cause. One defect often fails several cases, so defects are what is counted."""

from collections.abc import Iterable
from dataclasses import dataclass

from conformance.judging.verdict import Manner
from conformance.results.model import CaseResult

_WORST_FIRST: tuple[Manner, ...] = ("silent", "crash", "loud")


@dataclass(frozen=True)
class FoundDefect:
    cases: list[CaseResult]

    @property
    def name(self) -> str:
        """Empty where the known-failures file gives the defect none."""
        return self.cases[0].defect

    @property
    def reason(self) -> str:
        return self.cases[0].reason

    @property
    def inherited_from(self) -> str:
        return self.cases[0].inherited_from

    @property
    def manner(self) -> Manner:
        """That of its worst failure."""
        return _WORST_FIRST[self.rank]

    @property
    def rank(self) -> int:
        """0 is the worst."""
        return min(_WORST_FIRST.index(case.manner or "loud") for case in self.cases)


def defects_in(results: Iterable[CaseResult]) -> list[FoundDefect]:
    """The known failures by their defect, or else by their reason, worst first. Advice is left out."""
    groups: dict[str, list[CaseResult]] = {}
    for result in results:
        if result.known and not result.advice:
            groups.setdefault(result.defect or result.reason or result.id, []).append(result)
    return sorted(map(FoundDefect, groups.values()), key=lambda defect: (defect.rank, -len(defect.cases)))
