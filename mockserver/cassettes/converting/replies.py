"""A recorded reply in the most readable form that gives the same answer.

Each readable form is tried on the mock itself, and kept only if the answer comes out the same.
"""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from mockserver.cassettes.converting.gist import Said, Unusual, event_data, gist_of
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.yaml_text import readable
from mockserver.render.dialects import DIALECTS
from mockserver.responders.scripted import ScriptResponder
from mockserver.script.loading import ScriptError, load_script
from mockserver.wire.exchange import Answer, Request, parse_body

Reply = dict[str, Any]

_ERROR_KEYS = ("message", "type", "param", "code")
_RETRY_HEADERS = ("retry-after", "retry-after-ms", "x-should-retry")


def reply_for(recorded: Interaction, request: Request, exact: bool) -> Reply:
    if not exact:
        retry = {name: value for name, value in recorded.headers if name in _RETRY_HEADERS}
        for form in _readable_forms(recorded):
            reply = form | ({"headers": retry} if retry else {})
            if _gives_same_answer(reply, recorded, request):
                return reply
    return _exact_form(recorded)


def _readable_forms(recorded: Interaction) -> Iterator[Reply]:
    if recorded.severed:
        return
    tree = None if recorded.streamed else parse_body(recorded.body)
    if isinstance(tree, dict) and isinstance(error := tree.get("error"), dict):
        yield {"error": {"status": recorded.status, **{key: error.get(key) for key in _ERROR_KEYS}}}
    elif recorded.status == 200:
        with contextlib.suppress(Unusual):
            yield from _said_forms(recorded)
    if recorded.streamed:
        payloads = [data for data in map(event_data, recorded.events) if data]
        ending = {} if payloads[-1:] == [b"[DONE]"] else {"done": False}
        yield {"chunks": [parse_body(data) for data in payloads if data != b"[DONE]"], **ending}
    elif tree is not None:
        yield _status(recorded) | {"body": tree}


def _said_forms(recorded: Interaction) -> Iterator[Reply]:
    gist = gist_of(recorded.body, recorded.streamed)
    host = (
        recorded.url.replace("googleapis", "gemini")
        .replace(":11434", "ollama")
        .partition("//")[2]
        .partition("/")[0]
    )
    dialects = [{"dialect": name} for name in DIALECTS if name in host and name != "openai"]
    extras = ({"usage": gist.usage} if gist.usage else {}) | ({} if gist.done else {"done": False})
    for with_finish in (False, True):
        choices = [_choice(said, with_finish) for _, said in sorted(gist.choices.items())]
        for dialect in [*dialects, {}]:
            yield (choices[0] if len(choices) == 1 else {"choices": choices}) | extras | dialect


def _choice(said: Said, with_finish: bool) -> Reply:
    choice: Reply = {}
    for key, pieces in said.texts.items():
        name = "pieces" if key == "content" and len(pieces) > 1 else key.removesuffix("_content")
        choice[name] = tuple(pieces) if len(pieces) > 1 else pieces[0]
    if said.calls:
        choice["tool_calls"] = said.calls
    if with_finish or said.finish_reason not in ("stop", "tool_calls"):
        choice["finish_reason"] = said.finish_reason
    return choice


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


def _gives_same_answer(reply: Reply, recorded: Interaction, request: Request) -> bool:
    try:
        answer = ScriptResponder(load_script({"checks": False, "rules": [{"replies": [reply]}]})).respond(
            request
        )
    except ScriptError:
        return False
    assert isinstance(answer, Answer) and isinstance(answer.pieces, Iterable)
    body = b"".join(data for _, data in answer.pieces)
    if answer.status != recorded.status:
        return False
    if reply.keys() & {"error", "body"}:
        return bool(parse_body(body) == parse_body(recorded.body))
    if "chunks" in reply:  # comments may go, but a named event means something to clients
        return b"\nevent:" not in b"\n" + recorded.body
    try:
        return gist_of(body, recorded.streamed) == gist_of(recorded.body, recorded.streamed)
    except Unusual:
        return False
