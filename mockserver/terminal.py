"""Text that is safe to print, whoever wrote it."""

import os
import re
import sys
from typing import TextIO

__all__ = ["note", "paint", "printable", "takes_escapes"]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}


def printable(text: str) -> str:
    """Spell out control characters, so that they cannot drive a terminal. Newlines and tabs stay."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def paint(text: str, colour: str, stream: TextIO) -> str:
    """`colour` may be several words, such as "bold red", or none."""
    if not colour or os.environ.get("NO_COLOR") or not takes_escapes(stream):
        return text
    codes = ";".join(str(_COLOURS[word]) for word in colour.split())
    return f"\x1b[{codes}m{text}\x1b[0m"


def takes_escapes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"
