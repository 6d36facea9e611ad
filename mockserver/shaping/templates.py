"""A reply is rendered once, with slots for what changes, and filled in each time that it is sent.

A slot's marker holds a random word, so that no text from a script or a request can be taken for one.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal

from mockserver.core.exchange import Answer, Ending, Headers, Piece, encode_headers
from mockserver.model.hosts import Dialect
from mockserver.shaping.headers import FRESH_NAMES, fresh_headers
from mockserver.shaping.ids import Ids, call_ids

NOISE = b"q7ZkT2mXw9RbN4eH"

_WORD = "slot" + os.urandom(8).hex()
_MARKER = re.compile(rf'"{_WORD}#(\d+);"|{_WORD}=(\d+);'.encode())

# A marker with `=` stands inside a string. One with `#` is a whole JSON value, and loses its quotes.
ID = f"{_WORD}=0;"
CREATED = f"{_WORD}#1;"
PROMPT_TOKENS = f"{_WORD}#2;"
TOTAL_TOKENS = f"{_WORD}#3;"
PADDING = f"{_WORD}=4;"
PREVIOUS_ID = f"{_WORD}#5;"
_FIRST_CALL_ID = 6
_WIDTHS = {b"0": len("chatcmpl-") + 29, b"1": 10, b"2": 0, b"3": 0, b"4": 0}
_CALL_ID_WIDTH = len("call_") + 24


def call_id(number: int) -> str:
    return f"{_WORD}={_FIRST_CALL_ID + number};"


def filled_length(text: bytes) -> int:
    """The characters that OpenAI's chunk will have, token counts and padding aside."""
    return len(_MARKER.sub(lambda m: b"x" * _WIDTHS.get(m[1] or m[2], _CALL_ID_WIDTH), text).decode())


class SlottedText:
    __slots__ = ("_format", "_pick")

    def __init__(self, text: bytes) -> None:
        slots = [int(value or inside_string) for value, inside_string in _MARKER.findall(text)]
        self._format = _MARKER.sub(b"%b", text.replace(b"%", b"%%")) if slots else text
        self._pick = itemgetter(*slots) if slots else None

    def __len__(self) -> int:
        return len(self._format)

    def __contains__(self, text: bytes) -> bool:
        return text in self._format

    def fill(self, values: list[bytes]) -> bytes:
        return self._format % self._pick(values) if self._pick else self._format


@dataclass
class Template:
    dialect: Dialect
    status: int
    headers: Headers
    writes: list[tuple[float, SlottedText]]
    ending: Ending
    delay: float
    write_size: int | None
    framing: Literal["chunked", "length"]
    fresh_ids: int
    completion_tokens: int
    usage_padding: int
    stored: SlottedText | None  # what an API with state keeps, where that is not what it sent
    cut_short: bool
    warnings: tuple[str, ...]

    def __post_init__(self) -> None:
        names = {name for name, _ in self.headers}
        self._scripted_names = FRESH_NAMES & names
        usual = self.status == 200 and self.framing == "chunked" and b"connection" not in names
        self._encoded_headers = encode_headers(self.headers) if usual else None

    @property
    def size(self) -> int:
        return sum(len(text) + 200 for _, text in self.writes) + len(self.stored or "")

    def values(self, ids: Ids, reply_id: bytes, prompt_tokens: int, previous: bytes = b"null") -> list[bytes]:
        """What goes into each slot, in the order of their numbers."""
        prompt, total = b"%d" % prompt_tokens, b"%d" % (prompt_tokens + self.completion_tokens)
        padding = NOISE[: (self.usage_padding - len(prompt) - len(total)) % 16]
        values = [reply_id, ids.created, prompt, total, padding, previous]
        if self.fresh_ids:
            values += call_ids(self.dialect.call_id, ids, self.fresh_ids)
        return values

    def fill(self, ids: Ids, values: list[bytes], source: str) -> Answer:
        fresh = fresh_headers(self.dialect, ids)
        if self._scripted_names:
            fresh = [header for header in fresh if header[0] not in self._scripted_names]
        pieces: Iterable[Piece]
        if len(self.writes) == 1:
            delay, text = self.writes[0]
            body = text.fill(values)
            pieces = [(delay, body)]
            if self.framing == "length":
                fresh.append((b"content-length", b"%d" % len(body)))
        else:
            pieces = self._filled_when_due(values)
        if self.write_size:
            pieces = _split(pieces, self.write_size)
        answer = Answer(self.status, fresh + self.headers, pieces, self.ending, self.delay, source=source)
        if self._encoded_headers:
            answer.encoded_headers = encode_headers(fresh) + self._encoded_headers
        if self.warnings:
            answer.warnings = tuple([f"The reply of {source} {warning}." for warning in self.warnings])
        return answer

    def _filled_when_due(self, values: list[bytes]) -> Iterable[Piece]:
        """Filling a paced stream at once would hold up the streams that start just after it."""
        return ((delay, text.fill(values)) for delay, text in self.writes)


def _split(pieces: Iterable[Piece], size: int) -> list[Piece]:
    return [
        (0.0 if start else delay, data[start : start + size])
        for delay, data in pieces
        for start in range(0, len(data), size)
    ]
