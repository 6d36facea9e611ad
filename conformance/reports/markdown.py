"""A Markdown summary, sized for a CI job's summary page."""

import re
from collections.abc import Iterator, Sequence

from conformance.reports.explanation import COLUMNS, cells, explanation, run_notes
from conformance.results import Results
from conformance.results.files import missing_shards
from conformance.results.tally import Tally, by_level, by_topic, tally
from mockserver.terminal import printable

_MAX_EXPLAINED = 50


def markdown_summary(runs: Sequence[Results]) -> str:
    return "\n".join(line for run in runs for line in _run_lines(run))


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~#!@$]|:(?=//))", r"\\\1", printable(" ".join(text.split())))


def _run_lines(run: Results) -> Iterator[str]:
    yield f"## {_escaped(run.implementation.label)}\n\n{tally(run.cases)}.\n"
    if incomplete := missing_shards(run):
        yield f"{_escaped(incomplete)}\n"
    yield from (f"{_escaped(note)}\n" for note in run_notes(run))
    yield from _table("Level", by_level(run.cases))
    yield from _table("Topic", by_topic(run.cases))
    for case_id, fate in run.stale_known_failures.items():
        yield f"**Stale known failure:** {_escaped(case_id)} {_escaped(fate)}.\n"
    new = [result for result in run.cases if result.fails_the_run]
    for result in new[:_MAX_EXPLAINED]:
        yield f"### {_escaped(result.id)}: {result.manner_in_words}\n"
        # Indented, not fenced: no reported text can end such a block.
        text = printable("\n".join(explanation(result, run.requirements)))
        yield from (f"    {line}" for line in text.split("\n"))
        yield ""
    if len(new) > _MAX_EXPLAINED:
        yield f"And {len(new) - _MAX_EXPLAINED} more, which the results file and the HTML report hold.\n"


def _table(heading: str, rows: dict[str, Tally]) -> Iterator[str]:
    yield f"| {heading} | {' | '.join(COLUMNS)} |"
    yield "|---|" + "--:|" * len(COLUMNS)
    for name, counts in rows.items():
        yield f"| {_escaped(name)} | {' | '.join(map(str, cells(counts)))} |"
    yield ""
