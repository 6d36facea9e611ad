"""The known-failures file: failures that are accepted for now, with their causes and how each one fails."""

import re
from collections.abc import Collection, KeysView
from pathlib import Path
from typing import Any, Literal

import msgspec
import yaml
from msgspec import UNSET
from msgspec.structs import replace

from conformance.corpus.lint import pattern_mistakes
from conformance.corpus.patterns import matches
from conformance.protocol.base import Shape
from conformance.results.model import CaseResult, Results
from conformance.versioned import convert_versioned
from mockserver.documents import read_document

Pin = dict[str, Any]
_PINNED_CHARACTERS = 60
_FRESH_ID = re.compile(r"(?<=[a-z]_)[A-Za-z0-9]{20,}")


class Defect(Shape, kw_only=True, omit_defaults=True):
    """One cause, and the cases that it fails. `inherited_from` names the adapter of a library underneath,
    whose defect of the same name this is."""

    reason: str
    inherited_from: str = ""
    cases: list[str]


class KnownFailuresFile(Shape, kw_only=True, omit_defaults=True):
    """Cases that are expected to fail: under a named defect, or in `failures` with a reason each.

    A case's pin maps the place of each of its mismatches to a pattern for the value found there.
    """

    version: Literal[1]
    defects: dict[str, Defect] | None = None
    failures: dict[str, str | None] | None = None
    pins: dict[str, Pin] | None = None


class Known(msgspec.Struct):
    """The same, with nothing left out."""

    defects: dict[str, Defect] = {}
    failures: dict[str, str] = {}
    pins: dict[str, Pin] = {}

    @property
    def reasons(self) -> dict[str, str]:
        """By case id."""
        return self.failures | {case: each.reason for each in self.defects.values() for case in each.cases}

    def keys(self) -> KeysView[str]:
        return self.reasons.keys()

    def without(self, case_ids: Collection[str]) -> "Known":
        defects = {
            name: replace(defect, cases=kept)
            for name, defect in self.defects.items()
            if (kept := [case for case in defect.cases if case not in case_ids])
        }
        failures = {case: reason for case, reason in self.failures.items() if case not in case_ids}
        return Known(
            defects, failures, {case: pin for case, pin in self.pins.items() if case not in case_ids}
        )

    def __or__(self, later: "Known") -> "Known":
        earlier = self.without(later.reasons)
        defects = earlier.defects | later.defects
        for name in earlier.defects.keys() & later.defects.keys():
            defects[name] = replace(defects[name], cases=earlier.defects[name].cases + defects[name].cases)
        return Known(defects, earlier.failures | later.failures, earlier.pins | later.pins)


def read_known_failures(path: Path) -> Known:
    document = read_document(path)
    file = convert_versioned(document, KnownFailuresFile)
    failures = {case_id: reason or "" for case_id, reason in (file.failures or {}).items()}
    known, listed = Known(file.defects or {}, failures, file.pins or {}), set(failures)
    for name, defect in known.defects.items():
        for index, case_id in enumerate(defect.cases):
            if case_id in listed:
                raise document.error(("defects", name, "cases", index), f"{case_id} is listed twice")
            listed.add(case_id)
    for case_id, pin in known.pins.items():
        if case_id not in listed:
            raise document.error(("pins", case_id), "this case is in neither `defects` nor `failures`")
        for place, message in pattern_mistakes(pin):
            raise document.error(("pins", case_id, *place), message)
    return known


def known_failures_yaml(known: Known) -> str:
    def section(name: str, value: Any, flow: bool | None) -> str:
        content = {name: msgspec.to_builtins(value)}
        return yaml.safe_dump(
            content, sort_keys=False, allow_unicode=True, width=110, default_flow_style=flow
        )

    parts = ["version: 1\n"]
    if known.defects:
        parts.append(section("defects", known.defects, False))
    if known.failures or not known.defects:
        parts.append(section("failures", dict(sorted(known.failures.items())), False))
    if known.pins:
        parts.append(section("pins", dict(sorted(known.pins.items())), None))
    return "".join(parts)


def mark_known(result: CaseResult, known: Known) -> None:
    """Only a failure can be known: an `error` measured nothing, so it always fails the run."""
    reason = known.reasons.get(result.id) if result.status == "fail" else None
    if reason is None:
        return
    if _fails_otherwise(result, known):
        result.reason = f"listed as a known failure, but it now fails in another way. It was: {reason}"
        return
    result.known, result.reason = True, reason
    for name, defect in known.defects.items():
        if result.id in defect.cases:
            result.defect, result.inherited_from = name, defect.inherited_from


def stale(known: Known, run: Results, existing_ids: Collection[str]) -> dict[str, str]:
    listed = known.reasons
    gone = {case_id: "no longer exists" for case_id in listed if case_id not in existing_ids}
    return gone | {case.id: "now passes" for case in run.cases if case.status == "pass" and case.id in listed}


def brought_up_to_date(known: Known, run: Results, existing_ids: Collection[str]) -> Known:
    """Adds and pins the run's failures, and drops what is stale. Cases that did not run are kept, and so
    are reasons, except of a case that now fails in another way."""
    failed = [case for case in run.cases if case.status == "fail"]
    changed = [case.id for case in failed if _fails_otherwise(case, known)]
    kept = known.without([*stale(known, run, existing_ids), *changed])
    listed = kept.reasons
    new = {case.id: _first_difference(case) for case in failed if case.id not in listed and not case.advice}
    pins = {case.id: _pin(case) for case in failed if case.id in listed or case.id in new}
    return Known(kept.defects, kept.failures | new, pins | kept.pins)


def _found(result: CaseResult) -> dict[str, Any]:
    return {mismatch.path: mismatch.actual for mismatch in reversed(result.mismatches)}


def _fails_otherwise(result: CaseResult, known: Known) -> bool:
    pin, found = known.pins.get(result.id), _found(result)
    if pin is None:
        return False
    return pin.keys() != found.keys() or not all(matches(pin[path], found[path]) for path in pin)


def _pin(result: CaseResult) -> Pin:
    return {path: _outline(actual) for path, actual in sorted(_found(result).items())}


def _outline(actual: Any) -> Any:
    """A pattern for the value, less what changes from run to run, such as most of an error's wording."""
    match actual:
        case {"kind": kind, "message": str(message)}:
            name = message.partition(":")[0]
            outline = {"kind": kind} | {key: actual[key] for key in ("status", "crash") if actual.get(key)}
            return outline | ({"message": {"$contains": name}} if name.isidentifier() else {})
        case list() if actual:
            return {"$length": len(actual)}
        case dict():
            return {}
        case str() if _FRESH_ID.search(actual):
            return {"$contains": [part[:_PINNED_CHARACTERS] for part in _FRESH_ID.split(actual)[:2] if part]}
        case str() if len(actual) > _PINNED_CHARACTERS:
            return {"$contains": actual[:_PINNED_CHARACTERS]}
    return None if actual is UNSET else actual


def _first_difference(result: CaseResult) -> str:
    return f"{result.manner_in_words.capitalize()}; differs at {result.mismatches[0].path}."
