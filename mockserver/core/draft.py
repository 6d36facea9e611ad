"""What a model answers, whichever API carries it.

Every text is held as its streamed pieces. The plain form joins them, so the two forms cannot disagree.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Pieces = list[str]


@dataclass
class DraftCall:
    id: str
    name: str
    arguments: Pieces
    custom: bool = False


@dataclass
class DraftChoice:
    reasoning: Pieces | None = None
    content: Pieces | None = None
    refusal: Pieces | None = None
    calls: list[DraftCall] = field(default_factory=list)
    finish_reason: str | None = None  # `stop`, `tool_calls`, `length`, `content_filter` or a host's own
    scripted_finish: bool = field(default=False, compare=False)  # so an API may not put it in its own words


@dataclass
class TokenCounts:
    prompt: int | None = None  # None when it is counted from each request
    completion: int = 0
    cached: int = 0
    reasoning: int = 0
    detailed: bool = field(default=False, compare=False)  # report the last two even where a host does not


@dataclass
class Draft:
    choices: list[DraftChoice] = field(default_factory=list)
    usage: TokenCounts | None = None
    items: list[Json] | None = None  # output items as they are, where they say more than a choice can
    hosted_tools: list[str] = field(default_factory=list)  # those that the host ran itself
    fresh_ids: int = 0  # how many calls get a new id each time that the reply is sent
    cut: Literal["inside", "between"] | None = None
    """Where a stream stops short: inside the last text or call, or after it. It then has no finish."""


@dataclass(frozen=True)
class Delta:
    """One thing that an event says."""

    kind: Literal["reasoning", "content", "refusal", "call", "arguments", "finish", "usage", "error", "done"]
    text: str = ""
    choice: int = 0
    call: int | None = None  # the place of its call within the choice


@dataclass
class Decoded(Draft):
    """A draft that was read back from the wire."""

    id: str | None = None
    model: str | None = None
    error: Json | None = None
    done: bool = True  # whether a stream reached the event that closes it
    lossy: bool = False  # whether the wire held something that a draft cannot
    deltas: list[list[Delta]] = field(default_factory=list)  # for each event of a stream
    vectors: tuple[int, int] | None = None  # of embeddings: how many, and their length


def joined(pieces: Pieces | None) -> str | None:
    return None if pieces is None else "".join(pieces)
