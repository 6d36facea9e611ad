"""A cassette on disk, parsed once however many tests use it. Interactions that stay keep their very text."""

import contextlib
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.reading import parse_cassette, read_bytes, stamp_of
from mockserver.cassettes.reading.compression import MAX_BYTES, TOO_LARGE
from mockserver.cassettes.recording.entries import interaction_text
from mockserver.cassettes.recording.growing_file import GrowingFile

Item = tuple[bytes, Interaction]
"""An interaction, with its text in the file."""

_HEADING = b"interactions:\n"
_LIST = re.compile(rb"^(?:\xef\xbb\xbf)?interactions:(?P<empty> *\[\])?[^\n]*\n", re.MULTILINE)
_AFTER_LIST = re.compile(rb"\n(?:[^\s#-]|---)")  # a line that is no item, indented line, blank or comment
_ITEM = re.compile(rb"\n( *)-\s")
_ANCHOR = re.compile(rb"[:-] &\w")
_UNREAD = object()


@dataclass
class _Layout:
    """The text of a VCR.py cassette, cut up."""

    opening: bytes
    items: list[bytes]
    tail: bytes
    indent: bytes = b""

    @property
    def head(self) -> bytes:
        return self.opening + b"".join(self.items)

    def indented(self, text: bytes) -> bytes:
        return re.sub(rb"(?m)^(?=.)", self.indent, text) if self.indent else text


class CassetteFile:
    """Any number of these, in any number of threads and processes, may share a file."""

    def __init__(self, path: Path, *, delete_when_empty: bool = False) -> None:
        self.path = path
        self._delete_when_empty = delete_when_empty
        self._file = GrowingFile(path)
        self._lock = threading.Lock()
        self._stamp: object = _UNREAD
        self._layout: _Layout | None = None  # None for any other format
        self._interactions: list[Interaction] = []
        self._parsed: dict[bytes, Interaction] = {}  # by their text, so that only new items are parsed
        self._can_grow = False

    def interactions(self) -> list[Interaction]:
        """A missing or empty file has none."""
        with self._lock:
            self._refresh()
            return list(self._interactions)

    def prepare(self) -> None:
        """Show that the file can be added to, without changing it, so that a mistake costs no model call."""
        with self._writing():
            self._refresh()
            self._layout_to_change()
            self._file.stage()

    def add(self, items: Sequence[Item]) -> None:
        """Returns once they are on disk."""
        with self._writing():
            self._refresh()
            layout = self._layout_to_change()
            texts = [layout.indented(text) for text, _ in items]
            self._publish(b"".join(texts))
            for text, (_, interaction) in zip(texts, items, strict=True):
                layout.items.append(text)
                self._parsed[text] = replace(interaction, file=self.path, number=len(self._interactions) + 1)
                self._interactions.append(self._parsed[text])
            self._stamp = stamp_of(self.path)

    def change(self, drop: Sequence[Interaction] | None, add: Sequence[Item]) -> None:
        """In one step, so that a kill leaves all of it or none. None drops everything, readable or not."""
        with self._writing():
            layout = _split(b"")
            if drop is not None:
                self._refresh()
                layout = self._without(drop)
            assert layout
            for text, interaction in add:
                layout.items.append(layout.indented(text))
                self._parsed[layout.items[-1]] = interaction
            self._stamp = _UNREAD
            if not any(_ITEM.match(b"\n" + text) for text in layout.items):
                if self._delete_when_empty:
                    return self.path.unlink(missing_ok=True)
                layout.opening = re.sub(rb"(?m)^(\W*interactions:)", rb"\1 []", layout.opening, count=1)
            self._file.start_from(layout.head, layout.tail, b"")
            return self._publish()

    def close(self) -> None:
        """Remove the temporary files. It can still be used."""
        with self._lock:
            self._file.tidy()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock:
            try:
                with self._file.locked():
                    yield
            except OSError as error:
                self._stamp = _UNREAD
                self._file.tidy()
                raise CassetteError(f"{self.path}: cannot be written: {error.strerror}") from None

    def _publish(self, more: bytes = b"") -> None:
        if len(self._file.head) + len(more) + len(self._file.tail) > MAX_BYTES:
            raise CassetteError(f"{self.path}: would grow {TOO_LARGE}")
        self._file.publish(more)

    def _refresh(self) -> None:
        """Read the file again if anyone has written to it."""
        stamp = stamp_of(self.path)
        if stamp == self._stamp:
            return
        stored = read_bytes(self.path) if stamp else b""
        layout = _split(stored)
        found = self._from_items(layout) if layout and self._parsed else None
        if found is None:
            found = parse_cassette(stored, self.path) if stored else []
            self._can_grow = not stored
        self._layout, self._interactions, self._stamp = layout, found, stamp
        one_each = layout and len(layout.items) == len(found)
        self._parsed = dict(zip(layout.items, found, strict=True)) if layout and one_each else {}
        if layout:
            self._file.start_from(layout.head, layout.tail, stored)

    def _from_items(self, layout: _Layout) -> list[Interaction] | None:
        """None where the new items mean nothing by themselves, as when one has an alias into another."""
        new = [text for text in layout.items if text not in self._parsed]
        try:
            parsed = parse_cassette(layout.opening + b"".join(new) + layout.tail, self.path) if new else []
        except CassetteError:
            return None
        if len(parsed) != len(new) or not layout.items:
            return None
        known = self._parsed | dict(zip(new, parsed, strict=True))
        return [
            known[text]
            if known[text].number == number
            else replace(known[text], file=self.path, number=number)
            for number, text in enumerate(layout.items, 1)
        ]

    def _layout_to_change(self) -> _Layout:
        layout = self._layout
        if layout and not self._can_grow:
            trial = layout.indented(interaction_text(Interaction("GET", "/", b"", 200, (), b"")))
            self._can_grow = self._count(layout.head + trial + layout.tail) == len(self._interactions) + 1
        if not (layout and self._can_grow):
            raise CassetteError(
                f"{self.path}: can only add to a VCR.py YAML cassette; record into a new file"
            )
        return layout

    def _without(self, drop: Sequence[Interaction]) -> _Layout | None:
        keep = _to_keep(self._interactions, drop)
        if drop and not any(keep) and not self._parsed:  # a file in another format is replaced whole
            return _split(b"")
        layout = self._layout_to_change()
        if all(keep):
            return replace(layout, items=list(layout.items))
        comment = re.compile(rb"(?m)^ {0,%d}#.*\n" % len(layout.indent))  # it may be about the next item
        pairs = list(zip(layout.items, keep, strict=False))
        left = replace(
            layout, items=[text if kept else b"".join(comment.findall(text)) for text, kept in pairs]
        )
        aliased = any(keep) and any(_ANCHOR.search(text) for text, kept in pairs if not kept)
        if not self._parsed or (aliased and self._count(left.head + left.tail) != sum(keep)):
            raise CassetteError(f"{self.path}: its interactions cannot be taken apart; record it afresh")
        return left

    def _count(self, text: bytes) -> int | None:
        try:
            return len(parse_cassette(text, self.path))
        except CassetteError:
            return None


