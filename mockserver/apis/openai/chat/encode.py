"""A draft, or a script's exact forms, as a completion or its chunks."""

from typing import Any

import msgspec
from msgspec import UNSET

from mockserver.apis.api import with_resolved_names
from mockserver.apis.openai.chat.choices import SAFE_CONTENT, ChoiceWriter
from mockserver.apis.openai.chat.parse import ChatOptions
from mockserver.apis.openai.encoder import OpenAIEncoder
from mockserver.apis.openai.ids import NOISE
from mockserver.apis.openai.models import model_named
from mockserver.core import templates, tokens
from mockserver.core.draft import Draft, Json, TokenCounts
from mockserver.core.errors import BadReply
from mockserver.core.events import Encoded, Event, round_robin
from mockserver.core.reply import Error, Fault, Reply, StreamShape
from mockserver.core.templates import Template

_DONE = Event("data: [DONE]\n\n")
_PADDING = templates.text_slot(templates.OWN)
_CALL_KEYS = ("function", "function_call", "custom")
_SAFE_PROMPT = {**SAFE_CONTENT, "jailbreak": {"filtered": False, "detected": False}}
_PROMPT_FILTERS = {"prompt_filter_results": [{"prompt_index": 0, "content_filter_results": _SAFE_PROMPT}]}
_AZURE_OPENING = {"choices": [], "created": 0, "id": "", "model": "", "object": "", **_PROMPT_FILTERS}


class ChatEncoder(OpenAIEncoder):
    malformed_event = Event('data: {"id":"chatcmpl-broken","choices":[{"delta":{"con\n\n')

    def __init__(self, options: ChatOptions, dialect: str, shape: StreamShape) -> None:
        super().__init__(dialect, options.model)
        self._options = options
        self._model = model_named(options.model)
        self._choices = ChoiceWriter(options, self._dialect, bool(shape.interleave))
        self._usage_padding = 0

    def encode(self, draft: Draft) -> Encoded:
        counts = draft.usage or TokenCounts()
        encoded = Encoded(fresh_ids=draft.fresh_ids, completion_tokens=counts.completion)
        if self._options.stream:
            encoded.events, encoded.closing = self._stream(draft, counts), _DONE
            encoded.usage_padding = self._usage_padding
        else:
            encoded.body = self._completion(self._choices.plain(draft.choices), counts)
        return encoded

    def exact(self, reply: Reply) -> Encoded | None:
        stream = self._options.stream
        if stream and reply.chunks is not None:
            return Encoded(events=list(map(Event, self._resolved(reply.chunks, reply))), closing=_DONE)
        if stream and reply.events is not None:
            return self._scripted_stream(self._resolved(reply.events, reply))
        if not stream and (plain := self._exact_plain(reply)):
            return plain
        return None if reply.has_ordinary_keys else self._from_other_form(reply)

    def error_events(self, error: Error, fault: Fault | None, before: list[Event]) -> list[Event]:
        body = self._worded(error).to_json(self._dialect)
        return [Event(body if "error" in body else {"error": body}, self._dialect.error_event)]

    def _exact_plain(self, reply: Reply) -> Encoded | None:
        if reply.body is not UNSET:
            return Encoded(msgspec.json.encode(self._resolved(reply.body, reply)))
        if reply.message is None:
            return None
        message = self._resolved(reply.message, reply)
        counts = reply.token_counts(len(tokens.split(str(message.get("content") or ""))))
        choice = self._choices.wrap(0, "message", message, None, _finish_reason(reply, message))
        return Encoded(self._completion([choice], counts), completion_tokens=counts.completion)

    def _from_other_form(self, reply: Reply) -> Encoded | None:
        """A reply written only for plain requests meets a streamed one, or the other way round."""
        if reply.events is not None or reply.chunks is not None:
            raise BadReply(
                "is a stream, but the request is not streamed. Add 'message', 'body' or 'content'."
            )
        if reply.items is not None:
            raise BadReply("has only 'items', which belong to the Responses API. Add 'content' or 'message'.")
        if reply.message is None:
            return self._exact_plain(reply)
        delta = dict(self._resolved(reply.message, reply))
        if isinstance(calls := delta.get("tool_calls"), list):
            delta["tool_calls"] = [
                {"index": i, **c} if isinstance(c, dict) else c for i, c in enumerate(calls)
            ]
        last: Json = {"delta": {}, "finish_reason": _finish_reason(reply, delta)}
        return self._scripted_stream([{"delta": delta}, last])

    def _scripted_stream(self, items: list[str | Json]) -> Encoded:
        """Each item is verbatim text, the top-level keys of a chunk, or one choice."""
        events = [Event(item) if isinstance(item, str) else self._chunk(_as_chunk(item)) for item in items]
        return Encoded(events=events, closing=_DONE)

    def _resolved(self, value: Any, reply: Reply) -> Any:
        return (
            with_resolved_names(value, self._options, lambda key, _: key in _CALL_KEYS)
            if reply.resolve
            else value
        )

    def _completion(self, choices: list[Json], counts: TokenCounts) -> bytes:
        dialect = self._dialect
        usage = self._usage(counts)
        body = self._opening("chat.completion") | {"choices": choices, "usage": usage}
        body |= _timings(usage) if dialect.timings else {}
        body |= self._host_keys() | (_PROMPT_FILTERS if dialect.content_filters else {})
        text = msgspec.json.encode(body, order="sorted" if dialect.sorted_keys else None)
        return (msgspec.json.format(text, indent=2) if dialect.indented else text) + b"\n"

    def _stream(self, draft: Draft, counts: TokenCounts) -> list[Event]:
        finished = not draft.cut
        by_choice = [self._choices.streamed(i, choice, finished) for i, choice in enumerate(draft.choices)]
        chunks: list[Json] = [{"choices": [choice]} for choice in round_robin(by_choice)]
        events = [self._chunk(keys) for keys in self._with_usage(chunks, draft, self._usage(counts))]
        if self._dialect.content_filters:
            events.insert(0, Event(_AZURE_OPENING))
        if events:
            events[0].comment = self._dialect.comment
        return events

    def _with_usage(self, chunks: list[Json], draft: Draft, usage: Json) -> list[Json]:
        place, asked = self._dialect.usage, self._options.include_usage
        if not chunks or place == "own_chunk":
            if not asked:
                return chunks
            parallel_calls = any(len(choice.calls) > 1 for choice in draft.choices)
            chunks = [
                {"usage": None, **chunk} if parallel_calls and _in_calls(chunk) else {**chunk, "usage": None}
                for chunk in chunks
            ]
            return chunks if draft.cut else [*chunks, {"choices": [], "usage": usage}]
        if draft.cut:
            return chunks
        if place == "unannounced_chunk":  # the chunks before it have no `usage: null`
            timings = _timings(usage) if self._dialect.timings else {}
            return [*chunks, {"choices": [], "usage": usage, **timings}] if asked else chunks
        *rest, last = chunks
        if place == "second_finish_chunk":
            again = last["choices"][0] | {"delta": {"role": "assistant", "content": ""}}
            return [*chunks, {"choices": [again], "usage": usage}]
        if place == "x_groq":
            last = last | {"x_groq": {"id": templates.ID, "usage": usage}}
            return [*rest, last | ({"usage": usage} if asked else {})]
        return [*rest, last | {"usage": usage}]

    def _chunk(self, keys: Json) -> Event:
        dialect = self._dialect
        chunk = self._opening("chat.completion.chunk") | self._host_keys()
        if not dialect.chunk_ids:
            del chunk["id"]
        chunk |= keys
        if dialect.padding_key and self._options.obfuscate and dialect.padding_key not in chunk:
            chunk[dialect.padding_key] = self._padding(chunk | {dialect.padding_key: ""})
        return Event(chunk, sorted_keys=dialect.sorted_keys)

    def _padding(self, chunk: Json) -> str:
        """OpenAI pads each chunk to a length of 1 mod 16 characters."""
        bare = msgspec.json.encode(chunk)
        length = (1 - templates.filled_length(bare, _width)) % 16
        if templates.PROMPT_TOKENS.encode() not in bare:
            return NOISE[:length].decode()
        self._usage_padding = length
        return _PADDING

    def _opening(self, kind: str) -> Json:
        model = self._model.snapshot if self._dialect.openai_models else self._model.name
        return {"id": templates.ID, "object": kind, "created": templates.CREATED, "model": model}

    def _host_keys(self) -> Json:
        keys: Json = {"service_tier": self._options.service_tier} if self._dialect.service_tier else {}
        if self._dialect.openai_models:
            keys["system_fingerprint"] = self._model.fingerprint
        return keys | self._dialect.extra_keys

    def _usage(self, counts: TokenCounts) -> Json:
        prompt = counts.prompt
        usage: Json = {
            "prompt_tokens": templates.PROMPT_TOKENS if prompt is None else prompt,
            "completion_tokens": counts.completion,
            "total_tokens": templates.TOTAL_TOKENS if prompt is None else prompt + counts.completion,
        }
        if self._dialect.openai_models or counts.detailed:
            usage["prompt_tokens_details"] = {"cached_tokens": counts.cached, "audio_tokens": 0}
            usage["completion_tokens_details"] = {
                "reasoning_tokens": counts.reasoning,
                "audio_tokens": 0,
                "accepted_prediction_tokens": 0,
                "rejected_prediction_tokens": 0,
            }
        elif self._dialect.timings:
            usage["prompt_tokens_details"] = {"cached_tokens": 0}
        return usage


