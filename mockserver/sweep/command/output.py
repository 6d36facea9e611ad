"""What a command's output says of its run: the errors that it printed, and the assertions that failed."""

import builtins
import linecache
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mockserver.sweep import source
from mockserver.sweep.observations import Error
from mockserver.sweep.places import Line, owner_of, place_in

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_DURATION = re.compile(r"(\d)\.\d+(?= ?m?s\b)")
_ASSERTION = re.compile(
    r"Assertion\w*Error|ERR_ASSERTION|\bexpect\(|^E +assert |^\s*--- FAIL|Snapshot .* mismatch", re.M
)
_RUNNER_TIMEOUT = re.compile(r"[Tt]est timed out (?:in|after) \d+ ?ms|Exceeded timeout of \d+ ?ms")
_NEVER_SETTLED = re.compile(r"Promise resolution is still pending|unsettled top-level await")
_ACTUAL = re.compile(
    r"^(?:E|#)?\s*(?:\+(?! actual| Received| {2}where)|(?:Received[\w ]*|actual):) ?(.*)", re.M
)
_EXPECTED = re.compile(
    r"^(?:E|#)?\s*(?:- (?!Expected|Snapshot)|(?:Expected[\w ]*|Snapshot|expected):) ?(.*)", re.M
)
_CALL = r"(?:new \w+\(\)\.)?\w+(?:\.\w+|\[\w+\])?\([^()]*\)"
_COMPARED = re.compile(rf"\b(?:expect|assert[\w.]*)[ (](?:await )?(?:(\w+)|{_CALL}) ?(?:,|\)\.\w|==)")

_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n((?: .*\n)+)(\S.*)", re.M)
_PYTHON_FRAME = re.compile(r'File "(.+?)", line (\d+)')
_TAP_FAILURE = re.compile(r"^( +)error: (?:\|-\s+)?['\"]?(.*?)['\"]?$((?:\n(?!\1\.\.\.).*)*)", re.M)
_TAP_NAME = re.compile(r"^ +name: '(\w+)'", re.M)
_HEADING = re.compile(
    r"^(?:E |#)?\s*(?:.*?: )??((?:[\w.]*(?:Error|Exception)|panic)\b(?: \[\w+\])?: .*|expect\(.*)$", re.M
)
_FRAME = re.compile(r"((?:file://|[A-Za-z]:)?[^\s():]+\.(?:[cm]?[jt]sx?|py|go|rb|rs)):(\d+)")
_ACCIDENTS = re.compile(
    r"(?:Type|Attribute|Index|Key|Name|UnboundLocal|Reference|ZeroDivision)Error|panic: runtime"
)
_NETWORK = re.compile(r"TypeError: (?:terminated|fetch failed)")  # Node's `fetch` raises these on purpose.
_THROWS = re.compile(r"\b(?:throw|raise)\b|\bnew \w*Error\(")


@dataclass(frozen=True)
class Printed:
    """An error in some output."""

    summary: str
    stack: list[Line]  # The innermost line comes first.

    @property
    def is_the_tests(self) -> bool:
        """Whether it is a test's objection to what the app gave it."""
        owners = [owner_of(line.file) for line in self.stack]
        return bool(_ASSERTION.search(self.summary)) or (owners[:1] == ["test"] and "app" not in owners)

    def as_error(self, *, logged: bool) -> Error:
        return Error(self.summary, place_in(self.stack), self._is_crash(logged), logged)

    def _is_crash(self, logged: bool) -> bool:
        if not _ACCIDENTS.match(self.summary) or _NETWORK.match(self.summary) or not self.stack:
            return False
        ours = (line for line in self.stack if Path(line.file).is_file())
        if (
            (line := next(ours, None))
            and _THROWS.search(linecache.getline(*line))
            and not source.looks_up(line)
        ):
            return False
        kind = getattr(builtins, self.summary.partition(":")[0], None)
        if logged and isinstance(kind, type) and self.stack[-1].file.endswith(".py"):
            return source.only_a_safety_net_catches(self.stack[-1], kind())
        return True


def plain(text: str) -> str:
    """Without colours, and without the decimal points of durations, which differ from run to run."""
    return _DURATION.sub(r"\1", _ESCAPE.sub("", text)).replace("\r\n", "\n")


def errors_in(text: str) -> list[Printed]:
    """In the order printed, so that the cause of a wrapped Python error comes before it."""
    found = [
        Printed(summary, lines_at(_PYTHON_FRAME.findall(frames))[::-1])
        for frames, summary in _TRACEBACK.findall(text)
    ]
    text = _TRACEBACK.sub("", text)
    for _, message, rest in _TAP_FAILURE.findall(text):
        if "stack:" in rest:
            name = named[1] if (named := _TAP_NAME.search(rest)) else "Error"
            found.append(Printed(f"{name}: {message}", lines_at(_FRAME.findall(rest.partition("stack:")[2]))))
    return found + list(_under_headings(_TAP_FAILURE.sub("", text)))


def _under_headings(text: str) -> Iterator[Printed]:
    _, *parts = _HEADING.split(text)
    for summary, rest in zip(parts[::2], parts[1::2], strict=True):
        yield Printed(summary.strip(), lines_at(_FRAME.findall(rest)))


def lines_at(frames: Iterable[tuple[str, str | int]]) -> list[Line]:
    """Each frame has a path or a file URL, and a line number."""
    return [Line(str(Path(_path(file)).absolute()), int(number)) for file, number in frames]


def _path(file: str) -> str:
    return url2pathname(urlsplit(file).path) if file.startswith("file:") else file


def failed_assertion(text: str) -> str:
    """The line on which a test runner reports one, or nothing."""
    lines = [line.strip() for line in text.splitlines() if _ASSERTION.search(line)]
    objections = (each.summary for each in errors_in(text) if each.is_the_tests)
    return next(objections, lines[0] if lines else "")


def compared_values(text: str) -> tuple[str, str]:
    """What failed assertions got, and what they expected. Of a long value, only the lines that differ."""
    return "\n".join(_ACTUAL.findall(text)), "\n".join(_EXPECTED.findall(text))


def compares_whole_result(text: str) -> bool:
    """Whether the first failed assertion has all that the app returned, as in `expect(await ask())`.

    One that has a part, as in `expect(reply.text)`, says nothing of a flag beside it.
    """
    stacks = (each.stack for each in errors_in(text) if each.is_the_tests)
    line = next((line for stack in stacks for line in stack if owner_of(line.file) == "test"), None)
    if line is None or not (compared := _COMPARED.search(linecache.getline(*line))):
        return False
    earlier = "".join(linecache.getlines(line.file)[: line.number])
    given = re.findall(rf"\b{compared[1]} = (.*)", earlier)[-1:] if compared[1] else []
    return not compared[1] or any(re.fullmatch(rf"(?:await )?{_CALL};?", each) for each in given)


def ran_out_of_time(text: str) -> bool:
    """Whether a test runner gave up on a test."""
    return bool(_RUNNER_TIMEOUT.search(text))


def never_settled(text: str) -> bool:
    """Whether Node had nothing left to do while the app still waited."""
    return bool(_NEVER_SETTLED.search(text))
