"""A reply rendered once, and filled in with fresh ids each time it is sent."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from mockserver import tokens
from mockserver.check.request import ChatRequest
from mockserver.render.dialects import Dialect
from mockserver.render.headers import FRESH_NAMES, fresh_headers
from mockserver.render.slots import Splice
from mockserver.render.stamps import ID_MAKERS, Stamps
from mockserver.wire.exchange import Answer, Ending, Headers, Piece, encode_headers

NOISE = b"q7ZkT2mXw9RbN4eH"


@dataclass(frozen=True)
class Counts:
    """What filling in needs to know about the rendered reply."""

    call_ids: int = 0
    completion_tokens: int = 0
    usage_padding: int = 0  # for the usage chunk, were its token counts of no width


@dataclass
class Template:
    dialect: Dialect
    status: int
    headers: Headers
    writes: list[tuple[float, Splice]]
    counts: Counts
    ending: Ending
    delay: float
    write_size: int | None
    framing: Literal["chunked", "length"]

    def __post_init__(self) -> None:
        names = {name for name, _ in self.headers}
        self._scripted_names = FRESH_NAMES & names
        usual = self.status == 200 and self.framing == "chunked" and b"connection" not in names
        self._encoded_headers = encode_headers(self.headers) if usual else None

    def fill(self, stamps: Stamps, chat: ChatRequest, source: str) -> Answer:
        stamps.tick()
        values = self._values(stamps, tokens.in_messages(chat) + tokens.in_tools(chat))
        fresh = fresh_headers(self.dialect, stamps)
        if self._scripted_names:
            fresh = [header for header in fresh if header[0] not in self._scripted_names]
        pieces: Iterable[Piece]
        if len(self.writes) == 1:
            delay, (form, pick) = self.writes[0]
            body = form % pick(values)
            pieces = [(delay, body)]
            if self.framing == "length":
                fresh.append((b"content-length", b"%d" % len(body)))
        else:
            pieces = _filled_when_due(self.writes, values)
        if self.write_size:
            pieces = _split(pieces, self.write_size)
        answer = Answer(
            self.status, fresh + self.headers, pieces, self.ending, self.delay, "answered", None, source
        )
        if self._encoded_headers:
            answer.encoded_headers = encode_headers(fresh) + self._encoded_headers
        return answer

    def _values(self, stamps: Stamps, prompt_tokens: int) -> list[bytes]:
        """In the order of the slots."""
        counts, dialect = self.counts, self.dialect
        prompt, total = b"%d" % prompt_tokens, b"%d" % (prompt_tokens + counts.completion_tokens)
        padding = NOISE[: (counts.usage_padding - len(prompt) - len(total)) % 16]
        values = [ID_MAKERS[dialect.completion_id](stamps), stamps.created, prompt, total, padding]
        if counts.call_ids:
            values += [ID_MAKERS[dialect.call_id](stamps) for _ in range(counts.call_ids)]
        return values


def _filled_when_due(writes: list[tuple[float, Splice]], values: list[bytes]) -> Iterable[Piece]:
    """Filling a paced stream at once would hold up the streams that start just after it."""
    return ((delay, form % pick(values)) for delay, (form, pick) in writes)


def _split(pieces: Iterable[Piece], size: int) -> list[Piece]:
    return [
        (0.0 if start else delay, data[start : start + size])
        for delay, data in pieces
        for start in range(0, len(data), size)
    ]
