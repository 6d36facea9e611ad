"""A variation or a fault, applied to a reply's bytes. It does not matter who sent them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import msgspec

from mockserver.apis import Api, dialect_at
from mockserver.core.change import Change, Control, Damage, Fault, HttpReply, Variation
from mockserver.core.editing import Editor
from mockserver.core.event_stream import event_ends, is_stream, parse_event, split_events
from mockserver.core.events import Event
from mockserver.core.exchange import Ending, Request, parse_body

_OF_THE_OLD_BYTES = (b"content-length", b"content-encoding", b"transfer-encoding")


def reshape(api: Api, request: Request, reply: HttpReply, change: Change, host: str = "") -> HttpReply | None:
    """The changed reply. None if the change does not apply, or the reply was not healthy to begin with.

    An error has the form of `host`, which by default is the one in the request's URL.
    """
    if (source := _source(api, request, reply, host)) is None:
        return None
    if isinstance(change, Variation):
        return source.varied(change)
    assert isinstance(change, Fault)
    if (damage := source.damaged(change)) is None:
        return None
    if change.retry_after is None:
        return damage.reply
    retry_after = (b"retry-after", b"%d" % math.ceil(change.retry_after))
    return replace(damage.reply, headers=[*damage.reply.headers, retry_after])


def controls(api: Api, request: Request, reply: HttpReply, fault: Fault) -> list[Control]:
    """The healthy replies that an app may take the damaged one for, the likeliest first."""
    source = _source(api, request, reply, "")
    damage = source and source.damaged(fault)
    return list(damage.controls()) if damage else []


@dataclass
class _ReceivedEvent(Event):
    """It is sent as it came unless it is changed, and even then it keeps its other lines."""

    raw: bytes = b""

    def framed(self) -> bytes:
        original = parse_event(self.raw)
        if (original.name, original.json) == (self.name, self.data):
            return self.raw if event_ends(self.raw) else self.raw.rstrip() + b"\n\n"
        lines = filter(None, self.raw.removeprefix(b"\xef\xbb\xbf").splitlines())
        kept = b"".join(line + b"\n" for line in lines if not line.startswith((b"data", b"event")))
        return (kept + super().framed()).replace(b"\n", b"\r\n" if b"\r\n" in self.raw else b"\n")


@dataclass
class _Source:
    """A healthy reply, from which any number of changed copies can be made."""

    reply: HttpReply
    open: Callable[[], Editor]
    streamed: bool

    @cached_property
    def unedited(self) -> HttpReply:
        return self.edited()

    def edited(self, *edits: Callable[[Editor], None]) -> HttpReply:
        editor = self.open()
        for edit in edits:
            edit(editor)
        if editor.body is not None:
            return replace(self.reply, body=msgspec.json.encode(editor.body))
        return replace(self.reply, body=b"".join(event.framed() for event in editor.events))

    def varied(self, variation: Variation) -> HttpReply | None:
        if variation.applies and not variation.applies(self.open()):
            return None
        if variation.edit:
            before, after = self.unedited, self.edited(variation.edit)
        else:
            before = self.reply
            after = variation.reframe(before) if variation.reframe and self.streamed else before
        return None if after == before else after

    def damaged(self, fault: Fault) -> Damage | None:
        return fault.damage(self.open(), self.edited)


@lru_cache(maxsize=16)  # A sweep tries every change on one reply in turn.
def _source(api: Api, request: Request, reply: HttpReply, host: str) -> _Source | None:
    options = api.editor.options_of(request)
    if options is None or reply.status != 200 or reply.ending is not Ending.COMPLETE:
        return None
    # Hand-written mocks often give a body the wrong content type, so the body counts first.
    streamed = not isinstance(parse_body(reply.body), dict)
    if streamed != options.stream or (streamed and not is_stream(reply.content_type, reply.body)):
        return None
    dialect, frames = host or dialect_at(request.host), split_events(reply.body) if streamed else []

    def open_() -> Editor:
        body = None if streamed else parse_body(reply.body)
        return api.editor(options, body, list(map(_event, frames)), request.body, dialect)

    headers = [header for header in reply.headers if header[0].lower() not in _OF_THE_OLD_BYTES]
    return _Source(replace(reply, headers=headers), open_, streamed) if open_().is_healthy else None


def _event(raw: bytes) -> Event:
    event = parse_event(raw)
    data = event.json
    return _ReceivedEvent(data, event.name, raw=raw) if isinstance(data, dict) else Event(raw)
