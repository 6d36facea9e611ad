"""Which API serves which route. Only the folders in here know a wire format."""

import re
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module

from mockserver.apis.api import Api, Context, Reading
from mockserver.core.errors import mock_error
from mockserver.core.exchange import Answer, Request
from mockserver.model.refusals import Refusal

__all__ = ["Api", "Context", "api_for", "reading_for", "route"]

Endpoint = Callable[[Request, Context], Answer | Refusal]

_STORED = ".*/responses/[^/]+"
_CONVERSATION = ".*/conversations/[^/]+"
# Rules answer an Api, and an Endpoint answers by itself. Each is imported when it is first asked for.
_ROUTES = (
    (r"POST .*/chat/completions", "chat", "CHAT"),
    (r"POST .*/responses", "responses", "RESPONSES"),
    (
        rf"GET {_STORED}(/input_items)?|DELETE {_STORED}|POST {_STORED}/cancel",
        "responses.routes",
        "serve_response",
    ),
    (
        rf"POST .*/conversations|(GET|POST|DELETE) {_CONVERSATION}|(GET|POST) {_CONVERSATION}/items"
        rf"|(GET|DELETE) {_CONVERSATION}/items/[^/]+",
        "responses.routes",
        "serve_conversation",
    ),
    (r"POST .*/embeddings", "embeddings", "serve"),
    (r"GET .*/models(/(?!chat/completions).+)?", "model_list", "serve"),
)
_SERVED = (
    "A script answers POST .../chat/completions, .../responses and .../embeddings, the routes of stored "
    "responses and conversations, and GET .../models. For any other route, record a cassette and replay it."
)


@lru_cache(maxsize=64)
def route(method: str, path: str) -> Api | Endpoint:
    for pattern, module, name in _ROUTES:
        if re.fullmatch(pattern, f"{method} {path.removesuffix('/')}"):
            served: Api | Endpoint = getattr(import_module(f"{__name__}.openai.{module}"), name)
            return served
    return _not_served


def api_for(method: str, url: str) -> Api | None:
    """The API whose rules answer this request, if there is one."""
    served = route(method.upper(), url.partition("?")[0])
    return served if isinstance(served, Api) else None


def reading_for(method: str, url: str) -> Reading | None:
    """As `api_for`, and embeddings too, which no rule answers."""
    if route(method.upper(), url.partition("?")[0]) is route("POST", "/embeddings"):
        from mockserver.apis.openai.embeddings.reading import EMBEDDINGS

        return EMBEDDINGS
    return api_for(method, url)


def _not_served(request: Request, _: Context) -> Answer:
    message = f"The mock does not serve {request.method} {request.path[:200]}. {_SERVED}"
    return mock_error(404, "mock_unknown_endpoint", message, outcome="unmatched")
