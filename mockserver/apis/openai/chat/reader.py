"""Reading a Chat Completions exchange back."""

from typing import Any

from mockserver.apis.openai.chat.decode import decode
from mockserver.apis.reading import Reader, as_text, field_of, objects_in, text_and_attachments
from mockserver.core.draft import Decoded, Json
from mockserver.core.event_stream import ServerEvent
from mockserver.core.events import Event
from mockserver.core.transcript import ToolCall, Turn

_CHUNK_KEYS = {"choices", "type", "error", "usage"}


class ChatReader(Reader):
    def transcript(self, body: Any) -> list[Turn]:
        messages = field_of(body, "messages", list) or []
        return [_turn(f"messages[{index}]", message) for index, message in enumerate(messages)]

    def decode(self, body: bytes, streamed: bool) -> Decoded:
        return decode(body, streamed)

    def is_last(self, event: ServerEvent) -> bool:
        return event.data.strip() == b"[DONE]"

    def stream_from(self, chunks: list[Json]) -> bytes | None:
        if all("type" in chunk for chunk in chunks) or not all(
            chunk.keys() & _CHUNK_KEYS for chunk in chunks
        ):
            return None
        return b"".join(Event(chunk).framed() for chunk in chunks) + b"data: [DONE]\n\n"

    def normalize_ids(self, body: Any) -> None:
        names: dict[str, str] = {}
        for message in objects_in(body, "messages"):
            places = [(call, "id") for call in objects_in(message, "tool_calls")]
            for holder, key in [*places, (message, "tool_call_id")]:
                if isinstance(holder.get(key), str):
                    holder[key] = names.setdefault(holder[key], f"call {len(names) + 1}")


def _turn(path: str, message: Any) -> Turn:
    if not isinstance(message, dict):
        return Turn("", as_text(message), path)
    text, attachments = text_and_attachments(message.get("content") or message.get("refusal"))
    calls = [_call(call) for call in field_of(message, "tool_calls", list) or ()]
    if legacy := field_of(message, "function_call", dict):
        calls.append(_call({"function": legacy}))
    role, name = as_text(message.get("role")), field_of(message, "name", str)
    return Turn(role, text, path, name, calls, field_of(message, "tool_call_id", str), attachments)


def _call(call: Any) -> ToolCall:
    custom = field_of(call, "custom", dict)
    function = custom or field_of(call, "function", dict) or {}
    arguments = as_text(function.get("input" if custom else "arguments"))
    return ToolCall(field_of(call, "id", str) or "", as_text(function.get("name")), arguments, bool(custom))
