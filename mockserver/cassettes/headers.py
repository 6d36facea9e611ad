"""Which reply headers are kept. Any that is not listed here might identify an account."""

import re
from collections.abc import Iterable

from mockserver.apis import VENDORS
from mockserver.cassettes.interaction import Headers
from mockserver.core.event_stream import is_stream

_USEFUL = re.compile(
    r"content-(type|disposition|language)|cache-control|retry-after(-ms)?|x-should-retry"
    r"|(x-)?request-id|([a-z]+-)?ratelimit(-(limit|remaining|reset|policy|requests|tokens|input|output)[\w-]*)?|"
    + "|".join(vendor.secrets.safe_headers for vendor in VENDORS)
)
_SENDABLE = re.compile(r"[ -~]+")
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")


def useful_headers(headers: Iterable[tuple[str, str]]) -> Headers:
    tidied = ((name.lower(), value.strip()) for name, value in headers)
    return tuple(
        (name, value)
        for name, value in tidied
        if name.isascii() and _USEFUL.fullmatch(name) and _SENDABLE.fullmatch(value)
    )


def with_content_type(headers: Headers, body: bytes) -> Headers:
    """Put back a content type that a scrubber removed or overwrote: clients parse by it."""
    if _MEDIA_TYPE.match(dict(headers).get("content-type", "")):
        return headers
    others = tuple(header for header in headers if header[0] != "content-type")
    if is_stream("", body):
        return (("content-type", "text/event-stream; charset=utf-8"), *others)
    if body[:64].lstrip().startswith((b"{", b"[")):
        return (("content-type", "application/json"), *others)
    return others
