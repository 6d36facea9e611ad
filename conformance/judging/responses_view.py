"""Give a Responses request the keys of Chat Completions too, so that one expectation serves both APIs.

A client may send the conversation whole, refer to stored items, or name the previous response. `messages` is
what the model reads in the end, whichever way it took.
"""

from typing import Any

from mockserver import Entry
from mockserver.apis.api import objects_in
from mockserver.apis.reading import as_text, field_of
from mockserver.core.event_stream import parse_event, split_events
from mockserver.core.exchange import parse_body

Json = dict[str, Any]


class Conversation:
    """Reads one case's exchanges, in order, and remembers what a later request may refer to."""

    def __init__(self) -> None:
        self._items: dict[str, Json] = {}
        self._up_to: dict[str, list[Json]] = {}  # by response id: everything up to the end of its output
        self._rounds: dict[str, int] = {}  # by call id: the exchange that made the call

    def view(self, entry: Entry) -> Json:
        """`entry` is one that the mock accepted, so its request is well formed."""
        body = entry.body
        given = body.get("input") or []
        added = [{"role": "user", "content": given}] if isinstance(given, str) else map(self._resolved, given)
        items = [*self._up_to.get(body.get("previous_response_id"), ()), *added]
        system = [{"role": "system", "content": body["instructions"]}] if body.get("instructions") else []
        view: Json = body | {
            "messages": [*system, *self._messages(items)],
            "items": items,
            "max_tokens": body.get("max_output_tokens"),
            "tools": [_nested(tool, "function") for tool in body.get("tools") or ()] or None,
            "response_format": _nested((body.get("text") or {}).get("format"), "json_schema"),
        }
        self._remember(entry, items)
        return view

    def _resolved(self, item: Json) -> Json:
        refers = item.get("type") in ("item_reference", None) and "role" not in item
        return self._items.get(as_text(item.get("id")), item) if refers else item

    def _remember(self, entry: Entry, asked: list[Json]) -> None:
        response = _response_in(entry)
        output = objects_in(response, "output")
        self._up_to[as_text(response.get("id"))] = [*asked, *output]
        self._items |= {item["id"]: item for item in output if field_of(item, "id", str)}
        self._rounds |= {item["call_id"]: entry.number for item in output if field_of(item, "call_id", str)}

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


def _response_in(entry: Entry) -> Json:
    """The last that the client saw of the response."""
    if not entry.streamed:
        body = parse_body(entry.response_bytes)
        return body if isinstance(body, dict) else {}
    events = (parse_body(parse_event(event).data) for event in reversed(split_events(entry.response_bytes)))
    return next(filter(None, (field_of(event, "response", dict) for event in events)), {})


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
