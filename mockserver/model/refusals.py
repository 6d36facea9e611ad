"""A refused request, and the names of the checks that can refuse one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

CheckName = Literal[
    "types",
    "ranges",
    "unknown_parameter",
    "empty_array",
    "orphan_tool_message",
    "unanswered_tool_call",
    "null_content",
    "message_name",
    "content_part",
    "image_format",
    "tool_name",
    "json_word",
    "strict_schema",
    "dependent_option",
    "reasoning_model",
    "web_search",
    "api_key",
    "model",
    "context_window",
]
CHECK_NAMES: frozenset[str] = frozenset(get_args(CheckName))


@dataclass(frozen=True)
class Refusal:
    check: CheckName | None  # None for what cannot be switched off
    message: str
    param: str | None = None
    code: str | None = None
    status: int = 400
    secret: str | None = None  # the part of the message that echoes a key


def missing(param: str) -> Refusal:
    return Refusal("types", f"Missing required parameter: '{param}'.", param, "missing_required_parameter")


def empty_array(param: str) -> Refusal:
    expected = "Expected an array with minimum length 1, but got an empty array instead."
    return Refusal("empty_array", f"Invalid '{param}': empty array. {expected}", param, "empty_array")


def bad_pattern(check: CheckName, param: str, pattern: str) -> Refusal:
    expected = f"Expected a string that matches the pattern '{pattern}'."
    message = f"Invalid '{param}': string does not match pattern. {expected}"
    return Refusal(check, message, param, "invalid_value")


def bad_value(check: CheckName, param: str, value: object, options: tuple[str, ...]) -> Refusal:
    *others, last = (f"'{option}'" for option in options)
    supported = f"{', '.join(others)}{',' * (len(others) > 1)} and {last}"
    message = f"Invalid value: '{str(value)[:100]}'. Supported values are: {supported}."
    return Refusal(check, message, param, "invalid_value")


@dataclass(frozen=True)
class Policy:
    """What a script demands of requests."""

    skipped: frozenset[str] = frozenset()
    api_key: str | None = None
    models: tuple[str, ...] = ()
    context_window: int | None = None
    host: str | None = None  # whose own refusals apply

    def first(self, refusals: Iterable[Refusal]) -> Refusal | None:
        """The first refusal by a check that is on."""
        for refusal in refusals:
            if refusal.check not in self.skipped:
                return refusal
        return None
