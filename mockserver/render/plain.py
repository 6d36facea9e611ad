"""The body of a reply that is not streamed."""

import msgspec

from mockserver.render.draft import Draft
from mockserver.render.envelope import PROMPT_FILTER_RESULTS, Envelope, Json, call_json


def completion(envelope: Envelope, choices: list[Json], usage: Json) -> bytes:
    body = envelope.opening("chat.completion") | {"choices": choices, "usage": usage} | envelope.host_keys()
    if envelope.dialect.content_filters:
        body["prompt_filter_results"] = PROMPT_FILTER_RESULTS
    text = envelope.encode(body)
    return (msgspec.json.format(text, indent=2) if envelope.dialect.indented else text) + b"\n"


def plain_choice(envelope: Envelope, index: int, draft: Draft) -> Json:
    message = _message(envelope, draft)
    return envelope.choice(index, "message", message, envelope.whole_logprobs(draft), draft.finish_reason)


def _message(envelope: Envelope, draft: Draft) -> Json:
    message: Json = {"role": "assistant", "content": _joined(draft.content)}
    if draft.reasoning is not None:
        message[envelope.dialect.reasoning_key] = _joined(draft.reasoning)
    calls = [call_json(call, "".join(call.arguments)) for call in draft.calls]
    if calls and envelope.wishes.legacy_functions:
        message["function_call"] = calls[0]["function"]
    elif calls:
        message["tool_calls"] = calls
    if envelope.dialect.openai_models or draft.refusal is not None:
        message["refusal"] = _joined(draft.refusal)
    if envelope.dialect.openai_models:
        message["annotations"] = []
    return message


def _joined(pieces: list[str] | None) -> str | None:
    return None if pieces is None else "".join(pieces)
