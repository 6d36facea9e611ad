"""Errors in each host's shape: refusals, and scripted errors with their usual wording."""

from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import NamedTuple

import msgspec
from msgspec import UNSET

from mockserver.apis.openai.headers import Kind, fixed_headers, fresh_headers
from mockserver.apis.openai.hosts import Dialect
from mockserver.core.draft import Json
from mockserver.core.exchange import Answer
from mockserver.core.ids import Ids
from mockserver.core.refusals import Refusal
from mockserver.core.reply import Error
from mockserver.core.secrets import REDACTED
from mockserver.core.templates import header_list


class Wording(NamedTuple):
    message: str
    type: str | None = "invalid_request_error"
    code: str | None = None
    param: str | None = None


_AZURE_FILTER_DETAILS = {
    "code": "ResponsibleAIPolicyViolation",
    "content_filter_result": {
        "hate": {"filtered": False, "severity": "safe"},
        "self_harm": {"filtered": False, "severity": "safe"},
        "sexual": {"filtered": False, "severity": "safe"},
        "violence": {"filtered": True, "severity": "medium"},
    },
}
_SERVER_ERROR = Wording("The server had an error processing your request. Sorry about that!", "server_error")
_BY_CODE = {
    "insufficient_quota": Wording(
        "You exceeded your current quota, please check your plan and billing details. For more information "
        "on this error, read the docs: https://platform.openai.com/docs/guides/error-codes/api-errors.",
        "insufficient_quota",
        "insufficient_quota",
    ),
    "content_filter": Wording(
        "The response was filtered due to the prompt triggering Azure OpenAI's content management policy. "
        "Please modify your prompt and retry. To learn more about our content filtering policies please read "
        "our documentation: https://go.microsoft.com/fwlink/?linkid=2198766",
        None,
        "content_filter",
        "prompt",
    ),
    "context_length_exceeded": Wording(
        "This model's maximum context length is 128000 tokens. However, your messages resulted in 130000 "
        "tokens. Please reduce the length of the messages.",
        code="context_length_exceeded",
        param="messages",
    ),
}
_OPENAI = {
    401: Wording(
        "Incorrect API key provided: sk-mock. You can find your API key at "
        "https://platform.openai.com/account/api-keys.",
        code="invalid_api_key",
    ),
    404: Wording("The model `MODEL` does not exist or you do not have access to it.", code="model_not_found"),
    429: Wording(
        "Rate limit reached for MODEL in organization org-mock on tokens per min (TPM): Limit 30000, "
        "Used 29987, Requested 100. Please try again in 174ms. "
        "Visit https://platform.openai.com/account/rate-limits to learn more.",
        "tokens",
        "rate_limit_exceeded",
    ),
}
_AZURE = {
    401: Wording(
        "Access denied due to invalid subscription key or wrong API endpoint. Make sure to provide a valid "
        "key for an active subscription and use a correct regional API endpoint for your resource.",
        code="401",
    ),
    404: Wording(
        "The API deployment for this resource does not exist. If you created the deployment within the last "
        "5 minutes, please wait a moment and try again.",
        code="DeploymentNotFound",
    ),
    429: Wording(
        "Your requests to MODEL for MODEL in eastus have exceeded rate limit.", code="RateLimitReached"
    ),
}
_VLLM_TYPES = {400: "BadRequestError", 404: "NotFoundError", 500: "InternalServerError"}
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


@dataclass(frozen=True)
class ApiError:
    status: int
    message: str
    type: str | None = "invalid_request_error"
    param: str | None = None
    code: str | int | None = None

    def kind(self, dialect: Dialect) -> Kind:
        """OpenAI's gateway answers some errors itself, in a style of its own."""
        at_gateway = self.status in (401, 429) or (self.code == "model_not_found" and self.status != 400)
        return "gateway" if at_gateway and dialect.errors == "openai" else "json"

    def to_json(self, dialect: Dialect) -> Json:
        fields = {"message": self.message, "type": self.type, "param": self.param, "code": self.code}
        if dialect.errors == "flat":
            return {"object": "error", **fields}
        if dialect.errors == "numeric":
            return {"error": {"message": self.message, "code": self.status if self.status > 200 else 502}}
        if dialect.errors == "vllm":
            return {"error": fields | {"type": _VLLM_TYPES.get(self.status, self.type), "code": self._number}}
        if dialect.errors == "llamacpp":
            kind = "exceed_context_size_error" if self.code == "context_length_exceeded" else self.type
            return {"error": {"code": self._number, "message": self.message, "type": kind}}
        if dialect.errors == "azure" and self.code == "content_filter":
            return {"error": fields | {"status": self.status, "innererror": _AZURE_FILTER_DETAILS}}
        if dialect.errors == "azure" and self.status != 400:
            return {"error": {"code": self.code or str(self.status), "message": self.message}}
        return {"error": fields}

    @property
    def _number(self) -> int:
        """The code, where a host's codes are statuses."""
        return self.code if isinstance(self.code, int) else self.status if self.status > 200 else 500

    def body(self, dialect: Dialect) -> bytes:
        text = msgspec.json.encode(self.to_json(dialect))
        if dialect.errors != "openai":
            return text
        if self.kind(dialect) == "gateway":
            return msgspec.json.format(text, indent=4) + b"\n"
        return msgspec.json.format(text, indent=2)


def envelope(status: int, code: str, message: str) -> bytes:
    """The body of one of the mock's own errors. It is the same for every dialect."""
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return msgspec.json.format(msgspec.json.encode({"error": error}), indent=2) + b"\n"


def scripted_error(error: Error, dialect: Dialect, model: str) -> ApiError:
    named = error.code if isinstance(error.code, str) else error.type if isinstance(error.type, str) else None
    usual = _usual_error(error.status, named, dialect.errors == "azure")
    message = usual.message.replace("MODEL", model) if error.message is None else error.message
    return ApiError(
        error.status,
        message,
        usual.type if error.type is UNSET else error.type,
        usual.param if error.param is UNSET else error.param,
        usual.code if error.code is UNSET else error.code,
    )


def _usual_error(status: int, code: str | None, azure: bool) -> Wording:
    known = _BY_CODE.get(code or "") or (_AZURE if azure else _OPENAI).get(status)
    return known or (Wording(_PHRASES.get(status, "Error")) if 300 <= status < 500 else _SERVER_ERROR)


def retry_headers(error: Error, dialect: Dialect) -> dict[str, object]:
    wait = error.retry_after
    if wait is None or isinstance(wait, str):
        return {"retry-after": wait} if wait else {}
    exact = {"retry-after-ms": round(wait * 1000)} if dialect.errors == "azure" else {}
    return {"retry-after": f"{wait:g}", **exact}


def refused(refusal: Refusal, dialect: Dialect, ids: Ids) -> Answer:
    error = ApiError(refusal.status, refusal.message, param=refusal.param, code=refusal.code)
    if dialect.errors == "azure" and refusal.status != 400 and refusal.check in ("api_key", "model"):
        error = scripted_error(Error(refusal.status), dialect, "")
    headers = fresh_headers(dialect, ids) + header_list(
        fixed_headers(dialect, error.kind(dialect), error.status)
    )
    answer = Answer(error.status, headers, [(0, refusal.body or error.body(dialect))], outcome="rejected")
    answer.source, answer.field, answer.detail = refusal.check, refusal.param, error.message
    if refusal.secret:
        kept = replace(error, message=error.message.replace(refusal.secret, f"provided: {REDACTED}. "))
        answer.detail, answer.redact = kept.message, lambda _: kept.body(dialect)
    return answer
