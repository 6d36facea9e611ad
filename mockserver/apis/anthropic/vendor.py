"""Anthropic's row in the table of vendors."""

import re
from typing import get_args

from mockserver.apis.anthropic import endpoints, errors
from mockserver.apis.anthropic.messages import MESSAGES
from mockserver.apis.anthropic.refusals import CheckName
from mockserver.apis.api import Context
from mockserver.apis.reading import field_of
from mockserver.apis.vendor import Account, Route, Vendor
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Policy, Refusal
from mockserver.core.secrets import SecretPatterns

_HOST = r"api\.anthropic\.com"
_OWN_ROUTE = re.compile(r"(?<=/v1)/messages(?:/count_tokens)?$")
_OTHER_URLS = ("ANTHROPIC_API_URL", "ANTHROPIC_API_BASE")  # LangChain's and LiteLLM's
_PAIRING = frozenset(("orphan_tool_message", "unanswered_tool_call"))
# These turn on what a test makes up: its key, its headers, its model, its images, and the replies in it.
_MADE_UP: frozenset[CheckName] = frozenset(
    (
        *("api_key", "version_header", "model", "context_window", "image_format"),
        *("call_id_format", "duplicate_call", "thinking_changed", "thinking_dropped"),
    )
)


class Anthropic(Vendor):
    name = "anthropic"
    routes = (
        Route(r"POST (.*/v1)?/messages", MESSAGES, MESSAGES),
        Route(r"POST .*/messages/count_tokens", endpoints.count_tokens),
        Route(r"GET .*/models(/[^/]+)?", endpoints.models),
    )
    routes_in_words = "POST /v1/messages and /v1/messages/count_tokens, and GET /v1/models"
    own_headers = ("anthropic-version",)
    hosts = {_HOST: "anthropic"}
    accounts = (
        Account(
            ("ANTHROPIC_BASE_URL", *_OTHER_URLS),
            ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
            hosts=_HOST,
            default_url="https://api.anthropic.com",
        ),
    )
    other_hosts = (
        r"bedrock-(runtime|mantle)\..+\.(amazonaws\.com|api\.aws)|(.+-)?aiplatform\..*googleapis\.com"
    )
    base_path = ""
    base_url_variables = ("ANTHROPIC_BASE_URL",)
    key_variables = ("ANTHROPIC_API_KEY",)
    optional_url_variables = (*_OTHER_URLS, "ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL")
    optional_key_variables = ("ANTHROPIC_AUTH_TOKEN",)
    key_headers = {"x-api-key": "", "authorization": "Bearer "}
    secrets = SecretPatterns(
        key_prefixes=("sk-ant-",),
        accounts=r"wrkspc_[A-Za-z0-9]{12,}|(?<=your organization \()[\da-f-]{36}",
        credential_fields=r".*\.authorization_token",
        prompt_fields=("messages", "system", "input_schema"),
        safe_headers=r"anthropic-ratelimit-.*|request-id|x-should-retry",
        answer=r'"type"\s*:\s*"(?:message|content_block)',
    )
    sdk_packages = ("anthropic",)
    dialects = ("anthropic",)
    checks = get_args(CheckName)
    reply_keys = ("id", "content", "input_tokens", "error")

    def recognises(self, request: Request) -> bool:
        """Many services have a path such as /messages, but they are sent no model's name."""
        if "anthropic-version" in request.headers:
            return True
        return bool(_OWN_ROUTE.search(request.path) and field_of(request.body, "model", str))

    def is_sdks_retry(self, request: Request) -> bool:
        return request.headers.get("x-stainless-retry-count", "0") != "0"

    def split_path(self, path: str) -> tuple[str, str | None]:
        return found[0] if (found := _OWN_ROUTE.search(path)) else path, None

    def is_idle(self, name: str, value: str) -> bool:
        return (name, value) == ("beta", "true")

    def upstream_path(self, base: str, path: str) -> str:
        """Some clients put the version in the base URL, and the others in the path."""
        base = re.sub("/v1(/messages)?$", "", base)
        return base + re.sub("^(/v1)+(?=/)|^(?=/messages|/models)", "/v1", path)

    def checks_off(self, dialect: str, host: str | None) -> frozenset[str]:
        """A request that is typed by hand at the mock's own address need not say its version."""
        return frozenset() if host else frozenset(["version_header"])

    def certain_checks(self, request: Request, host: str | None) -> frozenset[str]:
        if host:
            return frozenset(self.checks) - _MADE_UP
        # Whoever serves Claude passes these refusals on.
        return _PAIRING if "claude" in (field_of(request.body, "model", str) or "") else frozenset()

    def key_refusal(self, request: Request, policy: Policy) -> Refusal | None:
        given = request.headers.get("x-api-key") or request.headers.get("authorization", "").partition(" ")[2]
        message = "invalid x-api-key" if given else "x-api-key header is required"
        return None if given == policy.api_key else policy.first([Refusal("api_key", message, status=401)])

    def refused(self, refusal: Refusal, context: Context) -> Answer:
        return errors.refused(refusal, context.ids)

    def envelope(self, status: int, code: str, message: str) -> bytes:
        return errors.envelope(status, code, message)


ANTHROPIC = Anthropic()
