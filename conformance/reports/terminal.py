"""A run as it goes, and its summary: a progress bar on a terminal, plain lines in a pipe."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from conformance.reports.explanation import COLUMNS, cells, explanation, run_notes
from conformance.results import CaseResult, Results
from conformance.results.tally import Tally, by_level, by_topic, tally
from mockserver.terminal import paint, printable, takes_escapes

_LINE_STYLES = {"  expected": "green", "  actual": "red", "rerun:": "dim"}
_BAR_WIDTH = 20
_CLEAR_LINE = "\r\x1b[K"


def _progress_line(result: CaseResult) -> str:
    marks = {"known": result.known, "advice": result.advice, "AutoGen.Net differs": result.differs}
    return f"{result.status:<11} {result.id}" + "".join(
        f" ({mark})" for mark, holds in marks.items() if holds
    )


def _draw_bar(done: int, total: int, text: str) -> None:
    filled = _BAR_WIDTH * done // max(total, 1)
    line = f"[{'#' * filled:<{_BAR_WIDTH}}] {done}/{total} {text}"
    print(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1], end="", flush=True)


class Terminal:
    def say(self, line: str = "", style: str = "") -> None:
        print(paint(printable(line), style, sys.stdout), flush=True)

    @contextmanager
    def progress(self, total: int, *, quiet: bool) -> Iterator[Callable[[CaseResult], None]]:
        """Gives the function to call with each result."""
        seen: list[CaseResult] = []

        def advance(result: CaseResult) -> None:
            seen.append(result)
            _draw_bar(len(seen), total, str(tally(seen)))

        if quiet:
            yield lambda result: None
        elif not takes_escapes(sys.stdout):
            yield lambda result: self.say(_progress_line(result))
        else:
            _draw_bar(0, total, "starting the adapter")
            try:
                yield advance
            finally:
                print(_CLEAR_LINE, end="", flush=True)

    def summary(self, run: Results, *, explain_known: bool) -> None:
        for result in run.cases:
            new = result.fails_the_run and not result.skipped_after_errors
            if new or (result.status == "fail" and explain_known):
                self.explain(result, run.requirements)
        self.say()
        self.say(run.implementation.label, "bold")
        self._table(by_topic(run.cases), by_level(run.cases))
        not_run = (case for case in run.cases if case.status == "unsupported" or case.skipped_after_errors)
        for (status, reason), count in Counter((case.status, case.reason) for case in not_run).most_common():
            self.say(f"{count} {status}: {reason}", "yellow")
        for case_id, fate in run.stale_known_failures.items():
            self.say(f"{case_id} is listed as a known failure but {fate}: take it off the list", "red")
        for note in run_notes(run):
            self.say(note)
        counts = tally(run.cases)
        self.say(str(counts), "bold red" if run.failed or not counts.run else "bold green")

    def explain(self, result: CaseResult, requirements: Mapping[str, str]) -> None:
        grade = f"{result.level}, {result.manner_in_words}" if result.manner else result.level
        self.say()
        word = "ADVICE" if result.advice and result.status == "fail" else result.status.upper()
        self.say(f"{word} {result.id} ({grade})", "bold red" if result.fails_the_run else "yellow")
        for line in explanation(result, requirements):
            style = next((style for start, style in _LINE_STYLES.items() if line.startswith(start)), "")
            self.say(f"  {line}", style)

    def _table(self, *sections: dict[str, Tally]) -> None:
        width = max(len(name) for section in sections for name in section)
        self.say("  ".join([" " * width, *COLUMNS]), "dim")
        for section in sections:
            for name, counts in section.items():
                row = [str(n or ".").rjust(len(top)) for n, top in zip(cells(counts), COLUMNS, strict=True)]
                bad = counts.errors or counts.failed > counts.known
                self.say("  ".join([name.ljust(width), *row]), "red" if bad else "")
            self.say()
