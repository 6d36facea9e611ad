"""A `json` reply, held to the request's schema as the real API would hold it."""

from typing import Any

import msgspec

from mockserver.documents.differences import format_path
from mockserver.render.errors import UnfitReply


def json_text(value: Any, schema: bytes | None) -> str:
    text = msgspec.json.encode(value)
    if schema is not None and (problem := _problem(msgspec.json.decode(text), msgspec.json.decode(schema))):
        raise UnfitReply(f"{problem}. To send JSON that is wrong on purpose, give it as 'content'.")
    return text.decode()


def _problem(value: Any, schema: dict[str, Any]) -> str | None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    try:
        # With an empty registry, a `$ref` to a URL or a file is never fetched.
        error = best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value))
    except Exception as broken:  # a malformed schema can fail in any way
        return f"cannot be checked, because the request's schema is broken: {str(broken)[:200]}"
    if error is None:
        return None
    place = format_path(("json", *error.absolute_path))
    return f"does not fit the request's schema at {place}: {error.message[:300]}"
