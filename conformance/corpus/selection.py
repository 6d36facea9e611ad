"""Choose cases by suite, id pattern and shard."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from conformance.corpus.case import Case, suite_of
from conformance.corpus.loading import Corpus
from conformance.errors import NothingMeasured, unknown


def select(corpus: Corpus, suites: Sequence[str] = (), globs: Sequence[str] = ()) -> list[Case]:
    """With no filter: the user's own cases, or else all. A filter that finds nothing is an error."""
    cases = corpus.cases
    if not suites and not globs:
        return [case for case in cases if case.id in corpus.own_ids] or cases
    known_suites = sorted({suite_of(case.id) for case in cases})
    for suite in suites:
        if suite not in known_suites:
            raise NothingMeasured(f"unknown suite {suite!r}; there are {', '.join(known_suites)}")
    cases = [case for case in cases if not suites or suite_of(case.id) in suites]
    for glob in globs:
        if not any(_named_by(glob, case) for case in cases):
            raise NothingMeasured("nothing selected: " + unknown("case", glob, [case.id for case in cases]))
    return [case for case in cases if not globs or any(_named_by(glob, case) for glob in globs)]


def _named_by(glob: str, case: Case) -> bool:
    return fnmatchcase(case.id, glob) or glob in case.requirements


def shard_of(cases: list[Case], index: int, count: int) -> list[Case]:
    """Shards count from 1. Dealing the cases out in turn spreads the slow topics evenly."""
    if index > len(cases):
        raise NothingMeasured(f"nothing selected: shard {index}/{count} of {len(cases)} cases is empty")
    return cases[index - 1 :: count]
