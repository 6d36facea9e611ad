"""A content block as a draft's part, as whole JSON, and as the events that stream it."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from mockserver.apis.anthropic.thinking import signature_of
from mockserver.apis.reading import as_text, objects_in
from mockserver.core.cutting import split
from mockserver.core.draft import DraftCall, DraftNative, DraftText, Json, Part, Pieces
from mockserver.core.events import Event
from mockserver.core.exchange import parse_body

START, DELTA, STOP = "content_block_start", "content_block_delta", "content_block_stop"
HOSTED_TOOLS = ("web_search", "web_fetch", "code_execution")

_DIRECT = {"type": "direct"}


@dataclass
class PaddedEvent(Event):
    """Anthropic puts up to 15 spaces before an event's last brace."""

    def framed(self) -> bytes:
        frame = super().framed()
        return frame[:-3] + b" " * (len(self.name) % 16) + frame[-3:]


def event(kind: str, **fields: object) -> Event:
    return PaddedEvent({"type": kind, **fields}, kind)


def ping() -> Event:
    return Event({"type": "ping"}, "ping")


def whole_pairs(arguments: str) -> tuple[str, Json]:
    """As much of a call's arguments as is whole keys and values, as text and as an object."""
    if isinstance(whole := parse_body(arguments.encode()), dict):
        return arguments, whole
    depth, end, in_string, escaped = 0, 0, False, False
    for place, character in enumerate(arguments):
        if in_string:
            in_string, escaped = escaped or character != '"', not escaped and character == "\\"
            continue
        in_string, depth = character == '"', depth + (character in "{[") - (character in "}]")
        end = place if character == "," and depth == 1 else end
    pairs = parse_body(f"{arguments[:end]}}}".encode())
    return (arguments[:end], pairs) if isinstance(pairs, dict) else ("", {})


def part_of(block: Json, pieces: Pieces | None = None) -> Part:
    """`pieces` are its deltas' texts. The part has a `source` only if it could not give the block again."""
    kind, part = block.get("type"), Part()
    if kind == "text":
        part = DraftText("content", pieces or [as_text(block.get("text"))])
    elif kind == "thinking":
        said = [as_text(block.get("thinking"))] if pieces is None else pieces
        part = DraftText("reasoning", said)
    elif kind == "tool_use":
        arguments = pieces if pieces and any(pieces) else [as_text(block.get("input", {}))]
        part = DraftCall(as_text(block.get("id")), as_text(block.get("name")), arguments)
    else:
        name = as_text(block.get("name")) if kind == "server_tool_use" else ""
        return DraftNative(next((each for each in HOSTED_TOOLS if name.endswith(each)), None), source=block)
    usual = block_of(part)
    part.source = block if any(value not in (None, usual.get(key)) for key, value in block.items()) else None
    return part


def block_of(part: Part) -> Json:
    if isinstance(part, DraftCall):
        given = whole_pairs("".join(part.arguments))[1]
        call = {"type": "tool_use", "id": part.id, "name": part.name, "input": given}
        return part.source or call | {"caller": _DIRECT}
    if not isinstance(part, DraftText):
        return part.source or {}
    text = "".join(part.pieces)
    if part.kind != "reasoning":
        return part.source or {"type": "text", "text": text}
    block = part.source or {"type": "thinking", "thinking": text}
    return block if "signature" in block else block | {"signature": signature_of(text)}


def events_of(part: Part, index: int) -> Iterator[Event]:
    opened, deltas = _streamed(part, block_of(part))
    yield event(START, index=index, content_block=opened)
    yield from (event(DELTA, index=index, delta=delta) for delta in deltas)
    if not part.unfinished:
        yield event(STOP, index=index)


def _streamed(part: Part, block: Json) -> tuple[Json, list[Json]]:
    """The block as its first event has it, and the deltas that fill it."""
    if isinstance(part, DraftText) and part.kind == "reasoning":
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in part.pieces]
        signed = [] if part.unfinished else [{"type": "signature_delta", "signature": block["signature"]}]
        return block | {"thinking": "", "signature": ""}, deltas + signed
    if isinstance(part, DraftText):
        cited: list[Json] = [
            {"type": "citations_delta", "citation": c} for c in objects_in(block, "citations")
        ]
        said = [{"type": "text_delta", "text": piece} for piece in part.pieces]
        return block | {"text": ""} | ({"citations": []} if cited else {}), cited + said
    if "input" not in block:
        return block, []
    pieces = part.arguments if isinstance(part, DraftCall) else split(_json(block["input"]), None)
    if "".join(pieces).strip() == "{}":
        pieces = []
    return block | {"input": {}}, [
        {"type": "input_json_delta", "partial_json": p} for p in ["", *filter(None, pieces)]
    ]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
