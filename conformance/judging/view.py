"""Turn observations and requests into the JSON that expectations match, with equal spellings made one."""

from collections.abc import Mapping
from typing import Any

import msgspec

from conformance.protocol.wire import Observation
from mockserver.core.draft import Json

_UPDATE_TYPES = ("text_update", "tool_call_update")


def step_view(observation: Observation) -> Json:
    view: Json = _without_empty_call_text(msgspec.to_builtins(observation))
    if view["updates"] is not None:
        view.update(_stream_view(view["updates"]))
    return view


def _without_empty_call_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_empty_call_text(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "tool_call" and value.get("content") == "":
        return {**value, "content": None}
    return {key: _without_empty_call_text(item) for key, item in value.items()}


def _stream_view(yielded: list[Json]) -> Json:
    whole = [item for item in yielded if item["type"] not in _UPDATE_TYPES]
    text = [item for item in yielded if item["type"] == "text_update"]
    return {
        "updates": [item for item in yielded if item["type"] != "text_update" or item["content"]],
        "text_updates": [item["content"] for item in text if item["content"]],
        "tool_updates": [item for item in yielded if item["type"] == "tool_call_update"],
        "whole_messages": whole,
        "reply": whole[-1] if whole else _joined(text),
    }


def _joined(updates: list[Json]) -> Json | None:
    """The text message that these updates add up to. A later sender, finish reason or usage wins."""
    if not updates:
        return None
    stated = {key: value for update in updates for key, value in update.items() if value is not None}
    return {**stated, "type": "text", "content": "".join(update["content"] or "" for update in updates)}


def request_view(body: Any, path: str, headers: Mapping[str, str]) -> Json:
    view = dict(body) if isinstance(body, dict) else {}
    if "max_completion_tokens" in view and view.get("max_tokens") is None:
        view["max_tokens"] = view.pop("max_completion_tokens")
    if isinstance(view.get("stop"), str):
        view["stop"] = [view["stop"]]
    for key, nothing in (("stream", False), ("stop", [])):
        if view.get(key) == nothing:
            del view[key]
    if isinstance(view.get("messages"), list):
        view["messages"] = [_message_view(message) for message in view["messages"]]
    return {**view, "http": {"path": path, "headers": dict(headers)}}


def _message_view(message: Any) -> Any:
    if not isinstance(message, dict):
        return message
    match message.get("content"):
        case [{"type": "text", "text": str(text)}]:
            message = {**message, "content": text}
    if message.get("tool_calls") and message.get("content") == "":
        return {**message, "content": None}
    return message
