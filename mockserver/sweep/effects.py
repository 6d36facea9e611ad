"""What a run leaves beside its output: logs, files and SQL. An app may report damage in any of them."""

import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any, ClassVar

from mockserver.sweep.places import owner_of
from mockserver.sweep.runs import CARRIED, UNREAD, Seen

_KEPT_BYTES = 1 << 20
_ENTRIES = 5000
_NOT_THE_APPS = ("__pycache__", "node_modules", "site-packages")


class Effects:
    """Those of a rerun in this process. Watching changes nothing, not even a logger's level."""

    current: ClassVar["Effects | None"] = None

    def __init__(self) -> None:
        self._logs: dict[str, list[str]] = {"logged": [], f"{CARRIED}logged": []}
        self._statements: list[str] = []
        self._starts: dict[Path, int] = {}  # each written file, and where this run's part of it begins
        self._files: dict[Path, bytes] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        _hook_files()
        is_enabled = logging.Logger.isEnabledFor

        def asked(logger: logging.Logger, level: int) -> bool:
            self._note_log(sys._getframe(1), level)
            return is_enabled(logger, level)

        logging.Logger.isEnabledFor, Effects.current = asked, self  # type: ignore[method-assign, assignment]
        try:
            yield
        finally:
            logging.Logger.isEnabledFor, Effects.current = is_enabled, None  # type: ignore[method-assign]

    def read_files(self) -> None:
        """After each phase of a test, since its teardown may remove them."""
        for path, start in list(self._starts.items()):
            if (data := _read(path, start)) is not None:
                self._files[path] = data

    @property
    def seen(self) -> Seen:
        logs = {key: "\n".join(lines) for key, lines in self._logs.items()}
        return logs | _stored(self._files, self._statements)

    def _note_log(self, frame: FrameType | None, level: int) -> None:
        """Each logging call first asks whether its level is on, so its frame has the message."""
        call = None
        while frame and frame.f_globals.get("__name__") == "logging":
            call, frame = frame if "msg" in frame.f_code.co_varnames else call, frame.f_back
        if not call or not frame or (owner := owner_of(frame.f_code.co_filename)) == "plumbing":
            return
        given = call.f_locals
        with suppress(Exception):
            text = logging.LogRecord("", level, "", 0, given["msg"], given["args"], None).getMessage()
            dump = owner == "library" and level < logging.INFO  # frameworks log whole replies there
            self._logs[f"{CARRIED * dump}logged"].append(f"{level} {text} {given['kwargs'].get('extra', '')}")

    def _note_file(self, name: Any, appending: bool) -> None:
        if isinstance(name, int):
            return
        with suppress(OSError, ValueError):
            path = Path(os.fsdecode(name)).absolute()
            if "__pycache__" not in path.parts and path not in self._starts:
                self._starts[path] = path.stat().st_size if appending and path.exists() else 0


@cache
def _hook_files() -> None:
    """Once, since an audit hook cannot be removed."""

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and Effects.current and args[2] & (os.O_WRONLY | os.O_RDWR):
            Effects.current._note_file(args[0], bool(args[2] & os.O_APPEND))
        elif event == "os.rename" and Effects.current:
            Effects.current._note_file(args[1], False)

    sys.addaudithook(audit)


def trace_sqlite(patch: Callable[[Any, str, Any], None]) -> None:
    """Before the tests are collected, since an app may connect as it is imported."""
    try:
        import sqlite3
    except ImportError:  # Python can be built without it
        return
    connect = sqlite3.connect

    def note(statement: str) -> None:
        if Effects.current:
            Effects.current._statements.append(statement)

    @wraps(connect)
    def traced(*args: Any, **kwargs: Any) -> Any:
        connection = connect(*args, **kwargs)
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("coverage"):
            connection.set_trace_callback(note)
        return connection

    for module in (sqlite3, sqlite3.dbapi2):
        patch(module, "connect", traced)


class Folder:
    """The files that a command writes under its working folder."""

    def __init__(self) -> None:
        self._before: dict[Path, bytes] = {}
        self._rewritten: set[Path] = set()

    def written_since(self, nanoseconds: int) -> Seen:
        files = {}
        for entry in islice(_entries(), _ENTRIES):
            with suppress(OSError):
                if entry.stat().st_mtime_ns > nanoseconds and (data := _read(Path(entry), 0)) is not None:
                    files[Path(entry)] = self._new_part(Path(entry), data)
        return _stored(files, [])

    def _new_part(self, path: Path, data: bytes) -> bytes:
        """A file that has only ever grown is a log."""
        before, self._before[path] = self._before.get(path, b""), data
        if data == before or not data.startswith(before):
            self._rewritten.add(path)
        return data if path in self._rewritten else data[len(before) :]


def _entries() -> Iterator[os.DirEntry[str]]:
    """The nearest first."""
    folders = deque(["."])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                yield entry
                skipped = entry.name.startswith(".") or entry.name in _NOT_THE_APPS
                if not skipped and entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def _read(path: Path, start: int) -> bytes | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                file.seek(start)
                return file.read(_KEPT_BYTES)
    return None


def _stored(files: dict[Path, bytes], statements: list[str]) -> Seen:
    """Without the folders, which are often made anew for each run."""
    texts, seen = list(statements), {}
    for path, data in files.items():
        if b"\0" in data or len(data) == _KEPT_BYTES:
            seen[UNREAD] = path.name
        else:
            texts.append(f"{path.name} {data.decode(errors='replace')}")
    copies = [text for text in texts if "finish_reason" in text or "incomplete_details" in text]
    own = [text for text in texts if text not in copies]
    return seen | {"stored": "\n".join(own), f"{CARRIED}stored": "\n".join(copies)}
