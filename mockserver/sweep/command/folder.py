"""The files that a command writes below its working folder: what they hold, and putting them back."""

import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from mockserver.sweep.values import Value, Values, without_levels

_ENTRIES = 20_000
_COMPARED_BYTES = 1 << 20
_NOT_THE_APPS = ("__pycache__", "node_modules", "site-packages")


class Folder:
    """Someone may be at work in the folder meanwhile, and we cannot tell who wrote a file.

    So only the files that the healthy run wrote are overwritten. One that appears in a rerun is moved aside.
    """

    def __init__(self) -> None:
        self._stamps = _stamps()
        self._copies = tempfile.TemporaryDirectory(prefix="chat-mock-")
        self._healthy: dict[Path, Path] = {}  # from a file to its copy
        self._aside: Path | None = None
        self._left: set[Path] = set()

    def keep(self) -> None:
        """Call it after the healthy run."""
        before, self._stamps = self._stamps, _stamps()
        for number, path in enumerate(_changed(before, self._stamps)):
            with suppress(OSError):
                self._healthy[path] = Path(shutil.copy2(path, Path(self._copies.name, str(number))))

    def restore(self) -> Values:
        """Call it after each rerun. Gives what that wrote."""
        now, written = _stamps(), []
        for path in _changed(self._stamps, now):
            with suppress(OSError):
                written.append(Value(f"file {path.name}", without_levels(self._new_text(path))))
                if path not in self._stamps:
                    self._move_aside(path)
                elif path not in self._healthy:
                    self._left.add(path)
        for path, copy in self._healthy.items():
            if now.get(path) != self._stamps[path]:
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(copy, path)
        self._stamps = _stamps()
        return written

    def close(self) -> list[str]:
        """Gives a line for each thing that the user should know."""
        self._copies.cleanup()
        notes = [f"files that only a rerun made have been moved to {self._aside}"] if self._aside else []
        if left := ", ".join(map(str, sorted(self._left))):
            notes.append(f"these files changed during a rerun, and are left as they are: {left}")
        return notes

    def _new_text(self, path: Path) -> str:
        """Of a log, only what has been added."""
        text, before = _text(path), _text(self._healthy[path]) if path in self._healthy else ""
        return text.removeprefix(before) or text

    def _move_aside(self, path: Path) -> None:
        self._aside = self._aside or Path(tempfile.mkdtemp(prefix="chat-mock-reruns-"))
        places = (self._aside / str(number) / path for number in range(1, 1 << 30))
        place = next(each for each in places if not each.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, place)


def _changed(before: dict[Path, tuple[int, int]], now: dict[Path, tuple[int, int]]) -> list[Path]:
    return [path for path, stamp in now.items() if before.get(path) != stamp]


def _stamps() -> dict[Path, tuple[int, int]]:
    """The time and size of each file, other than those that our own output goes to."""
    ours, found = [], {}
    for descriptor in (1, 2):
        with suppress(OSError):
            ours.append(os.fstat(descriptor))
    for entry in islice(_files(), _ENTRIES):
        with suppress(OSError):
            stat = entry.stat()
            if not any(os.path.samestat(stat, each) for each in ours):
                found[Path(entry)] = stat.st_mtime_ns, stat.st_size
    return found


def _files() -> Iterator[os.DirEntry[str]]:
    """The nearest come first."""
    folders = deque(["."])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield entry
                elif entry.is_dir(follow_symlinks=False) and not _is_a_tools(entry.name):
                    folders.append(entry.path)


def _is_a_tools(name: str) -> bool:
    return name.startswith(".") or name in _NOT_THE_APPS


def _text(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _COMPARED_BYTES))
        return file.read().decode(errors="replace")
