"""How a response reports that it has failed, for scripts and for the sweep alike."""

from collections.abc import Iterable

from mockserver.apis.openai.errors import ApiError
from mockserver.apis.reading import as_text, field_of
from mockserver.core.draft import Json

ERROR_FORMS = ("error", "response.failed", "flat")


def failed(begun: Json, error: ApiError) -> Json:
    details = {"code": as_text(error.code or "server_error"), "message": error.message}
    return begun | {"status": "failed", "error": details}


def failure_events(begun: Json, error: ApiError, before: Iterable[object], form: str = "error") -> list[Json]:
    """OpenAI nests the details under `error`, though its spec has them flat. Its SDK raises only if so."""
    details = {
        "code": as_text(error.code or error.type) or None,
        "message": error.message,
        "param": error.param,
    }
    if form == "flat":
        return [{"type": "error", **details}]
    closing = (each for each in before if field_of(each, "type", str) == "response.output_item.done")
    done = [item for each in closing if (item := field_of(each, "item", dict))]
    ending = {"type": "response.failed", "response": failed(begun, error) | {"output": done}}
    if form == "response.failed":
        return [ending]
    return [{"type": "error", "error": {"type": error.type, **details}}, ending]
