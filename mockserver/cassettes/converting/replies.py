"""A recorded reply in the most readable form that gives the same answer.

Each readable form is tried on the mock itself, and kept only if the answer comes out the same.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from mockserver.apis import VENDORS, Api, dialect_at
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.yaml_text import readable
from mockserver.core.draft import Decoded, DraftChoice, Json, TokenCounts, joined
from mockserver.core.event_stream import events_in
from mockserver.core.exchange import parse_body
from mockserver.core.prompt import Prompt
from mockserver.documents import DocumentError
from mockserver.documents.differences import differences
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import load_reply, load_script

Reply = dict[str, Any]

_ERROR_KEYS = ("message", "type", "param", "code")
_RETRY_HEADERS = ("retry-after", "retry-after-ms", "x-should-retry")


def reply_for(recorded: Interaction, api: Api, prompt: Prompt, exact: bool = False) -> Reply:
    if not exact:
        for form in _readable_forms(recorded, api):
            reply = form | retry_headers(recorded)
            if _gives_same_answer(reply, recorded, api, prompt):
                return reply
    return _exact_form(recorded)


def ordinary_form(draft: Decoded, with_finish: bool = False) -> Reply:
    """A decoded reply in a script's ordinary keys, which serve every API and dialect."""
    choices = [_choice(choice, with_finish) for choice in draft.choices]
    reply = choices[0] if len(choices) == 1 else {"choices": choices}
    return reply | _usage(draft.usage) | ({} if draft.done else {"done": False})


def error_form(status: int, error: Json) -> Reply:
    return {"status": status, **{key: error.get(key) for key in _ERROR_KEYS}}


def retry_headers(recorded: Interaction) -> Reply:
    retry = {name: value for name, value in recorded.headers if name in _RETRY_HEADERS}
    return {"headers": retry} if retry else {}


def _readable_forms(recorded: Interaction, api: Api) -> Iterator[Reply]:
    if recorded.severed:
        return
    draft = api.decode(recorded.body, recorded.streamed)
    if draft.error and not recorded.streamed:
        yield {"error": error_form(recorded.status, draft.error)}
    elif recorded.status == 200 and not (draft.lossy or draft.error):
        for with_finish in (False, True):
            for dialect in [*_dialects(recorded), {}]:
                yield _decoded_form(draft, api, with_finish) | dialect
    if recorded.streamed:
        chunks = [chunk for event in events_in(recorded.body) if (chunk := event.json) is not None]
        yield {"chunks": chunks}
        yield {"chunks": chunks, "done": False}
    elif (tree := parse_body(recorded.body)) is not None:
        yield _status(recorded) | {"body": tree}


def _decoded_form(draft: Decoded, api: Api, with_finish: bool) -> Reply:
    """Output that the ordinary keys cannot hold, such as a hosted tool's call, is given as the API has it."""
    if not (draft.sources and api.sources_key):
        return ordinary_form(draft, with_finish)
    return {api.sources_key: draft.sources} | (_finish(draft) if with_finish else {}) | _usage(draft.usage)


def _finish(draft: Decoded) -> Reply:
    return {"finish_reason": draft.choices[0].finish_reason} if draft.choices else {}


def _dialects(recorded: Interaction) -> list[Reply]:
    """A vendor's own dialect is the default, so it needs no key."""
    name = dialect_at(recorded.url.partition("//")[2].partition("/")[0])
    return [{"dialect": name}] if name and all(name != vendor.name for vendor in VENDORS) else []


def _choice(said: DraftChoice, with_finish: bool) -> Reply:
    choice: Reply = {}
    for key, pieces in (("reasoning", said.reasoning), ("content", said.content), ("refusal", said.refusal)):
        if pieces and len(pieces) > 1:
            choice["pieces" if key == "content" else key] = tuple(pieces)
        elif pieces:
            choice[key] = pieces[0]
        elif pieces is not None:  # a reasoning item that shows nothing
            choice[key] = ""
    if said.calls:
        choice["tool_calls"] = [
            {"name": call.name, "arguments": joined(call.arguments), "id": call.id} for call in said.calls
        ]
    if with_finish or said.finish_reason not in ("stop", "tool_calls"):
        choice["finish_reason"] = said.finish_reason
    return choice or {"content": ""}


def _usage(counts: TokenCounts | None) -> Reply:
    if counts is None:
        return {}
    usual = {"prompt_tokens": counts.prompt, "completion_tokens": counts.completion}
    rarer = {"cached_tokens": counts.cached, "reasoning_tokens": counts.reasoning}
    return {"usage": usual | {name: count for name, count in rarer.items() if count}}


def _exact_form(recorded: Interaction) -> Reply:
    events = [readable(event) for event in recorded.events]
    reply = _status(recorded)
    if recorded.streamed and all(isinstance(event, str) for event in events):
        reply |= {"chunks": events, "done": False}
    else:
        reply["raw"] = readable(recorded.body)
    if recorded.severed:
        reply["fault"] = {"disconnect_after": len(events)}
    return reply | ({"headers": dict(recorded.headers)} if recorded.headers else {})


def _status(recorded: Interaction) -> Reply:
    return {} if recorded.status == 200 else {"status": recorded.status}


def _gives_same_answer(reply: Reply, recorded: Interaction, api: Api, prompt: Prompt) -> bool:
    try:
        loaded = load_reply(reply)
    except DocumentError:
        return False
    answer = ScriptResponder(load_script({})).answer(api, prompt, loaded)
    assert isinstance(answer.pieces, Iterable)
    body = b"".join(data for _, data in answer.pieces)
    if answer.status != recorded.status or answer.outcome != "answered":
        return False
    if reply.keys() & {"error", "body"}:
        return bool(parse_body(body) == parse_body(recorded.body))
    if "chunks" in reply:
        return _events(body) == _events(recorded.body)
    ours, theirs = (api.decode(each, recorded.streamed) for each in (body, recorded.body))
    if any(differences(theirs.sources, ours.sources, subset=True)):  # the mock adds what a host left out
        return False
    return _meaning(ours) == _meaning(theirs)


def _events(stream: bytes) -> list[tuple[str, Any]]:
    """A comment may be lost, but clients heed an event's name."""
    return [(each.name, each.json or each.data.strip()) for each in events_in(stream) if each.data]


def _meaning(draft: Decoded) -> object:
    """What a reply tells a client, apart from ids, times, padding and how arguments are cut up."""
    if draft.sources:  # the mock cuts their text up afresh
        return _finish(draft), _usage(draft.usage), draft.done, draft.lossy, draft.error
    return ordinary_form(draft, with_finish=True), draft.lossy, draft.error
