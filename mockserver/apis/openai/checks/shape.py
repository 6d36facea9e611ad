"""From bytes to a request's type: JSON, types, ranges and unknown parameters."""

from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any, TypeVar, cast, get_args, get_origin

import msgspec

from mockserver import limits
from mockserver.apis.openai.refusals import bad_value, long_array, missing, wrong_type
from mockserver.core.exchange import parse_body
from mockserver.core.refusals import Policy, Refusal
from mockserver.documents.differences import format_path
from mockserver.documents.nesting import nested_deeper_than
from mockserver.documents.validation import Violation, fields_of, is_struct, json_type, violations

S = TypeVar("S", bound=msgspec.Struct)

_NOT_JSON = Refusal(
    None,
    "We could not parse the JSON body of your request. (HINT: This likely means you aren't using your HTTP "
    "library correctly. The OpenAI API expects a JSON payload, but what was sent was not valid JSON.)",
)
_TOO_DEEP = Refusal(
    None, f"The body is nested past the mock's limit of {limits.BODY_NESTING} levels.", code="mock_limit"
)


def decode_quickly(raw: bytes, decoder: msgspec.json.Decoder[S]) -> S | None:
    """The usual request, which fits its type. `decode` deals with any other."""
    if nested_deeper_than(raw, limits.BODY_NESTING):
        return None
    try:
        return decoder.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def decode(raw: bytes, shape: type[S], policy: Policy) -> S | Refusal:
    body = read_object(raw)
    return body if isinstance(body, Refusal) else convert(body, shape, policy)


def read_object(raw: bytes) -> dict[str, Any] | Refusal:
    if nested_deeper_than(raw, limits.BODY_NESTING):
        return _TOO_DEEP
    body = parse_body(raw)
    return body if isinstance(body, dict) else _NOT_JSON


def convert(body: dict[str, Any], shape: type[S], policy: Policy) -> S | Refusal:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(body, shape)
    for violation in list(violations(body, shape)):
        if (
            "an integer" in violation.options
            and isinstance(violation.value, float)
            and violation.value.is_integer()
        ):
            *parents, last = violation.path  # JSON does not tell 100.0 from 100
            reduce(getitem, parents, cast(Any, body))[last] = int(violation.value)
    return policy.first(map(_refusal_for, violations(body, shape))) or _salvaged(body, shape)


def _refusal_for(violation: Violation) -> Refusal:
    param, value = format_path(violation.path), violation.value
    if violation.kind == "unknown":
        return Refusal("unknown_parameter", f"Unrecognized request argument supplied: {param}")
    if violation.kind == "missing":
        return missing(param)
    if violation.kind == "choice":
        return bad_value("types", param, value, violation.options)
    if violation.kind == "constraint":
        return _out_of_range(param, value, violation)
    expected = ("one of " if len(violation.options) > 1 else "") + " or ".join(violation.options)
    return wrong_type("types", param, expected, json_type(value))


def _out_of_range(param: str, value: Any, violation: Violation) -> Refusal:
    bounds, kind = violation.bounds or msgspec.Meta(), violation.options[0].split()[-1]
    if kind == "array":
        return long_array(param, bounds.max_length or 0, len(value))
    if bounds.ge is not None and value < bounds.ge:
        code, problem = f"{kind}_below_min_value", f"{kind} below minimum value"
        expected = f"a value >= {bounds.ge}"
    else:
        code, problem = f"{kind}_above_max_value", f"{kind} above maximum value"
        expected = f"a value <= {bounds.le}"
    message = f"Invalid '{param}': {problem}. Expected {expected}, but got {value} instead."
    return Refusal("ranges", message, param, code)


def _salvaged(value: dict[str, Any], struct: type[S], top: bool = True) -> S:
    """With checks off, rules still need a request to look at: keep the fields that fit."""
    kept: dict[str, Any] = {}
    for key, field in fields_of(struct).items():
        item = value.get(key)
        try:
            if key in value or field.required:
                kept[field.name] = msgspec.convert(item, field.type, strict=False)
        except msgspec.ValidationError:
            member = _listed_struct(field.type)
            if member and top:
                listed = item if isinstance(item, list) else []
                kept[field.name] = [
                    _salvaged(each, member, False) for each in listed if isinstance(each, dict)
                ]
            elif field.required or (member and str in get_args(field.type)):
                kept[field.name] = item if isinstance(item, str) else ""
    return struct(**kept)


def _listed_struct(annotation: Any) -> type[msgspec.Struct] | None:
    """`Message` for `list[Message]`, also within a union."""
    for argument in get_args(annotation):
        if get_origin(annotation) is list and is_struct(argument):
            return argument  # type: ignore[no-any-return]
        if member := _listed_struct(argument):
            return member
    return None
