"""A draft, or a script's exact forms, as a response or its events."""

import json
from collections.abc import Callable
from itertools import chain, groupby
from typing import Any

import msgspec
from msgspec import UNSET

from mockserver.apis.api import with_resolved_names
from mockserver.apis.openai.encoder import OpenAIEncoder
from mockserver.apis.openai.responses import output
from mockserver.apis.openai.responses.echo import echo
from mockserver.apis.openai.responses.events import ItemWriter
from mockserver.apis.openai.responses.failures import failed, failure_events
from mockserver.apis.openai.responses.items import CALL_TEXT, conversation, item_id, kind_of
from mockserver.apis.openai.responses.parse import ResponsesOptions
from mockserver.apis.openai.responses.request import ResponsesRequest
from mockserver.apis.reading import field_of
from mockserver.core import templates
from mockserver.core.draft import Draft, DraftChoice, Json, TokenCounts
from mockserver.core.errors import BadReply
from mockserver.core.events import Encoded, Event, round_robin
from mockserver.core.reply import Error, Fault, Reply, StreamShape

_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
_WHOLE = ("stop", "tool_calls", "function_call")
_FOR_CHAT = "Add 'content' or 'items', or keep its rule to one API with 'when: {api: chat}'."


class ResponsesEncoder(OpenAIEncoder):
    malformed_event = Event('event: response.output_text.delta\ndata: {"type":"response.output_text.del\n\n')

    def __init__(self, options: ResponsesOptions, dialect: str, shape: StreamShape) -> None:
        super().__init__(dialect, options.model)
        self._options = options
        self._shape = shape
        self._asked = msgspec.json.decode(options.settings, type=ResponsesRequest)
        self._begun = echo(self._asked, self._dialect) | {"id": item_id("resp", templates.ID, 0)}
        if options.stream or options.background:
            del self._begun["billing"]

    def encode(self, draft: Draft) -> Encoded:
        choice = _only_choice(draft)
        outputs = output.from_choice(choice, self._asked, self._dialect, self._options.top_logprobs)
        return self._encoded(outputs, choice.finish_reason, draft.usage or TokenCounts(), draft.fresh_ids)

    def _encoded(
        self, outputs: list[output.Output], finish_reason: str | None, counts: TokenCounts, fresh_ids: int
    ) -> Encoded:
        options = self._options
        finished = self._finished([each.item for each in outputs], finish_reason, counts)
        encoded = Encoded(fresh_ids=fresh_ids, completion_tokens=counts.completion)
        encoded.stored = msgspec.json.encode(finished)
        if not options.stream:
            encoded.body = indented(self._begun | {"status": "queued"} if options.background else finished)
            return encoded
        events = [*self._opening(), *self._item_events(outputs)]
        events.append({"type": f"response.{finished['status']}", "response": finished})
        *encoded.events, encoded.closing = (_numbered(event, number) for number, event in enumerate(events))
        if options.background:  # A client can ask for a background stream again.
            encoded.stored = b"".join(event.framed() for event in (*encoded.events, encoded.closing))
        return encoded

    def exact(self, reply: Reply) -> Encoded | None:
        stream = reply.events if reply.chunks is None else reply.chunks
        own_stream = _has_own_stream(reply)
        own_body = reply.body is not UNSET and not (isinstance(reply.body, dict) and "choices" in reply.body)
        if self._options.stream and own_stream:
            return self._scripted_stream(self._resolved(stream, reply), numbered=reply.chunks is None)
        if own_body and not (self._options.stream and (reply.items is not None or reply.has_ordinary_keys)):
            return Encoded(msgspec.json.encode(self._resolved(reply.body, reply)))
        if reply.items is not None:
            return self._from_items(self._resolved(reply.items, reply), reply)
        if reply.has_ordinary_keys or not (given := reply.given(("message", "body", "events", "chunks"))):
            return None
        if own_stream:
            raise BadReply("is a stream, but the request is not streamed. Add 'items', 'body' or 'content'.")
        raise BadReply(f"has only '{given[0]}' for Chat Completions, but Responses was asked. {_FOR_CHAT}")

    def cut_exact(self, reply: Reply, cut: Callable[[Draft], Draft]) -> Encoded | None:
        if reply.items is None or reply.raw is not None or _has_own_stream(reply):
            return None
        outputs, fresh_ids = output.from_items(self._resolved(reply.items, reply), self._asked)
        left = output.cut_items([each.item for each in outputs], cut, self._shape.piece_size)
        return self._encoded(left, "stop", TokenCounts(), fresh_ids)

    def error_events(self, error: Error, fault: Fault | None, before: list[Event]) -> list[Event]:
        form = (fault and fault.error_as) or "error"
        events = failure_events(self._begun, self._worded(error), (each.data for each in before), form)
        return [_numbered(event, number) for number, event in enumerate(events, len(before))]

    def failure(self, error: Error, fault: Fault) -> Encoded | None:
        if fault.error_as != "response.failed":
            return None
        response = failed(self._begun, self._worded(error))
        sent = self._begun | {"status": "queued"} if self._options.background else response
        return Encoded(indented(sent), stored=msgspec.json.encode(response))

    def _from_items(self, items: list[Json], reply: Reply) -> Encoded:
        finish = "stop" if reply.finish_reason is UNSET else _possible(reply.finish_reason)
        outputs, fresh_ids = output.from_items(items, self._asked)
        return self._encoded(outputs, finish, reply.token_counts(conversation(items)[1]), fresh_ids)

    def _scripted_stream(self, items: list[str | Json], numbered: bool) -> Encoded:
        """Text is sent verbatim. An object gets its `event:` line and, from `events`, its number."""
        events = []
        for number, item in enumerate(items):
            if isinstance(item, dict) and numbered:
                item = item | {"sequence_number": item.get("sequence_number", number)}
            events.append(Event(item, field_of(item, "type", str) or ""))
        return Encoded(events=events)

    def _resolved(self, value: Any, reply: Reply) -> Any:
        if not reply.resolve:
            return value
        return with_resolved_names(value, self._options, lambda _, item: kind_of(item) in CALL_TEXT)

    def _opening(self) -> list[Json]:
        queued = self._begun | {"status": "queued"}
        first = (
            [("created", queued), ("queued", queued)]
            if self._options.background
            else [("created", self._begun)]
        )
        return [
            {"type": f"response.{name}", "response": response}
            for name, response in (*first, ("in_progress", self._begun))
        ]

    def _item_events(self, outputs: list[output.Output]) -> list[Json]:
        writer = ItemWriter(self._shape.piece_size, self._options.obfuscate, self._options.top_logprobs)
        by_item = [list(writer.events(each, index)) for index, each in enumerate(outputs)]
        for each, own in zip(outputs, by_item, strict=True):
            while each.unfinished and own[-1]["type"].endswith(".done"):
                own.pop()
        events: list[Json] = []
        for are_calls, group in groupby(by_item, lambda each: kind_of(each[0]["item"]) in CALL_TEXT):
            runs = list(group)
            events += round_robin(runs) if are_calls and self._shape.interleave else chain(*runs)
        return events

    def _finished(self, items: list[Json], finish_reason: str | None, counts: TokenCounts) -> Json:
        reason = _INCOMPLETE.get(finish_reason or "")
        return self._begun | {
            "status": "incomplete" if reason else "completed",
            "completed_at": None if reason else templates.CREATED,
            "incomplete_details": {"reason": reason} if reason else None,
            "output": items,
            "service_tier": self._options.service_tier,
            "usage": usage(counts),
        }


