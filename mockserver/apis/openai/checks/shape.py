"""How OpenAI words a request that does not fit its type: JSON, types, ranges and unknown parameters."""

from typing import Any

import msgspec

from mockserver.apis.openai.refusals import bad_value, long_array, missing, wrong_type
from mockserver.apis.parsing import Wording
from mockserver.core.refusals import Refusal
from mockserver.documents.differences import format_path
from mockserver.documents.validation import Violation, json_type

_NOT_JSON = Refusal(
    None,
    "We could not parse the JSON body of your request. (HINT: This likely means you aren't using your HTTP "
    "library correctly. The OpenAI API expects a JSON payload, but what was sent was not valid JSON.)",
)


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


WORDING = Wording(_NOT_JSON, _refusal_for)
