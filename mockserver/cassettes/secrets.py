"""Keeping keys, cookies and account ids out of what is stored.

Headers are kept from a short list, so a secret in one is simply never copied. What remains is its
echo in a body. Error text is scrubbed hard. A prompt or a model's answer loses only a long secret
that this very interaction carried, because there a word such as "personal" is not an account id.
"""

import base64
import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote_plus

from mockserver.wire.secrets import is_secret

REDACTED = b"REDACTED"

_LONG = 16
_SHORT = 4
_START = rb"(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt]))"
_LOOKS_SECRET = re.compile(
    _START + rb"(?:(?:sk-|gsk_|xai-|pplx-|hf_|AIza)[\w*-]{12,}"  # keys
    rb"|[\w-]{0,40}\*{4,}[\w-]{0,40}"  # keys that the host masked only in the middle
    rb"|(?:org[-_]|proj_|user[-_]|acct_)(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{12,})"  # accounts
    rb"|(?<= in organization )[\w-]+"
)
_JSON_LITERAL = re.compile(rb"null|true|false|\d{1,6}|\d+\.\d+")
_ERROR = re.compile(rb'"error"\s*:\s*[{"]|^event: ?error', re.MULTILINE)


def query_pairs(url: str) -> list[tuple[str, str]]:
    """Names and values as they are written, still percent-encoded."""
    pairs = (pair.partition("=") for pair in url.partition("?")[2].split("&") if pair)
    return [(name, value) for name, _, value in pairs]


def without_secrets(url: str) -> str:
    address = re.sub(r"(?<=://)[^/]*@", "", url.partition("?")[0], count=1)
    kept = [f"{name}={value}" for name, value in query_pairs(url) if not is_secret(unquote_plus(name))]
    return f"{address}?{'&'.join(kept)}" if kept else address


class Scrubber:
    """Removes the secrets found in one interaction's URL and headers from its bodies."""

    def __init__(self, url: str, headers: Iterable[tuple[str, str]]) -> None:
        named = [*headers, *((unquote_plus(name), unquote_plus(value)) for name, value in query_pairs(url))]
        values = {part for name, value in named if is_secret(name) for part in _parts(name, value)}
        spellings = {spelling.encode() for value in values for spelling in _spellings(value)}
        self._secrets = sorted((s for s in spellings if len(s) >= _SHORT), key=len, reverse=True)

    def content(self, body: bytes) -> bytes:
        for secret in self._secrets:
            if len(secret) >= _LONG:
                body = body.replace(secret, REDACTED)
        return body

    def reply(self, body: bytes, status: int) -> bytes:
        """A whole plain body, or one event of a stream."""
        body = self.content(body)
        if status < 400 and not _ERROR.search(body):
            return body
        for secret in self._secrets:
            if not _JSON_LITERAL.fullmatch(secret):  # as a whole word, and never a JSON key
                body = re.sub(_START + re.escape(secret) + rb'(?![\w-]|"\s*:)', REDACTED, body)
        return _LOOKS_SECRET.sub(REDACTED, body)


def _parts(name: str, value: str) -> Iterator[str]:
    if "cookie" in name.lower():
        cookies = value.split(";")[:1] if name.lower() == "set-cookie" else value.split(";")
        yield from (cookie.partition("=")[2].strip() for cookie in cookies)
        return
    scheme, _, credential = value.strip().rpartition(" ")
    yield credential if "auth" in name.lower() or scheme.lower() == "bearer" else value
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            yield from base64.b64decode(credential).decode().split(":", 1)


def _spellings(value: str) -> set[str]:
    in_json = json.dumps(value)[1:-1]
    return {value, quote(value, safe=""), in_json, in_json.replace("/", "\\/")}
