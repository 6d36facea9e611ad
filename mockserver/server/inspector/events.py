"""What each event of a stream says, in a few words. The conformance report shows the same words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mockserver.core.draft import Decoded, Delta
from mockserver.core.event_stream import ServerEvent
from mockserver.documents.differences import show
from mockserver.redaction import without_keys

_KINDS = {"call": "call", "arguments": "call", "finish": "end", "done": "end", "error": "error"}


class Description(NamedTuple):
    kind: str  # text, call, end, error, malformed or other
    says: str


def describe_events(events: Iterable[ServerEvent], reply: Decoded) -> Iterator[Description]:
    """The events are valid UTF-8, and `reply` is the same stream, decoded."""
    closed = False
    for index, event in enumerate(events):
        if deltas := reply.deltas[index] if index < len(reply.deltas) else []:
            yield Description(
                _KINDS.get(deltas[0].kind, "text"), "  ".join(_worded(each, reply) for each in deltas)
            )
            closed |= deltas[-1].kind == "done"
        elif event.data and not closed and not isinstance(event.json, dict):
            yield Description("malformed", f"not a JSON object: {event.data.decode()}")
        else:
            bare = "no content" if event.data and not closed else event.raw.decode().strip()
            yield Description("other", event.name or bare)


def _worded(delta: Delta, reply: Decoded) -> str:
    prefix = f"[{delta.choice}] " if delta.choice else ""
    if delta.call is not None:
        # A choice's index need not be its place, when a script leaves one out.
        calls = reply.choices[min(delta.choice, len(reply.choices) - 1)].calls
        name = calls[delta.call].name if delta.call < len(calls) else ""
        call = f"{prefix}call {delta.call + 1} {name}"
        return call if delta.kind == "call" else f"{call}: {delta.text}"
    if delta.kind in ("content", "reasoning", "refusal"):
        return prefix + ("" if delta.kind == "content" else f"{delta.kind} ") + show(without_keys(delta.text))
    return prefix + (f"{delta.kind}: {delta.text}" if delta.text else delta.kind)
