"""A request and its reply as turns: each result under its call, and the place of a problem marked."""

import re
from typing import Any

import msgspec

from mockserver.apis.history import History
from mockserver.apis.reading import as_text, field_of
from mockserver.core.draft import Decoded, Json
from mockserver.core.exchange import parse_body
from mockserver.core.transcript import STORED, ToolCall, Turn, reply_turns
from mockserver.redaction import redact
from mockserver.server.entry import Entry

_RESULT_ROLES = ("tool", "function")
_SYSTEM_ROLES = ("system", "developer")
_BRIEF_CHARACTERS = 48


class ShownCall(ToolCall):
    flaws: list[str] = []
    result: "ShownTurn | None" = None
    marked: bool = False


class ShownTurn(Turn):
    """A turn, with what the page says about it."""

    calls: list[ShownCall] = []
    items: list[str] = []  # output items that are neither text nor a call, as JSON
    note: str = ""
    flaw: str = ""
    marked: bool = False


def conversation(entry: Entry, earlier: list[Entry]) -> list[ShownTurn]:
    history = History()
    if any(turn.role == STORED for turn in entry.transcript):
        for each in earlier:
            history.add(each.method, each.path, each.raw, each.response_bytes, each.number)
    not_found = _not_found(entry)
    for stored_id in not_found:
        history.forget(stored_id)
    turns = [_shown(turn) for turn in history.turns(entry.method, entry.path, entry.body)]
    _mark([turn for turn in turns if turn.earlier is None], entry)
    for turn in (turn for turn in turns if turn.role == STORED):
        if turn.text in not_found:
            turn.flaw, turn.marked = "Nothing was found under this id.", True
        else:
            turn.note = "The journal does not hold what this id stands for."
    return _paired(turns, entry, partial=any(turn.role == STORED for turn in turns))


def _not_found(entry: Entry) -> set[str]:
    """The stored ids that the error says are unknown. It may also name an item that is only misplaced."""
    if entry.status < 400 or entry.outcome == "unmatched":
        return set()
    error = entry.response_text
    stored = (turn for turn in entry.transcript if turn.role == STORED and turn.text and turn.text in error)
    return {turn.text for turn in stored if turn.wire is None or entry.status == 404}


def shown_replies(reply: Decoded) -> list[ShownTurn]:
    turns = [_shown(turn) for turn in reply_turns(reply)]
    for turn in turns:
        turn.role, turn.note = (
            "reply",
            f"finish: {turn.finish_reason}" if turn.finish_reason else "no finish reason",
        )
    if turns and reply.sources:
        turns[0].items = [as_text(item) for item in reply.sources]
    if reply.vectors:
        count, size = reply.vectors
        turns.append(ShownTurn("reply", f"{count:,} vector{'s' * (count != 1)} of {size:,} numbers"))
    if turns and (usage := reply.usage):
        tokens = f"{usage.prompt} tokens" if reply.vectors else f"{usage.prompt} + {usage.completion} tokens"
        turns[0].note = " · ".join(filter(None, [turns[0].note, tokens]))
    return turns


def parameters(entry: Entry) -> list[Json]:
    """The request's other keys, each with its value as it was written."""
    if not isinstance(body := entry.body, dict):
        return []
    in_turns = {_first_key(turn.path) for turn in entry.transcript if turn.role != STORED or turn.wire}
    marked = _first_key(_field(entry))
    return [
        {"name": name, "marked": name == marked, **_value(body[name], raw)}
        for name, raw in msgspec.json.decode(entry.raw, type=dict[str, msgspec.Raw]).items()
        if name not in in_turns
    ]


def shortened(text: str, characters: int) -> str:
    """The feed redacts all that it sends, but it would not recognise part of a secret."""
    return text if len(text) <= characters else redact(text)[:characters] + "…"


def _value(value: Any, raw: msgspec.Raw) -> Json:
    text = value if value and isinstance(value, str) else msgspec.json.format(raw, indent=0).decode()
    if len(text) <= _BRIEF_CHARACTERS:
        return {"brief": text}
    brief = ", ".join(filter(None, map(_name_of, value if isinstance(value, list) else ()))) or text
    whole = value if isinstance(value, str) else msgspec.json.format(raw, indent=2).decode()
    return {"brief": shortened(brief, _BRIEF_CHARACTERS), "whole": whole}


