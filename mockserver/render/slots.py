"""Markers for the values that change between sendings of one rendered reply.

A marker holds a random word, so that no text from a script or a request can be taken for one.
"""

import os
import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any

_WORD = "slot" + os.urandom(8).hex()
_MARKER = re.compile(rf'"{_WORD}#(\d+);"|{_WORD}=(\d+);'.encode())

# Numbers are rendered as strings, and lose their quotes when they are filled in.
ID = f"{_WORD}=0;"
CREATED = f"{_WORD}#1;"
PROMPT_TOKENS = f"{_WORD}#2;"
TOTAL_TOKENS = f"{_WORD}#3;"
PADDING = f"{_WORD}=4;"
_FIRST_CALL_ID = 5
_WIDTHS = {b"0": len("chatcmpl-") + 29, b"1": 10, b"2": 0, b"3": 0, b"4": 0}
_CALL_ID_WIDTH = len("call_") + 24

Splice = tuple[bytes, Callable[[list[bytes]], Any]]


def call_id(number: int) -> str:
    return f"{_WORD}={_FIRST_CALL_ID + number};"


def filled_length(text: bytes) -> int:
    """The characters that OpenAI's chunk will have, token counts and padding aside."""
    return len(_MARKER.sub(lambda m: b"x" * _WIDTHS.get(m[1] or m[2], _CALL_ID_WIDTH), text).decode())


def compile_splice(text: bytes) -> Splice:
    """A format and a picker, such that `format % pick(values)` is the text with its slots filled."""
    slots = [int(number or string) for number, string in _MARKER.findall(text)]
    return _MARKER.sub(b"%b", text.replace(b"%", b"%%")), itemgetter(*slots) if slots else _nothing


def _nothing(_: list[bytes]) -> tuple[()]:
    return ()
