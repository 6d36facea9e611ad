"""How a mistake in a document is worded."""

from collections.abc import Iterable

from mockserver import limits
from mockserver.documents.differences import JsonPath, format_path, show
from mockserver.documents.misfits import Misfit, json_type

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
    from difflib import get_close_matches

    names = [str(option) for option in options]
    close = get_close_matches(str(word).lower()[:100], names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."


def describe(misfit: Misfit) -> str:
    if misfit.kind == "unknown":
        return f"unknown key '{misfit.path[-1]}'. {did_you_mean(misfit.path[-1], misfit.options)}"
    if misfit.kind == "missing":
        return f"the key '{misfit.path[-1]}' is required. Add it."
    if misfit.kind == "choice":
        return f"{show(misfit.value)} is not allowed here. {did_you_mean(misfit.value, misfit.options)}"
    if misfit.kind == "constraint":
        return f"{misfit.reason.replace('`', '')} (got {show(misfit.value)})."
    return f"expected {' or '.join(misfit.options)}, got {json_type(misfit.value)}.{_type_hint(misfit)}"


def _type_hint(misfit: Misfit) -> str:
    value, wanted = misfit.value, misfit.options
    if value is None:
        return " Give it a value, or remove it."
    if "a string" in wanted and not isinstance(value, list):
        return " If it is text, put it in quotes."
    if "an array" in wanted:
        return " Write a list: [a, b], or one '- ' item on each line."
    if isinstance(value, str) and {"an integer", "a decimal", "a boolean"} & set(wanted):
        return " Write a bare value, without quotes or units."
    return ""
