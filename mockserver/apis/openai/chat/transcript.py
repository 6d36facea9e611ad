"""The messages of any request, valid or not, as turns."""

from typing import Any

from mockserver.apis.reading import as_text, field_of, text_and_attachments
from mockserver.core.transcript import Call, Turn


def transcript(body: Any) -> list[Turn]:
    messages = field_of(body, "messages", list) or []
    return [_turn(f"messages[{index}]", message) for index, message in enumerate(messages)]


def _turn(path: str, message: Any) -> Turn:
    if not isinstance(message, dict):
        return Turn(path, "", as_text(message))
    text, attachments = text_and_attachments(message.get("content") or message.get("refusal"))
    calls = [_call(call) for call in field_of(message, "tool_calls", list) or ()]
    if legacy := field_of(message, "function_call", dict):
        calls.append(_call({"function": legacy}))
    role, name = as_text(message.get("role")), field_of(message, "name", str)
    return Turn(path, role, text, name, calls, field_of(message, "tool_call_id", str), attachments)


def _call(call: Any) -> Call:
    custom = field_of(call, "custom", dict)
    function = custom or field_of(call, "function", dict) or {}
    arguments = as_text(function.get("input" if custom else "arguments"))
    return Call(field_of(call, "id", str) or "", as_text(function.get("name")), arguments, bool(custom))
