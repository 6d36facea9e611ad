"""A scripted reply to a Template: its content, then its fault, then its pacing."""

import math

from msgspec.structs import asdict

from mockserver import limits
from mockserver.render import faults
from mockserver.render.content import Content, content_of, error_event
from mockserver.render.dialects import DIALECTS
from mockserver.render.envelope import Envelope
from mockserver.render.errors import UnfitReply
from mockserver.render.headers import fixed_headers
from mockserver.render.slots import compile_splice
from mockserver.render.stream import DONE
from mockserver.render.template import Template
from mockserver.render.wishes import Wishes
from mockserver.script.format import Error, Reply, ScriptFile, StreamShape
from mockserver.wire.exchange import Piece, join_instant

_LINE_ENDINGS = {None: b"\n", "lf": b"\n", "crlf": b"\r\n", "cr": b"\r"}


def render(reply: Reply, settings: ScriptFile, wishes: Wishes) -> Template:
    """Raises UnfitReply."""
    dialect = DIALECTS[reply.dialect or settings.dialect]
    envelope, shape, fault = Envelope(dialect, wishes), _merged(settings.stream, reply.stream), reply.fault
    content = content_of(reply, envelope, shape)
    streamed, status = content.kind == "stream", reply.status or content.status
    pieces = _stream_pieces(content, reply, envelope, shape) if streamed else _body_pieces(content, reply)
    return Template(
        dialect=dialect,
        status=status,
        headers=fixed_headers(dialect, content.kind, status, {**content.headers, **reply.headers}),
        writes=[(delay, compile_splice(data)) for delay, data in pieces],
        counts=content.counts,
        ending=faults.ending_of(fault),
        delay=math.inf if fault and fault.hang else reply.delay,
        write_size=shape.write_size if streamed else None,
        framing="length" if dialect.headers == "azure" and not streamed and not fault else "chunked",
    )


def _merged(*shapes: StreamShape | None) -> StreamShape:
    given = [asdict(shape).items() for shape in shapes if shape]
    return StreamShape(**{key: value for items in given for key, value in items if value is not None})


def _body_pieces(content: Content, reply: Reply) -> list[Piece]:
    [body] = content.parts
    return [(0, faults.break_body(body) if reply.fault and reply.fault.error_after is None else body)]


def _stream_pieces(content: Content, reply: Reply, envelope: Envelope, shape: StreamShape) -> list[Piece]:
    done = [DONE] if reply.done and content.takes_done else []
    events = content.parts + done
    if reply.fault:
        error = error_event(reply.fault.error or Error(), envelope)
        events = faults.break_stream(content.parts, done, reply.fault, error)
    ending, first, between = _LINE_ENDINGS[shape.line_ending], shape.first_chunk_delay, shape.chunk_delay
    if shape.write_size and sum(map(len, events)) > shape.write_size * limits.REPLY_WRITES:
        raise UnfitReply(f"is past the mock's limit of {limits.REPLY_WRITES:,} writes. Raise 'write_size'.")
    return join_instant(
        ((first if index == 0 else 0 if event is DONE else between) or 0.0, event.replace(b"\n", ending))
        for index, event in enumerate(events)
    )
