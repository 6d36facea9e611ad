"""Response headers: those that a host always sends, and those that are fresh each time."""

from binascii import hexlify
from typing import Literal

from mockserver.apis.api import Context
from mockserver.apis.openai.hosts import Dialect, dialect_of
from mockserver.core.exchange import Answer, Headers
from mockserver.core.ids import Ids
from mockserver.core.templates import header_list

Kind = Literal["json", "stream", "gateway"]

_CONTENT_TYPES: dict[Kind, str] = {
    "json": "application/json",
    "stream": "text/event-stream; charset=utf-8",
    "gateway": "application/json; charset=utf-8",
}
_EDGE = {
    "server": "cloudflare",
    "cf-cache-status": "DYNAMIC",
    "strict-transport-security": "max-age=31536000; includeSubDomains; preload",
}
_BACKEND = {"openai-version": "2020-10-01", "openai-processing-ms": "1"}
_REMAINING = {"x-ratelimit-remaining-requests": "9999", "x-ratelimit-remaining-tokens": "1999000"}
_RATE_LIMITS = {
    "x-ratelimit-limit-requests": "10000",
    "x-ratelimit-limit-tokens": "2000000",
    **_REMAINING,
    "x-ratelimit-reset-requests": "6ms",
    "x-ratelimit-reset-tokens": "30ms",
}
_AZURE = {
    "x-ms-region": "East US",
    "x-ms-rai-invoked": "true",
    "x-accel-buffering": "no",
    "azureml-model-session": "d001-20250101000000",
    **_REMAINING,
}


def fixed_headers(dialect: Dialect, kind: Kind, status: int = 200) -> dict[str, object]:
    headers: dict[str, object] = {"content-type": _CONTENT_TYPES[kind]}
    if dialect.headers == "azure":
        headers |= _AZURE
    elif dialect.headers == "openai":
        headers |= _EDGE
        headers |= _BACKEND if kind != "gateway" else {}
        headers |= _RATE_LIMITS if kind != "gateway" or status == 429 else {}
    return headers


def fresh_headers(dialect: Dialect, ids: Ids) -> Headers:
    date = (b"date", ids.date)
    if dialect.headers == "openai":
        noise = hexlify(ids.bits(192).to_bytes(24, "little"))
        return [date, (b"x-request-id", b"req_" + noise[:32]), (b"cf-ray", noise[32:] + b"-IAD")]
    if dialect.headers == "azure":
        return [date, (b"x-request-id", ids.uuid()), (b"apim-request-id", ids.uuid())]
    return [date]


def whole_answer(body: bytes, context: Context, source: str, kind: Kind = "json") -> Answer:
    """A 200 that no rule gave."""
    dialect = dialect_of(context)
    headers = fresh_headers(dialect, context.ids) + header_list(fixed_headers(dialect, kind))
    return Answer(200, headers, [(0, body)], source=source)
