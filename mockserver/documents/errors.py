"""How a mistake in a document is worded."""

from collections.abc import Iterable
from difflib import get_close_matches

from mockserver import limits
from mockserver.documents.differences import JsonPath, format_path, show
from mockserver.documents.validation import Violation, json_type

TOO_DEEP = f"nested past the limit of {limits.DOCUMENT_NESTING} levels."


class DocumentError(ValueError):
    """A mistake in a file or mapping. Reads `file:line: path: message`."""

    def __init__(
        self, message: str, path: JsonPath = (), file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, path, file, line)
        self.message = message
        self.path = path
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (place, format_path(self.path), self.message) if part)


def did_you_mean(word: object, options: Iterable[object]) -> str:
    """A sentence with the closest option, or with all of them when none is close."""
    names = [str(option) for option in options]
    close = get_close_matches(str(word).lower()[:100], names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."


def not_allowed(value: object, options: Iterable[object]) -> str:
    return f"{show(value)} is not allowed here. {did_you_mean(value, options)}"


def describe(violation: Violation) -> str:
    if violation.kind == "unknown":
        return f"unknown key '{violation.path[-1]}'. {did_you_mean(violation.path[-1], violation.options)}"
    if violation.kind == "missing":
        return f"the key '{violation.path[-1]}' is required. Add it."
    if violation.kind == "choice":
        return (
            f"{show(violation.value)} is not allowed here. {did_you_mean(violation.value, violation.options)}"
        )
    if violation.kind == "constraint":
        return f"{violation.reason.replace('`', '')} (got {show(violation.value)})."
    return (
        f"expected {' or '.join(violation.options)}, got {json_type(violation.value)}.{_type_hint(violation)}"
    )


def _type_hint(violation: Violation) -> str:
    value, wanted = violation.value, violation.options
    if value is None:
        return " Give it a value, or remove it."
    if "a string" in wanted and not isinstance(value, list):
        return " If it is text, put it in quotes."
    if "an array" in wanted:
        return " Write a list: [a, b], or one '- ' item on each line."
    if isinstance(value, str) and {"an integer", "a decimal", "a boolean"} & set(wanted):
        return " Write a bare value, without quotes or units."
    return ""
