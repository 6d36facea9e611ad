"""Other ways in which hosts put the same completion. A script may hold any JSON, so no shape is trusted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import msgspec

from mockserver.apis.api import Variations, Varying
from mockserver.apis.openai.chat.choices import SAFE_CONTENT
from mockserver.apis.openai.chat.decode import decode
from mockserver.apis.openai.chat.encode import ChatEncoder
from mockserver.apis.openai.chat.parse import ChatOptions
from mockserver.apis.openai.hosts import DIALECTS
from mockserver.apis.reading import field_of, objects_in
from mockserver.core import templates
from mockserver.core.draft import Json, TokenCounts
from mockserver.core.events import Event, round_robin
from mockserver.core.reply import StreamShape

_IDENTITY = ("id", "object", "created", "model", "service_tier", "system_fingerprint")
_THOUGHT = ("Let me", " think.")


def _as_host(name: str, reply: Varying) -> None:
    """A host's habits. The ids, the model and the token counts stay, since tests assert on them."""
    encoded, originals = reply.encoded, _wholes(reply)
    sent = [event.framed() for event in encoded.events] or [msgspec.json.encode(reply.body)]
    draft = decode(b"".join(sent), streamed=reply.body is None)
    if draft.lossy or draft.error or not draft.choices:
        return
    dialect, fresh = DIALECTS[name], set(map(templates.call_id, range(encoded.fresh_ids)))
    for call in (call for choice in draft.choices for call in choice.calls):
        call.id = "" if dialect.call_id == "empty" and call.id in fresh else call.id
    draft.usage = TokenCounts(completion=encoded.completion_tokens)
    draft.cut = not all(choice.finish_reason for choice in draft.choices)
    assert isinstance(reply.options, ChatOptions)
    again = ChatEncoder(reply.options, name, StreamShape()).encode(draft)
    if again.body is not None:
        reply.body = msgspec.json.decode(again.body)
    else:
        closing = [again.closing] if draft.done and again.closing else []
        encoded.events = [*again.events, *closing]
    usage = next((whole["usage"] for whole in reversed(originals) if whole.get("usage")), None)
    for whole in _wholes(reply):
        if whole.get("object"):  # Azure's opening chunk names nothing
            whole |= _identity(originals)
        if usage and whole.get("usage"):
            whole["usage"] = usage


def _interleave(reply: Varying) -> None:
    events, by_call = reply.encoded.events, dict[object, list[Event]]()
    places = []
    for place, event in enumerate(events):
        fragments = [each for _, delta in _said(event.data) for each in objects_in(delta, "tool_calls")]
        if len(fragments) == 1 and not _finishes(event.data):
            by_call.setdefault(field_of(fragments[0], "index", int), []).append(event)
            places.append(place)
    for place, event in zip(places, round_robin(by_call.values()), strict=True):
        events[place] = event


def _null_fields(reply: Varying) -> None:
    for _, said in _all_said(reply):
        for key in ("role", "content", "function_call", "tool_calls"):
            said.setdefault(key, None)
    for fragment, _ in _later_fragments(reply):
        fragment.setdefault("id", None)
        fragment.setdefault("type", None)
        (field_of(fragment, "function", dict) or {}).setdefault("name", None)


def _usage_chunk(reply: Varying) -> None:
    chunks = reply.chunks
    if any(map(_finishes, chunks)) and not any(chunk.get("usage") for chunk in chunks):
        usage = {
            "prompt_tokens": templates.PROMPT_TOKENS,
            "completion_tokens": reply.encoded.completion_tokens,
            "total_tokens": templates.TOTAL_TOKENS,
        }
        _insert(reply, chunks[-1], 1, _identity(chunks) | {"choices": [], "usage": usage})


def _repeat_id(reply: Varying) -> None:
    for fragment, head in _later_fragments(reply):
        fragment |= {key: head[key] for key in ("id", "type") if key in head}


