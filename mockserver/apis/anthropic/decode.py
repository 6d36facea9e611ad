"""A message, or its events, as a draft. It may hold whatever a host sent."""

from dataclasses import dataclass, field
from itertools import pairwise

from mockserver.apis.anthropic.blocks import DELTA, START, STOP, part_of, whole_pairs
from mockserver.apis.reading import Decoder, as_text, field_of, objects_in
from mockserver.core.draft import Delta, DraftCall, DraftChoice, DraftText, Json, Part, Pieces, TokenCounts

STOP_REASONS = {
    "stop": "end_turn",
    "tool_calls": "tool_use",
    "length": "max_tokens",
    "content_filter": "refusal",
}

_FINISH_REASONS = {own: ours for ours, own in STOP_REASONS.items()}
_PIECE_KEYS = {"text_delta": "text", "thinking_delta": "thinking", "input_json_delta": "partial_json"}
_BEYOND_A_SCRIPT = ("container", "stop_details", "stop_sequence")


@dataclass
class _OpenBlock:
    block: Json
    call: int | None  # its place among the calls, if it is one
    pieces: Pieces = field(default_factory=list)
    closed: bool = False

    def assembled(self) -> Json:
        block, text = self.block, "".join(self.pieces)
        if (kind := block.get("type")) in ("text", "thinking"):
            return block | {kind: text}
        return block | {"input": whole_pairs(text)[1]} if text else block


class MessageDecoder(Decoder):
    def __init__(self, streamed: bool) -> None:
        super().__init__(streamed)
        self._blocks: dict[int | None, _OpenBlock] = {}
        self._calls = 0
        self._choice: DraftChoice | None = None
        self._usage: Json = {}

    @property
    def parts(self) -> list[Part]:
        """One for each block so far."""
        parts = []
        for each in self._blocks.values():
            parts.append(part_of(each.assembled(), each.pieces))
            parts[-1].unfinished = not each.closed
        return parts

    def read_json(self, chunk: Json) -> None:
        kind, index = chunk.get("type"), field_of(chunk, "index", int)
        if chunk.get("error"):
            self.fail(chunk["error"])
        elif not self.streamed or kind == "message_start":
            self._message((field_of(chunk, "message", dict) or {}) if self.streamed else chunk)
        elif kind == START:
            self._open(index, field_of(chunk, "content_block", dict) or {})
        elif kind == DELTA:
            self._add(index, field_of(chunk, "delta", dict) or {})
        elif kind == STOP and index in self._blocks:
            self._blocks[index].closed = True
        elif kind == "message_delta":
            self._end(field_of(chunk, "delta", dict) or {}, chunk)
        elif kind == "message_stop":
            self.close()
        elif kind != "ping":
            self.draft.lossy = True

    def read_text(self, data: bytes) -> None:
        self.draft.lossy = True

    def finish(self) -> None:
        draft = self.draft
        if self._choice is None and not self._blocks:
            return
        draft.choices = [choice := self._choice or DraftChoice()]
        choice.parts = self.parts
        draft.cut = self.streamed and choice.finish_reason is None
        if not _fits_a_script(choice.parts):
            for part, each in zip(choice.parts, self._blocks.values(), strict=True):
                part.source = each.assembled()
        if self._usage:
            kinds = ("input", "cache_creation_input", "cache_read_input", "output")
            new, written, cached, output = (field_of(self._usage, f"{k}_tokens", int) or 0 for k in kinds)
            thought = field_of(self._usage.get("output_tokens_details"), "thinking_tokens", int) or 0
            draft.usage = TokenCounts(new + written + cached, output, cached, thought)
            draft.lossy |= bool(written)

    def _message(self, message: Json) -> None:
        if not isinstance(message.get("content"), list) and not self.streamed:
            self.draft.lossy = True
            return
        self.draft.id, self.draft.model = field_of(message, "id", str), field_of(message, "model", str)
        for index, block in enumerate(objects_in(message, "content")):
            self._open(index, block)
            self._blocks[index].closed = True
        self._end(message, message)

    def _open(self, index: int | None, block: Json) -> None:
        kind, is_call = block.get("type"), block.get("type") == "tool_use"
        self._blocks[index] = _OpenBlock(dict(block), self._calls if is_call else None)
        if is_call:
            self.say(Delta("call", as_text(block.get("name")), call=self._calls))
            self._calls += 1
        elif kind in ("text", "thinking") and block.get(kind):
            self._add(index, {"type": f"{kind}_delta", kind: block[kind]})

    def _add(self, index: int | None, delta: Json) -> None:
        kind = as_text(delta.get("type"))
        if index not in self._blocks:  # Hand-written mocks often send deltas alone.
            self._open(index, {"type": kind.removesuffix("_delta")})
        opened = self._blocks[index]
        if key := _PIECE_KEYS.get(kind):
            opened.pieces.append(text := as_text(delta.get(key)))
            if key != "partial_json":
                self.say(Delta("content" if key == "text" else "reasoning", text))
            elif opened.call is not None:
                self.say(Delta("arguments", text, call=opened.call))
        elif kind == "citations_delta":
            opened.block["citations"] = [*objects_in(opened.block, "citations"), delta.get("citation")]
        else:  # A signature, for one, comes whole.
            opened.block |= {key: value for key, value in delta.items() if key != "type"}
            self.draft.lossy |= kind != "signature_delta"

    def _end(self, ending: Json, whole: Json) -> None:
        self._choice = choice = self._choice or DraftChoice()
        self.draft.lossy |= any(ending.get(key) for key in _BEYOND_A_SCRIPT)
        usage = field_of(whole, "usage", dict) or {}
        self._usage |= {key: value for key, value in usage.items() if value is not None}
        if reason := field_of(ending, "stop_reason", str):
            choice.finish_reason = _FINISH_REASONS.get(reason, reason)
            choice.stop_sequence = field_of(ending, "stop_sequence", str)
            self.say(Delta("finish", choice.finish_reason))
            if usage:
                self.say(Delta("usage"))


def _fits_a_script(parts: list[Part]) -> bool:
    """A script's ordinary keys give thinking, one text and calls, in that order."""
    ranks = [
        2 if isinstance(p, DraftCall) else isinstance(p, DraftText) and p.kind == "content" for p in parts
    ]
    return not any(part.source for part in parts) and all(a < b or b == 2 for a, b in pairwise(ranks))
