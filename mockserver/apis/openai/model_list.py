"""`GET /models` and `GET /models/NAME`."""

import msgspec

from mockserver.apis.api import Context
from mockserver.apis.openai.checks.access import unknown_model
from mockserver.core.exchange import Answer, Request
from mockserver.model.models import SNAPSHOTS
from mockserver.model.refusals import Refusal
from mockserver.shaping.headers import json_answer


def serve(request: Request, context: Context) -> Answer | Refusal:
    name, served = request.path.partition("/models/")[2].removesuffix("/"), context.policy.models
    if name and served and name not in served:
        return unknown_model(name)
    listing = {"object": "list", "data": [_model(each) for each in served or SNAPSHOTS]}
    body = msgspec.json.encode(_model(name) if name else listing)
    return json_answer(body, context.dialect, context.ids, "models")


def _model(name: str) -> dict[str, object]:
    return {"id": name, "object": "model", "created": 1721172741, "owned_by": "system"}
