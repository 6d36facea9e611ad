"""Why no rule answered: the nearest one, and the field that differs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mockserver.check.request import ChatRequest
from mockserver.choose.conditions import Condition
from mockserver.choose.rules import LoadedRule
from mockserver.differences import Difference, differences
from mockserver.exchange import Request
from mockserver.journal.redaction import is_secret

_COMPARED_CHARACTERS = 300


class Miss(NamedTuple):
    message: str
    source: str | None = None
    field: str | None = None


def explain_miss(rules: list[LoadedRule], chat: ChatRequest, request: Request) -> Miss:
    if not rules:
        return Miss("No rule matches this request: the mock has no script, or its script has no rules.")
    failures = {rule: list(_failures(rule, chat, request)) for rule in rules}
    nearest = min(rules, key=lambda rule: _distance(rule, failures[rule]))
    opening = f"No rule matches this request. The nearest is {nearest.label}"
    if not failures[nearest]:
        count = len(nearest.replies)
        spent = "its one reply is" if count == 1 else f"all {count} of its replies are"
        return Miss(f"{opening}, which fits, but {spent} used up.", nearest.label, "replies")
    shown = failures[nearest]
    return Miss(
        f"{opening}, which differs in {'; '.join(map(_worded, shown))}.", nearest.label, shown[0].field
    )


def _failures(rule: LoadedRule, chat: ChatRequest, request: Request) -> Iterator[Difference]:
    for condition in rule.conditions:
        actual = condition.subject(chat, request)
        if condition.holds(condition.expected, actual):
            continue
        if condition.name in ("headers", "body"):
            yield next(differences(condition.expected, actual, subset=True, path=(condition.name,)))
        else:
            yield Difference((condition.name,), _as_written(condition), actual)


def _as_written(condition: Condition) -> Any:
    expected = condition.expected
    if isinstance(expected, re.Pattern):
        return expected.pattern
    return expected[0] if isinstance(expected, list) and len(expected) == 1 else expected


def _distance(rule: LoadedRule, failures: list[Difference]) -> tuple[float, int]:
    """A text that nearly matches counts as less than one failure. More conditions met breaks a tie."""
    return sum(1 - 0.9 * _likeness(failure) for failure in failures), -len(rule.conditions)


def _likeness(failure: Difference) -> float:
    if failure.path == ("last_role",) or not isinstance(failure.actual, str):
        return 0
    wanted = _triples(str(failure.expected))
    return len(wanted & _triples(failure.actual)) / len(wanted) if wanted else 0


def _triples(text: str) -> set[tuple[str, str, str]]:
    text = text[:_COMPARED_CHARACTERS].lower()
    return set(zip(text, text[1:], text[2:], strict=False))


def _worded(difference: Difference) -> str:
    if difference.path[0] == "headers" and is_secret(str(difference.path[1]).encode()):
        return f"{difference.field}: the values are secret, and not shown"
    return str(difference)
