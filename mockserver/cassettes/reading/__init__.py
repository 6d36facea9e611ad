"""Files and folders to interactions: bytes, then a tree, then the recorder's own layout."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from mockserver.cassettes.interaction import CassetteError, Interaction, Malformed
from mockserver.cassettes.reading.compression import MAX_BYTES, TOO_LARGE, Inflater, looks_compressed
from mockserver.cassettes.reading.layouts import FORMATS, find_layout
from mockserver.cassettes.reading.trees import parse_tree
from mockserver.documents import DocumentError
from mockserver.documents.text import decode_text

__all__ = [
    "Library",
    "NothingRecorded",
    "is_cassette",
    "parse_cassette",
    "read_bytes",
    "read_cassette",
    "read_library",
    "recorded_in",
    "stamp_of",
]

_SUFFIXES = {".yaml", ".yml", ".json", ".har", ".gz"}
_CASSETTE_KEY = re.compile(
    r"""(?:^|\r)["']?(?:interactions|http_interactions|requests|when|then)["']?:"""
    r'|\A\s*\[\s*\{[^{]*?"(?:scope|method|path|body|status|response|rawHeaders|reqheaders)"\s*:'
    r'|\A[^\w{]*\{\s*(?:"version"\s*:\s*\d+\s*,\s*)?'
    r'"(?:interactions|http_interactions|requests?|response|when|then|Entries|Variables|log)"',
    re.MULTILINE,
)


class NotACassette(CassetteError):
    """Well-formed YAML or JSON, but in no recorder's layout."""


class NothingRecorded(CassetteError):
    """Cassettes, but with no interaction in them."""


@dataclass
class Library:
    interactions: list[Interaction] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files in a folder that hold something other than a cassette."""


def is_cassette(path: str | os.PathLike[str]) -> bool:
    """Tell recordings from a script, by the first few kilobytes."""
    file = Path(path)
    if file.is_dir() or file.suffix.lower() in (".har", ".gz"):
        return True
    try:
        with file.open("rb") as opened:
            start = opened.read(16_384)
        return looks_compressed(start) or bool(_CASSETTE_KEY.search(decode_text(start, whole=False)))
    except (OSError, DocumentError):
        return False  # reading it as a script names the cause


def read_cassette(path: str | os.PathLike[str]) -> list[Interaction]:
    """Every interaction in one file, in recorded order."""
    return parse_cassette(read_bytes(Path(path)), Path(path))


def recorded_in(path: Path) -> list[Interaction]:
    """As `read_cassette`, but a missing or empty file has nothing."""
    return parse_cassette(data, path) if stamp_of(path) and (data := read_bytes(path)) else []


def read_bytes(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise CassetteError(f"{file}: {TOO_LARGE}")
        while True:  # a recorder may write to the file while it is read, so the read is repeated
            stamp, data = stamp_of(file), file.read_bytes()
            if stamp == stamp_of(file):
                return data
    except OSError as error:
        raise CassetteError(f"{file}: {error.strerror}") from None


def stamp_of(file: Path) -> tuple[int, int, int] | None:
    """What changes whenever a file does. None for anything but a file."""
    try:
        status = file.stat()
    except OSError:
        return None
    return (status.st_ino, status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


def parse_cassette(data: bytes, file: Path) -> list[Interaction]:
    try:
        return _interactions(data, file)
    except Malformed as error:
        raise CassetteError(f"{file}: {error}") from None


def _interactions(data: bytes, file: Path) -> list[Interaction]:
    inflater = Inflater()
    layout = find_layout(parse_tree(inflater.inflate(data, "gzip")))
    if layout is None:
        raise NotACassette(f"{file}: not a cassette in a known format ({FORMATS})")
    entries, read_entry = layout
    interactions = []
    for number, entry in enumerate(entries, 1):
        try:
            interaction = read_entry(entry, inflater)
        except Malformed as error:
            raise Malformed(f"interaction {number}: {error}") from None
        if interaction is not None:
            interactions.append(replace(interaction, file=file, number=number))
    return interactions


def read_library(paths: Iterable[str | os.PathLike[str]]) -> Library:
    """Read files, and folders with everything below them in name order. Each file counts once."""
    library = Library()
    named = [Path(path) for path in paths]
    seen = set()
    for file in _files(named):
        if (identity := os.path.realpath(file)) in seen:
            continue
        seen.add(identity)
        try:
            library.interactions += read_cassette(file)
        except NotACassette:
            if file in named:
                raise
            library.skipped.append(file)
    if not library.interactions:
        raise NothingRecorded(f"{', '.join(map(str, named))}: holds no recorded interactions")
    return library


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.suffix.lower() in _SUFFIXES and not hidden and file.is_file():
                yield file
