"""Everything a scripted mount serves besides completions: the model list, and a 404 that explains."""

import re

import msgspec

from mockserver.check.access import model_refusal
from mockserver.model.models import SNAPSHOTS
from mockserver.render.dialects import Dialect
from mockserver.render.errors import refused
from mockserver.render.headers import fixed_headers, fresh_headers
from mockserver.render.stamps import Stamps
from mockserver.wire.errors import mock_error
from mockserver.wire.exchange import Answer, Request

_MODELS = re.compile(r"/models(?:/(?!chat/completions)(.+))?/?$")
_USE_CHAT = (
    "This is the Responses API; put your client on Chat Completions. "
    "openai SDK: client.chat.completions.create(). LangChain: ChatOpenAI(use_responses_api=False). "
    "Pydantic AI: OpenAIChatModel. OpenAI Agents SDK: OpenAIChatCompletionsModel. "
    "Agent Framework: OpenAIChatCompletionClient. Vercel AI SDK: openai.chat(model)."
)


def other_endpoint(request: Request, models: list[str] | None, dialect: Dialect, stamps: Stamps) -> Answer:
    found = _MODELS.search(request.path) if request.method == "GET" else None
    if found is None:
        return _not_served(request)
    if found[1] and models and (refusal := model_refusal(found[1], models)):
        return refused(refusal, dialect, stamps)
    listing = {"object": "list", "data": [_model(name) for name in models or SNAPSHOTS]}
    stamps.tick()
    headers = fresh_headers(dialect, stamps) + fixed_headers(dialect, "json", 200, {})
    body = msgspec.json.encode(_model(found[1]) if found[1] else listing)
    return Answer(200, headers, [(0, body)], source="models")


def _model(name: str) -> dict[str, object]:
    return {"id": name, "object": "model", "created": 1721172741, "owned_by": "system"}


def _not_served(request: Request) -> Answer:
    advice = "A script answers POST .../chat/completions and GET .../models."
    if "/responses" in request.path:
        advice = _USE_CHAT
    message = f"The mock does not serve {request.method} {request.path[:200]}. {advice}"
    return mock_error(404, "mock_unknown_endpoint", message, outcome="unmatched")
