"""Other ways in which hosts put the same response. A script may hold any JSON, so no shape is trusted."""

from functools import partial

import msgspec

from mockserver.apis.openai.models import model_named
from mockserver.apis.openai.responses import output
from mockserver.apis.openai.responses.echo import gpt_version
from mockserver.apis.openai.responses.editing import ADDED, DONE, FINAL, index_of, insert, renumber, stem_of
from mockserver.apis.openai.responses.events import ItemWriter
from mockserver.apis.openai.responses.items import CALL_TEXT, item_id, kind_of
from mockserver.apis.openai.responses.parse import ResponsesOptions
from mockserver.apis.reading import as_text, field_of, objects_in
from mockserver.core import templates
from mockserver.core.change import Hosts, Variation
from mockserver.core.draft import Json
from mockserver.core.editing import Editor
from mockserver.core.events import Event, round_robin
from mockserver.core.exchange import parse_body

_REASONING_NUMBER, COMMENTARY_NUMBER, _EMPTY_NUMBER = 999_999, 999_997, 999_996  # No other item has these.
_THOUGHT = "Let me think about this."
_COMMENTARY = "I will go over what we have so far."
_ARGUMENTS = "response.function_call_arguments"
_OPTIONAL = {"message": ("phase",), "output_text": ("logprobs",), "reasoning": ("encrypted_content",)}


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


def _responses(reply: Editor) -> list[object]:
    return [reply.body, *(chunk.get("response") for chunk in reply.chunks)]


def _items(reply: Editor) -> list[Json]:
    """Every copy of every item."""
    items = [item for each in _responses(reply) for item in objects_in(each, "output")]
    return items + [item for chunk in reply.chunks if (item := field_of(chunk, "item", dict))]


def _put_first(reply: Editor, item: Json) -> None:
    scripted = reply.scripted
    stored = parse_body(scripted.stored) if scripted else None
    for outputs in filter(None, (field_of(each, "output", list) for each in [*_responses(reply), stored])):
        outputs.insert(0, item)
    if first := next((event for event in reply.events if index_of(event.data) is not None), None):
        for chunk in reply.chunks:
            if index_of(chunk) is not None:
                chunk["output_index"] += 1
        insert(reply, first, ItemWriter(None, False, None).events(output.Output(item), 0))
    if scripted and scripted.stored:  # The next request may refer to the item.
        scripted.stored = msgspec.json.encode(stored) if stored else b""  # else the stream itself is kept


def _stem(reply: Editor) -> str:
    return templates.ID if reply.scripted else stem_of(reply)


def _message_first(text: str, phase: Json, number: int, reply: Editor) -> None:
    """Only before an answer. Beside calls, the text would be a second thing that the model says."""
    items = _items(reply)
    messages = [item for item in items if kind_of(item) == "message"]
    if messages and not any(
        kind_of(each) in CALL_TEXT or each.get("phase") == "commentary" for each in items
    ):
        for message in messages if phase else ():
            message["phase"] = "final_answer"
        item = {"id": item_id("message", _stem(reply), number), "type": "message", "status": "completed"}
        _put_first(
            reply, item | {"content": [output.text_part({"text": text})], **phase, "role": "assistant"}
        )


def _may_comment(reply: Editor) -> bool:
    return gpt_version(reply.options.model) >= (5, 4) and bool(reply.options.tools)


def _reasoning_first(text: str, reply: Editor) -> None:
    """What is not stored is always encrypted, since a client of a plain model has no cause to ask."""
    items, options = _items(reply), reply.options
    assert isinstance(options, ResponsesOptions)
    if not items or any(kind_of(item) == "reasoning" for item in items):
        return
    asked = "reasoning.encrypted_content" in (field_of(parse_body(options.settings), "include", list) or ())
    item: Json = {"id": item_id("reasoning", _stem(reply), _REASONING_NUMBER), "type": "reasoning"}
    item["content"] = [{"type": "reasoning_text", "text": text}] if text else []
    if asked or not options.store:
        item["encrypted_content"] = output.ENCRYPTED.replace(templates.ID, _stem(reply))
    _put_first(reply, item | {"summary": []})


def _may_reason(reply: Editor) -> bool:
    model = model_named(reply.options.model)
    return model.reasoning or not model.family


def _overlapping_items(reply: Editor) -> None:
    if not reply.events:
        return
    _reasoning_first(_THOUGHT, reply)
    own = [event for event in reply.events if index_of(event.data) == 0]
    if own and kind_of(field_of(own[0].data, "item", dict) or {}) == "reasoning":
        late = {id(event) for event in own if as_text(event.data.get("type")).endswith(".done")}
        end = 1 + max(place for place, event in enumerate(reply.events) if index_of(event.data) is not None)
        reply.events[:end] = sorted(reply.events[:end], key=lambda event: id(event) in late)
        renumber(reply)


def _whole_arguments(reply: Editor) -> None:
    closed = {index_of(each) for each in reply.chunks if each.get("type") == f"{_ARGUMENTS}.done"}
    reply.events[:] = [
        event
        for event in reply.events
        if field_of(event.data, "type", str) != f"{_ARGUMENTS}.delta" or index_of(event.data) not in closed
    ]
    renumber(reply)


