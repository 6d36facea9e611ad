"""What a scripted error says when the script gives only its status or code."""

from http import HTTPStatus
from typing import NamedTuple


class Wording(NamedTuple):
    message: str
    type: str | None = "invalid_request_error"
    code: str | None = None
    param: str | None = None


AZURE_FILTER_DETAILS = {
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
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def usual_error(status: int, code: str | None, azure: bool) -> Wording:
    known = _BY_CODE.get(code or "") or (_AZURE if azure else _OPENAI).get(status)
    return known or (Wording(_PHRASES.get(status, "Error")) if 300 <= status < 500 else _SERVER_ERROR)
