"""Adding interactions to a VCR.py cassette, and dropping them. The others keep their very text."""

import contextlib
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.reading import parse_cassette, read_bytes, stamp_of
from mockserver.cassettes.reading.compression import MAX_BYTES, TOO_LARGE
from mockserver.cassettes.recording.entries import interaction_text
from mockserver.cassettes.recording.swapping import SwappedFile

_HEADING, _VERSION = b"interactions:\n", b"version: 1\n"
# The list of interactions: its heading, then every line that is an item, indented, blank or a comment.
_LIST = re.compile(rb"^(?:\xef\xbb\xbf)?interactions:(?P<empty> *\[\])?[^\n]*\n", re.MULTILINE)
_AFTER_LIST = re.compile(rb"^(?:[^\s#-]|---)|\Z", re.MULTILINE)
_ITEM = re.compile(rb"^( *)-\s", re.MULTILINE)


class CassetteWriter:
    """Any number of writers, in any number of processes, may share a file.

    With `replaces`, those interactions go when the first new one takes their place. So does the whole
    file, if it is nothing that can be added to.
    """

    def __init__(self, path: Path, *, replaces: Sequence[Interaction] | None = None) -> None:
        self.path = path
        self._file = SwappedFile(path)
        self._replaces = replaces
        self._lock = threading.Lock()
        self._waiting: list[bytes] = []
        self._indent = b""
        self._stamp: object = object()
        if replaces is None:
            self._refresh()

    def prepare(self) -> None:
        """Show that the file can be written, without changing it, so that a mistake costs no model call."""
        with self._writing():
            if self._waiting:
                self._flush()
            else:
                self._file.stage()

    def create(self) -> None:
        """Prepare, and make the file if there is none."""
        with self._writing():
            if self.path.exists():
                self._file.stage()
            else:
                self._publish()

    def add(self, text: bytes) -> None:
        """Returns once `text` is on disk. Threads that wait for the lock share the next write."""
        self._waiting.append(text)
        with self._writing():
            self._flush()

    def drop(self, interactions: Sequence[Interaction]) -> None:
        if interactions:
            with self._writing():
                self._load(interactions)
                self._publish()

    def close(self) -> None:
        with self._lock:
            self._file.tidy()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock:
            try:
                with self._file.locked():
                    self._refresh()
                    yield
            except OSError as error:
                self._stamp = object()
                self._file.start_from(b"", b"", b"")
                self._file.tidy()
                raise CassetteError(f"{self.path}: cannot be written: {error.strerror}") from None

    def _flush(self) -> None:
        if batch := self._waiting[:]:
            self._publish(self._indented(b"".join(batch)))
            del self._waiting[: len(batch)]  # after a failed write they stay, for the next one

    def _publish(self, more: bytes = b"") -> None:
        if len(self._file.head) + len(more) + len(self._file.tail) > MAX_BYTES:
            raise CassetteError(f"{self.path}: would grow {TOO_LARGE}")
        if more or _ITEM.search(self._file.head):
            self._file.publish(more)
            self._stamp = stamp_of(self.path)
        else:
            empty = re.sub(rb"(?m)^(\W*interactions:)", rb"\1 []", bytes(self._file.head), count=1)
            self._file.start_from(empty, self._file.tail, b"")
            self._file.publish()
            self._stamp = object()
        if more:
            self._replaces = None

    def _refresh(self) -> None:
        """Take up the file as it is now, if anyone else has written to it."""
        stamp = stamp_of(self.path)
        if stamp != self._stamp:
            if self._replaces is not None or not self._catch_up():
                self._load(self._replaces or ())
            self._stamp = stamp

    def _catch_up(self) -> bool:
        """Where another writer only added items, there is no need to parse the file again."""
        head, tail, stored = self._file.head, self._file.tail, self._stored()
        end = len(stored) - len(tail)
        if not (head and stored.startswith(head + self._indent + b"- request:") and stored.endswith(tail)):
            return False
        if (
            (after := _AFTER_LIST.search(stored, len(head)))
            and after.start() == end
            and stored[end - 1] == 10
        ):
            self._file.start_from(stored[:end], tail, stored)
            return True
        return False

    def _load(self, without: Sequence[Interaction]) -> None:
        stored = self._stored()
        self._indent = b""
        head, tail = (self._split(stored, without) if stored else None) or (_HEADING, _VERSION)
        self._file.start_from(head, tail, stored)

    def _split(self, stored: bytes, without: Sequence[Interaction]) -> tuple[bytes, bytes] | None:
        """The text up to the end of the list, and the text after it. None if nothing is to stay."""
        overwriting = self._replaces is not None
        try:
            found = [_anywhere(each) for each in parse_cassette(stored, self.path)]
        except CassetteError:
            if overwriting:
                return None
            raise
        keep = _to_keep(found, without)
        if overwriting and not any(keep):
            return None
        text = stored if stored.endswith(b"\n") else stored + b"\n"
        heading = _LIST.search(text)
        if heading and (after := _AFTER_LIST.search(text, heading.end())):
            opening, items = text[: heading.end()], text[heading.end() : after.start()]
            if heading["empty"]:
                opening = text[: heading.start("empty")] + text[heading.end("empty") : heading.end()]
            item = _ITEM.search(items)
            self._indent = item[1] if item else b""
            head, tail = opening + _kept_items(items, self._indent, keep), text[after.start() :]
            if self._can_grow(head, tail, [each for each, kept in zip(found, keep, strict=True) if kept]):
                return head, tail
        if without and heading:
            raise CassetteError(f"{self.path}: its interactions cannot be taken apart; record it afresh")
        raise CassetteError(f"{self.path}: can only add to a VCR.py YAML cassette; record into a new file")

    def _can_grow(self, head: bytes, tail: bytes, expected: list[Interaction]) -> bool:
        trial = self._indented(interaction_text(Interaction("GET", "/", b"", 200, (), b"")))
        try:
            grown = parse_cassette(head + trial + tail, self.path)
        except CassetteError:
            return False
        return len(grown) == len(expected) + 1 and [_anywhere(each) for each in grown[:-1]] == expected

    def _stored(self) -> bytes:
        return read_bytes(self.path) if stamp_of(self.path) else b""

    def _indented(self, text: bytes) -> bytes:
        return re.sub(rb"(?m)^(?=.)", self._indent, text) if self._indent else text


def _anywhere(interaction: Interaction) -> Interaction:
    """Other writers move an interaction within the file, so it is known by its content."""
    return replace(interaction, file=Path(), number=0)


def _to_keep(found: list[Interaction], without: Sequence[Interaction]) -> list[bool]:
    """Of several that are alike, the last ones go, since the first are played first."""
    doomed = Counter(map(_anywhere, without))
    keep = []
    for interaction in reversed(found):
        keep.append(doomed[interaction] <= 0)
        doomed[interaction] -= 1
    return keep[::-1]


def _kept_items(text: bytes, indent: bytes, keep: list[bool]) -> bytes:
    before, *items = re.split(rb"(?m)^(?=%s-\s)" % indent, text)
    if all(keep) or len(items) != len(keep):
        return text
    between = re.compile(rb"(?m)^ {0,%d}#.*\n" % len(indent))  # such a comment may be about the next item
    kept = (
        item if wanted else b"".join(between.findall(item)) for item, wanted in zip(items, keep, strict=True)
    )
    return before + b"".join(kept)
