"""A script's `variations`, applied to a reply while it is rendered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import msgspec

from mockserver.apis.api import Api
from mockserver.apis.stream_variations import STREAM_VARIATIONS, awkward_places
from mockserver.core.change import PAUSE, HttpReply, Variation
from mockserver.core.editing import Editor
from mockserver.core.event_stream import events_in
from mockserver.core.events import Encoded, Event
from mockserver.core.exchange import Piece, parse_body
from mockserver.core.prompt import Options


def varied(encoded: Encoded, names: Sequence[str], api: Api, options: Options) -> Encoded:
    """With the API's own variations. Where they have nothing to change, the bytes stay as they were."""
    named = (each for name, each in api.changes.items() if name in names)
    edits = [each.edit for each in named if isinstance(each, Variation) and each.edit]
    body = parse_body(encoded.body) if edits and encoded.body is not None else None
    if not edits or not (encoded.body is None or isinstance(body, dict)):
        return encoded
    events = list(_typed_copies([*encoded.events, *filter(None, [encoded.closing])]))
    changed = replace(encoded)
    reply = api.editor(options, body, events, scripted=changed)
    before = _bytes_of(reply)
    for edit in edits:
        edit(reply)
    if (after := _bytes_of(reply)) == before:
        return encoded
    if body is not None:
        return replace(changed, body=after)
    closing = reply.events.pop() if encoded.closing else None
    return replace(changed, events=reply.events, closing=closing)


def reframed(frame: bytes, names: Sequence[str]) -> bytes:
    reply = HttpReply(200, [], frame)
    for variation in STREAM_VARIATIONS:
        if variation.name in names and variation.reframe:
            reply = variation.reframe(reply)
    return reply.body


def split_awkwardly(pieces: list[Piece]) -> list[Piece]:
    """`split-bytes` on a stream that is already paced."""
    writes: list[Piece] = []
    for delay, data in pieces:
        kinds = awkward_places(data)
        paused = {ends[0] for ends in kinds}
        for start, end in pairwise(sorted({0, len(data)}.union(*kinds))):
            if start in paused:
                writes.append((PAUSE, b""))  # On the next write, a pause would let a late stream rejoin it.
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


def _bytes_of(reply: Editor) -> bytes:
    if reply.body is not None:
        return msgspec.json.encode(reply.body)
    return b"".join(event.framed() for event in reply.events)
