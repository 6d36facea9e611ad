"""A value as a flat list of its parts, so that two runs can be compared after their objects have changed."""

import dataclasses
import re
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from itertools import islice
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

from mockserver.sweep.places import is_machinery

_DEPTH, _PARTS, _CHARACTERS = 8, 2000, 100_000
_WORD = re.compile(r"\w[\w-]*|[^\w\s]")
_DIGIT = re.compile(r"\d")
_WITH_DIGIT = re.compile(r"(?<![\w-])[\w-]*\d[\w-]*")
_LEVELS = "trace|debug|info|warn|warning|error|critical"
_LEVEL = re.compile(rf'\b({_LEVELS.upper()})\b|(?:\[|level\w*"?[:=] ?"?)({_LEVELS})\b')
_NO_VALUE = {"None", "null", "undefined", "nil"}
_CODE = re.compile(r"(?:^|status|code|error)$", re.IGNORECASE)


class Value(NamedTuple):
    path: str  # such as `.messages.content`; the items of a list share one
    text: str | None
    is_number: bool = False


Values = list[Value]
Words = set[tuple[str, str]]


def values_in(value: Any, path: str = "", skip: Callable[[Any], bool] | None = None) -> Values:
    """No property is read and no method is called, so looking changes nothing."""
    found: Values = []
    met: set[int] = set()

    def add(value: Any, path: str, depth: int) -> None:
        if value is None:
            found.append(Value(path, None))
        elif (text := _text_of(value)) is not None:
            found.append(Value(path, text[:_CHARACTERS], type(value) in (int, float)))
        elif depth < _DEPTH and id(value) not in met and not (skip and skip(value)):
            met.add(id(value))
            for name, part in islice(parts_of(value), max(0, _PARTS - len(found))):
                add(part, f"{path}.{masked(name)}" if name else path, depth + 1)

    with suppress(RuntimeError):  # Another thread may change a container meanwhile.
        add(value, path, 0)
    return found


def parts_of(value: Any) -> Iterable[tuple[str, Any]]:
    kind = type(value)
    if issubclass(kind, dict):
        return [(str(key), part) for key, part in dict.items(value)]
    if issubclass(kind, list | tuple | deque | set | frozenset):
        return [("", part) for part in value]
    if issubclass(kind, type | ModuleType | FunctionType | MethodType) or is_machinery(kind):
        return ()
    fields: dict[str, Any] = {}
    with suppress(AttributeError):
        fields |= object.__getattribute__(value, "__dict__")
    for slot in (each for base in kind.__mro__ for each in vars(base).values()):
        if type(slot) is MemberDescriptorType:
            with suppress(AttributeError):
                fields[slot.__name__] = slot.__get__(value)
    fields |= fields.get("__pydantic_extra__") or {}
    return [(name, part) for name, part in fields.items() if not name.startswith("__")]


def _text_of(value: Any) -> str | None:
    kind = type(value)
    if issubclass(kind, Enum):
        return str(value.value if isinstance(value.value, str) else value.name)
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, bytes | bytearray):
        return text_in(bytes(value[:_CHARACTERS]))
    if kind in (bool, int, float):
        return repr(value)
    if issubclass(kind, BaseException) and not dataclasses.is_dataclass(kind):
        return " ".join([kind.__name__, *(each for each in value.args if isinstance(each, str))])
    return None


def text_in(data: bytes) -> str:
    """Of binary data, only the words. Its other bytes differ by chance."""
    text = data.decode(errors="replace")
    return " ".join(re.findall(r"[A-Za-z_]{5,}", text)) if "\ufffd" in text[:-1] else text


def level_of(line: str) -> str:
    """The level that a log has marked the line with, or nothing."""
    found = _LEVEL.search(line)
    return (found[1] or found[2]).lower() if found else ""


def without_levels(text: str, *levels: str) -> str:
    """Without its debug lines, nor those of these levels."""
    return "\n".join(line for line in text.splitlines() if level_of(line) not in ("trace", "debug", *levels))


def words(text: str) -> set[str]:
    """Its words and marks. Those with a digit are left out, since times, ids and counts differ by chance."""
    return {word for word in _WORD.findall(text) if not _DIGIT.search(word)} - _NO_VALUE


def words_in(values: Values) -> Words:
    """A number counts only as a whole result, or as a status."""
    found: Words = set()
    for path, text, is_number in values:
        if text and is_number and _CODE.search(path):
            found.add((path, text))
        elif text and not is_number:
            found |= {(path, word) for word in words(text)}
    return found


def masked(text: str) -> str:
    """The text without the times, ids and counts in it."""
    return _WITH_DIGIT.sub("0", text) if _DIGIT.search(text) else text


def squeezed(text: str) -> str:
    """Only its letters and digits, so that wrapping, quoting and markup make no difference."""
    return "".join(filter(str.isalnum, text.casefold()))


def texts_in(values: Values) -> dict[str, str]:
    """By path, with the pieces of a stream joined, and squeezed."""
    pieces: dict[str, list[str]] = {}
    for path, text, _ in values:
        pieces.setdefault(path, []).append(text or "")
    return {path: squeezed("".join(each)) for path, each in pieces.items()}
