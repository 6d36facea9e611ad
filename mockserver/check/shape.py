"""From bytes to a ChatRequest: JSON, types, ranges and unknown parameters."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from mockserver import limits
from mockserver.check.refusal import Refusal, bad_value, missing
from mockserver.check.request import ChatRequest, Message, Tools
from mockserver.documents.differences import format_path
from mockserver.documents.misfits import Misfit, fields_of, json_type, misfits
from mockserver.documents.nesting import nested_deeper_than
from mockserver.wire.exchange import parse_body


class _ClosedRequest(ChatRequest):
    """Leaves the tools as bytes. A client sends the same ones every time, so they are decoded once."""

    tools: msgspec.Raw = msgspec.Raw(b"null")  # type: ignore[assignment]


class _OpenRequest(_ClosedRequest, forbid_unknown_fields=False):
    """For hosts that have parameters of their own."""


_CLOSED = msgspec.json.Decoder(_ClosedRequest)
_OPEN = msgspec.json.Decoder(_OpenRequest)
_TOOLS = msgspec.json.Decoder(Tools)
_remembered_tools = lru_cache(maxsize=64)(_TOOLS.decode)
_LARGEST_REMEMBERED = 256 * 1024
_NOT_JSON = Refusal(
    None,
    "We could not parse the JSON body of your request. (HINT: This likely means you aren't using your HTTP "
    "library correctly. The OpenAI API expects a JSON payload, but what was sent was not valid JSON.)",
)
_TOO_DEEP = Refusal(
    None, f"The body is nested past the mock's limit of {limits.BODY_NESTING} levels.", code="mock_limit"
)


def decode(raw: bytes, skipped: frozenset[str]) -> ChatRequest | Refusal:
    if nested_deeper_than(raw, limits.BODY_NESTING):
        return _TOO_DEEP
    try:
        chat: Any = (_OPEN if "unknown_parameter" in skipped else _CLOSED).decode(raw)
        tools = bytes(chat.tools)
        chat.tools = _remembered_tools(tools) if len(tools) < _LARGEST_REMEMBERED else _TOOLS.decode(tools)
        return chat  # type: ignore[no-any-return]
    except (msgspec.DecodeError, UnicodeDecodeError):
        body = parse_body(raw)
    if not isinstance(body, dict):
        return _NOT_JSON
    for misfit in misfits(body, ChatRequest):
        refusal = _refusal_for(misfit)
        if refusal and refusal.check not in skipped:
            return refusal
    return _salvage_request(body)


def _refusal_for(misfit: Misfit) -> Refusal | None:
    param, value = format_path(misfit.path), misfit.value
    if misfit.kind == "unknown":
        return Refusal("unknown_parameter", f"Unrecognized request argument supplied: {param}")
    if misfit.kind == "missing":
        return missing(param)
    if misfit.kind == "choice":
        return bad_value("types", param, value, misfit.options)
    if misfit.kind == "constraint":
        return _out_of_range(param, value, misfit)
    if "an integer" in misfit.options and isinstance(value, float) and value.is_integer():
        return None  # JSON does not tell 100.0 from 100
    expected = ("one of " if len(misfit.options) > 1 else "") + " or ".join(misfit.options)
    message = f"Invalid type for '{param}': expected {expected}, but got {json_type(value)} instead."
    return Refusal("types", message, param, "invalid_type")


def _out_of_range(param: str, value: Any, misfit: Misfit) -> Refusal:
    bounds, kind = misfit.bounds or msgspec.Meta(), misfit.options[0].split()[-1]
    if kind == "array":
        code, problem = "array_above_max_length", "array too long"
        expected = f"an array with maximum length {bounds.max_length}"
        value = f"an array with length {len(value)}"
    elif bounds.ge is not None and value < bounds.ge:
        code, problem = f"{kind}_below_min_value", f"{kind} below minimum value"
        expected = f"a value >= {bounds.ge}"
    else:
        code, problem = f"{kind}_above_max_value", f"{kind} above maximum value"
        expected = f"a value <= {bounds.le}"
    message = f"Invalid '{param}': {problem}. Expected {expected}, but got {value} instead."
    return Refusal("ranges", message, param, code)


def _salvage_request(body: dict[str, Any]) -> ChatRequest:
    """With checks off, rules still need a request to look at: keep the fields that fit."""
    listed = body.get("messages")
    messages = [
        Message(**{"role": str(item.get("role")), "content": "", **_fitting_fields(item, Message)})
        for item in (listed if isinstance(listed, list) else ())
        if isinstance(item, dict)
    ]
    return ChatRequest(**{**_fitting_fields(body, ChatRequest), "messages": messages})


def _fitting_fields(value: dict[str, Any], struct: type[msgspec.Struct]) -> dict[str, Any]:
    fields, fitting = fields_of(struct), {}
    for key in value.keys() & fields.keys():
        with suppress(msgspec.ValidationError):
            fitting[key] = msgspec.convert(value[key], fields[key].type, strict=False)
    return fitting
