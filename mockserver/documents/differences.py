"""Where two JSON values differ, in words, and which of several is nearest."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import Any, TypeVar
from unicodedata import normalize

from msgspec import UNSET, Struct, UnsetType

JsonPath = tuple[str | int, ...]
ABSENT: Any = UNSET
_SHOWN_CHARACTERS = 120
_COMPARED_CHARACTERS = 300

T = TypeVar("T")


class Difference(Struct, frozen=True, omit_defaults=True):
    """One difference. `actual` is unset where the key is absent."""

    path: str
    expected: Any
    actual: Any | UnsetType = UNSET
    note: str = ""

    def __str__(self) -> str:
        expected, actual = _from_first_difference(self.expected, self.actual)
        wanted, found = show(expected), show(actual)
        if wanted != found and normalize("NFKC", wanted) == normalize("NFKC", found):
            wanted, found = _escaped(wanted), _escaped(found)  # the two would otherwise look the same
        return f"{self.path or 'body'}: expected {wanted}, got {found}"


def differences(
    expected: Any, actual: Any, *, subset: bool = False, path: JsonPath = ()
) -> Iterator[Difference]:
    """Yield each difference. With `subset`, objects in `actual` may hold more keys."""
    children: Iterable[tuple[str | int, Any, Any]]
    if isinstance(expected, dict) and isinstance(actual, dict):
        keys = expected if subset else {**expected, **actual}
        children = ((key, expected.get(key, ABSENT), actual.get(key, ABSENT)) for key in keys)
    elif isinstance(expected, list) and isinstance(actual, list):
        children = ((i, _item(expected, i), _item(actual, i)) for i in range(max(len(expected), len(actual))))
    else:
        if expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
            yield Difference(format_path(path), expected, actual)
        return
    for key, wanted, found in children:
        yield from differences(wanted, found, subset=subset, path=(*path, key))


def nearest(candidates: Mapping[T, Sequence[Difference]]) -> T:
    """The one that differs least, or the first of several. A text that nearly matches counts for little."""
    return min(candidates, key=lambda each: sum(1 - 0.9 * _likeness(found) for found in candidates[each]))


def _likeness(difference: Difference) -> float:
    """The share of the expected text's runs of three characters that the actual text has too."""
    if not isinstance(difference.actual, str):
        return 0
    wanted = _triples(str(difference.expected))
    return len(wanted & _triples(difference.actual)) / len(wanted) if wanted else 0


def _triples(text: str) -> set[str]:
    text = text[:_COMPARED_CHARACTERS].lower()
    return {text[start : start + 3] for start in range(len(text) - 2)}


def format_path(path: Iterable[str | int]) -> str:
    """`("messages", 0, "role")` reads `messages[0].role`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")


def show(value: Any) -> str:
    """A value as short JSON on one line."""
    if value is ABSENT:
        return "nothing"
    text = json.dumps(value, ensure_ascii=False, default=repr, skipkeys=True)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def _escaped(text: str) -> str:
    return text.encode("ascii", "backslashreplace").decode()


def _item(items: list[Any], index: int) -> Any:
    return items[index] if index < len(items) else ABSENT


def _from_first_difference(expected: Any, actual: Any) -> tuple[Any, Any]:
    """Drop a long shared opening, which would push the difference out of view."""
    if isinstance(expected, str) and isinstance(actual, str):
        shared = len(commonprefix([expected, actual]))  # noqa: RUF071
        if shared > _SHOWN_CHARACTERS // 2:
            return "..." + expected[shared - 30 :], "..." + actual[shared - 30 :]
    return expected, actual
