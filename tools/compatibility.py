"""The compatibility page, from the results of the bundled adapters."""

import re
from collections.abc import Iterable, Sequence

from conformance.adapters.registry import ADAPTERS
from conformance.results import CaseResult, Results
from conformance.results.defects import FoundDefect, defects_in
from conformance.results.tally import tally

_MANNERS = ("silent", "crash", "loud")

_OPENING = """\
# Compatibility

The defects that the {cases} cases of the `portable` suite find in {count} implementations, worst first.
A defect is one cause, however many cases it fails. Measured on {date} by `make matrix`.

{table}
| Column | Counts |
|---|---|
| Silent | Defects that lose, corrupt or hide something while reporting success. |
| Crash | Defects that end in an accident, such as an `IndexError` or a bare assertion. |
| Loud | Defects that raise a deliberate error on traffic that should have worked. |
| Inherited | Defects of a library underneath. Each is counted once, in that library's row. |
| Cases passed | Of those that need no feature that the implementation lacks. |
| Advice followed | [Cases](#advice) that rest on opinion, or on traffic that no known host sends. |

Read the figures with these limits in mind:

- The runner decides each pass and failure. The cases, and the grouping and wording of the defects, are
  model-labelled, and no project's maintainers have reviewed them.
- The traffic is scripted, much of it after public bug reports. It is not recorded from live hosts.
- Each implementation runs through its usual API, with a custom base URL. Its section lists every other
  setting that is not the default. Where we know that another setting mends a defect, the defect says so.
- A `dialect` defect shows only with other hosts, for which the project may have another connector.
  A `contract` defect shows on traffic that the API allows, and a `fault` defect when something goes wrong.
- An implementation with more features meets more cases, so the order is no ranking of quality.
- The reference was written alongside the suite, so its row is not independent evidence.
"""

_CLOSING = """\
## Trying one yourself

```sh
chat-conformance show portable/arguments/cut-in-a-text-streamed
chat-conformance run --adapter langchain --case portable/arguments/cut-in-a-text-streamed
```

The second command says what to install. `make matrix` also writes `build/matrix/report.html`, with the HTTP
exchange of every failure. If you think that a verdict is wrong, look first at the adapter, in
`conformance/adapters/frameworks/`, and see [Writing an adapter](adapters.md).
"""


def date_of(page: str) -> str:
    found = re.search(r"Measured on (\S+)", page)
    return found[1] if found else ""


def compatibility_page(runs: Sequence[Results], date: str) -> str:
    runs = sorted(runs, key=_own_counts, reverse=True)
    sections = [
        _OPENING.format(count=len(runs), cases=len(runs[0].cases), date=date, table=_overview(runs)),
        *(_section(run, runs) for run in runs),
        _advice(runs),
        _CLOSING,
    ]
    return "\n".join(sections)


def _own(run: Results) -> list[FoundDefect]:
    return [defect for defect in defects_in(run.cases) if not defect.inherited_from]


def _inherited(run: Results) -> list[FoundDefect]:
    return [defect for defect in defects_in(run.cases) if defect.inherited_from]


def _own_counts(run: Results) -> list[int]:
    manners: list[str] = [defect.manner for defect in _own(run)]
    return [manners.count(manner) for manner in _MANNERS]


def _overview(runs: Sequence[Results]) -> str:
    rows = []
    for run in runs:
        total = tally(run.cases)
        defects = [*_own_counts(run), len(_inherited(run))]
        advice = f"{total.advice_followed}/{total.advice_followed + total.advice_ignored}"
        name = _link(run.implementation.name)
        rows.append(
            [name, run.implementation.version, *map(str, defects), f"{total.passed}/{total.run}", advice]
        )
    counted = [*map(str.title, _MANNERS), "Inherited", "Cases passed", "Advice followed"]
    return _table(["Implementation", "Version", *counted], rows)


def _section(run: Results, runs: Sequence[Results]) -> str:
    adapter = ADAPTERS[run.implementation.name]
    packages = ", ".join(f"{name} {version}" for name, version in adapter.packages.items())
    parts = [
        f"## {adapter.title}\n",
        f"`--adapter {adapter.name}`{f', with {packages}' if packages else ''}.",
    ]
    settings = [f"`{setting}` ({why})" for setting, why in run.implementation.settings.items()]
    parts.append(f"Settings that are not the default: {'; '.join(settings) or 'none'}.\n")
    rows = [
        [
            "**silent**" if defect.manner == "silent" else defect.manner,
            ", ".join(sorted({case.level for case in defect.cases})),
            defect.reason + _heirs(adapter.name, defect, runs),
            _names(defect.cases),
        ]
        for defect in _own(run)
    ]
    parts.append(
        _table(["Manner", "Traffic", "Defect", "Cases"], rows) if rows else "No defects of its own.\n"
    )
    for source in sorted({defect.inherited_from for defect in _inherited(run)}):
        cases = [case for case in run.cases if case.inherited_from == source and not case.advice]
        parts.append(f"Through defects of the {_link(source)}, it also fails {_names(cases)}.\n")
    return "\n".join(parts)


def _heirs(source: str, defect: FoundDefect, runs: Sequence[Results]) -> str:
    heirs = [
        _title(run.implementation.name)
        for run in runs
        if any((each.inherited_from, each.name) == (source, defect.name) for each in _inherited(run))
    ]
    return f" Inherited by {', '.join(heirs)}." if heirs else ""


def _advice(runs: Sequence[Results]) -> str:
    ignored: dict[str, tuple[list[CaseResult], dict[str, None]]] = {}
    for run in runs:
        for case in run.cases:
            if case.advice and case.status == "fail":
                cases, titles = ignored.setdefault(case.advice, ([], {}))
                cases.append(case)
                titles[_title(run.implementation.name)] = None
    rows = sorted([_names(cases), why, ", ".join(titles)] for why, (cases, titles) in ignored.items())
    return "## Advice\n\n" + _table(["Cases", "Why this is only advice", "Not always followed by"], rows)


def _names(cases: Iterable[CaseResult]) -> str:
    """The ids without their suite. A case that fails both plain and streamed is named once."""
    names = {case.id.partition("/")[2] for case in cases}
    shown = [name for name in sorted(names) if name.removesuffix("-streamed") not in names - {name}]
    return ", ".join(f"`{name}`" for name in shown)


def _title(name: str) -> str:
    return ADAPTERS[name].title


def _link(name: str) -> str:
    anchor = re.sub(r"[^\w -]", "", _title(name).lower()).replace(" ", "-")
    return f"[{_title(name)}](#{anchor})"


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [
        " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) for row in [header, *rows]
    ]
    lines.insert(1, " | ".join(["---"] * len(header)))
    return "".join(f"| {line} |\n" for line in lines)
