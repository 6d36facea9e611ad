"""A response or its events, from any host, back to a draft."""

from collections import defaultdict
from typing import Any

from mockserver.apis.openai.responses.items import CALL_TEXT, kind_of
from mockserver.apis.reading import Decoder, as_text, field_of
from mockserver.core.draft import (
    Decoded,
    Delta,
    DraftCall,
    DraftChoice,
    DraftNative,
    DraftText,
    Json,
    TextKind,
    TokenCounts,
)

_TEXT_DELTAS: dict[str, TextKind] = {
    "response.output_text.delta": "content",
    "response.refusal.delta": "refusal",
    "response.reasoning_summary_text.delta": "reasoning",
    "response.reasoning_text.delta": "reasoning",
}
_CALL_DELTAS = ("response.function_call_arguments.delta", "response.custom_tool_call_input.delta")
TERMINAL_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_PARTS: dict[str, tuple[TextKind, str]] = {
    "output_text": ("content", "text"),
    "refusal": ("refusal", "refusal"),
    "summary_text": ("reasoning", "text"),
    "reasoning_text": ("reasoning", "text"),
}
_HOSTED_TOOLS = ("web_search", "file_search", "code_interpreter", "image_generation", "mcp", "computer")
_HOSTED_CALLS = {f"{name}_call": name for name in _HOSTED_TOOLS}
_FINISH_REASONS = {"max_output_tokens": "length"}
_ORDER = {"reasoning": 0, "message": 1, "function_call": 2, "custom_tool_call": 2}
_USUAL_KEYS = {"id", "type", "status", "role", "content", "summary", "encrypted_content", "phase"}
_CALL_KEYS = {"id", "type", "status", "call_id", "name", *CALL_TEXT.values()}


def decode(body: bytes, streamed: bool) -> Decoded:
    return _ResponsesDecoder(streamed).read(body)


class _ResponsesDecoder(Decoder):
    def __init__(self, streamed: bool) -> None:
        super().__init__(streamed)
        self._finish_reason: str | None = None
        self._said: defaultdict[int, DraftChoice] = defaultdict(DraftChoice)  # by place in the output
        self._items: dict[int, Json] = {}  # those that are finished, by their place in the output
        self._calls: dict[int, tuple[int, DraftCall]] = {}  # by place in the output, each with its number
        self._in_deltas: set[int] = set()  # the places whose text came in deltas
        self._is_response = False

    def read_text(self, data: bytes) -> None:
        self.draft.lossy |= data.strip() != b"[DONE]"  # which some hosts add

    def read_json(self, chunk: Json) -> None:
        kind, index = field_of(chunk, "type", str), field_of(chunk, "output_index", int) or 0
        response = field_of(chunk, "response", dict) if self.streamed else chunk
        if response is not None and ("output" in response or "status" in response):
            self._read_response(response, final=not self.streamed or kind in TERMINAL_EVENTS)
        elif kind == "error" or chunk.get("error"):
            self.fail(chunk.get("error") or {key: chunk.get(key) for key in ("message", "code", "param")})
        elif kind in _TEXT_DELTAS:
            self._in_deltas.add(index)
            self.add_text(self._said[index], _TEXT_DELTAS[kind], as_text(chunk.get("delta")))
        elif kind in _CALL_DELTAS and index in self._calls:
            self._in_deltas.add(index)
            self._add_arguments(index, as_text(chunk.get("delta")))
        elif kind == "response.output_item.added":
            self._open(field_of(chunk, "item", dict) or {}, index)
        elif kind == "response.output_item.done":
            self._close(field_of(chunk, "item", dict) or {}, index)
        else:
            self.draft.lossy |= kind is None or not self.streamed

    def _read_response(self, response: Json, final: bool) -> None:
        draft = self.draft
        self._is_response = True
        draft.id = draft.id or field_of(response, "id", str)
        draft.model = draft.model or field_of(response, "model", str)
        if not final:
            return
        for index, item in enumerate(field_of(response, "output", list) or ()):
            if index not in self._items:
                self._close(item if isinstance(item, dict) else {}, index)
        if response.get("error"):
            self.fail(response["error"])
        elif response.get("status") in ("queued", "in_progress", "cancelled", "failed"):
            draft.lossy = True
        else:
            reason = field_of(response.get("incomplete_details"), "reason", str)
            finish = reason or ("tool_calls" if self._calls else "stop")
            self._finish_reason = _FINISH_REASONS.get(finish, finish)
            self.say(Delta("finish", self._finish_reason))
        if usage := field_of(response, "usage", dict):
            draft.usage = _counts(usage)
            self.say(Delta("usage"))
        if self.streamed:
            self.close()

    def _open(self, item: Json, index: int) -> None:
        kind, parts = kind_of(item), self._said[index].parts
        if kind == "reasoning" and not parts:
            parts.append(DraftText("reasoning", []))
        elif kind in CALL_TEXT and index not in self._calls:
            call = DraftCall(
                as_text(item.get("call_id")), as_text(item.get("name")), [], kind != "function_call"
            )
            parts.append(call)
            self.say(Delta("call", call.name, call=len(self._calls)))
            self._calls[index] = len(self._calls), call

    def _close(self, item: Json, index: int) -> None:
        self._open(item, index)
        self._items[index] = item
        if (parts := self._said[index].parts) and isinstance(parts[0], DraftText):
            parts[0].signature = field_of(item, "encrypted_content", str)
        if index in self._in_deltas:
            return
        if (kind := kind_of(item)) in CALL_TEXT:
            self._add_arguments(index, as_text(item.get(CALL_TEXT[kind])))
        for part in _parts(item):
            if known := _PARTS.get(field_of(part, "type", str) or ""):
                self.add_text(self._said[index], known[0], as_text(part.get(known[1])))

    def _add_arguments(self, index: int, text: str) -> None:
        if text:
            number, call = self._calls[index]
            call.arguments.append(text)
            self.say(Delta("arguments", text, call=number))

    def finish(self) -> None:
        if not _parts_say_it_all([item for _, item in sorted(self._items.items())]):
            for index, item in self._items.items():
                parts = self._said[index].parts
                parts[:] = parts or [DraftNative(_HOSTED_CALLS.get(kind_of(item)))]
                for part in parts:
                    part.source = item
        parts = [part for _, said in sorted(self._said.items()) for part in said.parts]
        if self._is_response or parts:
            self.draft.choices = [DraftChoice(parts, self._finish_reason)]


def _parts(item: Json) -> list[Any]:
    return [*(field_of(item, "summary", list) or ()), *(field_of(item, "content", list) or ())]


def _parts_say_it_all(items: list[Json]) -> bool:
    """At most one reasoning item, then at most one message, then calls, and nothing unusual in them."""
    ranks = [_ORDER.get(kind_of(item), -1) for item in items]
    if -1 in ranks or ranks != sorted(ranks) or ranks.count(0) > 1 or ranks.count(1) > 1:
        return False
    for item in items:
        usual = _CALL_KEYS if kind_of(item) in CALL_TEXT else _USUAL_KEYS
        parts = _parts(item)
        if len(parts) > 1 or any(value for key, value in item.items() if key not in usual):
            return False
        if parts and (field_of(parts[0], "type", str) not in _PARTS or parts[0].get("annotations")):
            return False
    return True


def _counts(usage: Json) -> TokenCounts:
    return TokenCounts(
        field_of(usage, "input_tokens", int) or 0,
        field_of(usage, "output_tokens", int) or 0,
        field_of(usage.get("input_tokens_details"), "cached_tokens", int) or 0,
        field_of(usage.get("output_tokens_details"), "reasoning_tokens", int) or 0,
    )
