"""Keeping secrets out of results. An app's errors, source lines and output may all hold one."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from mockserver.cassettes.secrets import Scrubber
from mockserver.core.exchange import Request
from mockserver.redaction import redact
from mockserver.sweep.findings import Coverage, Result

News = TypeVar("News", Result, Coverage)

_NOT_TEXT = ("verdict", "change", "status", "api", "host", "place_of", "type", "file", "inside")


def scrubber_for(request: Request) -> Scrubber:
    return Scrubber(request.url or f"{request.path}?{request.query}", request.headers.items(), request.raw)


def scrubbed(news: News, requests: Iterable[Request] = ()) -> News:
    """Without keys, the environment's credentials, and whatever these requests were authorised with."""
    scrubbers = list(map(scrubber_for, requests))

    def safe(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: safe(item, name) for name, item in value.items()}
        if not isinstance(value, str) or key in _NOT_TEXT:
            return value
        data = value.encode(errors="backslashreplace")  # No file can hold half of a surrogate pair.
        # A made-up key often starts as a test's name does, and the name must stay one that pytest finds.
        for scrubber in () if key == "test" else scrubbers:
            data = scrubber.excerpt(data)
        return redact(data.decode())

    return msgspec.convert(safe(msgspec.to_builtins(news)), type(news))
