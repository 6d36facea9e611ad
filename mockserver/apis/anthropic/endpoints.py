"""The routes that need no rule: counting tokens, and the list of models."""

import re
from urllib.parse import parse_qsl

from mockserver.apis.anthropic.errors import whole_answer
from mockserver.apis.anthropic.models import LISTED, SNAPSHOTS
from mockserver.apis.anthropic.parse import parse
from mockserver.apis.anthropic.refusals import unknown_model
from mockserver.apis.api import Context
from mockserver.core.draft import Json
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Refusal

_LIMIT = re.compile(r"[1-9][0-9]{0,3}")
_PAGE_SIZE = 20


def count_tokens(request: Request, context: Context) -> Answer | Refusal:
    prompt = parse(request, context)
    if isinstance(prompt, Refusal):
        return prompt
    return whole_answer({"input_tokens": prompt.tokens}, context.ids, "count_tokens")


def models(request: Request, context: Context) -> Answer | Refusal:
    name, served = request.path.partition("/models/")[2].removesuffix("/"), context.policy.models
    if name and served and name not in served:
        return unknown_model(name)
    body = _model(SNAPSHOTS.get(name, name)) if name else _page(served or LISTED, request.query)
    return whole_answer(body, context.ids, "models")


def _page(names: tuple[str, ...], query: str) -> Json:
    """Older SDKs ignore `has_more`, and ask for the next page until one is empty."""
    asked, names = dict(parse_qsl(query)), tuple(dict.fromkeys(names))
    limit = int(asked["limit"]) if _LIMIT.fullmatch(asked.get("limit", "")) else _PAGE_SIZE
    if before := asked.get("before_id"):
        rest = names[: names.index(before)] if before in names else ()
        page = rest[-limit:]
    else:
        after = asked.get("after_id")
        rest = names[names.index(after) + 1 :] if after in names else () if after else names
        page = rest[:limit]
    first, last = (page[0], page[-1]) if page else (None, None)
    return {"data": list(map(_model, page)), "has_more": page != rest, "first_id": first, "last_id": last}


def _model(name: str) -> Json:
    """Anthropic gives this date where it does not know a model's."""
    created = "1970-01-01T00:00:00Z"
    return {"type": "model", "id": name, "display_name": name, "created_at": created, "lifecycle": "active"}
