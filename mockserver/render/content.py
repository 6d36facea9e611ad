"""What a reply sends, before faults and pacing: a status, and a body or a list of events."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import UNSET

from mockserver import tokens
from mockserver.render.deltas import round_robin, streamed_choices
from mockserver.render.draft import Drafter
from mockserver.render.envelope import Envelope, Json
from mockserver.render.errors import UnfitReply, retry_headers, scripted_error
from mockserver.render.headers import Kind
from mockserver.render.plain import completion, plain_choice
from mockserver.render.stream import EventWriter, data_event, exact_events
from mockserver.render.template import Counts
from mockserver.render.tool_names import resolve_inside
from mockserver.script.format import Error, Reply, StreamShape, Usage
from mockserver.script.mistakes import given


@dataclass(frozen=True)
class Content:
    kind: Kind
    parts: list[bytes]  # the events of a stream, or the one body
    counts: Counts = field(default_factory=Counts)
    status: int = 200
    headers: dict[str, object] = field(default_factory=dict)
    takes_done: bool = True


def content_of(reply: Reply, envelope: Envelope, shape: StreamShape) -> Content:
    stream = envelope.wishes.stream
    if reply.error is not None:
        return _error(Error(reply.error) if isinstance(reply.error, int) else reply.error, envelope)
    if reply.fault and reply.fault.error_after is not None and not stream:
        return _error(reply.fault.error or Error(), envelope)
    if reply.raw is not None:
        raw = reply.raw.encode() if isinstance(reply.raw, str) else reply.raw
        return Content(
            "stream" if stream and (reply.status or 200) == 200 else "json", [raw], takes_done=False
        )
    exact = _exact_stream(reply, envelope) if stream else _exact_plain(reply, envelope)
    if exact is None and not given(reply) and reply.choices is None:
        exact = _from_other_form(reply, envelope)
    return exact or _ordinary(reply, envelope, shape)


def error_event(error: Error, envelope: Envelope) -> bytes:
    dialect = envelope.dialect
    body = scripted_error(error, dialect, envelope.wishes.model).to_json(dialect)
    payload = msgspec.json.encode(body if "error" in body else {"error": body})
    return dialect.error_event.encode() + data_event(payload)


def _error(error: Error, envelope: Envelope) -> Content:
    dialect = envelope.dialect
    headers = {**retry_headers(error, dialect), **error.headers}
    if error.status == 200 and envelope.wishes.stream:
        return Content("stream", [error_event(error, envelope)], headers=headers, takes_done=False)
    worded = scripted_error(error, dialect, envelope.wishes.model)
    return Content(worded.kind(dialect), [worded.body(dialect)], status=error.status, headers=headers)


def _ordinary(reply: Reply, envelope: Envelope, shape: StreamShape) -> Content:
    drafter = Drafter(reply, envelope.wishes, shape.piece_size)
    drafts = drafter.drafts()
    usage = _usage(reply, envelope, sum(d.tokens for d in drafts), sum(d.reasoning_tokens for d in drafts))
    if not envelope.wishes.stream:
        body = completion(envelope, [plain_choice(envelope, *each) for each in enumerate(drafts)], usage)
        return Content("json", [body], Counts(drafter.call_ids, usage["completion_tokens"]))
    interleave, writer = bool(shape.interleave), EventWriter(envelope)
    choices = round_robin(streamed_choices(envelope, i, draft, interleave) for i, draft in enumerate(drafts))
    events = writer.ordinary(choices, usage, any(len(draft.calls) > 1 for draft in drafts))
    return Content(
        "stream", events, Counts(drafter.call_ids, usage["completion_tokens"], writer.usage_padding)
    )


def _exact_plain(reply: Reply, envelope: Envelope) -> Content | None:
    if reply.body is not UNSET:
        return Content("json", [msgspec.json.encode(_resolved(reply.body, reply, envelope))])
    if reply.message is None:
        return None
    message = _resolved(reply.message, reply, envelope)
    usage = _usage(reply, envelope, len(tokens.split(str(message.get("content") or ""))), 0)
    choice = envelope.choice(0, "message", message, None, _finish_reason(reply, message))
    return Content("json", [completion(envelope, [choice], usage)], Counts(0, usage["completion_tokens"]))


def _exact_stream(reply: Reply, envelope: Envelope) -> Content | None:
    if reply.chunks is not None:
        return Content("stream", exact_events(_resolved(reply.chunks, reply, envelope)))
    if reply.events is not None:
        return Content("stream", EventWriter(envelope).scripted(_resolved(reply.events, reply, envelope)))
    return None


def _from_other_form(reply: Reply, envelope: Envelope) -> Content | None:
    """A reply written only for plain requests meets a streamed one, or the other way round."""
    if reply.events is not None or reply.chunks is not None:
        raise UnfitReply("is a stream, but the request is not streamed. Add 'message', 'body' or 'content'.")
    if reply.message is None:
        return _exact_plain(reply, envelope)
    delta = dict(_resolved(reply.message, reply, envelope))
    if isinstance(calls := delta.get("tool_calls"), list):
        delta["tool_calls"] = [{"index": i, **c} if isinstance(c, dict) else c for i, c in enumerate(calls)]
    last: Json = {"delta": {}, "finish_reason": _finish_reason(reply, delta)}
    return Content("stream", EventWriter(envelope).scripted([{"delta": delta}, last]))


def _finish_reason(reply: Reply, message: Json) -> str | None:
    usual = "tool_calls" if message.get("tool_calls") else "stop"
    return usual if reply.finish_reason is UNSET else reply.finish_reason


def _usage(reply: Reply, envelope: Envelope, completion_tokens: int, reasoning_tokens: int) -> Json:
    scripted = reply.usage or Usage()
    return envelope.usage(
        scripted,
        completion_tokens if scripted.completion_tokens is None else scripted.completion_tokens,
        reasoning_tokens if scripted.reasoning_tokens is None else scripted.reasoning_tokens,
    )


def _resolved(value: Any, reply: Reply, envelope: Envelope) -> Any:
    return resolve_inside(value, envelope.wishes.tools) if reply.resolve else value
