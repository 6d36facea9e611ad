"""Read, merge and write results files."""

from collections import Counter
from collections.abc import Iterable
from operator import eq
from pathlib import Path

import msgspec
from msgspec.structs import replace

from conformance.errors import NothingMeasured
from conformance.results.model import Results
from conformance.versioned import FORMAT_VERSION, newer_format
from mockserver.documents import DocumentError
from mockserver.documents.text import decode_text


class _Versioned(msgspec.Struct):
    version: int = FORMAT_VERSION


def read_results(path: Path) -> Results:
    try:
        text = decode_text(path.read_bytes())
        version = msgspec.json.decode(text, type=_Versioned).version
        if version > FORMAT_VERSION:
            raise NothingMeasured(f"{path}: {newer_format(version)}")
        return msgspec.json.decode(text, type=Results)
    except (msgspec.DecodeError, DocumentError, RecursionError) as error:
        raise NothingMeasured(f"{path} is not a results file written by `run --json`: {error}") from error


def to_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n"


def merge(runs: Iterable[Results]) -> list[Results]:
    """Join an implementation's runs that share no case, and put each rerun of some cases into its run.

    Other runs that overlap stay apart, to be compared.
    """
    merged: dict[int, Results] = {}  # by the place at which the first of its files was named
    for place, run in sorted(enumerate(runs), key=lambda each: -len(each[1].cases)):
        alike = [at for at, earlier in merged.items() if _is_same_implementation(earlier, run)]
        rerun_of = [at for at in alike if not run.shards and _ids(run) < _ids(merged[at])]
        disjoint = [at for at in alike if _ids(run).isdisjoint(_ids(merged[at]))]
        if rerun_of or disjoint:
            at = max(rerun_of, key=lambda at: merged[at].date) if rerun_of else disjoint[0]
            merged[min(at, place)] = _joined(merged.pop(at), run)
        else:
            merged[place] = run
    return [merged[place] for place in sorted(merged)]


def _ids(run: Results) -> set[str]:
    return {case.id for case in run.cases}


def _is_same_implementation(first: Results, second: Results) -> bool:
    """Its settings may differ from one suite to another, but not within one."""
    ours, theirs = first.settings_of_suites, second.settings_of_suites
    identities = (replace(run.implementation, settings={}) for run in (first, second))
    return eq(*identities) and all(ours[suite] == theirs[suite] for suite in ours.keys() & theirs.keys())


def _joined(first: Results, second: Results) -> Results:
    """A case that both have gets the newer result."""
    older, newer = sorted((first, second), key=lambda run: run.date)
    cases = {case.id: case for case in older.cases + newer.cases}
    stale = {name: fate for name, fate in older.stale_known_failures.items() if name not in _ids(newer)}
    ours, theirs = older.shards_of_selections, newer.shards_of_selections
    return Results(
        implementation=replace(
            newer.implementation, settings=older.implementation.settings | newer.implementation.settings
        ),
        date=newer.date,
        shards=sorted(older.shards + newer.shards),
        selections={name: sorted(ours.get(name, []) + theirs.get(name, [])) for name in ours | theirs},
        suite_settings=older.settings_of_suites | newer.settings_of_suites,
        requirements=older.requirements | newer.requirements,
        topics=older.topics | newer.topics,
        stale_known_failures=stale | newer.stale_known_failures,
        cases=[cases[case_id] for case_id in sorted(cases)],
    )


def missing_shards(run: Results) -> str | None:
    """A sentence, if the run holds only some parts of a sharded selection."""
    selections, sentences = run.shards_of_selections, []
    for name, shards in selections.items():
        for count in sorted({shard.partition("/")[2] for shard in shards}):
            # Older files name no selection, so several may stand under one key, and repeat each part.
            here = Counter(shard for shard in shards if shard.endswith(f"/{count}"))
            most = [shard for shard, times in here.items() if times == max(here.values())]
            if str(len(most)) != count:
                of = f" of {name}" if name and len(selections) > 1 else ""
                sentences.append(f"Incomplete: only shard {', '.join(most)}{of} is here.")
    return " ".join(sentences) or None
