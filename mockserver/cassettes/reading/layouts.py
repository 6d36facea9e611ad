"""Where each recorder keeps the parts of an interaction."""

import base64
import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, TypeVar

import msgspec

from mockserver.cassettes.headers import useful_headers, with_content_type
from mockserver.cassettes.interaction import EXTENSION_KEY, FORMAT_VERSION, Interaction, Malformed
from mockserver.cassettes.reading.compression import Inflater

FORMATS = "VCR.py, Ruby VCR, HAR, .NET test proxy, or one JSON request and response"

EntryReader = Callable[[Any, Inflater], Interaction | None]
_Pairs = list[tuple[str, str]]
_T = TypeVar("_T")

_KIND_NAMES: dict[type, str] = {dict: "a mapping", list: "a list", str: "text", int: "a whole number"}
_TEXTUAL = re.compile(r"^text/|json|xml|urlencoded|^[^/]*$")


class _Extension(msgspec.Struct):
    arrivals_ms: list[Annotated[float, msgspec.Meta(ge=0, le=86_400_000)]] = []
    severed: bool = False


def find_layout(tree: Any) -> tuple[list[Any], EntryReader] | None:
    """The file's entries and the function that reads one, or None for an unknown layout."""
    if not isinstance(tree, dict):
        return None
    if "interactions" in tree:
        _refuse_newer(tree, "VCR.py cassette")
        return _field(tree, "interactions", list), _vcr
    if "http_interactions" in tree:
        return _field(tree, "http_interactions", list), _vcr
    if "requests" in tree and "responses" in tree:
        return _paired(_field(tree, "requests", list), _field(tree, "responses", list)), _vcr
    if "request" in tree and "response" in tree:
        return [tree], _vcr
    if "Entries" in tree:
        return _field(tree, "Entries", list), _test_proxy
    if isinstance(tree.get("log"), dict):
        return _field(tree["log"], "entries", list), _har
    return None


def _paired(requests: list[Any], responses: list[Any]) -> list[Any]:
    if len(requests) != len(responses):
        raise Malformed(f"has {len(requests)} requests but {len(responses)} responses")
    return [{"request": asked, "response": told} for asked, told in zip(requests, responses, strict=True)]


def _vcr(entry: Any, inflater: Inflater) -> Interaction:
    """VCR.py in all its forms, and Ruby VCR, which it was modelled on."""
    request, response = _field(entry, "request", dict), _field(entry, "response", dict)
    if isinstance(response.get("status"), dict):
        status = _field(response["status"], "code", int)
    else:
        status = _field(response, "status_code" if "status_code" in response else "status", int)
    interaction = _interaction(
        _field(request, "method", str),
        _field(request, "url" if "url" in request else "uri", str),
        _vcr_body(request),
        status,
        _header_pairs(response.get("headers")),
        _vcr_body(response),
        inflater,
    )
    if EXTENSION_KEY in response:
        return _extended(interaction, _field(response, EXTENSION_KEY, dict))
    return interaction


def _vcr_body(message: dict[str, Any]) -> bytes:
    if "parsed_body" in message:
        return _json_bytes(message["parsed_body"])
    body = next((message[key] for key in ("body", "_body", "content") if key in message), None)
    if isinstance(body, dict) and "base64_string" in body:
        return _from_base64(_field(body, "base64_string", str))
    if isinstance(body, str) and body.startswith("base64:") and "uri" not in message:  # the one-pair layout
        return _from_base64(body.removeprefix("base64:"))
    return _as_bytes(body["string"] if isinstance(body, dict) and "string" in body else body)


def _extended(interaction: Interaction, stored: dict[str, Any]) -> Interaction:
    _refuse_newer(stored, EXTENSION_KEY)
    try:
        extension = msgspec.convert(stored, _Extension)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed(f"{EXTENSION_KEY}: {error}") from None
    arrivals = tuple(milliseconds / 1000 for milliseconds in extension.arrivals_ms)
    return replace(interaction, arrivals=arrivals, severed=extension.severed)


