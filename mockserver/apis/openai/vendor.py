"""OpenAI's row in the table of vendors."""

import re
from contextlib import suppress
from typing import get_args

from mockserver.apis.api import Context
from mockserver.apis.openai import embeddings, model_list, upstream
from mockserver.apis.openai.chat import CHAT
from mockserver.apis.openai.checks.access import key_refusal
from mockserver.apis.openai.checks.certain import certain_checks
from mockserver.apis.openai.embeddings.reading import EMBEDDINGS
from mockserver.apis.openai.errors import envelope, refused
from mockserver.apis.openai.hosts import DIALECTS, dialect_of
from mockserver.apis.openai.refusals import CheckName
from mockserver.apis.openai.responses import RESPONSES, without_rules
from mockserver.apis.openai.responses.routes import serve_conversation, serve_response
from mockserver.apis.openai.secrets import SECRETS
from mockserver.apis.vendor import Route, Vendor
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Policy, Refusal

_STORED = ".*/responses/[^/]+"
_CONVERSATION = ".*/conversations/[^/]+"
_ROUTES = (
    Route(r"POST .*/chat/completions", CHAT, CHAT),
    Route(r"POST .*/responses", RESPONSES, RESPONSES),
    Route(r"POST .*/responses/compact", without_rules.compact),
    Route(r"POST .*/responses/input_tokens", without_rules.count_tokens),
    Route(r"GET .*/responses", without_rules.serve_socket),
    Route(rf"GET {_STORED}(/input_items)?|DELETE {_STORED}|POST {_STORED}/cancel", serve_response),
    Route(
        rf"POST .*/conversations|(GET|POST|DELETE) {_CONVERSATION}|(GET|POST) {_CONVERSATION}/items"
        rf"|(GET|DELETE) {_CONVERSATION}/items/[^/]+",
        serve_conversation,
    ),
    Route(r"POST .*/embeddings", embeddings.serve, EMBEDDINGS),
    Route(r"GET .*/models(/(?!chat/completions).+)?", model_list.serve),
)
_DEPLOYMENT = re.compile(r"/deployments/([^/]+)(?=/)")
_BASE = re.compile(r"^.*/(?:v\d\w*/openai|deployments/[^/]+)/|^/openai/")
_OWN_ROUTE = re.compile(r"/(?:chat/completions|embeddings|(?:responses|conversations)(?:/[^/]+){0,3})$")
_HOSTS = {
    r"(.+\.)?api\.openai\.com": "openai",
    upstream.AZURE_HOSTS: "azure",
    r"generativelanguage\.googleapis\.com": "gemini",
    r"(api|codestral)\.mistral\.ai": "mistral",
    r"ollama\.com|.+:11434": "ollama",
    r"(.+\.)?openrouter\.ai": "openrouter",
    r"api\.deepseek\.com": "deepseek",
    r"api\.groq\.com": "groq",
    r"api\.(\w+\.)?githubcopilot\.com": "copilot",
}
_OTHER_HOSTS = (
    r"api\.(x\.ai|together\.(xyz|ai)|fireworks\.ai|cerebras\.ai|perplexity\.ai|cohere\.(com|ai)"
    r"|deepinfra\.com|sambanova\.ai|moonshot\.(ai|cn)|voyageai\.com)|integrate\.api\.nvidia\.com"
    r"|router\.huggingface\.co|models\.github\.ai|dashscope(-intl|-us)?\.aliyuncs\.com"
    r"|bedrock-runtime\..+\.amazonaws\.com|(.+-)?aiplatform\.googleapis\.com"
    r"|api\.(z\.ai|xiaomimimo\.com)|inference\.baseten\.co"
)
_SDK_AGENT = re.compile(r"(Async)?(Azure)?OpenAI/")
_KEY_HEADERS = {"authorization": "Bearer ", "api-key": ""}


