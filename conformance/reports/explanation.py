"""A failure or an error in words, as every report gives it."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import UNSET

from conformance.judging import Mismatch
from conformance.results import CaseResult
from conformance.results.tally import Tally

_MAX_MISMATCHES = 6
_MAX_VALUE_CHARACTERS = 1200
COLUMNS = ("pass", "fail", "known", "silent", "unsupported", "error")


def cells(counts: Tally) -> list[int]:
    """A tally in the order of COLUMNS."""
    return [counts.passed, counts.failed, counts.known, counts.silent, counts.unsupported, counts.errors]


def manner_in_words(result: CaseResult) -> str:
    return {"loud": "loud", "silent": "silently wrong", None: result.status}[result.manner]


def show_value(value: Any, indent: int | None = None) -> str:
    return "(absent)" if value is UNSET else json.dumps(value, ensure_ascii=False, indent=indent)


def explanation(result: CaseResult, requirements: Mapping[str, str]) -> Iterator[str]:
    """Lines that may hold any character: each report escapes them for its own medium."""
    yield result.title
    for cited in result.requirements:
        yield f"{cited}: {requirements.get(cited, '')}"
    if result.reason:
        yield f"known: {result.reason}" if result.known else result.reason
    if result.acceptable:
        yield f"acceptable: {' | '.join(result.acceptable)} (nearest: {result.outcome})"
    for mismatch in result.mismatches[:_MAX_MISMATCHES]:
        yield from _difference(mismatch)
    if len(result.mismatches) > _MAX_MISMATCHES:
        yield f"and {len(result.mismatches) - _MAX_MISMATCHES} more differences"
    yield from stderr_lines(result.stderr)
    if result.rerun:
        yield f"rerun: {result.rerun}"


def stderr_lines(stderr: str) -> Iterator[str]:
    if stderr.strip():
        yield "its stderr ends:"
        yield from (f"  | {line}" for line in stderr.strip().splitlines())


def _difference(mismatch: Mismatch) -> Iterator[str]:
    yield f"at {mismatch.path}" + (f" ({mismatch.note})" if mismatch.note else "")
    for label, value in (("expected", mismatch.expected), ("actual  ", mismatch.actual)):
        text = show_value(value)
        cut = " ... (whole in --json)" if len(text) > _MAX_VALUE_CHARACTERS else ""
        yield f"  {label}  {text[:_MAX_VALUE_CHARACTERS]}{cut}"
