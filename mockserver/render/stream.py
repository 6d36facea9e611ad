"""Choices to server-sent events: the chunk envelope, usage and padding."""

from typing import Any

import msgspec

from mockserver.render import slots
from mockserver.render.envelope import PROMPT_FILTER_RESULTS, Envelope, Json
from mockserver.render.template import NOISE

DONE = b"data: [DONE]\n\n"

_AZURE_OPENING = {"choices": [], "created": 0, "id": "", "model": "", "object": ""}


def data_event(payload: bytes) -> bytes:
    return b"data: " + payload + b"\n\n"


def exact_events(chunks: list[Any]) -> list[bytes]:
    return [
        each.encode() if isinstance(each, str) else data_event(msgspec.json.encode(each)) for each in chunks
    ]


class EventWriter:
    def __init__(self, envelope: Envelope) -> None:
        self._envelope = envelope
        self._opening = envelope.opening("chat.completion.chunk") | envelope.host_keys()
        if not envelope.dialect.chunk_ids:
            del self._opening["id"]
        self.usage_padding = 0

    def ordinary(self, choices: list[Json], usage: Json, parallel_calls: bool) -> list[bytes]:
        dialect = self._envelope.dialect
        chunks = self._with_usage([{"choices": [choice]} for choice in choices], usage, parallel_calls)
        events = [self._event(chunk) for chunk in chunks]
        if dialect.content_filters:
            filters = _AZURE_OPENING | {"prompt_filter_results": PROMPT_FILTER_RESULTS}
            events.insert(0, data_event(msgspec.json.encode(filters)))
        if events:
            events[0] = dialect.comment.encode() + events[0]
        return events

    def scripted(self, items: list[str | Json]) -> list[bytes]:
        """`events`: each item is verbatim text, the top-level keys of a chunk, or one choice."""
        return [item.encode() if isinstance(item, str) else self._event(_as_chunk(item)) for item in items]

    def _with_usage(self, chunks: list[Json], usage: Json, parallel_calls: bool) -> list[Json]:
        place = self._envelope.dialect.usage
        if not chunks or place == "own_chunk":
            if not self._envelope.wishes.include_usage:
                return chunks
            chunks = [
                {"usage": None, **chunk} if parallel_calls and _in_calls(chunk) else {**chunk, "usage": None}
                for chunk in chunks
            ]
            return [*chunks, {"choices": [], "usage": usage}]
        *rest, last = chunks
        if place == "second_finish_chunk":
            again = last["choices"][0] | {"delta": {"role": "assistant", "content": ""}}
            return [*chunks, {"choices": [again], "usage": usage}]
        if place == "x_groq":
            asked = {"usage": usage} if self._envelope.wishes.include_usage else {}
            return [*rest, last | {"x_groq": {"id": slots.ID, "usage": usage}} | asked]
        return [*rest, last | {"usage": usage}]

    def _event(self, keys: Json) -> bytes:
        """OpenAI pads each chunk to a length of 1 mod 16 characters."""
        envelope, chunk = self._envelope, self._opening | keys
        key = envelope.dialect.padding_key
        if key and envelope.wishes.obfuscate and key not in chunk:
            bare = envelope.encode(chunk | {key: ""})
            padding = (1 - slots.filled_length(bare)) % 16
            if slots.PROMPT_TOKENS.encode() in bare:
                self.usage_padding, chunk[key] = padding, slots.PADDING
            else:
                chunk[key] = NOISE[:padding].decode()
        return data_event(envelope.encode(chunk))


def _as_chunk(item: Json) -> Json:
    if "choices" in item:
        return item
    return {"choices": [{"index": 0, **item, "finish_reason": item.get("finish_reason")}]}


def _in_calls(chunk: Json) -> bool:
    return chunk["choices"][0]["finish_reason"] is None
