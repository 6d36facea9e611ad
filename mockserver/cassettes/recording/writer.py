"""Writing a VCR.py cassette that is whole and valid at every moment."""

import http.client
import os
import re
import shutil
import threading
from pathlib import Path
from typing import Any

from mockserver.cassettes.interaction import (
    EXTENSION_KEY,
    FORMAT_VERSION,
    CassetteError,
    Headers,
    Interaction,
)
from mockserver.cassettes.reading import parse_cassette, read_cassette
from mockserver.cassettes.yaml_text import readable, to_yaml

_EMPTY = b"interactions: []\nversion: 1\n"
# The list of interactions: its heading, then every line that is an item, indented, blank or a comment.
_LIST = re.compile(rb"^(?:\xef\xbb\xbf)?interactions:(?P<empty> *\[\])?[^\n]*\n", re.MULTILINE)
_AFTER_LIST = re.compile(rb"^[^\s#-]|\Z", re.MULTILINE)
_ITEM = re.compile(rb"^( *)-\s", re.MULTILINE)


def interaction_text(interaction: Interaction, request_headers: Headers = ()) -> bytes:
    extension: dict[str, Any] = {"version": FORMAT_VERSION}
    if interaction.severed:
        extension["severed"] = True
    extension["arrivals_ms"] = tuple(round(seconds * 1000) for seconds in interaction.arrivals)
    entry = {
        "request": {
            "method": interaction.method,
            "uri": interaction.url,
            "headers": _grouped(request_headers),
            "body": readable(interaction.request_body) or None,
        },
        "response": {
            "status": {
                "code": interaction.status,
                "message": http.client.responses.get(interaction.status, ""),
            },
            "headers": _grouped(interaction.headers),
            "body": {"string": readable(interaction.body)},
            EXTENSION_KEY: extension,
        },
    }
    return to_yaml([entry]).encode()


def _grouped(headers: Headers) -> dict[str, tuple[str, ...]]:
    return {name: tuple(value for other, value in headers if other == name) for name, _ in headers}


class CassetteWriter:
    """Adds interactions to a file by replacing it in one step. What it already holds keeps its text.

    With `overwrite`, the old content goes only when the first new interaction takes its place.
    """

    def __init__(self, path: Path, *, overwrite: bool = False) -> None:
        self.path = path
        self._overwrite = overwrite
        self._lock = threading.Lock()
        self._waiting: list[bytes] = []
        self._head = self._indent = self._tail = b""
        self._stamp: object = object()
        self._refresh()

    def create(self) -> None:
        """Make the file now, so that a folder that cannot be written to costs no model call."""
        if not self.path.exists():
            self._replace(_EMPTY)

    def add(self, text: bytes) -> None:
        """Returns once `text` is on disk. Threads that wait for the lock share the next write."""
        self._waiting.append(text)
        with self._lock:
            batch = self._waiting[:]
            if not batch:
                return
            self._refresh()
            head = self._head + self._indented(b"".join(batch))
            self._replace(head, self._tail)
            self._head, self._overwrite, self._stamp = head, False, self._stat()
            del self._waiting[: len(batch)]  # after a failed write they stay, for the next one

    def _refresh(self) -> None:
        """Take up the file as it is now, if anyone else has written to it."""
        stamp = self._stat()
        if stamp == self._stamp:
            return
        fresh = self._overwrite or stamp is None or not self.path.stat().st_size
        count = 0 if fresh else len(read_cassette(self.path))
        if not (self._split(_EMPTY if fresh else self.path.read_bytes()) and self._can_grow(count)):
            raise CassetteError(
                f"{self.path}: can only add to a VCR.py YAML cassette; record into a new file"
            )
        self._stamp = stamp

    def _split(self, text: bytes) -> bool:
        text += b"" if text.endswith(b"\n") else b"\n"
        heading = _LIST.search(text)
        after = heading and _AFTER_LIST.search(text, heading.end())
        if not (heading and after):
            return False
        self._head, self._tail = text[: after.start()], text[after.start() :]
        if heading["empty"]:
            self._head = text[: heading.start("empty")] + text[heading.end("empty") : after.start()]
        item = _ITEM.search(self._head, heading.end())
        self._indent = item[1] if item else b""
        return True

    def _can_grow(self, count: int) -> bool:
        trial = self._indented(interaction_text(Interaction("GET", "/", b"", 200, (), b"")))
        try:
            return len(parse_cassette(self._head + trial + self._tail, self.path)) == count + 1
        except CassetteError:
            return False

    def _indented(self, text: bytes) -> bytes:
        return re.sub(rb"(?m)^(?=.)", self._indent, text) if self._indent else text

    def _stat(self) -> object:
        if not self.path.is_file():
            return None
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _replace(self, *parts: bytes) -> None:
        target = self.path.resolve()
        draft = target.with_name(f".chat-mock-{os.getpid()}-{id(self):x}.tmp")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with draft.open("wb") as file:
                    file.writelines(parts)
                    file.flush()
                    os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise CassetteError(f"{self.path}: cannot be written: {error.strerror}") from None
