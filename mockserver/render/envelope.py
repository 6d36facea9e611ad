"""The parts that plain replies and chunks have in common."""

from dataclasses import dataclass
from typing import Any

import msgspec

from mockserver import tokens
from mockserver.model.models import model_named
from mockserver.render import slots
from mockserver.render.dialects import Dialect
from mockserver.render.draft import Draft, DraftCall
from mockserver.render.wishes import Wishes
from mockserver.script.format import Usage

Json = dict[str, Any]

_SAFE = {"filtered": False, "severity": "safe"}
SAFE_CONTENT = dict.fromkeys(("hate", "self_harm", "sexual", "violence"), _SAFE)
FILTERED_CONTENT = {**SAFE_CONTENT, "violence": {"filtered": True, "severity": "medium"}}
_SAFE_PROMPT = {**SAFE_CONTENT, "jailbreak": {"filtered": False, "detected": False}}
PROMPT_FILTER_RESULTS = [{"prompt_index": 0, "content_filter_results": _SAFE_PROMPT}]


@dataclass(frozen=True)
class Envelope:
    dialect: Dialect
    wishes: Wishes

    def opening(self, kind: str) -> Json:
        model = model_named(self.wishes.model).snapshot if self.dialect.openai_models else self.wishes.model
        return {"id": slots.ID, "object": kind, "created": slots.CREATED, "model": model}

    def host_keys(self) -> Json:
        keys: Json = {"service_tier": self.wishes.service_tier} if self.dialect.service_tier else {}
        if self.dialect.openai_models:
            keys["system_fingerprint"] = model_named(self.wishes.model).fingerprint
        return keys | self.dialect.extra_keys

    def choice(self, index: int, key: str, said: Json, logprobs: Json | None, finish: str | None) -> Json:
        dialect, choice = self.dialect, {"index": index, key: said}
        usual = dialect.openai_models and model_named(self.wishes.model).logprobs_key
        if usual or self.wishes.top_logprobs is not None:
            choice["logprobs"] = logprobs
        choice["finish_reason"] = finish
        if dialect.native_finish_reason:
            choice["native_finish_reason"] = finish
        if dialect.content_filters:
            results = SAFE_CONTENT if said.get("content") else {}
            choice["content_filter_results"] = FILTERED_CONTENT if finish == "content_filter" else results
        return choice

    def logprobs(self, key: str, words: list[str]) -> Json | None:
        """Made-up but well-formed figures: the chosen token is always the likeliest."""
        top = self.wishes.top_logprobs
        if top is None:
            return None
        entries = [
            _logprob(word, 0) | {"top_logprobs": [_logprob(word + "_" * rank, rank) for rank in range(top)]}
            for word in words
        ]
        return {"content": None, "refusal": None, key: entries}

    def whole_logprobs(self, draft: Draft) -> Json | None:
        key, pieces = ("refusal", draft.refusal) if draft.content is None else ("content", draft.content)
        wanted = pieces is not None and self.wishes.top_logprobs is not None
        return self.logprobs(key, tokens.split("".join(pieces or ()))) if wanted else None

    def usage(self, scripted: Usage, completion_tokens: int, reasoning_tokens: int) -> Json:
        prompt = scripted.prompt_tokens
        usage: Json = {
            "prompt_tokens": slots.PROMPT_TOKENS if prompt is None else prompt,
            "completion_tokens": completion_tokens,
            "total_tokens": slots.TOTAL_TOKENS if prompt is None else prompt + completion_tokens,
        }
        if self.dialect.openai_models or scripted.cached_tokens or scripted.reasoning_tokens:
            usage["prompt_tokens_details"] = {"cached_tokens": scripted.cached_tokens, "audio_tokens": 0}
            usage["completion_tokens_details"] = {
                "reasoning_tokens": reasoning_tokens,
                "audio_tokens": 0,
                "accepted_prediction_tokens": 0,
                "rejected_prediction_tokens": 0,
            }
        return usage

    def encode(self, value: Json) -> bytes:
        return msgspec.json.encode(value, order="sorted" if self.dialect.sorted_keys else None)


def call_json(call: DraftCall, arguments: str) -> Json:
    if call.custom:
        return {"id": call.id, "type": "custom", "custom": {"name": call.name, "input": arguments}}
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _logprob(token: str, rank: int) -> Json:
    return {"token": token, "logprob": -0.125 - 3 * rank, "bytes": list(token.encode())}
