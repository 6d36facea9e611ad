"""Keeping one exchange's keys, cookies and account ids out of a cassette.

Headers are kept from a short list, so a secret in one is never copied. A request body loses the fields that
hold credentials. What remains is an echo of either. An error loses whatever might be one. A prompt or an
answer loses only what plainly is, because there a word such as "personal" is not an account id.
"""

import base64
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from urllib.parse import unquote_plus

from mockserver.apis import VENDORS, is_model_request
from mockserver.core.secrets import is_credential, is_secret
from mockserver.redaction import (
    LONG,
    MARK,
    credentials_in,
    keys_in,
    looks_random,
    query_pairs,
    spellings,
    without,
    without_fields,
)

REDACTED = MARK.encode()

_SHORT = 4
_PART = 10
_ESCAPED = rb"(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})|(?<=\\u[0-9A-Fa-f]{4})"
_START = rb"(?:(?<![A-Za-z0-9_-])|" + _ESCAPED + rb")"
_MASKED_KEY = r"[\w-]{0,40}\*{4,}[\w-]{0,40}"  # hosts hide only the middle
_SECRET_IN_ERROR = re.compile(
    b"%s(?:%s)"
    % (
        _START,
        "|".join(
            [
                *(rf"{prefix}[\w*-]{{12,}}" for vendor in VENDORS for prefix in vendor.secrets.key_prefixes),
                _MASKED_KEY,
                *(vendor.secrets.accounts for vendor in VENDORS),
            ]
        ).encode(),
    )
)
_NO_WORD = re.compile(rb"(?=.*\d)(?=.*[A-Za-z]).{6}")
_ERROR = re.compile(
    rb'"errors?"\s*:\s*(?:\[\s*)?[{"]|"(?:object|type|status)"\s*:\s*"error"|^event: ?error'
    rb'|\A\s*\{\s*"(?:detail|message)"\s*:\s*"',
    re.MULTILINE,
)
_ANSWER = re.compile("|".join(vendor.secrets.answer for vendor in VENDORS).encode())
_ERROR_KEYS = {b"error", b"message", b"type", b"param", b"code", b"status", b"detail", b"object"}
_JSON_LITERAL = re.compile(rb"null|true|false|[\d.]+")
_TEXT_MEMBER = re.compile(rb'"(\w+)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)"')


