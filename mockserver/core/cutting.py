"""Where a text is cut: into the pieces of a stream, or short."""

import itertools
import re

from mockserver.core import tokens
from mockserver.core.draft import Pieces

_SCALAR = re.compile(r'"((?:[^"\\]|\\.)*)"(\s*:)?|(-?\d[\d.]*)')
_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.|-?\d\.?|.", re.DOTALL)


def split(text: str, size: int | None) -> Pieces:
    """Pieces of this many characters, or else of a token each."""
    return [text[at : at + size] for at in range(0, len(text), size)] if size else tokens.split(text)


def first_characters(pieces: Pieces, count: int) -> Pieces:
    starts = itertools.accumulate(map(len, pieces), initial=0)
    return [piece[: count - start] for piece, start in zip(pieces, starts, strict=False) if start < count]


def inside_last_value(text: str) -> int | None:
    """The middle of the last string or number in this JSON that has one.

    A client that mends JSON cut there has every key, and runs the tool on a wrong value.
    """
    for found in reversed(list(_SCALAR.finditer(text))):
        group = 3 if found[3] else 1
        characters = _CHARACTER.findall(found[group])
        if len(characters) > 1 and not found[2]:
            half = "".join(characters[: len(characters) // 2])
            return found.start(group) + len(half.rstrip(".") if found[3] else half)
    return None
