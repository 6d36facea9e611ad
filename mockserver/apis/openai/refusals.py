"""The names of OpenAI's checks, and the sentences that several of them share."""

from collections.abc import Iterator
from typing import Literal

from mockserver.core.refusals import Refusal

CheckName = Literal[
    "types",
    "ranges",
    "unknown_parameter",
    "empty_array",
    "empty_tools",
    "orphan_tool_message",
    "unanswered_tool_call",
    "null_content",
    "message_name",
    "content_part",
    "image_format",
    "image_part",
    "file_part",
    "tool_choice",
    "tool_name",
    "json_word",
    "tool_name_length",
    "call_id_length",
    "schema_name",
    "schema",
    "strict_schema",
    "strict_keyword",
    "dependent_option",
    "metadata",
    "key_length",
    "reasoning_model",
    "output_limit",
    "web_search",
    "api_key",
    "model",
    "context_window",
    "host_field",
    "thought_signature",
    "call_id_format",
    "reasoning_sent_back",
    "json_schema_format",
    "developer_role",
    "forced_tool",
    "previous_response",
    "stored_item",
    "duplicate_item",
    "item_id",
    "reasoning_pairing",
    "returned_item",
    "encrypted_content",
    "hosted_tool",
    "call_order",
]
# What a host may take although OpenAI does not, where the rest of the check still holds.
Leniency = Literal["untyped_tools", "own_tools", "any_tool_choice", "empty_calls", "many_stops"]


def missing(param: str, check: CheckName = "types") -> Refusal:
    return Refusal(check, f"Missing required parameter: '{param}'.", param, "missing_required_parameter")


def unknown_parameter(param: str, check: CheckName = "unknown_parameter") -> Refusal:
    return Refusal(check, f"Unknown parameter: '{param}'.", param, "unknown_parameter")


def wrong_type(check: CheckName, param: str, expected: str, got: str) -> Refusal:
    message = f"Invalid type for '{param}': expected {expected}, but got {got} instead."
    return Refusal(check, message, param, "invalid_type")


def empty_array(param: str, check: CheckName = "empty_array") -> Refusal:
    expected = "Expected an array with minimum length 1, but got an empty array instead."
    return Refusal(check, f"Invalid '{param}': empty array. {expected}", param, "empty_array")


def long_array(param: str, longest: int, length: int, check: CheckName = "ranges") -> Refusal:
    expected = (
        f"Expected an array with maximum length {longest}, but got an array with length {length} instead."
    )
    return Refusal(check, f"Invalid '{param}': array too long. {expected}", param, "array_above_max_length")


def long_string(check: CheckName, value: str, param: str, longest: int) -> Iterator[Refusal]:
    if len(value) > longest:
        message = (
            f"Invalid '{param}': string too long. Expected a string with maximum length {longest}, "
            f"but got a string with length {len(value)} instead."
        )
        yield Refusal(check, message, param, "string_above_max_length")


def bad_pattern(check: CheckName, param: str, pattern: str) -> Refusal:
    expected = f"Expected a string that matches the pattern '{pattern}'."
    message = f"Invalid '{param}': string does not match pattern. {expected}"
    return Refusal(check, message, param, "invalid_value")


def listed(options: tuple[str, ...]) -> str:
    *others, last = (f"'{option}'" for option in options)
    return f"{', '.join(others)}{',' * (len(others) > 1)} and {last}"


def bad_value(check: CheckName, param: str, value: object, options: tuple[str, ...]) -> Refusal:
    message = f"Invalid value: '{str(value)[:100]}'. Supported values are: {listed(options)}."
    return Refusal(check, message, param, "invalid_value")


def unsupported_parameter(param: str, advice: str = "") -> Refusal:
    message = f"Unsupported parameter: '{param}' is not supported with this model.{advice}"
    return Refusal("reasoning_model", message, param, "unsupported_parameter")
