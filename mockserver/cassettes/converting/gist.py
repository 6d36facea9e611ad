"""What a reply tells a client, apart from ids, times and padding."""

from typing import Any

from msgspec import DecodeError, Struct, json

from mockserver.wire.event_stream import split_events

_TEXT_KEYS = ("content", "refusal", "reasoning", "reasoning_content")
_HABITS = ("role", "content_filter_results", "native_finish_reason")  # what a dialect supplies


class Unusual(Exception):
    """The reply holds something that only its exact form can carry."""


class _Function(Struct, forbid_unknown_fields=True):
    name: str | None = None
    arguments: str | None = None


class _Call(Struct, forbid_unknown_fields=True):
    index: int | None = None
    id: str | None = None
    type: str | None = None
    function: _Function | None = None


class _Usage(Struct):
    prompt_tokens: int
    completion_tokens: int
    prompt_tokens_details: dict[str, int | None] | None = None
    completion_tokens_details: dict[str, int | None] | None = None

    def counts(self) -> dict[str, int]:
        cached = (self.prompt_tokens_details or {}).get("cached_tokens")
        reasoning = (self.completion_tokens_details or {}).get("reasoning_tokens")
        rarer = {"cached_tokens": cached, "reasoning_tokens": reasoning}
        usual = {"prompt_tokens": self.prompt_tokens, "completion_tokens": self.completion_tokens}
        return usual | {name: count for name, count in rarer.items() if count}


class _Envelope(Struct):
    choices: list[dict[str, Any]]
    usage: _Usage | None = None
    error: None = None
    citations: None = None
    moderation: None = None


class Said(Struct):
    """One choice. Each text is a list of its streamed pieces."""

    texts: dict[str, list[str]] = {}
    calls: list[dict[str, str]] = []
    finish_reason: str | None = None


class Gist(Struct):
    choices: dict[int, Said] = {}
    usage: dict[str, int] | None = None
    done: bool = True


def event_data(event: bytes) -> bytes:
    lines = (line[5:].strip() for line in event.splitlines() if line.startswith(b"data:"))
    return b"\n".join(lines)


def gist_of(body: bytes, streamed: bool) -> Gist:
    """Raises Unusual."""
    payloads = [data for data in map(event_data, split_events(body)) if data] if streamed else [body]
    gist = Gist(done=not streamed or payloads[-1:] == [b"[DONE]"])
    try:
        for payload in payloads[:-1] if streamed and gist.done else payloads:
            envelope = json.decode(payload, type=_Envelope)
            gist.usage = envelope.usage.counts() if envelope.usage else gist.usage
            for choice in envelope.choices:
                _add_choice(gist, choice, streamed)
    except (DecodeError, UnicodeError, RecursionError) as error:
        raise Unusual from error
    return gist


def _add_choice(gist: Gist, choice: dict[str, Any], streamed: bool) -> None:
    index, message = choice.pop("index", 0), choice.pop("delta" if streamed else "message", None)
    if not (isinstance(index, int) and isinstance(message, dict)):
        raise Unusual
    said = gist.choices.setdefault(index, Said())
    said.finish_reason = choice.pop("finish_reason", None) or said.finish_reason
    for call in json.decode(json.encode(message.pop("tool_calls", None) or []), type=list[_Call]):
        _add_call(said.calls, call, streamed)
    for key in _TEXT_KEYS:
        if isinstance(message.get(key), str) and ((text := message.pop(key)) or not streamed):
            said.texts.setdefault(key, []).append(text)
    if any(value for key, value in (choice | message).items() if key not in _HABITS):
        raise Unusual


def _add_call(calls: list[dict[str, str]], call: _Call, streamed: bool) -> None:
    function = call.function or _Function()
    if function.name:
        calls.append({"name": function.name, "arguments": function.arguments or "", "id": call.id or ""})
    elif streamed and call.index is not None and 0 <= call.index < len(calls):
        calls[call.index]["arguments"] += function.arguments or ""
    else:
        raise Unusual
