"""Text that is safe to print, whoever wrote it."""

import os
import re
import sys
from typing import TextIO

__all__ = ["note", "paint", "printable"]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"red": 31, "green": 32, "yellow": 33}


def printable(text: str) -> str:
    """Spell out control characters, so that they cannot drive a terminal. Newlines and tabs stay."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def paint(text: str, colour: str, stream: TextIO) -> str:
    if os.environ.get("NO_COLOR") or not stream.isatty():
        return text
    return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m"
