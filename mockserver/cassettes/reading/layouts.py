"""Where each recorder keeps the parts of an interaction."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

import msgspec

from mockserver.apis import VENDORS, is_model_request
from mockserver.cassettes.headers import useful_headers, with_content_type
from mockserver.cassettes.interaction import (
    EXTENSION_KEY,
    FORMAT_VERSION,
    Interaction,
    Malformed,
)
from mockserver.cassettes.reading.bodies import as_bytes, from_base64, from_hex, json_bytes, stream_of
from mockserver.cassettes.reading.compression import Inflater
from mockserver.core.event_stream import is_stream

FORMATS = "VCR.py, Ruby VCR, go-vcr, nock, HAR, httpmock, .NET test proxy, or one JSON request and response"

EntryReader = Callable[[Any, Inflater], Interaction | None]
_Pairs = list[tuple[str, str]]
_T = TypeVar("_T")

_KIND_NAMES: dict[type, str] = {dict: "a mapping", list: "a list", str: "text", int: "a whole number"}
_TEXTUAL = re.compile(r"^text/|json|xml|urlencoded|^[^/]*$")
_REPLY_KEYS = {key for vendor in VENDORS for key in vendor.reply_keys}
_BODY_KEYS = ("parsed_body", "body", "_body", "content")
_GO_VCR_VERSION = 2


class _Extension(msgspec.Struct):
    arrivals_ms: list[Annotated[float, msgspec.Meta(ge=0, le=86_400_000)]] = []
    severed: bool = False
    verbatim: bool = False  # a body only looks compressed, and must stay as it is
    test: str = ""
    asked_at: str = ""


def find_layout(tree: Any) -> tuple[list[Any], EntryReader] | None:
    """The file's entries and the function that reads one, or None for an unknown layout."""
    if isinstance(tree, list) and tree and isinstance(tree[0], dict) and {"scope", "path"} <= tree[0].keys():
        return tree, _nock
    documents = tree if isinstance(tree, list) else [tree]
    if documents and isinstance(documents[0], dict) and {"when", "then"} <= documents[0].keys():
        return documents, _httpmock
    if not isinstance(tree, dict):
        return None
    if "interactions" in tree:
        entries = _field(tree, "interactions", list)
        if all(_is_go_vcr(entry) for entry in entries):
            _refuse_newer(tree, "go-vcr cassette" if entries else "cassette", _GO_VCR_VERSION)
        else:
            _refuse_newer(tree, "VCR.py cassette")
        return entries, _vcr
    if "http_interactions" in tree:
        return _field(tree, "http_interactions", list), _vcr
    if "requests" in tree and "responses" in tree:
        return _paired(_field(tree, "requests", list), _field(tree, "responses", list)), _vcr
    if "request" in tree and "response" in tree:
        return [tree], partial(_vcr, any_tree=True)
    if "Entries" in tree:
        return _field(tree, "Entries", list), _test_proxy
    if isinstance(tree.get("log"), dict):
        return _field(tree["log"], "entries", list), _har
    return None


def _paired(requests: list[Any], responses: list[Any]) -> list[Any]:
    if len(requests) != len(responses):
        raise Malformed(f"has {len(requests)} requests but {len(responses)} responses")
    return [{"request": asked, "response": told} for asked, told in zip(requests, responses, strict=True)]


def _is_go_vcr(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("response"), dict) and "code" in entry["response"]


def _vcr(entry: Any, inflater: Inflater, any_tree: bool = False) -> Interaction:
    """VCR.py in all its forms, Ruby VCR, which it was modelled on, and go-vcr."""
    request, response = _field(entry, "request", dict), _field(entry, "response", dict)
    method, url = _field(request, "method", str), _field(request, "url" if "url" in request else "uri", str)
    status, headers = _vcr_status(response), _header_pairs(response.get("headers"))
    if (
        status == 200
        and is_model_request(method, url)
        and _has_body(method, status)
        and not response.keys() & _BODY_KEYS
    ):
        raise Malformed("the reply's `body` is missing")
    body = _vcr_body(response, any_tree)
    streamed = is_stream(_header(headers, "content-type"))
    if isinstance(body, list) and (
        streamed or (is_model_request(method, url) and status < 400)
    ):  # some hosts list errors
        body = stream_of(body)
        headers = [(name, value) for name, value in headers if streamed or name.lower() != "content-type"]
    posted, extension = as_bytes(_vcr_body(request, any_tree=True)), _extension(response)
    unpacker = None if extension.verbatim else inflater
    return replace(
        _interaction(method, url, posted, status, headers, as_bytes(body), unpacker),
        arrivals=tuple(milliseconds / 1000 for milliseconds in extension.arrivals_ms),
        severed=extension.severed,
        test=extension.test,
        asked_at=as_bytes(extension.asked_at).decode(),
    )


