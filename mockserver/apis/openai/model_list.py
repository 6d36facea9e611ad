"""`GET /models` and `GET /models/NAME`."""

import msgspec

from mockserver.apis.api import Context
from mockserver.apis.openai.checks.access import unknown_model
from mockserver.apis.openai.headers import whole_answer
from mockserver.apis.openai.models import SNAPSHOTS
from mockserver.core.exchange import Answer, Request
from mockserver.core.refusals import Refusal


def serve(request: Request, context: Context) -> Answer | Refusal:
    name, served = request.path.partition("/models/")[2].removesuffix("/"), context.policy.models
    if name and served and name not in served:
        return unknown_model(name)
    listing = {"object": "list", "data": [_model(each) for each in served or SNAPSHOTS]}
    body = msgspec.json.encode(_model(name) if name else listing)
    return whole_answer(body, context, "models")


def _model(name: str) -> dict[str, object]:
    return {"id": name, "object": "model", "created": 1721172741, "owned_by": "system"}
