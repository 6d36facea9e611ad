"""Errors in each host's shape: refusals, scripted errors, and the mock's own."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec
from msgspec import UNSET

from mockserver.check.refusal import Refusal
from mockserver.render import wording
from mockserver.render.dialects import Dialect
from mockserver.render.headers import Kind, fixed_headers, fresh_headers
from mockserver.render.stamps import Stamps
from mockserver.script.format import Error
from mockserver.wire.exchange import Answer
from mockserver.wire.secrets import REDACTED


class UnfitReply(Exception):
    """The scripted reply cannot answer this request. The text continues "The reply of RULE ..."."""


@dataclass(frozen=True)
class ApiError:
    status: int
    message: str
    type: str | None = "invalid_request_error"
    param: str | None = None
    code: str | int | None = None

    def kind(self, dialect: Dialect) -> Kind:
        """OpenAI's gateway answers some errors itself, in a style of its own."""
        at_gateway = self.status in (401, 429) or self.code == "model_not_found"
        return "gateway" if at_gateway and dialect.errors == "openai" else "json"

    def to_json(self, dialect: Dialect) -> dict[str, Any]:
        fields = {"message": self.message, "type": self.type, "param": self.param, "code": self.code}
        if dialect.errors == "flat":
            return {"object": "error", **fields}
        if dialect.errors == "numeric":
            return {"error": {"message": self.message, "code": self.status if self.status > 200 else 502}}
        if dialect.errors == "azure" and self.code == "content_filter":
            return {"error": fields | {"status": self.status, "innererror": wording.AZURE_FILTER_DETAILS}}
        if dialect.errors == "azure" and self.status != 400:
            return {"error": {"code": self.code or str(self.status), "message": self.message}}
        return {"error": fields}

    def body(self, dialect: Dialect) -> bytes:
        text = msgspec.json.encode(self.to_json(dialect))
        if dialect.errors != "openai":
            return text
        if self.kind(dialect) == "gateway":
            return msgspec.json.format(text, indent=4) + b"\n"
        return msgspec.json.format(text, indent=2)


def scripted_error(error: Error, dialect: Dialect, model: str) -> ApiError:
    named = error.code if isinstance(error.code, str) else error.type if isinstance(error.type, str) else None
    usual = wording.usual_error(error.status, named, dialect.errors == "azure")
    message = usual.message.replace("MODEL", model) if error.message is None else error.message
    return ApiError(
        error.status,
        message,
        usual.type if error.type is UNSET else error.type,
        usual.param if error.param is UNSET else error.param,
        usual.code if error.code is UNSET else error.code,
    )


def retry_headers(error: Error, dialect: Dialect) -> dict[str, object]:
    wait = error.retry_after
    if wait is None or isinstance(wait, str):
        return {"retry-after": wait} if wait else {}
    exact = {"retry-after-ms": round(wait * 1000)} if dialect.errors == "azure" else {}
    return {"retry-after": f"{wait:g}", **exact}


def refused(refusal: Refusal, dialect: Dialect, stamps: Stamps) -> Answer:
    error = ApiError(refusal.status, refusal.message, param=refusal.param, code=refusal.code)
    if dialect.errors == "azure" and refusal.status != 400:
        error = scripted_error(Error(refusal.status), dialect, "")
    stamps.tick()
    headers = fresh_headers(dialect, stamps) + fixed_headers(dialect, error.kind(dialect), error.status, {})
    answer = Answer(error.status, headers, [(0, error.body(dialect))], outcome="rejected")
    answer.source, answer.field, answer.detail = refusal.check, refusal.param, error.message
    if refusal.secret:
        kept = replace(error, message=error.message.replace(refusal.secret, f"provided: {REDACTED}. "))
        answer.detail, answer.redact = kept.message, lambda _: kept.body(dialect)
    return answer
