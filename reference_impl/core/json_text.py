"""The JSON text that goes to a function, and the text that comes back from it."""

import json
from typing import Any

from pydantic_core import from_json, to_jsonable_python

from reference_impl.core.errors import InvalidArgumentsError


def is_whole_json(text: str | bytes) -> bool:
    try:
        from_json(text, allow_inf_nan=False)
    except ValueError:
        return False
    return True


def parse_arguments(function: str, text: str) -> Any:
    """A call's arguments. Blank text means `{}`; cut or broken JSON is never repaired (FN-11)."""
    try:
        return from_json(text.strip() or "{}", allow_inf_nan=False)
    except ValueError as error:
        raise InvalidArgumentsError(
            f"The arguments of {function} are not JSON: {error}.", function
        ) from error


def result_text(value: Any) -> str:
    """A function's result as the model gets it: text as it is, None as nothing, the rest as JSON (PLG-12)."""
    if value is None:
        return ""
    plain = to_jsonable_python(value, fallback=_attributes_or_text, bytes_mode="base64")
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _attributes_or_text(value: object) -> Any:
    describes_itself = type(value).__str__ is not object.__str__
    public = {key: item for key, item in getattr(value, "__dict__", {}).items() if not key.startswith("_")}
    return public if public and not describes_itself else str(value)
