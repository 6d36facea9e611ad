"""One self-contained HTML page for one or several implementations."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conformance.corpus.case import topic_of
from conformance.reports.explanation import manner_in_words, show_value
from conformance.results import Results
from conformance.results.files import missing_shards
from conformance.results.tally import Tally, by_level, by_topic, tally

_PAGE = Path(__file__).parent / "page"


@dataclass(frozen=True)
class _Column:
    name: str
    run: Results
    total: Tally
    levels: dict[str, Tally]
    topics: dict[str, Tally]
    incomplete: str | None


def _columns(runs: Sequence[Results]) -> list[_Column]:
    seen: Counter[str] = Counter()
    columns = []
    for run in runs:
        name = run.implementation.name
        seen[name] += 1
        unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
        cases = run.cases
        columns.append(
            _Column(unique, run, tally(cases), by_level(cases), by_topic(cases), missing_shards(run))
        )
    return columns


def _measured(tables: list[dict[str, Tally]]) -> list[str]:
    return sorted({name for table in tables for name, counts in table.items() if counts.run})


def html_page(runs: Sequence[Results]) -> str:
    environment = Environment(
        loader=FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        topic=topic_of, manner=manner_in_words, pretty=lambda value: show_value(value, 2)
    )
    script = (_PAGE / "report.js").read_text(encoding="utf-8")
    columns = _columns(runs)
    return environment.get_template("report.html").render(
        columns=columns,
        levels=_measured([column.levels for column in columns]),
        topics=_measured([column.topics for column in columns]),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=(_PAGE / "report.css").read_text(encoding="utf-8"),
    )
