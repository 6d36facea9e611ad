"""Why no rule answered: the nearest one, and the field that differs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mockserver.documents.differences import Difference, differences, nearest
from mockserver.model.prompt import Prompt
from mockserver.script.matching import Condition, LoadedRule, Pattern
from mockserver.wire.secrets import is_secret


class Miss(NamedTuple):
    message: str
    source: str | None = None
    field: str | None = None


def explain_miss(rules: list[LoadedRule], prompt: Prompt) -> Miss:
    if not rules:
        return Miss("No rule matches this request: the mock has no script, or its script has no rules.")
    most_specific_first = sorted(rules, key=lambda rule: -len(rule.conditions))
    failures = {rule: list(_failures(rule, prompt)) for rule in most_specific_first}
    rule = nearest(failures)
    opening = f"No rule matches this request. The nearest is {rule.label}"
    if not failures[rule]:
        count = len(rule.replies)
        spent = "its one reply is" if count == 1 else f"all {count} of its replies are"
        return Miss(f"{opening}, which fits, but {spent} used up.", rule.label, "replies")
    shown = failures[rule]
    return Miss(f"{opening}, which differs in {'; '.join(map(_worded, shown))}.", rule.label, shown[0].field)


def _failures(rule: LoadedRule, prompt: Prompt) -> Iterator[Difference]:
    for condition in rule.conditions:
        actual = condition.subject(prompt)
        if condition.holds(condition.expected, actual):
            continue
        if condition.name in ("headers", "body"):
            yield next(differences(condition.expected, actual, subset=True, path=(condition.name,)))
        else:
            yield Difference((condition.name,), _unmet(condition, actual), actual)


def _unmet(condition: Condition, actual: Any) -> Any:
    """What the condition wants, as the script wrote it. Of several texts, only those that are absent."""
    expected = condition.expected
    if isinstance(expected, Pattern):
        return expected.text
    if isinstance(expected, list):
        absent = [each for each in expected if each not in (actual or "")] or expected
        return absent[0] if len(absent) == 1 else absent
    return expected


def _worded(difference: Difference) -> str:
    if difference.path[0] == "headers" and is_secret(str(difference.path[1])):
        return f"{difference.field}: the values are secret, and not shown"
    return str(difference)
