"""The names of the checks, and how Anthropic words a request that does not fit its type."""

from collections.abc import Iterable
from typing import Literal

from mockserver.apis.parsing import Wording
from mockserver.core.refusals import Refusal
from mockserver.documents.differences import JsonPath, format_path
from mockserver.documents.validation import Violation

CheckName = Literal[
    "types",
    "ranges",
    "unknown_parameter",
    "empty_array",
    "message_role",
    "content_part",
    "image_format",
    "empty_text",
    "tool_result",
    "orphan_tool_message",
    "unanswered_tool_call",
    "duplicate_call",
    "call_id_format",
    "tool_name",
    "tool_schema",
    "tool_choice",
    "output_schema",
    "stop_sequence",
    "prefill",
    "cache_control",
    "thinking_settings",
    "thinking_changed",
    "thinking_dropped",
    "model_settings",
    "version_header",
    "api_key",
    "model",
    "context_window",
]

_TYPES = {
    "a string": "a valid string",
    "an integer": "a valid integer",
    "a decimal": "a valid number",
    "a boolean": "a valid boolean",
    "an array": "a valid list",
}


def at(check: CheckName, path: JsonPath, problem: str) -> Refusal:
    """A refusal that starts with its place, which Anthropic writes with dots."""
    return Refusal(check, f"{'.'.join(map(str, path))}: {problem}", format_path(path))


def missing(path: JsonPath) -> Refusal:
    return at("types", path, "Field required")


def extra(path: JsonPath) -> Refusal:
    return at("unknown_parameter", path, "Extra inputs are not permitted")


def unknown_model(name: str) -> Refusal:
    return Refusal("model", f"model: {name}", "model", status=404)


def unknown_tag(check: CheckName, path: JsonPath, tag: object, known: Iterable[str]) -> Refusal:
    expected = ", ".join(map(repr, known))
    problem = f"Input tag {tag!r} found using 'type' does not match any of the expected tags: {expected}"
    return at(check, path, problem)


def _refusal_for(violation: Violation) -> Refusal:
    path, bounds = violation.path, violation.bounds
    if violation.kind == "missing":
        return missing(path)
    if violation.kind == "choice":
        return unknown_tag("types", path[:-1], violation.value, violation.options)
    if bounds and bounds.ge is not None and violation.value < bounds.ge:
        return at("ranges", path, f"Input should be greater than or equal to {bounds.ge}")
    if bounds:
        return at("ranges", path, f"Input should be less than or equal to {bounds.le}")
    wanted = violation.options[-1]
    return at("types", path, f"Input should be {_TYPES.get(wanted, wanted)}")


WORDING = Wording(Refusal(None, "The request body is not valid JSON"), _refusal_for)
