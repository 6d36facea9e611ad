"""Serve a script, and reload it when it changes.

Once it listens, the first line on stdout is OPENAI_BASE_URL=http://127.0.0.1:PORT/v1.

examples:
  chat-mock serve weather.yaml
  chat-mock serve --port 0                 # no script: tests mount their own over HTTP
  chat-mock serve load.yaml --workers 4    # several cores, for a script without state
"""

import argparse
import threading
import time
from collections.abc import Awaitable
from pathlib import Path

from mockserver.cli.errors import CommandError, note
from mockserver.cli.listening import add_listen_options, serve_until_stopped
from mockserver.exchange import Answer, Request
from mockserver.script.loading import ScriptError, load_script
from mockserver.script.responder import ScriptResponder

_POLL_SECONDS = 0.1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", nargs="?", type=Path, metavar="SCRIPT", help="a YAML or JSON script")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to run (default: 1)")
    add_listen_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.workers < 1:
        raise CommandError("--workers must be at least 1.")
    if args.workers > 1:
        from mockserver.cli.workers import serve_with_workers

        return serve_with_workers(args)
    if args.script is None:
        return serve_until_stopped(ScriptResponder(load_script({})), args)
    return serve_until_stopped(_WatchedScript(args.script), args)


class _WatchedScript:
    """Answers from the last good version of a file. A reload starts the ordered replies afresh."""

    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self._path = path
        self._loaded = _fingerprint(path)
        self._current = ScriptResponder(load_script(path))
        if path.is_file():  # a pipe cannot be read twice
            threading.Thread(target=self._watch, daemon=True).start()

    def respond(self, request: Request) -> Answer | Awaitable[Answer]:
        return self._current.respond(request)

    def unused(self) -> list[str]:
        return self._current.unused()

    def _watch(self) -> None:
        latest = self._loaded
        while True:
            time.sleep(_POLL_SECONDS)
            previous, latest = latest, _fingerprint(self._path)
            if latest != self._loaded and latest == previous:  # steady, so the editor has finished writing
                self._loaded = latest
                self._reload()

    def _reload(self) -> None:
        try:
            self._current = ScriptResponder(load_script(self._path))
            note(f"Reloaded {self._path}")
        except ScriptError as error:
            note(f"{error} Still serving the last good script.")


def _fingerprint(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
