"""Other ways in which hosts put the same response. A script may hold any JSON, so no shape is trusted."""

import msgspec

from mockserver.apis.api import Variations, Varying
from mockserver.apis.openai.responses import output
from mockserver.apis.openai.responses.items import CALL_TEXT, item_id, kind_of
from mockserver.apis.openai.responses.parse import ResponsesOptions
from mockserver.apis.reading import field_of, objects_in
from mockserver.core import templates
from mockserver.core.draft import Json
from mockserver.core.events import Event, round_robin
from mockserver.core.exchange import parse_body

_ADDED, _DONE = "response.output_item.added", "response.output_item.done"
_FINAL = ("response.completed", "response.incomplete", "response.failed")
_REASONING_ID = item_id("reasoning", templates.ID, 999_999)  # a number that no output or input item has


def _interleave(reply: Varying) -> None:
    events = reply.encoded.events
    opened = [each for each in reply.chunks if each.get("type") == _ADDED]
    calls = [_index(each) for each in opened if kind_of(field_of(each, "item", dict) or {}) in CALL_TEXT]
    by_call = {index: list[Event]() for index in calls if index is not None}
    places = [place for place, event in enumerate(events) if _index(event.data) in by_call]
    if not places or places[-1] - places[0] >= len(places):  # another item stands between the calls
        return
    for place in places:
        by_call[_index(events[place].data) or 0].append(events[place])
    events[places[0] : places[-1] + 1] = round_robin(by_call.values())
    _renumber(reply)


def _reasoning_first(reply: Varying) -> None:
    encoded, chunks = reply.encoded, reply.chunks
    responses = [reply.body, *(chunk.get("response") for chunk in chunks)]
    items = [item for each in responses for item in objects_in(each, "output")]
    items += filter(None, (field_of(chunk, "item", dict) for chunk in chunks))
    if not items or any(kind_of(item) == "reasoning" for item in items):
        return
    item = _reasoning(reply)
    stored = parse_body(encoded.stored)
    for outputs in filter(None, (field_of(each, "output", list) for each in [*responses, stored])):
        outputs.insert(0, item)
    if first := next((event for event in encoded.events if _index(event.data) is not None), None):
        for chunk in chunks:
            if _index(chunk) is not None:
                chunk["output_index"] += 1
        _insert(reply, first, *({"type": kind, "item": item, "output_index": 0} for kind in (_ADDED, _DONE)))
    if encoded.stored:  # the next request may refer to the item, and must not leave it out
        encoded.stored = msgspec.json.encode(stored) if stored else b""  # else the stream itself is kept


def _reasoning(reply: Varying) -> Json:
    """What is not stored is always encrypted, since a client of a plain model has no cause to ask."""
    options = reply.options
    assert isinstance(options, ResponsesOptions)
    asked = "reasoning.encrypted_content" in (field_of(parse_body(options.settings), "include", list) or ())
    encrypted = {"encrypted_content": output.ENCRYPTED} if asked or not options.store else {}
    return {"id": _REASONING_ID, "type": "reasoning", "content": [], **encrypted, "summary": []}


def _keepalive(reply: Varying) -> None:
    if first := next((event for event in reply.encoded.events if _index(event.data) is not None), None):
        _insert(reply, first, {"type": "keepalive"})


def _no_event_names(reply: Varying) -> None:
    for event in reply.encoded.events:
        event.name = ""


def _done_line(reply: Varying) -> None:
    """It is part of the final event, so that a fault which drops the one drops both."""
    events = reply.encoded.events
    if events and field_of(events[-1].data, "type", str) in _FINAL:
        events[-1] = Event(events[-1].framed() + b"data: [DONE]\n\n")


def _index(data: object) -> int | None:
    return field_of(data, "output_index", int)


def _insert(reply: Varying, before: Event, *chunks: Json) -> None:
    events = reply.encoded.events
    place = next(place for place, event in enumerate(events) if event is before)
    number = {"sequence_number": 0} if "sequence_number" in before.data else {}
    events[place:place] = [Event(chunk | number, before.name and chunk["type"]) for chunk in chunks]
    _renumber(reply)


def _renumber(reply: Varying) -> None:
    for number, chunk in enumerate(each for each in reply.chunks if "sequence_number" in each):
        chunk["sequence_number"] = number


# In the order in which they are applied.
VARIATIONS: Variations = {
    "interleave": _interleave,
    "reasoning-first": _reasoning_first,
    "keepalive": _keepalive,
    "no-event-names": _no_event_names,
    "done-line": _done_line,
}
