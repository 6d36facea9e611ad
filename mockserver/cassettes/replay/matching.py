"""What makes two requests the same: a form of each that can be compared and hashed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, unquote_plus

import msgspec

from mockserver import limits
from mockserver.apis import READERS, VENDORS, is_model_request
from mockserver.cassettes.interaction import CassetteError, Malformed
from mockserver.cassettes.reading.compression import Inflater
from mockserver.core.exchange import Request
from mockserver.core.secrets import is_secret
from mockserver.redaction import MARK, credential_fields, query_pairs, without_keys

ANY_ROUTE = "(redacted URL)"  # the route of a recording whose URL has no path left
MASKED = "<masked>"
MASK_SECONDS = 1.0

Mask = str | re.Pattern[str]

_ORIGIN = re.compile(r"^(?:[A-Za-z][\w+.-]*://[^/]*|<[^>]*>|\{\{[^}]*\}\})")  # a host, or its placeholder
_VERSION = re.compile(r"^.*/v\d\w*(?=/)")
_HOST = re.compile(r"[A-Za-z][\w+.-]*://(?:[^/]*@)?(\[[^]/]*\]|[^/:?]*)")
_FIELD = re.compile(r"(?:[^.\[\]\s]+)(?:\.[^.\[\]\s]+|\[(?:\d+|\*)\])*")


class Endpoint(NamedTuple):
    method: str
    route: str
    """The path below any host's base URL, and the part of the query that asks for something."""
    deployment: str | None = None
    """Some hosts name the model in the path."""

    @property
    def name(self) -> str:
        return f"{self.method} {self.route}"


@lru_cache(maxsize=256)
def endpoint_of(method: str, url: str) -> Endpoint:
    address, deployment = unquote(_ORIGIN.sub("", url.partition("?")[0])), None
    path = re.sub("/+", "/", f"/{address}").rstrip("/")
    for vendor in VENDORS:
        path, named = vendor.split_path(path)
        deployment = deployment or named
    path = _VERSION.sub("", path) or "/"
    if is_model_request(method, path):
        return Endpoint(method, path, deployment)
    if "/" not in address:
        return Endpoint(method, ANY_ROUTE)
    pairs = sorted((unquote_plus(name), unquote_plus(value)) for name, value in query_pairs(url))
    query = "&".join(
        f"{name}={value}"
        for name, value in pairs
        if not (is_secret(name) or any(vendor.is_idle(name, value) for vendor in VENDORS))
    )
    return Endpoint(method, path + (query and f"?{query}"), deployment)


def host_of(url: str) -> str:
    """The host's name without its port, or nothing where a recorder kept no host."""
    return found[1].strip("[]").lower() if (found := _HOST.match(url)) else ""


def target_of(request: Request) -> str:
    """The path and query, written as in a recording's URL."""
    return quote(request.path, safe="/:@,=+") + (f"?{request.query}" if request.query else "")


def plain_body(request: Request) -> bytes:
    """Some clients compress what they send. Recordings hold it decompressed."""
    try:
        return Inflater(limits.BODY_BYTES).inflate(request.raw, request.headers.get("content-encoding", ""))
    except Malformed:
        return request.raw


def _number(text: str) -> float | int:
    """JavaScript writes 1 where Python writes 1.0."""
    value = float(text)
    return int(value) if value.is_integer() else value


_decode = msgspec.json.Decoder(float_hook=_number).decode
_encode = msgspec.json.Encoder(order="sorted").encode


class SlowMask(CassetteError):
    pass


class BodyForm:
    """Request bodies without key order, spacing, credentials, and whatever else the user named."""

    def __init__(
        self, ignore: Iterable[str] = (), *, normalize_ids: bool = False, mask: Iterable[Mask] = ()
    ) -> None:
        self._masks = [compile_mask(pattern) for pattern in mask]
        self._ignored = [field_path(field) for field in ignore]
        self._normalize_ids = normalize_ids

    def key(self, body: bytes) -> bytes:
        body = without_keys(body)
        try:
            tree = _decode(body)
            for path in self._ignored:
                _remove(tree, path)
            for holder, name in credential_fields(tree):
                holder[name] = MARK
            for reader in READERS if self._normalize_ids else ():
                reader.normalize_ids(tree)
            return _encode(self._masked(tree) if self._masks else tree)
        except SlowMask:
            raise
        except (ValueError, RecursionError):
            text: str = self._masked(_without_boundary(body).decode(errors="surrogateescape"))
            return text.encode(errors="surrogateescape")

    def _masked(self, node: Any) -> Any:
        if isinstance(node, dict):
            return {key: self._masked(value) for key, value in node.items()}
        if isinstance(node, list):
            return [self._masked(item) for item in node]
        for mask in self._masks if isinstance(node, str) else ():
            try:
                node = mask.sub(lambda found: MASKED if found[0] else "", node, timeout=MASK_SECONDS)
            except TimeoutError:
                raise SlowMask(
                    f"the mask {mask.pattern!r} took over {MASK_SECONDS:g} s on one text; make it simpler"
                ) from None
        return node


def compile_mask(mask: Mask) -> Any:
    import regex  # unlike `re`, it can give up after a time

    if not isinstance(mask, str | re.Pattern):
        raise ValueError(f"a mask is a regular expression, not {mask!r}")
    flags = ("ASCII", "IGNORECASE", "MULTILINE", "DOTALL", "VERBOSE")
    try:
        if isinstance(mask, str):
            return regex.compile(mask)
        return regex.compile(
            mask.pattern, sum(getattr(regex, f) for f in flags if mask.flags & getattr(re, f))
        )
    except regex.error as error:
        raise ValueError(f"the mask {mask!r} is not a regular expression: {error}") from None


def field_path(field: str) -> list[str]:
    """`messages[*].name` and `messages.*.name` both give ["messages", "*", "name"]."""
    if not _FIELD.fullmatch(field):
        raise ValueError(f"{field!r} is not a field; write it like user, metadata.run or messages[*].name")
    return re.findall(r"[^.\[\]]+", field)


def _remove(node: Any, path: list[str]) -> None:
    step, *rest = path
    if isinstance(node, dict):
        places: list[Any] = [key for key in node if step in ("*", key)]
    else:
        places = [i for i in range(len(node)) if step in ("*", str(i))] if isinstance(node, list) else []
    for place in places:
        if rest:
            _remove(node[place], rest)
        elif isinstance(node, dict):
            del node[place]
        else:
            node[place] = None  # later items keep their positions


def _without_boundary(body: bytes) -> bytes:
    """A multipart upload gets a new random boundary each time."""
    boundary = re.match(rb"--[^\r\n]{1,70}(?=\r\n)", body)
    return body.replace(boundary[0], b"--") if boundary else body
