"""Bytes to WebSocket messages and back, as RFC 6455 frames them. No extension is ever agreed.

This is not left to a library, because uvicorn starts to use any that is installed.
"""

import enum
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha1

from mockserver import limits
from mockserver.core.exchange import Headers

NORMAL, PROTOCOL_ERROR, NOT_UTF8, POLICY, TOO_BIG = 1000, 1002, 1007, 1008, 1009

_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_LONGEST_CONTROL = 125
_LENGTH_BYTES = {126: 2, 127: 8}


class Opcode(enum.IntEnum):
    CONTINUATION = 0
    TEXT = 1
    BINARY = 2
    CLOSE = 8
    PING = 9
    PONG = 10


class BadFrame(Exception):
    """The arguments are the code and the reason with which to close the connection."""


def handshake_mistake(headers: dict[str, str]) -> str | None:
    if headers.get("sec-websocket-version") != "13":
        return "Its Sec-WebSocket-Version is not 13"
    if len(headers.get("sec-websocket-key", "")) != 24:
        return "Its Sec-WebSocket-Key is not 16 bytes in base64"
    return None if "upgrade" in headers.get("connection", "").lower() else "Its Connection is not Upgrade"


def accepting(headers: Headers) -> Headers:
    digest = sha1(dict(headers)[b"sec-websocket-key"] + _GUID, usedforsecurity=False).digest()
    return [
        (b"upgrade", b"websocket"),
        (b"connection", b"Upgrade"),
        (b"sec-websocket-accept", b64encode(digest)),
    ]


def frame(opcode: Opcode, payload: bytes) -> bytes:
    size = len(payload)
    code = size if size < 126 else 126 if size < 2**16 else 127
    length = size.to_bytes(_LENGTH_BYTES[code], "big") if code in _LENGTH_BYTES else b""
    return bytes([0x80 | opcode, code]) + length + payload


class MessageParser:
    def __init__(self) -> None:
        self._unread = bytearray()
        self._opcode: Opcode | None = None  # of the message whose fragments are being read
        self._fragments = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[Opcode, bytes]]:
        """Each whole message or control frame. Raises BadFrame."""
        self._unread += data
        while found := self._next_frame():
            last, opcode, payload = found
            if opcode >= Opcode.CLOSE:
                yield opcode, payload
                continue
            if (opcode is Opcode.CONTINUATION) != (self._opcode is not None):
                raise BadFrame(PROTOCOL_ERROR, "A fragment is out of place.")
            self._opcode = self._opcode or opcode
            self._fragments += payload
            if last:
                yield self._whole(self._opcode)

    def _whole(self, opcode: Opcode) -> tuple[Opcode, bytes]:
        message, self._opcode, self._fragments = bytes(self._fragments), None, bytearray()
        if opcode is Opcode.TEXT:
            try:
                message.decode()
            except UnicodeDecodeError:
                raise BadFrame(NOT_UTF8, "A text message is not UTF-8.") from None
        return opcode, message

    def _next_frame(self) -> tuple[bool, Opcode, bytes] | None:
        unread = self._unread
        if len(unread) < 2:
            return None
        last, code, size = bool(unread[0] & 0x80), unread[0] & 0x7F, unread[1] & 0x7F
        if code not in list(Opcode):  # This includes the reserved bits.
            raise BadFrame(PROTOCOL_ERROR, "A frame has an unknown opcode or a reserved bit.")
        if not unread[1] & 0x80:
            raise BadFrame(PROTOCOL_ERROR, "A client must mask its frames.")
        if code >= Opcode.CLOSE and (size > _LONGEST_CONTROL or not last):
            raise BadFrame(PROTOCOL_ERROR, "A control frame is too long or in fragments.")
        mask_at = 2 + _LENGTH_BYTES.get(size, 0)
        if len(unread) < mask_at:
            return None
        size = int.from_bytes(unread[2:mask_at], "big") if mask_at > 2 else size
        if len(self._fragments) + size > limits.BODY_BYTES:
            raise BadFrame(
                TOO_BIG, f"A message is past the mock's limit of {limits.BODY_BYTES // limits.MB} MB."
            )
        start = mask_at + 4
        if len(unread) < start + size:
            return None
        mask = (unread[mask_at:start] * (size // 4 + 1))[:size]
        payload = int.from_bytes(unread[start : start + size], "big") ^ int.from_bytes(mask, "big")
        del unread[: start + size]
        return last, Opcode(code), payload.to_bytes(size, "big")
