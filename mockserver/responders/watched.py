"""A script file that is read again when it changes."""

import threading
import time
from collections.abc import Awaitable
from pathlib import Path

from mockserver.core.exchange import Answer, Request, Responder
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import ScriptError, read_script
from mockserver.terminal import note

_POLL_SECONDS = 0.1


class WatchedScript(Responder):
    """Answers from the last good version of a file. A reload starts the ordered replies afresh."""

    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self._path = path
        self._loaded = _fingerprint(path)
        self._current = self._read()
        self._contents = _contents_of(self._current)
        self._played: set[str] = set()  # the contents that earlier versions of the file have given
        if path.is_file():  # a pipe cannot be read twice
            threading.Thread(target=self._watch, daemon=True).start()

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        return self._current.respond(request)

    def unused(self) -> list[str]:
        return self._current.unused()

    def not_yet_played(self) -> list[str]:
        return [
            line for line in self._current.not_yet_played() if self._contents.get(line) not in self._played
        ]

    def _read(self) -> ScriptResponder:
        script = read_script(self._path)
        for warning in script.warnings:
            note(f"warning: {warning}")
        responder = ScriptResponder(script)
        self.script_text = responder.script_text
        return responder

    def _watch(self) -> None:
        latest = self._loaded
        while True:
            time.sleep(_POLL_SECONDS)
            previous, latest = latest, _fingerprint(self._path)
            if latest != self._loaded and latest == previous:  # The editor has finished writing.
                self._loaded = latest
                self._reload()

    def _reload(self) -> None:
        try:
            reloaded = self._read()
            reloaded.continue_from(self._current)
            played = self._contents.keys() - self._current.not_yet_played()
            self._played |= {self._contents[line] for line in played}
            self._contents, self._current, self.reload_error = _contents_of(reloaded), reloaded, None
            note(f"Reloaded {self._path}")
        except ScriptError as error:
            self.reload_error = str(error)
            note(f"{error} Still serving the last good script.")


def _contents_of(unused: ScriptResponder) -> dict[str, str]:
    """Each reply with its conditions, by its line in `not_yet_played`. An edit may change that line."""
    rules = unused.script.book.rules
    contents = (repr((rule.when, *numbered)) for rule in rules for numbered in enumerate(rule.replies))
    return dict(zip(unused.not_yet_played(), contents, strict=False))


def _fingerprint(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
