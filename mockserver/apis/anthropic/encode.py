"""A draft, or a script's exact forms, as a message or its events."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import UNSET

from mockserver.apis.anthropic import errors, thinking
from mockserver.apis.anthropic.blocks import block_of, event, events_of, part_of, ping
from mockserver.apis.anthropic.decode import STOP_REASONS
from mockserver.apis.anthropic.models import SNAPSHOTS
from mockserver.apis.anthropic.parse import MessagesOptions
from mockserver.apis.api import Encoder, with_resolved_names
from mockserver.apis.reading import as_text, field_of
from mockserver.core import templates, tokens
from mockserver.core.cutting import split
from mockserver.core.draft import Draft, DraftCall, DraftChoice, DraftText, Json, Part, TokenCounts
from mockserver.core.errors import BadReply
from mockserver.core.events import Encoded, Event
from mockserver.core.reply import Error, Fault, Reply, StreamShape

REQUEST_ID = templates.text_slot(templates.OWN)

_EVENT_TYPES = ("message_", "content_block_", "ping", "error")


class MessageEncoder(Encoder):
    malformed_event = Event(
        'event: content_block_delta\ndata: {"type":"content_block_delta","delta":{"te\n\n'
    )

    def __init__(self, options: MessagesOptions, shape: StreamShape) -> None:
        self._options = options
        self._piece_size = shape.piece_size

    def encode(self, draft: Draft) -> Encoded:
        """The API has no choices, so it sends the first."""
        choice = draft.choices[0] if draft.choices else DraftChoice()
        parts = [self._shown(part) for part in choice.parts if not _is_empty_text(part)]
        if choice.finish_reason == "length" and parts and isinstance(parts[-1], DraftCall):
            parts[-1] = replace(parts[-1], unfinished=True)
        return self._encoded(replace(draft, choices=[replace(choice, parts=parts)]))

    def exact(self, reply: Reply) -> Encoded | None:
        stream, chunks = self._options.stream, reply.events if reply.chunks is None else reply.chunks
        own_stream = _has_own_stream(reply)
        own_body = reply.body is not UNSET and _is_own_body(reply.body)
        if stream and own_stream:
            return Encoded(
                events=[Event(e, field_of(e, "type", str) or "") for e in self._resolved(chunks, reply)]
            )
        if own_body and not (stream and (reply.blocks is not None or reply.has_ordinary_keys)):
            return Encoded(msgspec.json.encode(self._resolved(reply.body, reply)))
        if reply.blocks is not None:
            return self._encoded(self._from_blocks(self._resolved(reply.blocks, reply), reply))
        if own_stream and not reply.has_ordinary_keys:
            raise BadReply("is a stream, but the request is not streamed. Add 'blocks', 'body' or 'content'.")
        return None

    def cut_exact(self, reply: Reply, cut: Callable[[Draft], Draft]) -> Encoded | None:
        if reply.blocks is None or reply.raw is not None or _has_own_stream(reply):
            return None
        return self._encoded(cut(self._from_blocks(self._resolved(reply.blocks, reply), reply)))

    def headers(self, streamed: bool, error: Error | None) -> dict[str, object]:
        status, wait = (error.status, error.retry_after) if error else (200, None)
        headers = errors.fixed_headers(streamed, status) | (errors.rate_limits() if status == 200 else {})
        if wait is not None and wait != "":
            headers["retry-after"] = wait if isinstance(wait, str) else f"{wait:g}"
        return headers

    def error_body(self, error: Error) -> bytes:
        return msgspec.json.encode(errors.worded(error, self._options.model) | {"request_id": REQUEST_ID})

    def error_events(self, error: Error, fault: Fault | None, before: list[Event]) -> list[Event]:
        return [Event(errors.worded(error, self._options.model), "error")]

    def _shown(self, part: Part) -> Part:
        if isinstance(part, DraftText) and part.kind == "reasoning" and self._options.hides_thinking:
            return replace(part, pieces=[])
        return part

    def _from_blocks(self, blocks: list[Json], reply: Reply) -> Draft:
        """A call may leave its id out, and thinking its signature."""
        draft, parts = Draft(), []
        for block in blocks:
            if block.get("type") == "tool_use" and "id" not in block:
                block = {**block, "id": templates.call_id(draft.fresh_ids)}
                draft.fresh_ids += 1
            whole = part_of(block)
            text = whole.arguments if isinstance(whole, DraftCall) else getattr(whole, "pieces", [])
            parts.append(replace(part_of(block, split("".join(text), self._piece_size)), source=block))
        choice = DraftChoice(parts)
        usual = "tool_calls" if choice.calls else "stop"
        choice.finish_reason = usual if reply.finish_reason is UNSET else reply.finish_reason
        return replace(
            draft, choices=[choice], usage=reply.token_counts(tokens.in_text(len(as_text(blocks))))
        )

    def _resolved(self, value: Any, reply: Reply) -> Any:
        if not reply.resolve:
            return value
        return with_resolved_names(value, self._options, lambda _, each: each.get("type") == "tool_use")

    def _encoded(self, draft: Draft) -> Encoded:
        choice, counts = draft.choices[0], draft.usage or TokenCounts()
        blocks, ending = list(map(block_of, choice.parts)), self._ending(choice)
        kept = thinking.to_keep(blocks, self._options.thinking == "enabled")
        encoded = Encoded(fresh_ids=draft.fresh_ids, completion_tokens=counts.completion, stored=kept)
        if not self._options.stream:
            encoded.body = msgspec.json.encode(self._message(blocks, ending, counts))
            return encoded
        begun = self._message([], dict.fromkeys(ending), replace(counts, completion=1, reasoning=0))
        events = [each for index, part in enumerate(choice.parts) for each in events_of(part, index)]
        encoded.events = [event("message_start", message=begun), *events[:1], ping(), *events[1:]]
        if not draft.cut:
            encoded.events.append(event("message_delta", delta=ending, usage=_usage(counts)))
        encoded.closing = event("message_stop")
        return encoded

    def _ending(self, choice: DraftChoice) -> Json:
        reason = STOP_REASONS.get(choice.finish_reason or "", choice.finish_reason)
        if reason == "end_turn" and not choice.scripted_finish:
            reason = "stop_sequence" if choice.stop_sequence else "refusal" if choice.refusal else reason
        stop = choice.stop_sequence or next(iter(self._options.stop), None)
        return ending_for(reason) | ({"stop_sequence": stop} if reason == "stop_sequence" else {})

    def _message(self, blocks: list[Json], ending: Json, counts: TokenCounts) -> Json:
        model = SNAPSHOTS.get(self._options.model, self._options.model)
        usage = _usage(counts) | {
            "cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 0},
            "service_tier": "standard",
            "inference_geo": "not_available",
        }
        opening = {"model": model, "id": templates.ID, "type": "message", "role": "assistant"}
        return {**opening, "content": blocks, **ending, "usage": usage}


def ending_for(reason: str | None) -> Json:
    details = {"type": "refusal", "category": None, "explanation": None} if reason == "refusal" else None
    return {"stop_reason": reason, "stop_sequence": None, "stop_details": details}


def _usage(counts: TokenCounts) -> Json:
    """A script's prompt tokens include the cached ones, and Anthropic's input tokens do not."""
    uncached = templates.PROMPT_TOKENS if counts.prompt is None else max(counts.prompt - counts.cached, 0)
    return {
        "input_tokens": uncached,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": counts.cached,
        "output_tokens": counts.completion,
    } | ({"output_tokens_details": {"thinking_tokens": counts.reasoning}} if counts.reasoning else {})


def _is_empty_text(part: Part) -> bool:
    """Anthropic sends no block for it, and would refuse one that came back."""
    return (
        isinstance(part, DraftText) and part.kind != "reasoning" and not (any(part.pieces) or part.unfinished)
    )


def _has_own_stream(reply: Reply) -> bool:
    chunks = reply.events if reply.chunks is None else reply.chunks
    return chunks is not None and all(map(_is_own_event, chunks[:1]))


def _is_own_event(chunk: str | Json) -> bool:
    return isinstance(chunk, str) or as_text(chunk.get("type")).startswith(_EVENT_TYPES)


def _is_own_body(body: Any) -> bool:
    """A script may have been written for another API, whose replies say what `object` they are."""
    return not (isinstance(body, dict) and body.keys() & {"object", "choices"})