def _har(entry: Any, inflater: Inflater) -> Interaction | None:
    request, response = _field(entry, "request", dict), _field(entry, "response", dict)
    status = _field(response, "status", int)
    if status < 200:  # browsers also list blocked requests and WebSockets, which have no reply
        return None
    content = _field(response, "content", dict)
    headers = [(_field(h, "name", str), str(h.get("value", ""))) for h in _field(response, "headers", list)]
    if all(name.lower() != "content-type" for name, _ in headers):
        headers.append(("content-type", str(content.get("mimeType", ""))))
    posted = _har_body(_field(request, "postData", dict)) if request.get("postData") else b""
    method, url = _field(request, "method", str), _field(request, "url", str)
    return _interaction(method, url, posted, status, headers, _har_body(content), inflater)


def _har_body(content: dict[str, Any]) -> bytes:
    if content.get("encoding") != "base64" or not content.get("text"):
        return _as_bytes(content.get("text"))
    # Polly.JS writes a JSON list, with each network chunk encoded apart.
    chunks = _field(content, "text", str).strip("[]").split(",")
    return b"".join(_from_base64(chunk.strip(' "')) for chunk in chunks)


def _test_proxy(entry: Any, inflater: Inflater) -> Interaction:
    method, url = _field(entry, "RequestMethod", str), _field(entry, "RequestUri", str)
    headers = _header_pairs(entry.get("ResponseHeaders"))
    posted = _test_proxy_body(entry.get("RequestBody"), _header_pairs(entry.get("RequestHeaders")))
    body = _test_proxy_body(entry.get("ResponseBody"), headers)
    return _interaction(method, url, posted, _field(entry, "StatusCode", int), headers, body, inflater)


def _test_proxy_body(body: Any, headers: _Pairs) -> bytes:
    content_type = _header(headers, "content-type")
    if isinstance(body, list) and "json" not in content_type and all(isinstance(line, str) for line in body):
        return _as_bytes("".join(body))
    if isinstance(body, str) and not _TEXTUAL.search(content_type):
        return _from_base64(body)
    return _as_bytes(body)


def _interaction(
    method: str, url: str, posted: bytes, status: int, headers: _Pairs, body: bytes, inflater: Inflater
) -> Interaction:
    if not 200 <= status <= 599:
        raise Malformed(f"the status {status} is not between 200 and 599")
    if not re.fullmatch("[A-Za-z-]+", method):
        raise Malformed(f"{method[:20]!r} is not an HTTP method")
    encoding = _header(headers, "content-encoding")
    if encoding or not re.search("gzip|zstd|octet-stream", _header(headers, "content-type")):
        body = inflater.inflate(body, encoding)
    kept = with_content_type(useful_headers(headers), body)
    return Interaction(method.upper(), _as_bytes(url).decode(), inflater.inflate(posted), status, kept, body)


def _field(holder: Any, name: str, kind: type[_T]) -> _T:
    if not isinstance(holder, dict) or name not in holder:
        raise Malformed(f"`{name}` is missing")
    value = holder[name]
    if not isinstance(value, kind):
        raise Malformed(f"`{name}` is not {_KIND_NAMES[kind]}")
    return value


def _refuse_newer(holder: dict[str, Any], what: str) -> None:
    if "version" in holder and (version := _field(holder, "version", int)) > FORMAT_VERSION:
        raise Malformed(f"{what} version {version} is newer than {FORMAT_VERSION}; upgrade chat-conformance")


def _header_pairs(headers: Any) -> _Pairs:
    if not isinstance(headers or {}, dict):
        raise Malformed("the headers are not a mapping")
    return [
        (name, value.decode("latin-1") if isinstance(value, bytes) else str(value))
        for name, values in (headers or {}).items()
        for value in (values if isinstance(values, list) else [values])
        if isinstance(value, str | bytes | int | float)
    ]


def _header(headers: _Pairs, wanted: str) -> str:
    return next((value.strip().lower() for name, value in headers if name.lower() == wanted), "")


def _as_bytes(body: Any) -> bytes:
    if body is None or isinstance(body, bytes):
        return body or b""
    # Half a surrogate pair has no UTF-8 form; it goes back to the JSON escape it came from.
    return body.encode(errors="backslashreplace") if isinstance(body, str) else _json_bytes(body)


def _json_bytes(tree: Any) -> bytes:
    try:
        return _as_bytes(json.dumps(tree, ensure_ascii=False, separators=(",", ":")))
    except (TypeError, ValueError, RecursionError) as error:
        raise Malformed(f"a body stored as a tree is not JSON: {error}") from None


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise Malformed(f"a body is not valid base64: {error}") from None
