"""What makes two requests the same: a form of each that can be compared and hashed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_plus

import msgspec

from mockserver.cassettes.secrets import query_pairs
from mockserver.wire.secrets import is_secret

CHAT = "chat/completions"

_ORIGIN = re.compile(r"^(?:[A-Za-z][\w+.-]*://[^/]*|<[^>]*>|\{\{[^}]*\}\})")  # a host, or its placeholder
_DEPLOYMENT = re.compile(r"/deployments/([^/]+)(?=/)")
_BASE = re.compile(r"^.*/(?:v\d\w*(?:/openai)?|deployments/[^/]+)/|^/openai/")
_FIELD = re.compile(r"(?:[^.\[\]\s]+)(?:\.[^.\[\]\s]+|\[(?:\d+|\*)\])*")


class Endpoint(NamedTuple):
    name: str
    """The method, the path below any host's base URL, and the part of the query that asks for something."""
    deployment: str | None
    """Azure names the model in the path."""


@lru_cache(maxsize=256)
def endpoint_of(method: str, url: str) -> Endpoint:
    address = unquote(_ORIGIN.sub("", url.partition("?")[0]))
    path = re.sub("/+", "/", f"/{address}").rstrip("/")
    deployment = found[1] if (found := _DEPLOYMENT.search(path)) else None
    if path.endswith(f"/{CHAT}"):
        return Endpoint(f"{method} /{CHAT}", deployment)
    pairs = sorted((unquote_plus(name), unquote_plus(value)) for name, value in query_pairs(url))
    query = "&".join(f"{n}={v}" for n, v in pairs if n != "api-version" and not is_secret(n))
    return Endpoint(f"{method} /{_BASE.sub('', path).lstrip('/')}{'?' if query else ''}{query}", deployment)


def _number(text: str) -> float | int:
    """JavaScript writes 1 where Python writes 1.0."""
    value = float(text)
    return int(value) if value.is_integer() else value


_decode = msgspec.json.Decoder(float_hook=_number).decode
_encode = msgspec.json.Encoder(order="sorted").encode


class BodyForm:
    """Request bodies without what does not matter: key order, spacing, and whatever the user named."""

    def __init__(self, ignore: Iterable[str] = (), *, normalize_ids: bool = False) -> None:
        self._ignored = [field_path(field) for field in ignore]
        self._normalize_ids = normalize_ids

    def key(self, body: bytes) -> bytes:
        try:
            tree = _decode(body)
            for path in self._ignored:
                _remove(tree, path)
            if self._normalize_ids:
                _number_calls(tree)
            return _encode(tree)
        except (ValueError, RecursionError):
            return _without_boundary(body)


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


def _number_calls(tree: Any) -> None:
    """Rename ids by first appearance, so that a result must still belong to the same call."""
    names: dict[str, str] = {}
    for message in _objects(tree, "messages"):
        for holder, key in [
            *((call, "id") for call in _objects(message, "tool_calls")),
            (message, "tool_call_id"),
        ]:
            if isinstance(holder.get(key), str):
                holder[key] = names.setdefault(holder[key], f"call {len(names) + 1}")


def _objects(holder: Any, key: str) -> list[dict[str, Any]]:
    items = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _without_boundary(body: bytes) -> bytes:
    """A multipart upload gets a new random boundary each time."""
    boundary = re.match(rb"--[^\r\n]{1,70}(?=\r\n)", body)
    return body.replace(boundary[0], b"--") if boundary else body