def _vcr_status(response: dict[str, Any]) -> int:
    if isinstance(response.get("status"), dict):
        return _field(response["status"], "code", int)
    return _field(response, next((key for key in ("status_code", "code") if key in response), "status"), int)


def _vcr_body(message: dict[str, Any], any_tree: bool) -> Any:
    """Bytes, text or a tree. Without `any_tree`, a mapping must be a known wrapper or an API's reply."""
    if "parsed_body" in message:
        tree = message["parsed_body"]
        return tree if isinstance(tree, list) else json_bytes(tree)
    body = next((message[key] for key in _BODY_KEYS if key in message), None)
    if isinstance(body, str) and body.startswith("base64:") and not message.keys() & {"uri", "code"}:
        return from_base64(body.removeprefix("base64:"))  # the one-pair layout
    if not isinstance(body, dict):
        return body
    if "base64_string" in body:
        return from_base64(_field(body, "base64_string", str))
    if "parsed_body" in body and not body.get("string"):
        return _vcr_body(body, any_tree)
    if "string" in body:
        return body["string"]
    if not (any_tree or body.keys() & _REPLY_KEYS):
        raise Malformed(f"the reply's body is in no known form; its keys are {list(body)[:5]}")
    return body


def _extension(response: dict[str, Any]) -> _Extension:
    stored = _field(response, EXTENSION_KEY, dict) if EXTENSION_KEY in response else {}
    _refuse_newer(stored, EXTENSION_KEY)
    try:
        return msgspec.convert(stored, _Extension)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed(f"{EXTENSION_KEY}: {error}") from None


def _har(entry: Any, inflater: Inflater) -> Interaction | None:
    request, response = _field(entry, "request", dict), _field(entry, "response", dict)
    status = _field(response, "status", int)
    if status < 200:  # browsers also list blocked requests and WebSockets, which have no reply
        return None
    content = _field(response, "content", dict)
    headers = _named_values(response, "headers")
    if all(name.lower() != "content-type" for name, _ in headers):
        headers.append(("content-type", str(content.get("mimeType", ""))))
    posted = _har_body(_field(request, "postData", dict)) if request.get("postData") else b""
    method, url = _field(request, "method", str), _field(request, "url", str)
    if not content.get("text") and _has_body(method, status) and status not in range(300, 400):
        if is_model_request(method, url) and (status < 300 or content.get("size")):
            raise Malformed("the reply's `content.text` is missing; export the HAR file with its content")
        if content.get("size"):  # the browser left this body out, so it cannot be replayed
            return None
    return _interaction(method, url, posted, status, headers, _har_body(content), inflater)


def _har_body(content: dict[str, Any]) -> bytes:
    if content.get("encoding") != "base64" or not content.get("text"):
        return as_bytes(content.get("text"))
    # Polly.JS writes a JSON list, with each network chunk encoded apart.
    chunks = _field(content, "text", str).strip("[]").split(",")
    return b"".join(from_base64(chunk.strip(' "')) for chunk in chunks)


def _nock(entry: Any, inflater: Inflater) -> Interaction:
    """nock keeps JSON as a tree, other text as it is, and compressed or binary bodies in hexadecimal."""
    method, status = _field(entry, "method", str), _field(entry, "status", int)
    raw = entry.get("rawHeaders") or entry.get("headers")
    if isinstance(raw, list):  # names and values in turn
        headers = [(str(name), str(value)) for name, value in zip(raw[::2], raw[1::2], strict=False)]
    else:
        headers = _header_pairs(raw)
    if "response" not in entry and _has_body(method, status):
        raise Malformed("`response` is missing")
    body, posted = entry.get("response"), entry.get("body")
    if entry.get("responseIsBinary") or (isinstance(body, list) and _header(headers, "content-encoding")):
        body = from_hex(body if isinstance(body, list) else [body])
    if isinstance(posted, str) and re.fullmatch("1f8b(?:[0-9a-f]{2})+", posted):
        posted = from_hex([posted])
    url = _field(entry, "scope", str) + _field(entry, "path", str)
    return _interaction(method, url, as_bytes(posted), status, headers, as_bytes(body), inflater)


