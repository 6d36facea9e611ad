"""Keeping keys, cookies and account ids out of what is stored.

Headers are kept from a short list, so a secret in one is simply never copied. A request body loses the
fields that hold credentials. What remains is the echo of either. Error text is scrubbed hard. A prompt or
a model's answer is scrubbed gently, because there a word such as "personal" is not an account id.
"""

import base64
import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote_plus

from mockserver.apis import is_model_request
from mockserver.core.exchange import parse_body
from mockserver.core.secrets import is_credential, is_secret

REDACTED = b"REDACTED"

_LONG = 16
_SHORT = 4
_ESCAPED = rb"(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})|(?<=\\u[0-9A-Fa-f]{4})"
_START = rb"(?:(?<![A-Za-z0-9_-])|" + _ESCAPED + rb")"
_LOOKS_SECRET = re.compile(
    _START + rb"(?:(?:sk-|gsk_|xai-|pplx-|hf_|AIza)[\w*-]{12,}"  # keys
    rb"|[\w-]{0,40}\*{4,}[\w-]{0,40}"  # keys that the host masked only in the middle
    rb"|(?:org[-_]|proj_|user[-_]|acct_)(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{12,})"  # accounts
    rb"|(?<= in organization )[\w-]+"
)
_NO_WORD = re.compile(rb"(?=.*\d)(?=.*[A-Za-z]).{6}")
_ERROR = re.compile(
    rb'"errors?"\s*:\s*(?:\[\s*)?[{"]|"(?:object|type|status)"\s*:\s*"error"|^event: ?error'
    rb'|\A\s*\{\s*"(?:detail|message)"\s*:\s*"',
    re.MULTILINE,
)
_ANSWER = re.compile(
    rb'"(?:choices|output|data)"\s*:\s*\[|"object"\s*:\s*"(?:chat|response|list)|"type"\s*:\s*"response\.'
)
_ERROR_KEYS = {b"error", b"message", b"type", b"param", b"code", b"status", b"detail", b"object"}
_JSON_LITERAL = re.compile(rb"null|true|false|[\d.]+")
_STRING_OR_MEMBER = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*")(?:(\s*:\s*)("[^"\\]*(?:\\.[^"\\]*)*"))?')

# What the model reads. A property called `password` in a tool's schema is no credential.
_CONTENT = {"messages", "input", "prompt", "function", "functions", "schema", "properties", "filters"}


def query_pairs(url: str) -> list[tuple[str, str]]:
    """Names and values as they are written, still percent-encoded."""
    pairs = (pair.partition("=") for pair in url.partition("?")[2].split("&") if pair)
    return [(name, value) for name, _, value in pairs]


def without_secrets(url: str) -> str:
    address = re.sub(r"(?<=://)[^/]*@", "", url.partition("?")[0], count=1)
    kept = [f"{name}={value}" for name, value in query_pairs(url) if not is_secret(unquote_plus(name))]
    return f"{address}?{'&'.join(kept)}" if kept else address


def credential_fields(node: Any, parent: str = "") -> Iterator[tuple[dict[str, Any], str]]:
    """Where a request's JSON holds a credential: the object, and the name in it."""
    if isinstance(node, list):
        for item in node:
            yield from credential_fields(item, parent)
    elif isinstance(node, dict):
        for name, value in node.items():
            if isinstance(value, str):
                if value and _holds_credential(parent, name, value):
                    yield node, name
            elif name not in _CONTENT:
                yield from credential_fields(value, name)


def _holds_credential(parent: str, name: str, value: str) -> bool:
    if parent == "authentication":  # Azure's data sources
        return name != "type"
    if parent.endswith("headers"):  # an MCP tool's, or those that a gateway is to send on
        return is_secret(name)
    if name.endswith(("url", "endpoint")):
        return without_secrets(value) != value
    return is_credential(name) or (parent, name) == ("parameters", "key")


class Scrubber:
    """Removes the secrets found in one exchange's URL, headers and request body from what it stores."""

    def __init__(self, url: str, headers: Iterable[tuple[str, str]], request_body: bytes = b"") -> None:
        self._calls_a_model = is_model_request("POST", url)
        fields = {(name, holder[name]) for holder, name in credential_fields(parse_body(request_body))}
        named = [*headers, *((unquote_plus(name), unquote_plus(value)) for name, value in query_pairs(url))]
        named = [*fields, *((name, value) for name, value in named if is_secret(name))]
        values = {part for name, value in named for part in _parts(name, value)}
        spellings = {spelling.encode() for value in values for spelling in _spellings(value)}
        self._secrets = sorted((s for s in spellings if len(s) >= _SHORT), key=len, reverse=True)
        self.request_body = self.content(_without_fields(request_body, fields))
        # A short secret that is no word, and that the prompt does not hold, can only be an echo.
        self._echoes = [s for s in self._secrets if _NO_WORD.match(s) and s not in self.request_body]

    def content(self, body: bytes) -> bytes:
        for secret in self._secrets:
            if len(secret) >= _LONG:
                body = body.replace(secret, REDACTED)
        return body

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
        body = self.content(body)
        error = status >= 400 or _ERROR.search(body) or (self._calls_a_model and not _ANSWER.search(body))
        for secret in self._secrets if error else self._echoes:
            if error and _NO_WORD.match(secret):
                body = body.replace(secret, REDACTED)
            elif secret in body:
                body = re.sub(_START + re.escape(secret) + rb"(?![\w-])", _unless_syntax, body)
        return _LOOKS_SECRET.sub(REDACTED, body) if error else body


def _unless_syntax(found: re.Match[bytes]) -> bytes:
    """A key such as `type` or `null` must not take the error's own structure with it."""
    before = found.string[max(0, found.start() - 20) : found.start()]
    after = found.string[found.end() : found.end() + 20]
    if found[0] in _ERROR_KEYS and re.match(rb'"\s*:', after):
        return found[0]
    bare = re.search(rb'(?:"\s*:|[,\[])\s*\Z', before) and re.match(rb"\s*[,}\]]", after)
    return found[0] if bare and _JSON_LITERAL.fullmatch(found[0]) else REDACTED


def _without_fields(body: bytes, fields: set[tuple[str, str]]) -> bytes:
    """Every other byte stays as the client wrote it."""

    def redact(found: re.Match[bytes]) -> bytes:
        if found[3] and (json.loads(found[1]), json.loads(found[3])) in fields:
            return b'%s%s"%s"' % (found[1], found[2], REDACTED)
        return found[0]

    return _STRING_OR_MEMBER.sub(redact, body) if fields else body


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
    return {value, quote(value, safe=""), quote_plus(value), in_json, in_json.replace("/", "\\/")}
