"""Match a JSON value against a pattern, and say where they differ. docs/guides/cases.md has the operators."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import UNSET

from mockserver.documents import differences as exact
from mockserver.documents.differences import Difference


def is_operator(key: str) -> bool:
    return key.startswith("$") and not key.startswith("$$")


def matches(pattern: Any, actual: Any) -> bool:
    return next(differences(pattern, actual, ""), None) is None


def differences(pattern: Any, actual: Any, path: str) -> Iterator[Difference]:
    if isinstance(pattern, dict):
        yield from _object_differences(pattern, actual, path)
    elif isinstance(pattern, list):
        yield from _list_differences(pattern, actual, path)
    elif not (_same(pattern, actual) or (pattern is None and actual is UNSET)):
        yield Difference(path, pattern, actual)


def _object_differences(pattern: dict[str, Any], actual: Any, path: str) -> Iterator[Difference]:
    wants_object = not pattern or not all(map(is_operator, pattern))
    if wants_object and not isinstance(actual, dict):
        yield Difference(path, pattern, actual)
        return
    for key, operand in pattern.items():
        if not is_operator(key):
            name = key.removeprefix("$")
            yield from differences(operand, actual.get(name, UNSET), f"{path}.{name}" if path else name)
        elif key in _DESCENDING:
            yield from _descend(key, operand, actual, path)
        elif not _TESTS[key](operand, actual):
            yield Difference(path, {key: operand}, actual)


def _list_differences(pattern: list[Any], actual: Any, path: str) -> Iterator[Difference]:
    if not isinstance(actual, list):
        yield Difference(path, pattern, actual)
    elif len(pattern) != len(actual):
        yield Difference(path, pattern, actual, f"the list has length {len(actual)}, not {len(pattern)}")
    else:
        for index, item in enumerate(pattern):
            yield from differences(item, actual[index], f"{path}[{index}]")


# A descending operator names the (pattern, value, path suffix) parts to compare, or None if it cannot apply.
_Parts = list[tuple[Any, Any, str]] | None


def _descend(operator: str, operand: Any, actual: Any, path: str) -> Iterator[Difference]:
    parts = _DESCENDING[operator](operand, actual)
    if parts is None:
        yield Difference(path, {operator: operand}, actual)
    for pattern, value, suffix in parts or ():
        yield from differences(pattern, value, path + suffix)


def _items_from(start: int, patterns: list[Any], items: list[Any]) -> _Parts:
    if start < 0 or start + len(patterns) > len(items):
        return None
    return [(pattern, items[index], f"[{index}]") for index, pattern in enumerate(patterns, start)]


def _ends_with(patterns: list[Any], actual: Any) -> _Parts:
    return _items_from(len(actual) - len(patterns), patterns, actual) if isinstance(actual, list) else None


def _first(pattern: Any, actual: Any) -> _Parts:
    return _items_from(0, [pattern], actual) if isinstance(actual, list) else None


def _every(pattern: Any, actual: Any) -> _Parts:
    return _items_from(0, [pattern] * len(actual), actual) if isinstance(actual, list) else None


def _parsed(pattern: Any, actual: Any) -> _Parts:
    try:
        return [(pattern, json.loads(actual), "<json>")]
    except (TypeError, ValueError, RecursionError):
        return None


def _length(pattern: Any, actual: Any) -> _Parts:
    return [(pattern, len(actual), "<length>")] if isinstance(actual, list | str | dict) else None


def keys_and_texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from keys_and_texts(item)


def _includes(patterns: list[Any], actual: Any) -> _Parts:
    """The first pattern that has no item, in order, is compared with the nearest."""
    if not isinstance(actual, list):
        return None
    start = 0
    for pattern in patterns:
        rest = range(start, len(actual))
        found = next((index for index in rest if matches(pattern, actual[index])), None)
        if found is None:
            return _nearest(pattern, actual, rest)
        start = found + 1
    return []


def _unordered(patterns: list[Any], actual: Any) -> _Parts:
    """Each pattern needs an item to itself: bipartite matching by augmenting paths."""
    if not isinstance(actual, list) or len(actual) != len(patterns):
        return None
    holder: dict[int, Any] = {}

    def place(pattern: Any, tried: set[int]) -> bool:
        for index, item in enumerate(actual):
            if index not in tried and matches(pattern, item):
                tried.add(index)
                if index not in holder or place(holder[index], tried):
                    holder[index] = pattern
                    return True
        return False

    unplaced = [pattern for pattern in patterns if not place(pattern, set())]
    free = [index for index in range(len(actual)) if index not in holder]
    return _nearest(unplaced[0], actual, free) if unplaced else []


def _nearest(pattern: Any, items: list[Any], indexes: Sequence[int]) -> _Parts:
    """Of items that all differ from the pattern, the one that agrees with it furthest down."""

    def distance(index: int) -> tuple[int, int, int]:
        found = list(differences(pattern, items[index], ""))
        depth = min(len(re.findall(r"[.\[<]", each.path)) for each in found)
        return -depth, len(found), sum(each.actual is UNSET for each in found)

    if not indexes:
        return None
    index = min(indexes, key=distance)
    return [(pattern, items[index], f"[{index}]")]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)


_DESCENDING: dict[str, Callable[[Any, Any], _Parts]] = {
    "$all_of": lambda patterns, actual: [(pattern, actual, "") for pattern in patterns],
    "$ends_with": _ends_with,
    "$every": _every,
    "$first": _first,
    "$includes": _includes,
    "$json": _parsed,
    "$keys": lambda pattern, actual: [(pattern, list(_keys(actual)), "<keys>")],
    "$last": lambda pattern, actual: _ends_with([pattern], actual),
    "$length": _length,
    "$text": lambda pattern, actual: [(pattern, "\n".join(_strings(actual)), "<text>")],
    "$unlisted": lambda pattern, actual: [(pattern, actual, "")],
    "$unordered": _unordered,
}


def _same(expected: Any, actual: Any) -> bool:
    return next(exact.differences(expected, actual), None) is None


def _contains(texts: str | list[str], actual: Any) -> bool:
    wanted = [texts] if isinstance(texts, str) else texts
    return isinstance(actual, str) and all(text in actual for text in wanted)


def _distinct(key: str, actual: Any) -> bool:
    if not isinstance(actual, list) or not all(isinstance(item, dict) for item in actual):
        return False
    return len({json.dumps(item.get(key), sort_keys=True) for item in actual}) == len(actual)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "$absent": lambda wanted, actual: wanted == (actual is UNSET),
    "$any_of": lambda patterns, actual: any(matches(pattern, actual) for pattern in patterns),
    "$contains": _contains,
    "$distinct": _distinct,
    "$exact": _same,
    "$max": lambda limit, actual: _is_number(actual) and actual <= limit,
    "$min": lambda limit, actual: _is_number(actual) and actual >= limit,
    "$not": lambda pattern, actual: not matches(pattern, actual),
    "$present": lambda wanted, actual: wanted == (actual is not None and actual is not UNSET),
    "$regex": lambda regex, actual: isinstance(actual, str) and re.search(regex, actual) is not None,
}
OPERATORS = frozenset(_DESCENDING) | frozenset(_TESTS)
