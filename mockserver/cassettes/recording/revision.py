"""What one run does to a cassette. Until the run has passed, it replaces nothing and drops nothing."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from mockserver.cassettes.interaction import CassetteError, Headers, Interaction
from mockserver.cassettes.recording.cassette_file import CassetteFile, Item, shared_file
from mockserver.cassettes.recording.entries import interaction_text

Mode = Literal["once", "new_episodes", "update", "rewrite"]

# VCR.py's "all" would keep the old recordings ahead of the new ones, where they would still be played.
MODES: dict[str, Mode] = {
    "once": "once",
    "new_episodes": "new_episodes",
    "update": "update",
    "rewrite": "rewrite",
    "all": "rewrite",
    "create": "once",
    "append": "new_episodes",
    "overwrite": "rewrite",
}


def file_for(path: Path, test: str) -> CassetteFile:
    return shared_file(path.absolute()) if test else CassetteFile(path)


def recordings_for(test: str, found: list[Interaction], shared: bool) -> list[Interaction]:
    """A test's own recordings, and those with no owner. In a shared file its own go first, as the newer."""
    usable = [each for each in found if each.is_for(test)]
    return sorted(usable, key=lambda each: not each.test) if shared else usable


class Revision:
    """A rewrite collects its exchanges in `CASSETTE.new`. Other modes add them to the cassette at once.

    Args:
        test: the name to store with each exchange. Those that bear another name are left alone.
        shared: whether other tests may need the recordings that bear no name.
        hold_errors: keep the upstream's errors only if the run passes. Asking again costs nothing.
    """

    def __init__(self, path: Path, mode: Mode, test: str, *, shared: bool, hold_errors: bool) -> None:
        self._mode, self._test, self._shared, self._hold_errors = mode, test, shared, hold_errors
        self._cassette = file_for(path, test)
        self._unreadable = False
        try:
            self.old = recordings_for(test, self._cassette.interactions(), shared)
        except CassetteError:
            if mode != "rewrite" or shared:
                raise
            self.old, self._unreadable = [], True
        self.aside = CassetteFile(path.with_name(f"{path.name}.new"), delete_when_empty=True)
        self.left_over = [each for each in self.aside.interactions() if each.test == test]
        """What an earlier rewrite recorded, before it failed."""
        self.goes_aside = mode == "rewrite" and (bool(self.old) or self._unreadable)
        self._target = self.aside if self.goes_aside else self._cassette
        self._new: list[Item] = []
        self._unwritten: list[Item] = []
        self.written: list[Interaction] = []
        self.dropped = 0
        self._prepared = False
        self._lock = threading.Lock()

    def prepare(self) -> None:
        """Raises CassetteError if nothing could be written."""
        with self._lock:
            if not self._prepared:
                self._target.prepare()
                self._prepared = True

    def create_file(self) -> None:
        self.prepare()
        if not self._cassette.path.exists():
            self._cassette.change([], [])

    def add(self, interaction: Interaction, request_headers: Headers) -> None:
        item = interaction_text(interaction, request_headers), interaction
        with self._lock:
            self._new.append(item)
            if self._hold_errors and is_error(interaction):
                return
            self._unwritten.append(item)  # after a failed write it stays, for the next one
            self._prepared = False
            if self.goes_aside and self.left_over:
                self.aside.change(self.left_over, self._unwritten)
                self.left_over = []
            else:
                self._target.add(self._unwritten)
            self.written += [each for _, each in self._unwritten]
            self._unwritten, self._prepared = [], True

    def stale(self, unplayed: Sequence[Interaction]) -> list[Interaction]:
        """The recordings that a commit would drop."""
        unneeded = {"rewrite": self.old, "update": unplayed}.get(self._mode, ())
        if self._test:
            return [each for each in unneeded if each.test or not self._shared]
        return [each for each in unneeded if self._mode == "rewrite" or not each.test]

    def commit(self, stale: list[Interaction]) -> None:
        """The run has passed. Errors that were held back go in where they came, among the rest."""
        if self.goes_aside:
            self._cassette.change(None if self._unreadable else stale, self._new)
            self.left_over += self.written
        elif len(self.written) < len(self._new):
            self._cassette.change([*stale, *self.written], self._new)
        elif stale:
            self._cassette.change(stale, [])
        self.written, self.dropped, self.goes_aside = [each for _, each in self._new], len(stale), False
        if self.left_over:
            self.aside.change(self.left_over, [])

    def close(self) -> None:
        self._cassette.close()
        self.aside.close()


def is_error(interaction: Interaction) -> bool:
    return interaction.status >= 400 or interaction.severed
