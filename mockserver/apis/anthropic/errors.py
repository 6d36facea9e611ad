"""Anthropic's errors, and the headers of its replies."""

import time
from functools import lru_cache

import msgspec

from mockserver.core.draft import Json
from mockserver.core.exchange import Answer, Headers
from mockserver.core.ids import Ids
from mockserver.core.refusals import Refusal
from mockserver.core.reply import Error
from mockserver.core.templates import header_list

_INVALID = "invalid_request_error"
_USUAL = {
    400: (_INVALID, "Invalid request"),
    401: ("authentication_error", "invalid x-api-key"),
    402: ("billing_error", "There is an issue with your billing or payment information."),
    403: ("permission_error", "Your API key does not have permission to use the specified resource."),
    404: ("not_found_error", "model: MODEL"),
    413: ("request_too_large", "Request exceeds the maximum size"),
    429: (
        "rate_limit_error",
        "This request would exceed the rate limit for your organization of 50,000 input tokens per minute.",
    ),
    500: ("api_error", "Internal server error"),
    504: ("timeout_error", "Request timed out"),
    529: ("overloaded_error", "Overloaded"),
}
_LIMITS = {"input-tokens": 4_000_000, "output-tokens": 800_000, "requests": 20_000, "tokens": 4_800_000}
_RETRIED = (408, 409, 429)


def too_long(tokens: int = 200_001, window: int = 200_000) -> str:
    return f"prompt is too long: {tokens} tokens > {window} maximum"


def worded(error: Error, model: str) -> Json:
    """A scripted error. One that a script names only by its status, or its type, gets the usual words."""
    named = next((each for each in _USUAL.values() if each[0] == error.type), None)
    kind, message = named or _USUAL.get(error.status) or _USUAL[400 if 300 <= error.status < 500 else 500]
    if error.code == "context_length_exceeded":  # This is how a script asks any API for that error.
        message = too_long()
    details = {
        "type": error.type if isinstance(error.type, str) else kind,
        "message": message.replace("MODEL", model) if error.message is None else error.message,
    }
    return {"type": "error", "error": details}


def envelope(status: int, code: str, message: str) -> bytes:
    body = worded(Error(status, message), "")
    body["error"]["code"] = code
    return msgspec.json.encode(body)


def refused(refusal: Refusal, ids: Ids) -> Answer:
    request_id = new_request_id(ids)
    body: Json = worded(Error(refusal.status, refusal.message), "") | {"request_id": request_id.decode()}
    if refusal.code:
        body["error"]["code"] = refusal.code
    answer = whole_answer(body, ids, refusal.check, refusal.status, request_id)
    answer.outcome, answer.field, answer.detail = "rejected", refusal.param, refusal.message
    return answer


def whole_answer(body: Json, ids: Ids, source: str | None, status: int = 200, named: bytes = b"") -> Answer:
    """An answer that no rule gave. `named` is the request's id, if the body has it too."""
    fresh = [(b"date", ids.date), (b"request-id", named or new_request_id(ids))]
    headers = fresh + header_list(fixed_headers(False, status))
    return Answer(status, headers, [(0, msgspec.json.encode(body))], source=source)


def new_request_id(ids: Ids) -> bytes:
    return b"req_011C" + ids.letters(20)


def fixed_headers(streamed: bool, status: int) -> dict[str, object]:
    kind = "text/event-stream; charset=utf-8" if streamed else "application/json"
    final = 400 <= status < 500 and status not in _RETRIED
    return {"content-type": kind} | ({"x-should-retry": "false"} if final else {})


def rate_limits() -> dict[str, object]:
    return {
        f"anthropic-ratelimit-{name}-{kind}": count
        for name, limit in _LIMITS.items()
        for kind, count in (("limit", limit), ("remaining", limit - limit // 4000))
    }


@lru_cache(maxsize=4)
def resets(second: bytes) -> Headers:
    """When each limit is whole again, which for so little traffic is at once."""
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(second))).encode()
    return [(f"anthropic-ratelimit-{name}-reset".encode(), now) for name in _LIMITS]
