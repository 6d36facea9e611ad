"""The variations of any event stream, whatever its events hold."""

import re
from dataclasses import replace

from mockserver.core.change import Hosts, HttpReply, Variation
from mockserver.core.event_stream import split_events

_SPACE_AFTER_FIELD = re.compile(rb"^(data|event): ", re.MULTILINE)
_BARE_LINE_FEED = re.compile(rb"(?<!\r)\n")
# None of these places can fall within a template's slot.
_AWKWARD_PLACES = tuple(map(re.compile, (rb"da(?=ta:)", rb'\{(?=")', rb"\}\r?\n", rb"[\xc2-\xf4]")))
_SPLITS_OF_A_KIND = 4
_STREAM = "a streamed reply"


def awkward_places(data: bytes) -> list[list[int]]:
    """A few offsets of each kind: in a field's name, in JSON, between two line ends and in a character."""
    kinds = [[found.end() for found in place.finditer(data)] for place in _AWKWARD_PLACES]
    return [ends[:: max(1, len(ends) // _SPLITS_OF_A_KIND)] for ends in kinds if ends]


def _split(reply: HttpReply) -> HttpReply:
    places = set().union(*awkward_places(reply.body)) - {len(reply.body)}
    return replace(reply, splits=tuple(sorted(places)))


def _no_charset(reply: HttpReply) -> HttpReply:
    headers = [
        (name, value.partition(b";")[0] if name.lower() == b"content-type" else value)
        for name, value in reply.headers
    ]
    return replace(reply, headers=headers)


def _comments(reply: HttpReply) -> HttpReply:
    return replace(reply, body=b"".join(b": keep-alive\n\n" + event for event in split_events(reply.body)))


# They are applied in this order.
STREAM_VARIATIONS = (
    Variation(
        name="no-space",
        sent="Lines start with `data:` and no space, as the event-stream standard allows.",
        hosts=Hosts("Reported from LongCat, and from proxies built on Spring.", ()),
        fix="Match `data:`, then drop one space if there is one.",
        needs=_STREAM,
        reframe=lambda reply: replace(reply, body=_SPACE_AFTER_FIELD.sub(rb"\1:", reply.body)),
    ),
    Variation(
        name="no-charset",
        sent="The content type is `text/event-stream`, with no charset.",
        hosts=Hosts("OpenRouter and xAI, among others.", ("openrouter",)),
        fix="Always decode a stream as UTF-8. Left to itself, `requests` takes Latin-1.",
        needs="a streamed reply that names its charset",
        reframe=_no_charset,
    ),
    Variation(
        name="comments",
        sent="Comment lines, which start with a colon, come between the events.",
        hosts=Hosts("OpenRouter, and proxies that keep a connection alive.", ("openrouter",)),
        fix="Skip lines that are not `data:`.",
        needs=_STREAM,
        reframe=_comments,
    ),
    Variation(
        name="crlf",
        sent="Lines end in CRLF, as the event-stream standard allows.",
        hosts=Hosts("Perplexity.", ()),
        fix="Split the stream into lines, not at two line feeds.",
        needs=_STREAM,
        reframe=lambda reply: replace(reply, body=_BARE_LINE_FEED.sub(b"\r\n", reply.body)),
    ),
    Variation(
        name="split-bytes",
        sent="The stream arrives in pieces that end inside a line, and inside a character.",
        hosts=Hosts("Any host: the network decides where a read ends."),
        fix="Buffer bytes until a line is whole, and only then decode it.",
        needs=_STREAM,
        reframe=_split,
    ),
)
