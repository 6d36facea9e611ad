"""What a response tells a client, however it was framed."""

import re
from dataclasses import dataclass, field

from conformance.gateway.traffic import Leg
from mockserver.apis import api_for
from mockserver.model.draft import Decoded, DraftChoice, TokenCounts
from mockserver.wire.event_stream import parse_event, split_events
from mockserver.wire.exchange import parse_body

_FAILED_REASONS = ("error", "insufficient_system_resource")
_SIGNATURE = re.compile(r'"thought_signature":\s*"([^"]+)"')


@dataclass
class Choice:
    text: str = ""
    refusal: str = ""
    reasoning: str = ""
    calls: list[dict[str, str]] = field(default_factory=list)
    finish_reason: str | None = None


@dataclass
class Reading:
    """`failure` says how a client can tell that it failed, and `error` is the message, where there is one.

    An `unfinished` stream just stopped, with neither a finish reason nor `[DONE]`.
    """

    choices: list[Choice]
    usage: dict[str, int]
    signatures: list[str]
    failure: str
    error: str
    unfinished: bool

    @property
    def ending(self) -> str:
        if self.failure or self.unfinished:
            return self.failure or "a stream that stops early"
        reasons = [choice.finish_reason for choice in self.choices if choice.finish_reason]
        return f"a reply that ends with {reasons[0]}" if reasons else "a reply with no finish reason"

    @property
    def holds_no_answer(self) -> bool:
        """An error is then a fair way to tell the client."""
        return all(
            choice.finish_reason == "content_filter" or not (choice.text or choice.calls)
            for choice in self.choices
        )


def read(leg: Leg) -> Reading:
    streamed = "event-stream" in leg.headers.get("content-type", "")
    api = api_for("POST", "/chat/completions")
    assert api is not None
    reply = api.decode(leg.body, streamed)
    return Reading(
        choices=[_choice(choice) for choice in reply.choices],
        usage=_counts(reply.usage or TokenCounts()),
        signatures=_SIGNATURE.findall(leg.body.decode(errors="replace")),
        failure=_failure(leg, reply, streamed),
        error=str((reply.error or {}).get("message") or ""),
        unfinished=not (reply.done or any(choice.finish_reason for choice in reply.choices)),
    )


def _choice(choice: DraftChoice) -> Choice:
    return Choice(
        text="".join(choice.content or []),
        refusal="".join(choice.refusal or []),
        reasoning="".join(choice.reasoning or []),
        calls=[
            {"id": call.id, "name": call.name, "arguments": "".join(call.arguments)} for call in choice.calls
        ],
        finish_reason=choice.finish_reason,
    )


def _counts(usage: TokenCounts) -> dict[str, int]:
    counts = {
        "prompt_tokens": usage.prompt,
        "completion_tokens": usage.completion,
        "prompt_tokens_details.cached_tokens": usage.cached,
        "completion_tokens_details.reasoning_tokens": usage.reasoning,
    }
    return {name: count for name, count in counts.items() if count}


def _failure(leg: Leg, reply: Decoded, streamed: bool) -> str:
    if leg.status >= 400:
        return f"status {leg.status}"
    if leg.severed:
        return "a severed connection"
    if reply.error:
        return "an error"
    if not _is_readable(leg.body, streamed):
        return "data that is not JSON"
    failed = [choice.finish_reason for choice in reply.choices if choice.finish_reason in _FAILED_REASONS]
    return f"the finish reason {failed[0]}" if failed else ""


def _is_readable(body: bytes, streamed: bool) -> bool:
    if not streamed:
        return isinstance(parse_body(body), dict)
    payloads = [parse_event(event).data.strip() for event in split_events(body)]
    return all(data in (b"", b"[DONE]") or parse_body(data) is not None for data in payloads)
