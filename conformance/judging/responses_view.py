"""Give a Responses request the keys of Chat Completions too, so that one expectation serves both APIs.

A client may send the conversation whole, refer to stored items, or name the previous response. `messages` is
what the model reads in the end, whichever way it took.
"""

from typing import Any

from mockserver import Entry
from mockserver.apis.history import History
from mockserver.core.draft import Decoded, Json
from mockserver.core.transcript import reply_turns


class ResponsesView:
    """Reads one case's exchanges in order. It is given only those that the mock accepted."""

    def __init__(self) -> None:
        self._history = History()
        self._rounds: dict[str, int] = {}  # by call id: the exchange that made the call

    def of(self, entry: Entry) -> Json:
        body = entry.body
        items = [turn.wire for turn in self._history.turns(entry.method, entry.path, body) if turn.wire]
        system = [{"role": "system", "content": body["instructions"]}] if body.get("instructions") else []
        view: Json = body | {
            "messages": [*system, *self._messages(items)],
            "items": items,
            "max_tokens": body.get("max_output_tokens"),
            "tools": [_nested(tool, "function") for tool in body.get("tools") or ()] or None,
            "response_format": _nested((body.get("text") or {}).get("format"), "json_schema"),
        }
        return view

    def add(self, entry: Entry) -> None:
        self._history.add(entry.method, entry.path, entry.raw, entry.response_bytes)
        for turn in reply_turns(entry.reply or Decoded()):
            self._rounds |= {call.id: entry.number for call in turn.calls}

    def _messages(self, items: list[Json]) -> list[Json]:
        """What the model said in one go is one message, even where each result follows its own call."""
        messages: list[Json] = []
        by_round: dict[object, Json] = {}
        for item in items:
            kind = "message" if "role" in item else item.get("type")
            speaking = bool(messages) and messages[-1]["role"] == "assistant"
            if kind == "function_call":
                made_in = self._rounds.get(item.get("call_id", ""), id(item))
                if made_in not in by_round and not speaking:
                    messages.append({"role": "assistant", "content": None})
                by_round.setdefault(made_in, messages[-1]).setdefault("tool_calls", []).append(_call(item))
            elif kind == "function_call_output":
                content = _content(item.get("output"))
                messages.append({"role": "tool", "tool_call_id": item.get("call_id"), "content": content})
            elif kind == "message" and item["role"] == "assistant" and speaking:
                messages[-1]["content"] = [*_parts(messages[-1]["content"]), *_parts(item.get("content"))]
            elif kind == "message":
                messages.append({"role": item["role"], "content": _content(item.get("content"))})
        return messages


def _nested(flat: Json | None, kind: str) -> Json | None:
    if not flat or flat.get("type") != kind:
        return flat
    return {"type": kind, kind: {key: value for key, value in flat.items() if key != "type"}}


def _call(item: Json) -> Json:
    function = {"name": item.get("name"), "arguments": item.get("arguments")}
    return {"id": item.get("call_id"), "type": "function", "function": function}


def _content(content: Any) -> Any:
    return _parts(content) if isinstance(content, list) else content


def _parts(content: Any) -> list[Any]:
    if isinstance(content, list):
        return [_part(part) for part in content]
    return [{"type": "text", "text": content}] if content else []


def _part(part: Any) -> Any:
    match part:
        case {"type": "input_text" | "output_text", "text": text}:
            return {"type": "text", "text": text}
        case {"type": "input_image", "image_url": url}:
            return {"type": "image_url", "image_url": {"url": url}}
    return part
