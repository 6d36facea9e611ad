"""Other ways in which Anthropic puts the same message. Each applies only where the request allows it."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from mockserver.apis.anthropic.blocks import DELTA, block_of, event, part_of, ping
from mockserver.apis.anthropic.editing import parts_in, splice, text_of
from mockserver.apis.anthropic.parse import MessagesOptions
from mockserver.apis.anthropic.thinking import KINDS, signature_of
from mockserver.apis.reading import field_of, objects_in
from mockserver.core.change import Hosts, Variation
from mockserver.core.cutting import split
from mockserver.core.draft import DraftCall, DraftText, Json, Part
from mockserver.core.editing import Editor

ANTHROPIC = ("anthropic",)

_STREAM = "a Messages stream"
_HOSTED_INPUTS = {"web_search": {"query": "latest news"}, "web_fetch": {"url": "https://example.com"}}


def hosted_call(reply: Editor) -> Json | None:
    """A call to a tool that Anthropic runs itself, if the request offers one and leaves the choice open."""
    offered = (
        tool.name for tool in reply.options.tools if tool.schema is None and tool.name in _HOSTED_INPUTS
    )
    if reply.options.tool_choice != "auto" or (name := next(offered, None)) is None:
        return None
    call_id = "srvtoolu_01Vq7ZkT2mXw9RbN4eHc5LsD"
    return {"type": "server_tool_use", "id": call_id, "name": name, "input": _HOSTED_INPUTS[name]}


def _options(reply: Editor) -> MessagesOptions:
    assert isinstance(reply.options, MessagesOptions)
    return reply.options


def _is_thinking(part: Part) -> bool:
    return block_of(part).get("type") in KINDS


def _after_thinking(reply: Editor) -> int:
    return len(list(takewhile(_is_thinking, parts_in(reply))))


def _last_message(reply: Editor) -> Json:
    return next(reversed(objects_in(reply.asked, "messages")), {})


def _begins_freely(reply: Editor) -> bool:
    """A forced call, or a reply that the request has begun, has nothing before it."""
    return reply.options.tool_choice in ("auto", "none") and _last_message(reply).get("role") != "assistant"


def _may_think(reply: Editor) -> bool:
    """With a budget, the model thinks only at the start of its turn."""
    mode = _options(reply).thinking
    goes_on = any(each.get("type") == "tool_result" for each in objects_in(_last_message(reply), "content"))
    return _begins_freely(reply) and (mode in ("adaptive", "") or (mode == "enabled" and not goes_on))


def _thinking_first(reply: Editor) -> None:
    if (parts := parts_in(reply)) and not any(map(_is_thinking, parts)):
        thought = DraftText("reasoning", [] if _options(reply).hides_thinking else ["Let me", " think."])
        splice(reply, 0, 0, [thought])


def _redacted_thinking(reply: Editor) -> None:
    if parts_in(reply):
        splice(reply, 0, 0, [part_of({"type": "redacted_thinking", "data": signature_of("redacted")})])


def _text_before_calls(reply: Editor) -> None:
    parts, place = parts_in(reply), _after_thinking(reply)
    if place < len(parts) and all(isinstance(part, DraftCall) for part in parts[place:]):
        splice(reply, place, place, [DraftText("content", ["Let me", " check that."])])


def _text_blocks(reply: Editor) -> None:
    """A stream is divided between two deltas where it can be, so that an app gets the same pieces."""
    *earlier, last = parts_in(reply) or [Part()]
    if not isinstance(last, DraftText) or last.source or not text_of(last):
        return
    pieces = last.pieces if len(last.pieces) > 1 else split(text_of(last), None)
    first, second = pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]
    if "".join(first).strip() and "".join(second).strip():
        halves = [DraftText("content", first), replace(last, pieces=second)]
        splice(reply, len(earlier), len(earlier) + 1, halves)


def _may_cite(reply: Editor) -> bool:
    searches = any(tool.name == "web_search" and tool.schema is None for tool in reply.options.tools)
    return not reply.options.wants_json and (searches or _enables_citations(reply.asked))


def _enables_citations(value: Any) -> bool:
    inner = [*objects_in(value, "messages"), *objects_in(value, "content")]
    return bool(field_of(value.get("citations"), "enabled", bool)) or any(map(_enables_citations, inner))


def _second_call(reply: Editor) -> None:
    *earlier, last = parts_in(reply) or [Part()]
    if isinstance(last, DraftCall) and not last.unfinished and len(reply.calls) == 1:
        splice(
            reply, len(earlier) + 1, len(earlier) + 1, [DraftCall(f"{last.id}b", last.name, last.arguments)]
        )


def _no_arguments(reply: Editor) -> None:
    for index, part in enumerate(parts_in(reply) if reply.body is None else ()):
        deltas = [each for each in reply.chunks if (each.get("type"), each.get("index")) == (DELTA, index)]
        usual = [field_of(each.get("delta"), "partial_json", str) for each in deltas] == [""]
        if isinstance(part, DraftCall) and "".join(part.arguments).strip() == "{}" and not usual:
            splice(reply, index, index + 1, [part])


def _hosted_tool_first(reply: Editor) -> None:
    """The tool fails, so that the reply need not say anything of its results."""
    call, place = hosted_call(reply), _after_thinking(reply)
    if call and not any(block_of(part).get("type") == call["type"] for part in parts_in(reply)):
        kind = f"{call['name']}_tool_result"
        failure = {"type": f"{kind}_error", "error_code": "unavailable"}
        result = {"type": kind, "tool_use_id": call["id"], "content": failure}
        splice(reply, place, place, [part_of(call), part_of(result)])


def _pings(reply: Editor) -> None:
    reply.events[1:] = [each for later in reply.events[1:] for each in (ping(), later)]


def _unknown_event(reply: Editor) -> None:
    if len(reply.events) > 1:
        reply.events.insert(1, event("message_note"))


# In the order in which they are applied.
VARIATIONS = (
    Variation(
        name="reasoning-first",
        sent="A thinking block comes before the answer.",
        hosts=Hosts("Anthropic, when thinking is on. From Claude 5, it is on by default.", ANTHROPIC),
        fix="Find blocks by their type, and send thinking back unchanged.",
        needs="a reply without thinking, to a request that lets the model think",
        edit=_thinking_first,
        applies=_may_think,
    ),
    Variation(
        name="redacted-thinking",
        sent="A `redacted_thinking` block comes first. It has `data`, and no text.",
        hosts=Hosts("Anthropic, when it withholds some of the thinking.", ANTHROPIC),
        fix="Pass over blocks of a type that you do not know, and send them back unchanged.",
        needs="a request that gives thinking a budget",
        edit=_redacted_thinking,
        applies=lambda reply: _may_think(reply) and _options(reply).thinking == "enabled",
    ),
    Variation(
        name="text-before-calls",
        sent="The model says a sentence before it calls a tool.",
        hosts=Hosts("Anthropic, in about half of its replies with calls.", ANTHROPIC),
        fix="Look for calls in every block.",
        needs="a reply with calls and no text, which the request did not force",
        edit=_text_before_calls,
        applies=lambda reply: _begins_freely(reply) and not reply.options.wants_json,
    ),
    Variation(
        name="text-blocks",
        sent="The text comes in two blocks.",
        hosts=Hosts("Anthropic, when it cites a source.", ANTHROPIC),
        fix="Join all the text blocks, with nothing between them.",
        needs="text, in answer to a request that enables citations or web search",
        edit=_text_blocks,
        applies=_may_cite,
    ),
    Variation(
        name="second-call",
        sent="The model makes its call twice in one reply, with two ids.",
        hosts=Hosts("Anthropic, unless the request disables parallel calls.", ANTHROPIC),
        fix="Answer every call, with all the results in one message.",
        needs="a reply with one call, which the request did not force",
        edit=_second_call,
        applies=lambda reply: reply.options.tool_choice == "auto" and not reply.options.single_call,
    ),
    Variation(
        name="no-arguments",
        sent="A call without arguments streams only an empty string, which is not JSON.",
        hosts=Hosts("Anthropic.", ANTHROPIC),
        fix="Take empty arguments for an empty object.",
        needs="a streamed call without arguments that your mock sends in another way",
        edit=_no_arguments,
    ),
    Variation(
        name="hosted-tool-first",
        sent="A `server_tool_use` block and its result come first. The first has arguments, as a call does.",
        hosts=Hosts("Anthropic, when it runs a tool itself.", ANTHROPIC),
        fix="Find blocks by their type, and match each delta to its block by `index`.",
        needs="a reply that uses no hosted tool, to a request that offers web search or web fetch",
        edit=_hosted_tool_first,
        applies=_begins_freely,
    ),
    Variation(
        name="pings",
        sent="A `ping` event comes between any two others.",
        hosts=Hosts("Anthropic, at any place in a stream.", ANTHROPIC),
        fix="Ignore events of a type that you do not know.",
        needs=_STREAM,
        edit=_pings,
    ),
    Variation(
        name="unknown-event",
        sent="The stream has an event of a type that does not exist yet.",
        hosts=Hosts("None today. Anthropic adds types without a new version of the API.", ()),
        fix="Ignore events of a type that you do not know.",
        needs=_STREAM,
        edit=_unknown_event,
    ),
)
