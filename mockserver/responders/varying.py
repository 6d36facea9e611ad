"""Variations: the same reply, put another way. Each API has its own, and these reframe any event stream."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import msgspec

from mockserver.apis.api import Api, Varying
from mockserver.core.event_stream import events_in, split_events
from mockserver.core.events import Encoded, Event
from mockserver.core.exchange import Piece, parse_body
from mockserver.core.prompt import Options

_SPACE_AFTER_FIELD = re.compile(rb"^(data|event): ", re.MULTILINE)
_BARE_LINE_FEED = re.compile(rb"(?<!\r)\n")
# None of these places can fall within a template's slot.
_AWKWARD_PLACES = tuple(map(re.compile, (rb"da(?=ta:)", rb'\{(?=")', rb"\}\r?\n", rb"[\xc2-\xf4]")))
_SPLITS_OF_A_KIND = 4
_PAUSE = 0.002  # some clients join writes that arrive together


def varied(encoded: Encoded, names: Sequence[str], api: Api, options: Options) -> Encoded:
    """With the API's own variations. Where they have nothing to change, the bytes stay as they were."""
    changes = [change for name, change in api.variations.items() if name in names]
    body = parse_body(encoded.body) if changes and encoded.body is not None else None
    if not changes or not (encoded.body is None or isinstance(body, dict)):
        return encoded
    events = list(_typed_copies([*encoded.events, *filter(None, [encoded.closing])]))
    reply = Varying(options, replace(encoded, events=events), body)
    before = _bytes_of(reply)
    for change in changes:
        change(reply)
    if (after := _bytes_of(reply)) == before:
        return encoded
    if body is not None:
        return replace(reply.encoded, body=after)
    if encoded.closing:
        reply.encoded.closing = reply.encoded.events.pop()
    return reply.encoded


def reframed(frame: bytes, names: Sequence[str]) -> bytes:
    if "no-space" in names:
        frame = _SPACE_AFTER_FIELD.sub(rb"\1:", frame)
    if "comments" in names:
        frame = b"".join(b": keep-alive\n\n" + event for event in split_events(frame))
    return _BARE_LINE_FEED.sub(b"\r\n", frame) if "crlf" in names else frame


def split_awkwardly(pieces: list[Piece]) -> list[Piece]:
    """End writes inside a field's name, inside JSON, between two line ends and inside a character."""
    writes: list[Piece] = []
    for delay, data in pieces:
        kinds = [[found.end() for found in place.finditer(data)] for place in _AWKWARD_PLACES]
        spread = [ends[:: max(1, len(ends) // _SPLITS_OF_A_KIND)] for ends in kinds]
        paused = {ends[0] for ends in kinds if ends}
        for start, end in pairwise(sorted({0, len(data)}.union(*spread))):
            if start in paused:
                writes.append((_PAUSE, b""))  # on the next write, a pause would let a late stream rejoin it
            writes.append((0.0 if start else delay, data[start:end]))
    return writes or pieces


def _typed_copies(events: list[Event]) -> Iterator[Event]:
    """Recorded and verbatim events are text, and a script's own JSON must not be changed in place."""
    for event in events:
        if not isinstance(event.data, str | bytes):
            yield replace(event, data=msgspec.json.decode(msgspec.json.encode(event.data)))
            continue
        for each in events_in(event.framed()):
            yield Event(tree, each.name) if isinstance(tree := each.json, dict) else Event(each.raw)


def _bytes_of(reply: Varying) -> bytes:
    if reply.body is not None:
        return msgspec.json.encode(reply.body)
    return b"".join(event.framed() for event in reply.encoded.events)