def _null_fields(reply: Editor) -> None:
    for item in _items(reply):
        for holder in (item, *objects_in(item, "content")):
            holder |= {key: None for key in _OPTIONAL.get(kind_of(holder), ()) if not holder.get(key)}


def _rotating_ids(reply: Editor) -> None:
    """A finished item keeps its id, so that it can still be sent back."""
    for number, chunk in enumerate(reply.chunks):
        if index_of(chunk) is None:
            continue
        if own := field_of(chunk, "item_id", str):
            chunk["item_id"] = f"{own}{number:x}"
        elif chunk.get("type") == ADDED and (own := field_of(chunk.get("item"), "id", str)):
            chunk["item"] = chunk["item"] | {"id": f"{own}{number:x}"}


def _final_output(value: list[Json] | None, reply: Editor) -> None:
    """Only where the stream has said each item in full."""
    closed = sum(chunk.get("type") == DONE for chunk in reply.chunks)
    for response in (chunk.get("response") for chunk in reply.chunks if chunk.get("type") in FINAL):
        if isinstance(response, dict) and 0 < len(objects_in(response, "output")) <= closed:
            response["output"] = value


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


_CODEX = Hosts("Reported from ChatGPT's Codex backend.", ())
_COLLECT = "Collect the items of `response.output_item.done`, and use them if the final event has none."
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
        name="commentary",
        sent="A message whose `phase` is `commentary` comes before the answer. `output_text` joins the two.",
        hosts=Hosts("OpenAI's models from GPT-5.4 on.", ("openai", "azure")),
        fix="Take the answer from the message whose `phase` is `final_answer`, above all before parsing it.",
        needs="an answer from GPT-5.4 or later on Responses, to a request that offers tools",
        causes=("first message",),
        edit=partial(_message_first, _COMMENTARY, {"phase": "commentary"}, COMMENTARY_NUMBER),
        applies=_may_comment,
    ),
    Variation(
        name="empty-message",
        sent="A message with no text comes before the answer.",
        hosts=_CODEX,
        fix="Read every message, and not only the first.",
        needs="a reply with a message and no calls",
        causes=("first message",),
        edit=partial(_message_first, "", {}, _EMPTY_NUMBER),
    ),
    Variation(
        name="reasoning-text",
        sent="A reasoning item comes first, with its text in `content` and in deltas of its own.",
        hosts=Hosts("DeepSeek, OpenRouter and vLLM.", ("deepseek", "openrouter", "vllm")),
        fix="Tell parts and deltas apart by their type.",
        needs="a reply without reasoning, from a model that may reason",
        causes=("reasoning item",),
        edit=partial(_reasoning_first, _THOUGHT),
        applies=_may_reason,
    ),
    Variation(
        name="overlapping-items",
        sent="A reasoning item opens first and closes last, after the answer.",
        hosts=Hosts("OpenRouter.", ("openrouter",)),
        fix="Keep an item at its `output_index`, whatever the order in which items close.",
        needs="a Responses stream from a model that may reason",
        causes=("reasoning item",),
        edit=_overlapping_items,
        applies=_may_reason,
    ),
    Variation(
        name="reasoning-first",
        sent="A reasoning item comes before the answer.",
        hosts=Hosts("OpenAI's reasoning models.", ("openai", "azure")),
        fix="Find output items by their type.",
        needs="a reply without reasoning, from a model that may reason",
        causes=("reasoning item",),
        edit=partial(_reasoning_first, ""),
        applies=_may_reason,
    ),
    Variation(
        name="whole-arguments",
        sent="A call's arguments come in no delta, only in the events that close it.",
        hosts=Hosts("Reported from gpt-5.3-codex-spark, on ChatGPT's Codex backend.", ()),
        fix="Take a call's arguments from `response.output_item.done`.",
        needs="a tool call in a Responses stream",
        edit=_whole_arguments,
    ),
    Variation(
        name="null-fields",
        sent="An item's optional keys, such as `logprobs` and `phase`, are null when they are empty.",
        hosts=Hosts("Servers and gateways that write out every field of their types.", ()),
        fix="Treat a null as a missing key.",
        needs="a message or a reasoning item",
        edit=_null_fields,
    ),
    Variation(
        name="rotating-ids",
        sent="An item has another id in each event. Only its `output_index` stays the same.",
        hosts=Hosts("GitHub Copilot.", ("copilot",)),
        fix="Keep each item's buffer by `output_index`, and not by `item_id`.",
        needs="a Responses stream",
        edit=_rotating_ids,
    ),
    Variation(
        name="empty-output",
        sent="The final event has an empty `output`, though items were streamed.",
        hosts=_CODEX,
        fix=_COLLECT,
        needs="a Responses stream",
        causes=("final output",),
        edit=partial(_final_output, []),
    ),
    Variation(
        name="null-output",
        sent="The final event has null for its `output`, though items were streamed.",
        hosts=_CODEX,
        fix=_COLLECT,
        needs="a Responses stream",
        causes=("final output",),
        edit=partial(_final_output, None),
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
