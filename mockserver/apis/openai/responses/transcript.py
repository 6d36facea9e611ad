"""The input of any request, valid or not, as turns, and the response in any reply."""

from typing import Any

from mockserver.apis.openai.responses.items import CALL_TEXT, kind_of, role_of
from mockserver.apis.reading import as_text, field_of, objects_in, text_and_attachments
from mockserver.core.draft import Json
from mockserver.core.event_stream import events_in
from mockserver.core.exchange import parse_body
from mockserver.core.transcript import STORED, ToolCall, Turn


def transcript(body: Any) -> list[Turn]:
    """Only what the request itself holds: stored turns are in the exchanges before it."""
    if not isinstance(body, dict):
        return []
    instructions = as_text(body.get("instructions"))
    turns = [Turn("system", instructions, "instructions")] if instructions else []
    for key in ("previous_response_id", "conversation"):
        if stored := body.get(key):
            turns.append(Turn(STORED, field_of(stored, "id", str) or as_text(stored), key))
    if isinstance(given := body.get("input"), list):
        return turns + [item_turn(item, f"input[{index}]") for index, item in enumerate(given)]
    return turns if given is None else [*turns, item_turn({"role": "user", "content": given}, "input")]


def item_turn(item: Any, path: str = "") -> Turn:
    if not isinstance(item, dict):
        return Turn("", as_text(item), path, wire=as_text(item))
    kind, call_id = kind_of(item), field_of(item, "call_id", str)
    if kind in CALL_TEXT or (call_id and kind.endswith("_call") and item.get("execution") != "server"):
        name, arguments = as_text(item.get("name", kind)), as_text(item.get(CALL_TEXT.get(kind, "action")))
        call = ToolCall(call_id or "", name, arguments, kind != "function_call")
        return Turn("assistant", "", path, calls=[call], wire=item)
    role = role_of(item, kind)
    if kind == "message" or role == "tool":
        text, attachments = text_and_attachments(item.get("content" if kind == "message" else "output"))
        return Turn(role or "", text, path, call_id=call_id, attachments=attachments, wire=item)
    text = text_and_attachments(item.get("summary"))[0] or as_text(item.get("id"))
    return Turn(STORED if kind == "item_reference" else kind, text, path, wire=item)


def response_in(reply: bytes) -> Json:
    """The last that a client saw of the response. Some hosts end a stream with one that has no output."""
    if isinstance(body := parse_body(reply), dict):
        return body
    response: Json = {}
    finished = []
    for event in reversed(events_in(reply)):
        chunk = event.json
        response = response or field_of(chunk, "response", dict) or {}
        if objects_in(response, "output"):
            return response
        if field_of(chunk, "type", str) == "response.output_item.done":
            finished.append(chunk.get("item"))
    return response | {"output": finished[::-1]} if finished else response


def is_pending(response: Any) -> bool:
    return field_of(response, "status", str) in ("queued", "in_progress")
