"""One choice as a sequence of deltas, in the order in which the host sends them."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, zip_longest
from typing import TypeVar

from mockserver import tokens
from mockserver.render.draft import Draft, DraftCall
from mockserver.render.envelope import Envelope, Json, call_json

T = TypeVar("T")
Step = tuple[Json, Json | None]  # a delta and its log probabilities


def round_robin(sequences: Iterable[Iterable[T]]) -> list[T]:
    return [item for row in zip_longest(*sequences) for item in row if item is not None]


def streamed_choices(envelope: Envelope, index: int, draft: Draft, interleave: bool) -> list[Json]:
    dialect = envelope.dialect
    steps = _steps(envelope, draft, interleave)
    if not dialect.finish_with_data:
        steps.append(({}, None))
    if dialect.role_on_every_delta:
        steps = [({"role": "assistant", **delta}, logprobs) for delta, logprobs in steps]
    finish = dialect.streamed_call_finish if draft.finish_reason == "tool_calls" else draft.finish_reason
    return [
        envelope.choice(index, "delta", delta, logprobs, finish if number == len(steps) else None)
        for number, (delta, logprobs) in enumerate(steps, 1)
    ]


def _steps(envelope: Envelope, draft: Draft, interleave: bool) -> list[Step]:
    texts = [
        *(({envelope.dialect.reasoning_key: piece}, None) for piece in draft.reasoning or ()),
        *_text_steps(envelope, "content", draft.content or []),
        *_text_steps(envelope, "refusal", draft.refusal or []),
    ]
    calls = _call_deltas(envelope, draft.calls, interleave)
    opening: Json = {"role": "assistant", "content": None if draft.content is None else ""}
    only_calls = bool(calls) and not texts and draft.content is None
    if only_calls and (len(draft.calls) == 1 or envelope.dialect.whole_calls):
        opening |= calls.pop(0)
    if draft.refusal is not None:
        opening["refusal"] = ""
    elif envelope.dialect.openai_models and not (only_calls and len(draft.calls) > 1):
        opening["refusal"] = None
    key = "content" if draft.content is not None else "refusal" if draft.refusal is not None else None
    return [(opening, envelope.logprobs(key, []) if key else None), *texts, *((call, None) for call in calls)]


def _text_steps(envelope: Envelope, key: str, pieces: list[str]) -> Iterator[Step]:
    """A token's log probability goes with the piece in which the token starts."""
    words = tokens.split("".join(pieces)) if envelope.wishes.top_logprobs is not None else []
    starts = list(accumulate(map(len, words), initial=0))
    taken = 0
    for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True):
        first = taken
        while taken < len(words) and starts[taken] < end:
            taken += 1
        yield {key: piece}, envelope.logprobs(key, words[first:taken])


def _call_deltas(envelope: Envelope, calls: list[DraftCall], interleave: bool) -> list[Json]:
    if envelope.wishes.legacy_functions:
        return [{"function_call": part["function"]} for call in calls[:1] for part in _fragments(0, call)]
    if envelope.dialect.whole_calls:
        whole = [call_json(call, "".join(call.arguments)) for call in calls]
        if envelope.dialect.call_index:
            whole = [{"index": index, **call} for index, call in enumerate(whole)]
        return [{"tool_calls": whole}] if whole else []
    by_call = [_fragments(index, call) for index, call in enumerate(calls)]
    return [{"tool_calls": [part]} for part in (round_robin(by_call) if interleave else chain(*by_call))]


def _fragments(index: int, call: DraftCall) -> list[Json]:
    kind, key = ("custom", "input") if call.custom else ("function", "arguments")
    head = {"index": index, **call_json(call, "")}
    return [head, *({"index": index, kind: {key: piece}} for piece in call.arguments)]
