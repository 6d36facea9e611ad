"""Read, merge and write results files."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from conformance.errors import NothingMeasured
from conformance.results.model import Results
from conformance.versioned import FORMAT_VERSION, newer_format


class _Versioned(msgspec.Struct):
    version: int = FORMAT_VERSION


def read_results(path: Path) -> Results:
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).version
        if version > FORMAT_VERSION:
            raise NothingMeasured(f"{path}: {newer_format(version)}")
        return msgspec.json.decode(text, type=Results)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise NothingMeasured(f"{path} is not a results file written by `run --json`: {error}") from error


def to_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n"


def merge(runs: Iterable[Results]) -> list[Results]:
    """Join an implementation's runs that share no case. Runs that overlap stay apart, to be compared."""
    merged: list[Results] = []
    for run in runs:
        ids = {case.id for case in run.cases}
        for index, earlier in enumerate(merged):
            if earlier.implementation == run.implementation and ids.isdisjoint(c.id for c in earlier.cases):
                merged[index] = _joined(earlier, run)
                break
        else:
            merged.append(run)
    return merged


def _joined(first: Results, second: Results) -> Results:
    return Results(
        implementation=first.implementation,
        date=max(first.date, second.date),
        shards=sorted(first.shards + second.shards),
        requirements=first.requirements | second.requirements,
        topics=first.topics | second.topics,
        stale_known_failures=first.stale_known_failures | second.stale_known_failures,
        cases=sorted(first.cases + second.cases, key=lambda case: case.id),
    )


def missing_shards(run: Results) -> str | None:
    """A sentence, if the run holds only some parts of a sharded run."""
    count = run.shards[0].partition("/")[2] if run.shards else "0"
    if count == str(len(run.shards)):
        return None
    return f"Incomplete: only shard {', '.join(run.shards)} is here."
