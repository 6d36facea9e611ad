"""Counts of results, by topic and by level. Only `pass` is ever counted as passing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from conformance.corpus.case import suite_of, topic_of
from conformance.results.model import CaseResult


@dataclass
class Tally:
    """`known`, `silent` and `crashed` are parts of `failed`. Advice is part of neither that nor `passed`."""

    passed: int = 0
    failed: int = 0
    known: int = 0
    silent: int = 0
    unsupported: int = 0
    errors: int = 0
    crashed: int = 0
    advice_followed: int = 0
    advice_ignored: int = 0

    @property
    def run(self) -> int:
        return self.passed + self.failed + self.errors

    def __str__(self) -> str:
        known = f" ({self.known} known)" if self.known else ""
        errors = f"{self.errors} error{'' if self.errors == 1 else 's'}"
        counts = (
            f"{self.passed} passed, {self.failed} failed{known}, {self.unsupported} unsupported, {errors}"
        )
        advice = self.advice_followed + self.advice_ignored
        return f"{counts}; advice followed in {self.advice_followed} of {advice}" if advice else counts


def tally(results: Iterable[CaseResult]) -> Tally:
    counts = Tally()
    for result in results:
        if result.advice and result.status in ("pass", "fail"):
            counts.advice_followed += result.status == "pass"
            counts.advice_ignored += result.status == "fail"
            continue
        counts.crashed += result.manner == "crash"
        counts.passed += result.status == "pass"
        counts.failed += result.status == "fail"
        counts.known += result.known
        counts.silent += result.manner == "silent"
        counts.unsupported += result.status == "unsupported"
        counts.errors += result.status == "error"
    return counts


def _grouped(results: Iterable[CaseResult], key: Callable[[CaseResult], str]) -> dict[str, Tally]:
    groups: dict[str, list[CaseResult]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return {name: tally(groups[name]) for name in sorted(groups)}


def by_topic(results: Iterable[CaseResult]) -> dict[str, Tally]:
    return _grouped(results, lambda result: topic_of(result.id))


def by_level(results: Iterable[CaseResult]) -> dict[str, Tally]:
    return _grouped(results, lambda result: f"{suite_of(result.id)}: {result.level}")
