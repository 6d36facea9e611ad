"""The routes that need no rule: counting tokens, and the list of models."""

from mockserver.apis.anthropic.errors import whole_answer
from mockserver.apis.anthropic.models import LISTED, SNAPSHOTS
from mockserver.apis.anthropic.parse import parse
from mockserver.apis.anthropic.refusals import unknown_model
from mockserver.apis.api import Context
from mockserver.core.draft import Json
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Refusal


def count_tokens(request: Request, context: Context) -> Answer | Refusal:
    prompt = parse(request, context)
    if isinstance(prompt, Refusal):
        return prompt
    return whole_answer({"input_tokens": prompt.tokens}, context.ids, "count_tokens")


def models(request: Request, context: Context) -> Answer | Refusal:
    name, served = request.path.partition("/models/")[2].removesuffix("/"), context.policy.models
    if name and served and name not in served:
        return unknown_model(name)
    names = served or LISTED
    page = {"data": list(map(_model, names)), "has_more": False, "first_id": names[0], "last_id": names[-1]}
    return whole_answer(_model(SNAPSHOTS.get(name, name)) if name else page, context.ids, "models")


def _model(name: str) -> Json:
    """Anthropic gives this date where it does not know a model's."""
    created = "1970-01-01T00:00:00Z"
    return {"type": "model", "id": name, "display_name": name, "created_at": created, "lifecycle": "active"}