def _httpmock(entry: Any, inflater: Inflater) -> Interaction:
    """Rust's httpmock keeps the path without a host, and headers and the query as lists of pairs."""
    asked, told = _field(entry, "when", dict), _field(entry, "then", dict)
    method, status = _field(asked, "method", str), _field(told, "status", int)
    query = urlencode(_named_values(asked, "query_param"))
    url = _field(asked, "path", str) + (query and f"?{query}")
    if status == 200 and is_model_request(method, url) and not _httpmock_body(told):
        raise Malformed("the reply's `body` is missing")
    headers = _named_values(told, "header")
    return _interaction(method, url, _httpmock_body(asked), status, headers, _httpmock_body(told), inflater)


def _httpmock_body(message: dict[str, Any]) -> bytes:
    if message.get("body_base64") or message.get("body_encoding") == "base64":
        return from_base64(_field(message, "body_base64" if message.get("body_base64") else "body", str))
    return as_bytes(message.get("body") or message.get("json_body"))


def _named_values(holder: dict[str, Any], key: str) -> _Pairs:
    pairs = _field(holder, key, list) if holder.get(key) is not None else []
    return [(_field(pair, "name", str), str(pair.get("value", ""))) for pair in pairs]


def _test_proxy(entry: Any, inflater: Inflater) -> Interaction:
    method, url = _field(entry, "RequestMethod", str), _field(entry, "RequestUri", str)
    headers = _header_pairs(entry.get("ResponseHeaders"))
    posted = _test_proxy_body(entry.get("RequestBody"), _header_pairs(entry.get("RequestHeaders")))
    body = _test_proxy_body(entry.get("ResponseBody"), headers)
    return _interaction(method, url, posted, _field(entry, "StatusCode", int), headers, body, inflater)


def _test_proxy_body(body: Any, headers: _Pairs) -> bytes:
    content_type = _header(headers, "content-type")
    if isinstance(body, list) and "json" not in content_type and all(isinstance(line, str) for line in body):
        return as_bytes("".join(body))
    if isinstance(body, str) and not _TEXTUAL.search(content_type):
        return from_base64(body)
    return as_bytes(body)


def _interaction(
    method: str, url: str, posted: bytes, status: int, headers: _Pairs, body: bytes, inflater: Inflater | None
) -> Interaction:
    if not 200 <= status <= 599:
        raise Malformed(f"the status {status} is not between 200 and 599")
    if not re.fullmatch("[A-Za-z-]+", method):
        raise Malformed(f"{method[:20]!r} is not an HTTP method")
    encoding = _header(headers, "content-encoding")
    if inflater:
        posted = inflater.inflate(posted)
        if encoding or not re.search("gzip|zstd|octet-stream", _header(headers, "content-type")):
            body = inflater.inflate(body, encoding)
    kept = with_content_type(useful_headers(headers), body)
    return Interaction(method.upper(), as_bytes(url).decode(), posted, status, kept, body)


def _has_body(method: str, status: int) -> bool:
    return method.upper() not in ("HEAD", "OPTIONS") and status not in (204, 304)


def _field(holder: Any, name: str, kind: type[_T]) -> _T:
    if not isinstance(holder, dict) or name not in holder:
        raise Malformed(f"`{name}` is missing")
    value = holder[name]
    if not isinstance(value, kind):
        raise Malformed(f"`{name}` is not {_KIND_NAMES[kind]}")
    return value


def _refuse_newer(holder: dict[str, Any], what: str, newest: int = FORMAT_VERSION) -> None:
    if "version" in holder and (version := _field(holder, "version", int)) > newest:
        raise Malformed(f"{what} version {version} is newer than {newest}; upgrade chat-conformance")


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