def usage(counts: TokenCounts) -> Json:
    prompt = counts.prompt
    return {
        "input_tokens": templates.PROMPT_TOKENS if prompt is None else prompt,
        "input_tokens_details": {"cache_write_tokens": 0, "cached_tokens": counts.cached},
        "output_tokens": counts.completion,
        "output_tokens_details": {"reasoning_tokens": counts.reasoning},
        "total_tokens": templates.TOTAL_TOKENS if prompt is None else prompt + counts.completion,
    }


def indented(body: Json) -> bytes:
    """Unlike Chat Completions, this API escapes what is not ASCII and ends without a newline."""
    return json.dumps(body, indent=2).encode()


def _only_choice(draft: Draft) -> DraftChoice:
    if len(draft.choices) != 1:
        raise BadReply(f"has {len(draft.choices)} choices, but a response holds exactly one. {_FOR_CHAT}")
    choice = draft.choices[0]
    if choice.scripted_finish:
        _possible(choice.finish_reason)
    return choice


def _possible(finish_reason: str | None) -> str | None:
    if finish_reason not in (*_WHOLE, *_INCOMPLETE):
        raise BadReply(
            f"has the finish reason {json.dumps(finish_reason)}, which the Responses API cannot give. "
            "Use stop, tool_calls, length or content_filter, or add 'when: {api: chat}' to its rule."
        )
    return finish_reason


def _has_own_stream(reply: Reply) -> bool:
    stream = reply.events if reply.chunks is None else reply.chunks
    return stream is not None and not _written_for_chat(stream)


def _written_for_chat(events: list[str | Json]) -> bool:
    """Each event here has a type. Text that shows nothing of either API is sent to both."""
    if any("type" in event if isinstance(event, dict) else '"response.' in event for event in events):
        return False
    return any(isinstance(event, dict) or '"choices"' in event or "[DONE]" in event for event in events)


def _numbered(event: Json, number: int) -> Event:
    """The API writes `type` first, and the other keys in alphabetical order."""
    return Event(
        {"type": event["type"], **dict(sorted((event | {"sequence_number": number}).items()))}, event["type"]
    )
