"""Keys never reach the journal or the logs."""

import re
from functools import lru_cache

from mockserver.exchange import Headers

__all__ = ["REDACTED", "is_secret", "redact_query"]

REDACTED = "[redacted]"

_SECRET_NAME = re.compile(
    rb"auth|(?<!idempotency-)key|token(?!s)|secret|cookie|passw|credential|signature|jwt|^sig$|^code$",
    re.IGNORECASE,
)
_REDACTED_VALUE = b":" + REDACTED.encode()


@lru_cache(maxsize=512)
def is_secret(name: bytes) -> bool:
    """Whether a header or query parameter of this name may hold a key."""
    return _SECRET_NAME.search(name) is not None


def redact_query(query: str) -> str:
    pairs = (pair.partition("=") for pair in query.split("&"))
    return "&".join(
        name + sign + (REDACTED if value and is_secret(name.encode()) else value)
        for name, sign, value in pairs
    )


def pack_headers(headers: Headers) -> bytes:
    """Without keys, and as one object, which is far smaller than a list of pairs."""
    return b"\n".join([h[0] + _REDACTED_VALUE if is_secret(h[0]) else b":".join(h) for h in headers])


def unpack_headers(packed: bytes) -> dict[str, str]:
    headers: dict[str, str] = {}
    for line in filter(None, packed.decode("latin-1").split("\n")):
        name, _, value = line.partition(":")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers
