"""Find mistakes in an expectation when its case is loaded, so that a typo can never pass as a check."""

import difflib
import re
from collections.abc import Collection, Iterator
from typing import Any, get_args

import msgspec

from conformance.judging.patterns import OPERATORS, is_operator
from conformance.judging.view import STEP_KEYS
from conformance.protocol.assistant import Answer
from conformance.protocol.messages import Message
from conformance.protocol.wire import Error, ErrorKind

Place = tuple[str | int, ...]
Mistakes = Iterator[tuple[Place, str]]

_FIELDS = {
    "answer": set(Answer.__struct_fields__),
    "error": set(Error.__struct_fields__),
    "reply": {"type"}.union(*(message.__struct_fields__ for message in get_args(Message))),
}
_LIST = (list, "a list of patterns")
_NUMBER = (float, "a number")
_TEXT = (str, "text")
_OPERANDS: dict[str, tuple[Any, str]] = {
    "$absent": (bool, "true or false"),
    "$all_of": _LIST,
    "$any_of": _LIST,
    "$contains": (str | list[str], "text or a list of texts"),
    "$distinct": _TEXT,
    "$ends_with": _LIST,
    "$includes": _LIST,
    "$max": _NUMBER,
    "$min": _NUMBER,
    "$present": (bool, "true or false"),
    "$regex": _TEXT,
    "$unordered": _LIST,
}


def unknown(what: str, name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"unknown {what} {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def expectation_mistakes(expectation: dict[str, Any], step_count: int) -> Mistakes:
    yield from _step_mistakes(expectation, STEP_KEYS | {"requests", "steps"}, ())
    steps = expectation.get("steps", [{}] * step_count)
    if not isinstance(steps, list) or [type(step) for step in steps] != [dict] * step_count:
        yield ("steps",), f"expected a list with an object for each of the {step_count} steps"
        return
    for index, step in enumerate(steps):
        yield from _step_mistakes(step, STEP_KEYS, ("steps", index))
    yield from _pattern_mistakes(expectation, ())


def _step_mistakes(expectation: dict[str, Any], known: Collection[str], place: Place) -> Mistakes:
    """An unknown key is always absent, so expecting null of it would always pass."""
    for key, pattern in expectation.items():
        if key not in known:
            yield (*place, key), unknown("key", key, known)
        elif key in _FIELDS and isinstance(pattern, dict):
            for name, value in pattern.items():
                if not is_operator(name) and name not in _FIELDS[key]:
                    yield (*place, key, name), unknown("key", name, _FIELDS[key])
                elif name == "kind" and isinstance(value, str) and value not in get_args(ErrorKind):
                    yield (*place, key, name), unknown("error kind", value, get_args(ErrorKind))


def _pattern_mistakes(pattern: Any, place: Place) -> Mistakes:
    if isinstance(pattern, list):
        for index, item in enumerate(pattern):
            yield from _pattern_mistakes(item, (*place, index))
    elif isinstance(pattern, dict):
        for key, operand in pattern.items():
            if is_operator(key) and (mistake := _operator_mistake(key, operand)):
                yield (*place, key), mistake
            elif key != "$exact":
                yield from _pattern_mistakes(operand, (*place, key))


def _operator_mistake(operator: str, operand: Any) -> str | None:
    if operator not in OPERATORS:
        return unknown("operator", operator, OPERATORS)
    operand_type, wanted = _OPERANDS.get(operator, (Any, ""))
    try:
        msgspec.convert(operand, operand_type)
        if operator == "$regex":
            re.compile(operand)
    except msgspec.ValidationError:
        return f"{operator} takes {wanted}"
    except re.error as error:
        return f"bad regular expression: {error}"
    return None