def _width(slot: int) -> int:
    """The width of a call's id, the reply's id or the time. `usage_padding` allows for the token counts."""
    return len("call_") + 24 if slot < 0 else {0: len("chatcmpl-") + 29, 1: 10}.get(slot, 0)


def usage_padding(template: Template, prompt_tokens: int) -> bytes:
    """The padding of the chunk with the usage, which depends on how many digits its counts have."""
    digits = len(f"{prompt_tokens}{prompt_tokens + template.completion_tokens}")
    return NOISE[: (template.usage_padding - digits) % 16]


def _timings(usage: Json) -> Json:
    """The counts are the usage's. The times and rates are only placeholders."""
    timings: Json = {"cache_n": usage["prompt_tokens_details"]["cached_tokens"]}
    for stage, count in ("prompt", usage["prompt_tokens"]), ("predicted", usage["completion_tokens"]):
        timings[f"{stage}_n"] = count
        timings |= {f"{stage}_{unit}": 1.0 for unit in ("ms", "per_token_ms", "per_second")}
    return {"timings": timings}


def _finish_reason(reply: Reply, message: Json) -> str | None:
    usual = "tool_calls" if message.get("tool_calls") else "stop"
    return usual if reply.finish_reason is UNSET else reply.finish_reason


def _as_chunk(item: Json) -> Json:
    if "choices" in item:
        return item
    return {"choices": [{"index": 0, **item, "finish_reason": item.get("finish_reason")}]}


def _in_calls(chunk: Json) -> bool:
    return chunk["choices"][0]["finish_reason"] is None