@lru_cache(maxsize=64)
def shared_file(path: Path) -> CassetteFile:
    """The same object for all the tests of a process that name this file."""
    return CassetteFile(path)


def _split(stored: bytes) -> _Layout | None:
    text = (stored or _HEADING + b"version: 1\n").removesuffix(b"\n") + b"\n"
    if not (heading := _LIST.search(text)):
        return None
    start = heading.end() - 1
    end = after.start() + 1 if (after := _AFTER_LIST.search(text, start)) else len(text)
    indent = first[1] if (first := _ITEM.search(text, start, end)) else b""
    edges = [found.start() + 1 for found in re.compile(rb"\n%s-\s" % indent).finditer(text, start, end)] + [
        end
    ]
    opening = text[: edges[0]]
    if heading["empty"]:
        opening = opening[: heading.start("empty")] + opening[heading.end("empty") :]
    return _Layout(opening, [text[first:last] for first, last in pairwise(edges)], text[end:], indent)


def _to_keep(found: list[Interaction], drop: Sequence[Interaction]) -> list[bool]:
    """Of several that are alike, the last ones go, since the first are played first."""
    unwanted = Counter(map(_content, drop))
    keep = []
    for content in map(_content, reversed(found)):
        keep.append(unwanted[content] <= 0)
        unwanted[content] -= 1
    return keep[::-1]


def _content(interaction: Interaction) -> tuple[object, ...]:
    """Other writers move an interaction within the file, so it is known by what it holds."""
    return (interaction.test, interaction.url, interaction.request_body, interaction.status, interaction.body)