class Scrubber:
    """Removes the secrets found in one exchange's URL, headers and request body from what it stores."""

    def __init__(self, url: str, headers: Iterable[tuple[str, str]], request_body: bytes = b"") -> None:
        self._calls_a_model = is_model_request("POST", url)
        named = [*headers, *((unquote_plus(name), unquote_plus(value)) for name, value in query_pairs(url))]
        values = {part for name, value in named if is_secret(name) for part in secret_parts(name, value)}
        self._fields = credentials_in(request_body)
        for name, value in self._fields:
            if is_secret(name) or is_credential(name):
                values.update(secret_parts(name, value))
            values.update(filter(looks_random, re.split("[ /?&=]", value)))
        written = {spelling.encode() for value in values for spelling in spellings(value)}
        self._secrets = sorted((each for each in written if len(each) >= _SHORT), key=len, reverse=True)
        self.request_body = self.content(without_fields(request_body, self._fields))
        # A short secret that is no word, and that the prompt does not hold, can only be an echo.
        self._echoes = [s for s in self._secrets if _NO_WORD.match(s) and s not in self.request_body]

    def content(self, body: bytes) -> bytes:
        return without(body, (secret for secret in self._secrets if len(secret) >= LONG))

    def excerpt(self, text: bytes) -> bytes:
        """A text that was shortened may hold only the start or the end of a secret."""
        text = self.content(text)
        for secret in (each for each in self._secrets if len(each) >= LONG and each.isascii()):
            if secret[:_PART] in text or secret[-_PART:] in text:
                for size in range(len(secret), _PART - 1, -1):
                    text = text.replace(secret[:size], REDACTED).replace(secret[-size:], REDACTED)
        return text

    def header(self, name: str, value: str) -> str:
        text = self.content(value.encode())
        if not name.startswith(("content-type", "accept", "x-ratelimit", "retry-after")):
            for secret in self._secrets:
                start = rb"(?:(?<![A-Za-z])|" + _ESCAPED + rb")"
                text = re.sub(start + re.escape(secret) + rb"(?![A-Za-z])", REDACTED, text)
            for secret in self._echoes:
                text = text.replace(secret, REDACTED)
        return text.decode()

    def reply(self, body: bytes, status: int) -> bytes:
        """A whole plain body, or one event of a stream."""
        body = self.content(without_fields(body, self._fields))
        error = status >= 400 or _ERROR.search(body) or (self._calls_a_model and not _ANSWER.search(body))
        for secret in self._secrets if error else self._echoes:
            if error and _NO_WORD.match(secret):
                body = body.replace(secret, REDACTED)
            elif secret in body:
                body = re.sub(_START + re.escape(secret) + rb"(?![\w-])", _unless_syntax, body)
        return _SECRET_IN_ERROR.sub(REDACTED, body) if error else body

    def across_events(self, stream: bytes) -> bytes:
        """A model streams a key in small pieces, so the values of each name are read as one text."""
        members: dict[bytes, list[re.Match[bytes]]] = defaultdict(list)
        for member in _TEXT_MEMBER.finditer(stream):
            members[member[1]].append(member)
        cuts = [cut for pieces in members.values() for cut in self._cuts(pieces)]
        kept = bytearray(stream)
        for start, end, replacement in sorted(cuts, reverse=True):
            kept[start:end] = replacement
        return bytes(kept)

    def _cuts(self, pieces: list[re.Match[bytes]]) -> Iterator[tuple[int, int, bytes]]:
        """The parts of the stream that hold a secret in the joined text, and what takes their place."""
        text = b"".join(piece[2] for piece in pieces)
        known = (re.escape(secret) for secret in self._secrets if len(secret) >= LONG and secret in text)
        spans = [found.span() for secret in known for found in re.finditer(secret, text)]
        offsets, reached = list(accumulate((len(piece[2]) for piece in pieces), initial=0)), 0
        for first, last in sorted([*spans, *keys_in(text.decode("latin-1"))]):
            for piece, offset in zip(pieces, offsets, strict=False):
                start, end = max(first, reached, offset), min(last, offset + len(piece[2]))
                if start < end:
                    shift = piece.start(2) - offset
                    yield start + shift, end + shift, REDACTED if start == first else b""
            reached = max(reached, last)


def secret_parts(name: str, value: str) -> Iterator[str]:
    """The secrets in a header: a cookie's value, a key without `Bearer`, or a login's two halves."""
    if "cookie" in name.lower():
        cookies = value.split(";")[:1] if name.lower() == "set-cookie" else value.split(";")
        yield from (cookie.partition("=")[2].strip() for cookie in cookies)
        return
    scheme, _, credential = value.strip().rpartition(" ")
    yield credential if "auth" in name.lower() or scheme.lower() == "bearer" else value
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            yield from base64.b64decode(credential).decode().split(":", 1)


def _unless_syntax(found: re.Match[bytes]) -> bytes:
    """A key such as `type` or `null` must not take the error's own structure with it."""
    before = found.string[max(0, found.start() - 20) : found.start()]
    after = found.string[found.end() : found.end() + 20]
    if found[0] in _ERROR_KEYS and re.match(rb'"\s*:', after):
        return found[0]
    bare = re.search(rb'(?:"\s*:|[,\[])\s*\Z', before) and re.match(rb"\s*[,}\]]", after)
    return found[0] if bare and _JSON_LITERAL.fullmatch(found[0]) else REDACTED
