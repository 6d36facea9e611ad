"""A command as the subject of a sweep."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mockserver.in_process import MockServer, Source
from mockserver.processes import Child, tail
from mockserver.sweep.folder import Folder
from mockserver.sweep.observations import Error, Hang, Observation
from mockserver.sweep.places import Line, place_in
from mockserver.sweep.serving import serving
from mockserver.sweep.traffic import Traffic

_KEPT_BYTES = 1 << 20
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_ASSERTION = re.compile(r"Assertion\w*Error|ERR_ASSERTION|\bexpect\(|^E +assert |^\s*--- FAIL", re.MULTILINE)
_ERROR = re.compile(
    r"^(?:E |#)?\s*((?:[\w.]*(?:Error|Exception)(?: \[\w+\])?|panic)(?:: .*)?)$", re.MULTILINE
)
_ANY_EXCEPTION = re.compile(r"(?:\w+\.)*[A-Z]\w+: .*")
_TAP_ERROR = re.compile(r"^ +error: (?:\|-\s+)?['\"]?(.*?)['\"]?$(?s:.*?)^ +name: '(\w+)'", re.MULTILINE)
_PYTHON_FRAME = re.compile(
    r'File "(.+?)", line (\d+)|^\W*?(/\S+\.py|[\w./\\-]+\.py):(\d+):? (?:in )?\w*', re.M
)
_OTHER_FRAME = re.compile(r"((?:file://|[A-Za-z]:)?[^\s():]+\.(?:[cm]?[jt]sx?|go|rb|rs)):(\d+)")


class Command:
    def __init__(
        self, words: list[str], server: MockServer, source: Callable[[], Source], environment: dict[str, str]
    ) -> None:
        self.name = words[0]
        self._words = words
        self._server = server
        self._source = source
        self._environment = environment
        self._folder = Folder()

    def run(self, traffic: Traffic, seconds: float) -> Observation:
        """Raises OSError."""
        self._server.load(self._source())
        # Files, not pipes: a child that the command leaves behind would hold a pipe open.
        with serving(traffic), tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            environment = self._server.environment | self._environment
            child = Child(self._words, environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
            started = time.time_ns()
            try:
                status = child.status_within(seconds)
            finally:
                child.stop()  # What it leaves behind would take the next run's replies.
            if status is None:
                return Observation(hang=Hang(f"Still running after {seconds:g} s."))
            seen = observed(status, _text(stdout), _text(stderr))
        seen.effects = self._folder.written_since(started)
        return seen


def _text(file: IO[bytes]) -> str:
    return _ESCAPE.sub("", tail(file, _KEPT_BYTES))


def observed(status: int, stdout: str, stderr: str) -> Observation:
    seen, output = Observation(output=stdout, warnings=stderr.splitlines()), f"{stdout}\n{stderr}"
    if status == 0:
        return seen
    last_line = (stderr.strip() or stdout.strip()).rpartition("\n")[2].strip()
    errors = _ERROR.findall(output) or [f"{name}: {text}" for text, name in _TAP_ERROR.findall(output)[:1]]
    if "Traceback (most recent call last):" in stderr and _ANY_EXCEPTION.fullmatch(last_line):
        errors = [last_line]
    error = errors[-1].strip() if errors else f"Exit status {status}: {last_line}".removesuffix(": ")
    seen.failure = error
    if not _ASSERTION.search(output):
        seen.raised = Error(error, place_in(_stack(output)))
    return seen


def _stack(output: str) -> list[Line]:
    """Innermost first. Python prints a stack the other way round."""
    python = [(m[1] or m[3], m[2] or m[4]) for m in _PYTHON_FRAME.finditer(output)]
    found = [*reversed(python), *_OTHER_FRAME.findall(output)]
    paths = (url2pathname(urlsplit(file).path) if file.startswith("file:") else file for file, _ in found)
    return [Line(str(Path(path).absolute()), int(n)) for path, (_, n) in zip(paths, found, strict=True)]
