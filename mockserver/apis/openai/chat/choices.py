"""One choice as a message, or as deltas in the order in which the host sends them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain

from mockserver.apis.openai.chat.parse import ChatOptions
from mockserver.apis.openai.hosts import Dialect
from mockserver.apis.openai.logprobs import logprobs_of
from mockserver.apis.openai.models import model_named
from mockserver.core import tokens
from mockserver.core.draft import DraftCall, DraftChoice, Json, Pieces, joined
from mockserver.core.events import round_robin

Step = tuple[Json, Json | None]  # a delta and its log probabilities

_SAFE = {"filtered": False, "severity": "safe"}
SAFE_CONTENT = dict.fromkeys(("hate", "self_harm", "sexual", "violence"), _SAFE)
_FILTERED_CONTENT = {**SAFE_CONTENT, "violence": {"filtered": True, "severity": "medium"}}
_SIGNED = {"extra_content": {"google": {"thought_signature": "c2lnbmVkIGJ5IHRoZSBtb2Nr"}}}
_THOUGHT = ["I need", " a tool."]


class ChoiceWriter:
    def __init__(self, options: ChatOptions, dialect: Dialect, interleave: bool) -> None:
        self._options = options
        self._dialect = dialect
        self._interleave = interleave
        usual = dialect.openai_models and model_named(options.model).logprobs_key
        self._logprobs_key = usual or options.top_logprobs is not None
        self._signs = dialect.signs_calls and dialect.thinks(options.model)

    def plain(self, choices: list[DraftChoice]) -> list[Json]:
        if self._dialect.choice_per_call and not self._options.legacy_functions:
            choices = [part for choice in choices for part in _text_then_each_call(choice)]
        return [self._plain(index, choice) for index, choice in enumerate(choices)]

    def _plain(self, index: int, choice: DraftChoice) -> Json:
        key, pieces = ("refusal", choice.refusal) if choice.content is None else ("content", choice.content)
        logprobs = None if pieces is None else self._logprobs(key, self._scored_tokens(pieces))
        return self.wrap(index, "message", self._message(choice), logprobs, self._finish_reason(choice))

    def streamed(self, index: int, choice: DraftChoice, finished: bool) -> list[Json]:
        dialect = self._dialect
        steps = self._steps(choice)
        if finished and not dialect.finish_with_data:
            steps.append(({}, None))
        if dialect.role_on_every_delta:
            steps = [({"role": "assistant", **delta}, logprobs) for delta, logprobs in steps]
        finish = self._finish_reason(choice) if finished else None
        if finish == "tool_calls":
            finish = dialect.streamed_call_finish
        return [
            self.wrap(index, "delta", delta, logprobs, finish if number == len(steps) else None)
            for number, (delta, logprobs) in enumerate(steps, 1)
        ]

    def wrap(self, index: int, key: str, said: Json, logprobs: Json | None, finish: str | None) -> Json:
        choice = {"index": index, key: said}
        if self._logprobs_key:
            choice["logprobs"] = logprobs
        choice["finish_reason"] = finish
        if self._dialect.stop_reason and finish:
            choice["stop_reason"] = None
        if self._dialect.native_finish_reason:
            choice["native_finish_reason"] = finish
        if self._dialect.content_filters:
            results = SAFE_CONTENT if said.get("content") else {}
            choice["content_filter_results"] = _FILTERED_CONTENT if finish == "content_filter" else results
        return choice

    def _finish_reason(self, choice: DraftChoice) -> str | None:
        legacy = self._options.legacy_functions and choice.finish_reason == "tool_calls"
        return "function_call" if legacy and not choice.scripted_finish else choice.finish_reason

    def _message(self, choice: DraftChoice) -> Json:
        dialect = self._dialect
        message: Json = {"role": "assistant", "content": joined(choice.content)}
        if choice.content is None and choice.calls:
            message["content"] = dialect.content_beside_calls
        if (reasoning := joined(self._reasoning(choice))) is not None:
            text = message["content"]
            message |= self._thought(reasoning)
            if dialect.thinking_parts and text:
                message["content"].append({"type": "text", "text": text})
        calls = self._whole_calls(choice.calls)
        if calls and self._options.legacy_functions:
            message["function_call"] = calls[0]["function"]
        elif calls or dialect.empty_calls:
            message["tool_calls"] = calls
        if dialect.openai_models or choice.refusal is not None:
            message["refusal"] = joined(choice.refusal)
        if dialect.openai_models:
            message["annotations"] = []
        return message

    def _reasoning(self, choice: DraftChoice) -> Pieces | None:
        """A client can only send back reasoning that it was given, so a host that demands it gives some."""
        if choice.calls and self._options.demands_reasoning:
            return choice.reasoning or _THOUGHT
        return choice.reasoning

    def _thought(self, text: str) -> Json:
        if self._dialect.thinking_parts:
            return {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]}
        return {self._dialect.reasoning_key: text}

    def _whole_calls(self, calls: list[DraftCall]) -> list[Json]:
        whole = [_call(call, "".join(call.arguments)) for call in calls]
        if whole and self._signs:
            whole[0] |= _SIGNED
        return whole

    def _steps(self, choice: DraftChoice) -> list[Step]:
        dialect = self._dialect
        texts = [
            *((self._thought(piece), None) for piece in self._reasoning(choice) or ()),
            *self._text_steps("content", choice.content or []),
            *self._text_steps("refusal", choice.refusal or []),
        ]
        calls = self._call_deltas(choice.calls)
        if dialect.opening is not None:
            return [(dict(dialect.opening), None), *texts, *((c, None) for c in calls)]
        opening: Json = {"role": "assistant", "content": None if choice.content is None else ""}
        only_calls = bool(calls) and not texts and choice.content is None
        if only_calls and (len(choice.calls) == 1 or dialect.whole_calls):
            opening |= calls.pop(0)
        if choice.refusal is not None:
            opening["refusal"] = ""
        elif dialect.openai_models and not (only_calls and len(choice.calls) > 1):
            opening["refusal"] = None
        key = "content" if choice.content is not None else "refusal" if choice.refusal is not None else None
        return [(opening, self._logprobs(key, []) if key else None), *texts, *((c, None) for c in calls)]

    def _text_steps(self, key: str, pieces: Pieces) -> Iterator[Step]:
        """A token's log probability goes with the piece in which the token starts."""
        words = self._scored_tokens(pieces)
        starts = list(accumulate(map(len, words), initial=0))
        taken = 0
        for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True):
            first = taken
            while taken < len(words) and starts[taken] < end:
                taken += 1
            yield {key: piece}, self._logprobs(key, words[first:taken])

    def _call_deltas(self, calls: list[DraftCall]) -> list[Json]:
        if self._options.legacy_functions:
            return [{"function_call": part["function"]} for call in calls[:1] for part in _fragments(0, call)]
        if self._dialect.whole_calls:
            whole = self._whole_calls(calls)
            if self._dialect.call_index:
                whole = [{"index": index, **call} for index, call in enumerate(whole)]
            return [{"tool_calls": whole}] if whole else []
        by_call = [_fragments(index, call, self._dialect.brace_with_name) for index, call in enumerate(calls)]
        fragments = round_robin(by_call) if self._interleave else chain(*by_call)
        return [{"tool_calls": [fragment]} for fragment in fragments]

    def _scored_tokens(self, pieces: Pieces) -> list[str]:
        return [] if self._options.top_logprobs is None else tokens.split("".join(pieces))

    def _logprobs(self, key: str, words: list[str]) -> Json | None:
        top = self._options.top_logprobs
        return None if top is None else {"content": None, "refusal": None, key: logprobs_of(words, top)}


def _call(call: DraftCall, arguments: str) -> Json:
    if call.custom:
        return {"id": call.id, "type": "custom", "custom": {"name": call.name, "input": arguments}}
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _text_then_each_call(choice: DraftChoice) -> list[DraftChoice]:
    kept = 0 if choice.content or choice.refusal else 1  # with no text, the first choice holds the first call
    texts = [part for part in choice.parts if not isinstance(part, DraftCall)]
    later = [replace(choice, parts=[call]) for call in choice.calls[kept:]]
    return [replace(choice, parts=[*texts, *choice.calls[:kept]]), *later]


def _fragments(index: int, call: DraftCall, brace_with_name: bool = False) -> list[Json]:
    kind, key = ("custom", "input") if call.custom else ("function", "arguments")
    start, pieces = "", call.arguments
    if brace_with_name and pieces and pieces[0].startswith("{"):
        start, pieces = "{", [piece for piece in (pieces[0][1:], *pieces[1:]) if piece]
    head = {"index": index, **_call(call, start)}
    return [head, *({"index": index, kind: {key: piece}} for piece in pieces)]
