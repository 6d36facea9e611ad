"""Files and folders to interactions: bytes, then a tree, then the recorder's own layout."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from mockserver.cassettes.interaction import CassetteError, Interaction, Malformed
from mockserver.cassettes.reading.compression import MAX_BYTES, TOO_LARGE, Inflater
from mockserver.cassettes.reading.layouts import FORMATS, find_layout
from mockserver.cassettes.reading.trees import parse_tree

__all__ = ["Library", "holds_interactions", "is_cassette", "parse_cassette", "read_cassette", "read_library"]

_SUFFIXES = {".yaml", ".yml", ".json", ".har", ".gz"}
_CASSETTE_KEY = re.compile(
    rb"(?:^|\r|\xef\xbb\xbf)(?:interactions|http_interactions|requests):"
    rb'|\A[^\w{]*\{\s*(?:"version"\s*:\s*\d+\s*,\s*)?'
    rb'"(?:interactions|http_interactions|requests?|response|Entries|Variables|log)"',
    re.MULTILINE,
)


class NotACassette(CassetteError):
    """Well-formed YAML or JSON, but in no recorder's layout."""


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
            return bool(_CASSETTE_KEY.search(opened.read(16_384)))
    except OSError:
        return False


def read_cassette(path: str | os.PathLike[str]) -> list[Interaction]:
    """Every interaction in one file, in recorded order."""
    file = Path(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise CassetteError(f"{file}: {TOO_LARGE}")
        return parse_cassette(file.read_bytes(), file)
    except OSError as error:
        raise CassetteError(f"{file}: {error.strerror}") from None


def holds_interactions(path: Path) -> bool:
    """False for a missing or empty file, and for the cassette of a recorder that saw no request."""
    return path.is_file() and path.stat().st_size > 0 and bool(read_cassette(path))


def parse_cassette(data: bytes, file: Path) -> list[Interaction]:
    try:
        return _interactions(data, file)
    except Malformed as error:
        raise CassetteError(f"{file}: {error}") from None


def _interactions(data: bytes, file: Path) -> list[Interaction]:
    inflater = Inflater()
    layout = find_layout(parse_tree(inflater.inflate(data)))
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
        raise CassetteError(f"{', '.join(map(str, named))}: holds no recorded interactions")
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
