"""Other ways in which hosts put the same response. A script may hold any JSON, so no shape is trusted."""

import msgspec

from mockserver.apis.openai.models import model_named
from mockserver.apis.openai.responses import output
from mockserver.apis.openai.responses.editing import ADDED, DONE, FINAL, index_of, insert, renumber, stem_of
from mockserver.apis.openai.responses.items import CALL_TEXT, item_id, kind_of
from mockserver.apis.openai.responses.parse import ResponsesOptions
from mockserver.apis.reading import field_of, objects_in
from mockserver.core import templates
from mockserver.core.change import Hosts, Variation
from mockserver.core.draft import Json
from mockserver.core.editing import Editor
from mockserver.core.events import Event, round_robin
from mockserver.core.exchange import parse_body

_REASONING_NUMBER = 999_999  # No output or input item has it.


def _interleave(reply: Editor) -> None:
    events = reply.events
    opened = [each for each in reply.chunks if each.get("type") == ADDED]
    calls = [index_of(each) for each in opened if kind_of(field_of(each, "item", dict) or {}) in CALL_TEXT]
    by_call = {index: list[Event]() for index in calls if index is not None}
    places = [place for place, event in enumerate(events) if index_of(event.data) in by_call]
    if not places or places[-1] - places[0] >= len(places):  # another item stands between the calls
        return
    for place in places:
        by_call[index_of(events[place].data) or 0].append(events[place])
    events[places[0] : places[-1] + 1] = round_robin(by_call.values())
    renumber(reply)


def _reasoning_first(reply: Editor) -> None:
    scripted, chunks = reply.scripted, reply.chunks
    responses = [reply.body, *(chunk.get("response") for chunk in chunks)]
    items = [item for each in responses for item in objects_in(each, "output")]
    items += filter(None, (field_of(chunk, "item", dict) for chunk in chunks))
    if not items or any(kind_of(item) == "reasoning" for item in items):
        return
    item = _reasoning(reply)
    stored = parse_body(scripted.stored) if scripted else None
    for outputs in filter(None, (field_of(each, "output", list) for each in [*responses, stored])):
        outputs.insert(0, item)
    if first := next((event for event in reply.events if index_of(event.data) is not None), None):
        for chunk in chunks:
            if index_of(chunk) is not None:
                chunk["output_index"] += 1
        insert(reply, first, [{"type": kind, "item": item, "output_index": 0} for kind in (ADDED, DONE)])
    if scripted and scripted.stored:  # the next request may refer to the item, and must not leave it out
        scripted.stored = msgspec.json.encode(stored) if stored else b""  # else the stream itself is kept


def _reasoning(reply: Editor) -> Json:
    """What is not stored is always encrypted, since a client of a plain model has no cause to ask."""
    options = reply.options
    assert isinstance(options, ResponsesOptions)
    asked = "reasoning.encrypted_content" in (field_of(parse_body(options.settings), "include", list) or ())
    stem = templates.ID if reply.scripted else stem_of(reply)
    secret = output.ENCRYPTED.replace(templates.ID, stem)
    encrypted = {"encrypted_content": secret} if asked or not options.store else {}
    item = {"id": item_id("reasoning", stem, _REASONING_NUMBER), "type": "reasoning", "content": []}
    return item | encrypted | {"summary": []}


def _may_reason(reply: Editor) -> bool:
    model = model_named(reply.options.model)
    return model.reasoning or not model.family


def _keepalive(reply: Editor) -> None:
    if first := next((event for event in reply.events if index_of(event.data) is not None), None):
        insert(reply, first, [{"type": "keepalive"}])


def _no_event_names(reply: Editor) -> None:
    for event in reply.events:
        event.name = ""


def _done_line(reply: Editor) -> None:
    """It is part of the final event, so that a fault which drops the one drops both."""
    events = reply.events
    if events and field_of(events[-1].data, "type", str) in FINAL:
        events[-1] = Event(events[-1].framed() + b"data: [DONE]\n\n")


# In the order in which they are applied.
VARIATIONS = (
    Variation(
        name="interleave",
        sent="The events of parallel calls alternate, told apart only by their item and its index.",
        hosts=Hosts("Reported from compatible servers.", ()),
        fix="Keep one buffer for each item.",
        needs="parallel tool calls in a stream",
        edit=_interleave,
    ),
    Variation(
        name="reasoning-first",
        sent="A reasoning item comes before the answer.",
        hosts=Hosts("OpenAI's reasoning models.", ("openai", "azure")),
        fix="Find output items by their type.",
        needs="a reply without reasoning, from a model that may reason",
        edit=_reasoning_first,
        applies=_may_reason,
    ),
    Variation(
        name="keepalive",
        sent="The stream has a `keepalive` event, whose type does not start with `response.`.",
        hosts=Hosts("OpenAI, while a response is slow to start.", ("openai",)),
        fix="Ignore events of a type that you do not know.",
        needs="a Responses stream",
        edit=_keepalive,
    ),
    Variation(
        name="no-event-names",
        sent="Events have no `event:` line. Their type is only in their data.",
        hosts=Hosts("OpenRouter.", ("openrouter",)),
        fix="Read an event's type from its data.",
        needs="a Responses stream",
        edit=_no_event_names,
    ),
    Variation(
        name="done-line",
        sent="A Responses stream ends with `data: [DONE]`, which is not JSON.",
        hosts=Hosts("OpenRouter.", ("openrouter",)),
        fix="Stop at the final event, or skip `[DONE]`.",
        needs="a Responses stream",
        edit=_done_line,
    ),
)
