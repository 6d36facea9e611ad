"""Files and folders to exchanges: bytes, then a tree, then the recorder's own layout."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from mockserver.cassettes.exchange import CassetteError, Exchange, Malformed
from mockserver.cassettes.reading.compression import MAX_BYTES, TOO_LARGE, Inflater
from mockserver.cassettes.reading.layouts import FORMATS, find_layout
from mockserver.cassettes.reading.trees import parse_tree

__all__ = ["Library", "NotACassette", "read_cassette", "read_library"]

_SUFFIXES = {".yaml", ".yml", ".json", ".har", ".gz"}


class NotACassette(CassetteError):
    """Well-formed YAML or JSON, but in no recorder's layout."""


@dataclass
class Library:
    exchanges: list[Exchange] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files in a folder that hold something other than a cassette."""


def read_cassette(path: str | os.PathLike[str]) -> list[Exchange]:
    """Every exchange in one file, in recorded order."""
    file = Path(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Malformed(TOO_LARGE)
        return parse_cassette(file.read_bytes(), file)
    except OSError as error:
        raise CassetteError(f"{file}: {error.strerror}") from None
    except Malformed as error:
        raise CassetteError(f"{file}: {error}") from None


def parse_cassette(data: bytes, file: Path) -> list[Exchange]:
    inflater = Inflater()
    layout = find_layout(parse_tree(inflater.inflate(data)))
    if layout is None:
        raise NotACassette(f"{file}: not a cassette in a known format ({FORMATS})")
    entries, read_entry = layout
    exchanges = []
    for number, entry in enumerate(entries, 1):
        try:
            exchange = read_entry(entry, inflater)
        except Malformed as error:
            raise Malformed(f"interaction {number}: {error}") from None
        if exchange is not None:
            exchanges.append(replace(exchange, file=file, number=number))
    return exchanges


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
            library.exchanges += read_cassette(file)
        except NotACassette:
            if file in named:
                raise
            library.skipped.append(file)
    if not library.exchanges:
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
