"""A completion or its chunks, from any host, back to a draft."""

from typing import Any

from mockserver.apis.reading import Decoder, field_of
from mockserver.core.draft import Decoded, Delta, DraftCall, DraftChoice, Json, TextKind, TokenCounts

_TEXT_KEYS: dict[str, TextKind] = {
    "reasoning": "reasoning",
    "reasoning_content": "reasoning",
    "content": "content",
    "refusal": "refusal",
}
_ORDER = {key: rank for rank, key in enumerate(_TEXT_KEYS)}  # a message's keys come in any order
_HABITS = ("role", "content_filter_results", "native_finish_reason")  # what a dialect supplies


def decode(body: bytes, streamed: bool) -> Decoded:
    return _ChatDecoder(streamed).read(body)


class _ChatDecoder(Decoder):
    def __init__(self, streamed: bool) -> None:
        super().__init__(streamed)
        self._choices: dict[int, DraftChoice] = {}
        self._calls: dict[int, list[DraftCall]] = {}  # by choice
        self._open_calls: dict[tuple[int, object], int] = {}  # from a choice and a wire index to a call

    def read_text(self, data: bytes) -> None:
        if data.strip() == b"[DONE]":
            self.close()
        else:
            self.draft.lossy = True

    def read_json(self, chunk: Json) -> None:
        draft = self.draft
        draft.id = draft.id or field_of(chunk, "id", str)
        draft.model = draft.model or field_of(chunk, "model", str)
        if error := chunk.get("error") or (chunk if chunk.get("object") == "error" else None):
            self.fail(error)
        choices = field_of(chunk, "choices", list)
        draft.lossy |= choices is None or bool(chunk.get("citations") or chunk.get("moderation"))
        for choice in choices or ():
            self._read_choice(choice if isinstance(choice, dict) else {})
        if usage := field_of(chunk, "usage", dict):
            draft.usage = _counts(usage)
            self.say(Delta("usage"))

    def finish(self) -> None:
        self.draft.choices = [choice for _, choice in sorted(self._choices.items())]

    def _read_choice(self, wire: Json) -> None:
        index = field_of(wire, "index", int) or 0
        choice = self._choices.setdefault(index, DraftChoice())
        key = "delta" if self.streamed else "message"
        message = field_of(wire, key, dict)
        rest = {name: value for name, value in wire.items() if name not in ("index", key, "finish_reason")}
        for name, value in sorted((message or {}).items(), key=lambda pair: _ORDER.get(pair[0], len(_ORDER))):
            if name in _TEXT_KEYS and isinstance(value, str):
                self.add_text(choice, _TEXT_KEYS[name], value, index)
            elif name == "content" and isinstance(value, list):
                self._read_parts(value, "content", index)
            elif name == "tool_calls" and isinstance(value, list):
                for fragment in value:
                    self._read_call(fragment if isinstance(fragment, dict) else {}, index)
            elif name == "function_call" and isinstance(value, dict):
                self._read_call({"index": 0, "function": value}, index)
            else:
                rest[name] = value
        if finish := field_of(wire, "finish_reason", str):
            choice.finish_reason = finish
            self.say(Delta("finish", finish, index))
        self.draft.lossy |= message is None or any(v for name, v in rest.items() if name not in _HABITS)

    def _read_parts(self, parts: list[Any], kind: TextKind, index: int) -> None:
        """Mistral sends text as parts, and its reasoning as parts within a part."""
        for part in parts:
            if (text := field_of(part, "text", str)) is not None:
                self.add_text(self._choices[index], kind, text, index)
            elif kind == "content" and (thinking := field_of(part, "thinking", list)) is not None:
                self._read_parts(thinking, "reasoning", index)
            else:
                self.draft.lossy = True

    def _read_call(self, fragment: Json, index: int) -> None:
        calls = self._calls.setdefault(index, [])
        custom = field_of(fragment, "custom", dict)
        function = custom or field_of(fragment, "function", dict) or {}
        call_id, name = field_of(fragment, "id", str) or "", field_of(function, "name", str) or ""
        wire_index = field_of(fragment, "index", int)
        place = self._open_calls.get((index, wire_index)) if self.streamed else None
        # Some hosts give every call the same index, or none, and some repeat the id and name.
        if place is None or (name and (call_id != calls[place].id if call_id else wire_index is None)):
            place = self._open_calls[index, wire_index] = len(calls)
            calls.append(DraftCall(call_id, name, [], custom is not None))
            self._choices[index].parts.append(calls[place])
            self.say(Delta("call", name, index, place))
            self.draft.lossy |= not name
        else:
            calls[place].name = calls[place].name or name
            self.draft.lossy |= bool(name)
        arguments = function.get("input" if custom else "arguments")
        if isinstance(arguments, str) and arguments:
            calls[place].arguments.append(arguments)
            self.say(Delta("arguments", arguments, index, place))
        unknown = fragment.keys() - {"index", "id", "type", "function", "custom"}
        self.draft.lossy |= bool(unknown) or not isinstance(arguments, str | None)


def _counts(usage: Json) -> TokenCounts:
    return TokenCounts(
        field_of(usage, "prompt_tokens", int) or 0,
        field_of(usage, "completion_tokens", int) or 0,
        field_of(usage.get("prompt_tokens_details"), "cached_tokens", int) or 0,
        field_of(usage.get("completion_tokens_details"), "reasoning_tokens", int) or 0,
    )