def _repeat_name(reply: Varying) -> None:
    for fragment, head in _later_fragments(reply):
        function = field_of(fragment, "function", dict)
        if function is not None and (name := field_of(head.get("function"), "name", str)):
            function["name"] = name


def _index_zero(reply: Varying) -> None:
    for _, said in _all_said(reply):
        for fragment in objects_in(said, "tool_calls"):
            if "index" in fragment:
                fragment["index"] = 0


def _calls_finish_stop(reply: Varying) -> None:
    for choice, _ in _all_said(reply):
        if choice.get("finish_reason") == "tool_calls":
            choice["finish_reason"] = "stop"


def _reasoning_first(reply: Varying) -> None:
    said = [each for _, each in _all_said(reply)]
    if not said or any(each.get("reasoning") or each.get("reasoning_content") for each in said):
        return
    if reply.body is not None:
        said[0]["reasoning_content"] = "".join(_THOUGHT)
        return
    first = next(chunk for chunk in reply.chunks if any(_said(chunk)))
    for number, piece in enumerate(_THOUGHT):
        role = {} if number else {"role": said[0].pop("role", "assistant")}
        delta = role | {"content": None, "reasoning_content": piece}
        choice = {"index": 0, "delta": delta, "finish_reason": None}
        _insert(reply, first, 0, _identity(reply.chunks) | {"choices": [choice]})


def _choice_without_delta(reply: Varying) -> None:
    if last := next(filter(_finishes, reply.chunks), None):
        offsets = {"check_offset": 0, "start_offset": 0, "end_offset": 1}
        verdict = {"content_filter_results": SAFE_CONTENT, "content_filter_offsets": offsets}
        choice = {"index": 0, "finish_reason": None, **verdict}
        _insert(reply, last, 0, {"id": "", "object": "", "created": 0, "model": "", "choices": [choice]})


def _wholes(reply: Varying) -> list[Json]:
    return reply.chunks if reply.body is None else [reply.body]


def _identity(wholes: list[Json]) -> Json:
    named = next((whole for whole in wholes if whole.get("model")), {})
    return {key: named[key] for key in _IDENTITY if key in named}


def _said(whole: object) -> Iterator[tuple[Json, Json]]:
    """Each choice, with its delta or its message."""
    for choice in objects_in(whole, "choices"):
        said = choice.get("delta", choice.get("message"))
        if isinstance(said, dict):
            yield choice, said


def _all_said(reply: Varying) -> Iterator[tuple[Json, Json]]:
    return (pair for whole in _wholes(reply) for pair in _said(whole))


def _finishes(chunk: Json) -> bool:
    return any(choice.get("finish_reason") for choice in objects_in(chunk, "choices"))


def _later_fragments(reply: Varying) -> Iterator[tuple[Json, Json]]:
    """Each fragment that continues a call, with the one that began it."""
    heads: dict[tuple[int | None, int | None], Json] = {}
    for choice, said in _all_said(reply):
        for fragment in objects_in(said, "tool_calls"):
            call = field_of(choice, "index", int), field_of(fragment, "index", int)
            if field_of(fragment.get("function") or fragment.get("custom"), "name", str):
                heads[call] = fragment
            elif call in heads:
                yield fragment, heads[call]


def _insert(reply: Varying, beside: Json, offset: int, chunk: Json) -> None:
    events = reply.encoded.events
    place = next(place for place, event in enumerate(events) if event.data is beside)
    events.insert(place + offset, replace(events[place], data=chunk, comment=""))


# In the order in which they are applied: a host's habits would undo the others.
VARIATIONS: Variations = {
    "azure": partial(_as_host, "azure"),
    "gemini": partial(_as_host, "gemini"),
    "mistral": partial(_as_host, "mistral"),
    "interleave": _interleave,
    "repeat-id": _repeat_id,
    "null-fields": _null_fields,
    "repeat-name": _repeat_name,
    "index-zero": _index_zero,
    "calls-finish-stop": _calls_finish_stop,
    "reasoning-first": _reasoning_first,
    "choice-without-delta": _choice_without_delta,
    "usage-chunk": _usage_chunk,
}
