"""What a command writes."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from mockserver.sweep.values import Value, Values

_KEPT_BYTES = 1 << 20
_ENTRIES = 5000
_NOT_THE_APPS = ("__pycache__", "node_modules", "site-packages")


class Folder:
    """The files that a command writes under its working folder."""

    def __init__(self) -> None:
        self._before: dict[Path, bytes] = {}
        self._rewritten: set[Path] = set()

    def written_since(self, nanoseconds: int) -> Values:
        files = {}
        for entry in islice(_entries(), _ENTRIES):
            with suppress(OSError):
                if entry.stat().st_mtime_ns > nanoseconds and (data := _read(Path(entry), 0)) is not None:
                    files[Path(entry)] = self._new_part(Path(entry), data)
        return [Value(path.suffix, data.decode(errors="replace")) for path, data in files.items()]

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
