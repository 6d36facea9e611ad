"""The compatibility page, from the results of the bundled adapters."""

import re
from collections.abc import Iterable, Sequence

from conformance.adapters.registry import ADAPTERS
from conformance.results import CaseResult, Results
from conformance.results.tally import tally

LEVELS = ("contract", "dialect", "fault")

_OPENING = """\
# Compatibility

How {count} implementations do on the {cases} cases of the `portable` suite. Measured on {date} by
`make matrix`, which writes this page and `build/matrix/report.html`, with the HTTP exchange of every failure.

| Word | Means |
|---|---|
| contract | The API, or the event-stream standard under it, allows this traffic. |
| dialect | Other hosts that serve this API send this traffic, or traffic like it. |
| fault | The host, the network, the model or a tool has gone wrong. Raising an error usually passes. |
| silent | A failure that was reported as success: something was lost, corrupted or hidden. |
| loud | A failure that raised an error. |
| unsupported | The case needs a feature that the adapter does not declare. It counts neither way. |

Read the figures with these limits in mind:

- The runner decides each pass and failure. The cases, and the explanations of the verdicts below, are
  model-labelled, and no project's maintainers have reviewed them.
- The traffic is scripted, much of it after public bug reports. It is not recorded from live hosts.
- Each framework runs through its agent API, with default settings and a custom base URL. A lower layer or an
  opt-in setting can do better, and the explanation says so where we know of one.
- One defect often fails several cases, and many run both plain and streamed. The counts are no ranking.
- The reference was written alongside the suite, so its score is not independent evidence.
"""

_CLOSING = """\
## Trying one yourself

```sh
pip install ".[langchain]"        # in a clone; each Python adapter has an extra of its own name
chat-conformance show portable/arguments/cut-in-a-text-streamed
chat-conformance run --adapter langchain --case portable/arguments/cut-in-a-text-streamed
```

If you think that a verdict is wrong, the adapter is the first place to look: each is one short file in
`conformance/adapters/frameworks/`. See [Writing an adapter](adapters.md).
"""


def date_of(page: str) -> str:
    found = re.search(r"Measured on (\S+)", page)
    return found[1] if found else ""


def compatibility_page(runs: Sequence[Results], date: str) -> str:
    sections = [
        _OPENING.format(count=len(runs), cases=len(runs[0].cases), date=date),
        "## By level\n\nCases passed, of those run.\n\n" + _levels(runs),
        "## By topic\n\nCases passed, of those run. Silent failures are in brackets.\n\n" + _topics(runs),
        *map(_failures, runs),
        _CLOSING,
    ]
    return "\n".join(sections)


def _levels(runs: Sequence[Results]) -> str:
    rows = []
    for run in runs:
        total = tally(run.cases)
        levels = [tally(case for case in run.cases if case.level == level) for level in LEVELS]
        scores = [f"{counts.passed}/{counts.run}" for counts in levels]
        failures = [total.silent, total.failed - total.silent, total.unsupported]
        rows.append([_title(run), run.implementation.version, *scores, *map(str, failures)])
    return _table(
        ["Implementation", "Version", *map(str.title, LEVELS), "Silent", "Loud", "Unsupported"], rows
    )


def _topics(runs: Sequence[Results]) -> str:
    topics = sorted({_topic(case) for case in runs[0].cases})
    rows = [
        [topic, *(_score(c for c in run.cases if _topic(c) == topic) for run in runs)] for topic in topics
    ]
    return _table(["Topic", *map(_title, runs)], rows)


def _score(cases: Iterable[CaseResult]) -> str:
    counts = tally(cases)
    if not counts.run:
        return "-"
    return f"{counts.passed}/{counts.run}" + (f" **({counts.silent})**" if counts.silent else "")


def _failures(run: Results) -> str:
    adapter = ADAPTERS[run.implementation.name]
    packages = ", ".join(f"{name} {version}" for name, version in adapter.packages.items())
    heading = f"## {adapter.title}\n\n`--adapter {adapter.name}`" + (
        f", with {packages}." if packages else "."
    )
    groups: dict[tuple[bool, str], list[str]] = {}
    for case in sorted(run.cases, key=lambda case: case.id):
        if case.status == "fail":
            groups.setdefault((case.manner == "loud", case.reason), []).append(case.id.partition("/")[2])
    rows = [
        ["loud" if loud else "**silent**", reason, ", ".join(f"`{name}`" for name in names)]
        for (loud, reason), names in sorted(groups.items(), key=lambda group: group[0][0])
    ]
    return f"{heading}\n\n" + (
        _table(["Manner", "What happens", "Cases"], rows) if rows else "No failures.\n"
    )


def _title(run: Results) -> str:
    return ADAPTERS[run.implementation.name].title


def _topic(case: CaseResult) -> str:
    return case.id.split("/")[1]


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [
        " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) for row in [header, *rows]
    ]
    lines.insert(1, " | ".join(["---"] * len(header)))
    return "".join(f"| {line} |\n" for line in lines)