def _name_of(definition: Any) -> str | None:
    """A tool's name stands in its definition, or in the object that the definition's type names."""
    inner = field_of(definition, field_of(definition, "type", str) or "", dict)
    return field_of(inner or definition, "name", str)


def _shown(turn: Turn) -> ShownTurn:
    shown = ShownTurn(*msgspec.structs.astuple(turn))
    shown.calls, shown.wire = [_call(call) for call in turn.calls], None
    return shown


def _call(call: ToolCall) -> ShownCall:
    shown = ShownCall(call.id, call.name, call.arguments)
    if not call.custom and not isinstance(value := parse_body(call.arguments.encode()), dict):
        is_json = value is not None or call.arguments.strip() == "null"
        shown.flaws.append(f"The arguments are not {'a JSON object' if is_json else 'valid JSON'}.")
    return shown


def _paired(turns: list[ShownTurn], entry: Entry, partial: bool) -> list[ShownTurn]:
    """Move each result under its call. A result that comes late, or twice, stays where it is, with a note."""
    refused_orphan = entry.outcome == "rejected" and entry.source == "orphan_tool_message"
    calls: dict[str, ShownCall] = {}
    waiting: set[str] = set()  # the calls after which no other message has come
    answered: set[int] = set()
    kept = []
    for turn in turns:
        call = calls.get(turn.call_id or "") if turn.role in _RESULT_ROLES else None
        if turn.role not in _RESULT_ROLES:
            waiting = (waiting if turn.calls else set()) | {each.id for each in turn.calls}
            calls |= {each.id: each for each in turn.calls}
        elif call is None:
            if turn.call_id and (refused_orphan or not partial):
                turn.flaw = f"No call before this has the id {turn.call_id}."
                turn.marked |= refused_orphan and "[" not in _field(entry)
        elif id(call) in answered:
            turn.flaw = f"This is a second result for the call {call.id} to {call.name}."
        else:
            answered.add(id(call))
            if call.id in waiting:
                call.result, call.marked = turn, turn.marked
                continue
            turn.note = f"The result of {call.name} ({call.id}). Other messages stand between the two."
        kept.append(turn)
    refused = entry.outcome == "rejected" and entry.source == "unanswered_tool_call"
    named = set(re.findall(r"[\w-]+(?:[.:|][\w-]+)*", entry.detail or "")) if refused else set()
    for call in (call for turn in kept for call in turn.calls):
        if id(call) not in answered:
            call.flaws.append("No result answers this call.")
        call.marked |= call.id in named or (refused and id(call) not in answered)
    return kept


def _mark(turns: list[ShownTurn], entry: Entry) -> None:
    """The turns that a refusal or a miss points at, by their path or by a rule's condition."""
    field = _field(entry)
    if entry.source == "unanswered_tool_call":  # the API names the last result, which is not at fault
        return
    found = [
        turn for turn in turns if turn.role != STORED and re.match(rf"{re.escape(turn.path)}(\W|$)", field)
    ]
    if entry.outcome == "unmatched" and not (entry.field or "").startswith("body."):
        if field in ("user", "user_contains", "user_regex"):
            found = [turn for turn in turns if turn.role == "user"][-1:] or found
        elif field in ("system", "system_contains", "system_regex"):
            found = [turn for turn in turns if turn.role in _SYSTEM_ROLES]
        elif field in ("last_role", "tool_result_contains"):
            found = turns[-1:]
    for turn in found:
        turn.marked = True


def _field(entry: Entry) -> str:
    """Hosts write `messages.[2]` or `messages.2`, and a rule's condition `body.messages[2]`."""
    return re.sub(r"\.\[?(\d+)\b\]?", r"[\1]", (entry.field or "").removeprefix("body."))


def _first_key(path: str) -> str:
    return re.split(r"\W", path)[0]