class OpenAI(Vendor):
    name = "openai"
    routes = _ROUTES
    routes_in_words = (
        "POST .../chat/completions, .../responses and .../embeddings, the other routes of responses and "
        "conversations, a WebSocket to .../responses, and GET .../models"
    )
    hosts = _HOSTS
    accounts = upstream.ACCOUNTS
    other_hosts = _OTHER_HOSTS
    off_for_other_hosts = frozenset({"types"}).union(*(row.skipped_checks for row in DIALECTS.values()))
    base_path = "/v1"
    base_url_variables = ("OPENAI_BASE_URL", "OPENAI_API_BASE")
    key_variables = ("OPENAI_API_KEY",)
    optional_url_variables = ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE")  # the second is LiteLLM's
    optional_key_variables = ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN", "AZURE_API_KEY")
    tie_breakers = {"OPENAI_API_TYPE": "openai"}  # with keys for both hosts, module-level calls would raise
    telemetry_off = {"OPENAI_AGENTS_DISABLE_TRACING": "1"}
    read_at_import = {"OPENAI_API_TYPE": ("openai", "api_type")}
    key_headers = _KEY_HEADERS
    secrets = SECRETS
    sdk_packages = ("openai",)
    dialects = tuple(DIALECTS)
    checks = get_args(CheckName)
    reply_keys = ("id", "object", "choices", "output", "data", "error")

    def recognises(self, request: Request) -> bool:
        """Other services have paths such as /responses and /embeddings too, but are sent no model's name."""
        path = request.path.removesuffix("/")
        if _SDK_AGENT.match(request.headers.get("user-agent", "")) or self.is_telemetry(request):
            return True
        if request.method != "POST" or not path.endswith(("/chat/completions", "/responses", "/embeddings")):
            return False
        body = request.body if isinstance(request.body, dict) else {}
        return (
            path.endswith("/chat/completions") or "/deployments/" in path or {"model", "input"} <= body.keys()
        )

    def node_variables(self, root: str) -> dict[str, dict[str, str | None]]:
        """AzureOpenAI takes OPENAI_BASE_URL for its own, and throws if it is also given an endpoint."""
        return {"AzureOpenAI": {"OPENAI_BASE_URL": None, "AZURE_OPENAI_ENDPOINT": root}}

    def read_timeout(self, request: Request) -> float | None:
        """An async app may have a deadline around the request, so only a blocking client's word counts."""
        if request.headers.get("x-stainless-async") == "false":
            with suppress(KeyError, ValueError):
                return float(request.headers["x-stainless-read-timeout"])
        return None

    def is_sdks_retry(self, request: Request) -> bool:
        return request.headers.get("x-stainless-retry-count", "0") != "0"

    def is_telemetry(self, request: Request) -> bool:
        return request.path.endswith("/v1/traces/ingest")

    def checks_off(self, dialect: str, host: str | None) -> frozenset[str]:
        row = DIALECTS[host or dialect]
        return row.skipped_checks - set(row.refuses if host else ())

    def certain_checks(self, request: Request, host: str | None) -> frozenset[str]:
        return certain_checks(request, host)

    def key_refusal(self, request: Request, policy: Policy) -> Refusal | None:
        return key_refusal(request, policy)

    def refused(self, refusal: Refusal, context: Context) -> Answer:
        return refused(refusal, dialect_of(context), context.ids)

    def split_path(self, path: str) -> tuple[str, str | None]:
        deployment = found[1] if (found := _DEPLOYMENT.search(path)) else None
        return found[0] if (found := _OWN_ROUTE.search(path)) else _BASE.sub("/", path), deployment

    def is_idle(self, name: str, value: str) -> bool:
        return name == "api-version" or (name, value) == ("stream", "false")

    def upstream_path(self, base: str, path: str) -> str:
        return upstream.upstream_path(base, path)

    def envelope(self, status: int, code: str, message: str) -> bytes:
        return envelope(status, code, message)


OPENAI = OpenAI()
