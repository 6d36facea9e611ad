"""What a model answers, whichever API carries it.

Every text is held as its streamed pieces. The plain form joins them, so the two forms cannot disagree.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Pieces = list[str]
TextKind = Literal["reasoning", "content", "refusal"]


@dataclass(kw_only=True)
class Part:
    source: Json | None = None  # the API's own object, where the other fields would lose something of it
    unfinished: bool = False  # a stream stops inside this part


@dataclass
class DraftText(Part):
    kind: TextKind
    pieces: Pieces
    signature: str | None = None  # A host checks this when a client sends its reasoning back.


@dataclass
class DraftCall(Part):
    id: str
    name: str
    arguments: Pieces
    custom: bool = False


@dataclass
class DraftNative(Part):
    """What only one API has, such as a search that the host ran itself. Its `source` holds all of it."""

    hosted_tool: str | None = None


@dataclass
class DraftChoice:
    parts: list[Part] = field(default_factory=list)  # in the order in which the model gives them
    finish_reason: str | None = None  # `stop`, `tool_calls`, `length`, `content_filter` or a host's own
    scripted_finish: bool = field(default=False, compare=False)  # if so, an API must not reword the reason
    stop_sequence: str | None = field(default=None, compare=False)  # the request's, if one ended the text

    def pieces(self, kind: TextKind) -> Pieces | None:
        """All the text of one kind, or None where no part is of that kind."""
        texts = [part for part in self.parts if isinstance(part, DraftText) and part.kind == kind]
        return [piece for text in texts for piece in text.pieces] if texts else None

    @property
    def reasoning(self) -> Pieces | None:
        return self.pieces("reasoning")

    @property
    def content(self) -> Pieces | None:
        return self.pieces("content")

    @property
    def refusal(self) -> Pieces | None:
        return self.pieces("refusal")

    @property
    def calls(self) -> list[DraftCall]:
        return [part for part in self.parts if isinstance(part, DraftCall)]

    def add_text(self, kind: TextKind, text: str) -> None:
        """Continue the last part if it is of this kind, or else begin another."""
        last = self.parts[-1] if self.parts else None
        if isinstance(last, DraftText) and last.kind == kind:
            last.pieces.append(text)
        else:
            self.parts.append(DraftText(kind, [text]))


@dataclass
class TokenCounts:
    prompt: int | None = None  # None when it is counted from each request
    completion: int = 0
    cached: int = 0
    reasoning: int = 0
    detailed: bool = field(default=False, compare=False)  # if so, every host reports the last two


@dataclass
class Draft:
    choices: list[DraftChoice] = field(default_factory=list)
    usage: TokenCounts | None = None
    fresh_ids: int = 0  # how many calls get a new id each time that the reply is sent
    cut: bool = False  # a stream stops short, so it has no finish reason and no usage

    @property
    def sources(self) -> list[Json]:
        """The API's own objects, each once: one object may hold several parts."""
        found = (part.source for choice in self.choices for part in choice.parts)
        return list({id(source): source for source in found if source is not None}.values())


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
