"""A body as a recorder stored it, back to the bytes that were sent."""

import base64
import json
from typing import Any

from mockserver.apis import READERS
from mockserver.cassettes.interaction import Malformed
from mockserver.core.event_stream import ServerEvent, is_stream
from mockserver.core.exchange import parse_body


def as_bytes(body: Any) -> bytes:
    if body is None or isinstance(body, bytes):
        return body or b""
    # Half a surrogate pair has no UTF-8 form; it goes back to the JSON escape it came from.
    return body.encode(errors="backslashreplace") if isinstance(body, str) else json_bytes(body)


def json_bytes(tree: Any) -> bytes:
    try:
        return as_bytes(json.dumps(tree, ensure_ascii=False, separators=(",", ":")))
    except (TypeError, ValueError, RecursionError) as error:
        raise Malformed(f"a body stored as a tree is not JSON: {error}") from None


def from_hex(chunks: list[Any]) -> bytes:
    try:
        return bytes.fromhex("".join(chunks))
    except (TypeError, ValueError):
        raise Malformed("a compressed or binary body is not in hexadecimal") from None


def from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise Malformed(f"a body is not valid base64: {error}") from None


def stream_of(chunks: list[Any]) -> bytes:
    """A stream that was stored as a list: of its own text in pieces, or of its events' data."""
    if all(isinstance(chunk, str | bytes) for chunk in chunks):
        pieces = list(map(as_bytes, chunks))
        if is_stream("", text := b"".join(pieces)):
            return text if b"\n" in text else b"".join(map(_line, pieces))
    if chunks and isinstance(chunks[-1], str) and _closes(as_bytes(chunks[-1])):
        chunks = chunks[:-1]
    if chunks and all(isinstance(chunk, dict) for chunk in chunks):
        if (events := parse_body(json_bytes(chunks))) is None:
            raise Malformed("the reply's chunks are not JSON")
        if stream := next(filter(None, (reader.stream_from(events) for reader in READERS)), None):
            return stream
    raise Malformed("the reply's body is a list, but not of a stream's chunks")


def _closes(data: bytes) -> bool:
    return any(reader.is_last(ServerEvent(b"", "", data)) for reader in READERS)


def _line(line: bytes) -> bytes:
    return line + (b"\n\n" if line.startswith(b"data:") else b"\n") if line else b""
