"""The known-failures file: failures that are accepted for now, each with its reason."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

import yaml

from conformance.protocol.base import Shape
from conformance.results.model import CaseResult, Results
from conformance.versioned import FORMAT_VERSION, convert_versioned
from mockserver.documents import read_document

Known = dict[str, str]


class KnownFailuresFile(Shape, kw_only=True):
    """Case ids that are expected to fail, each with its reason."""

    version: Literal[1]
    failures: dict[str, str | None] | None = None


def read_known_failures(path: Path) -> Known:
    listed = convert_versioned(read_document(path), KnownFailuresFile).failures or {}
    return {case_id: reason or "" for case_id, reason in listed.items()}


def known_failures_yaml(known: Known) -> str:
    content = {"version": FORMAT_VERSION, "failures": dict(sorted(known.items()))}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110)


def mark_known(result: CaseResult, known: Known) -> None:
    """Only a failure can be known: an `error` measured nothing, so it always fails the run."""
    if result.status == "fail" and result.id in known:
        result.known, result.reason = True, known[result.id]


def stale(known: Known, run: Results, existing_ids: Collection[str]) -> dict[str, str]:
    gone = {case_id: "no longer exists" for case_id in known if case_id not in existing_ids}
    return gone | {case.id: "now passes" for case in run.cases if case.status == "pass" and case.id in known}


def brought_up_to_date(known: Known, run: Results, existing_ids: Collection[str]) -> Known:
    """Adds the run's failures and drops what is stale. Reasons, and cases that did not run, are kept."""
    outdated = stale(known, run, existing_ids)
    new = {case.id: _first_difference(case) for case in run.cases if case.status == "fail"}
    return new | {case_id: reason for case_id, reason in known.items() if case_id not in outdated}


def _first_difference(result: CaseResult) -> str:
    manner = "Loud" if result.manner == "loud" else "Silently wrong"
    return f"{manner}; differs at {result.mismatches[0].path}."
