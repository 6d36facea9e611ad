"""Why no rule answered: the nearest one, and the field that differs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mockserver.apis import APIS, Api
from mockserver.core.prompt import Prompt
from mockserver.core.secrets import is_secret
from mockserver.documents.differences import ABSENT, Difference, differences, nearest
from mockserver.script.matching import Condition, LoadedRule, Pattern

_MOST_SHOWN = 50


class Miss(NamedTuple):
    message: str
    source: str | None = None
    field: str | None = None


def explain_miss(rules: list[LoadedRule], api: Api, prompt: Prompt) -> Miss:
    if not rules:
        return Miss("No rule matches this request: the mock has no script, or its script has no rules.")
    most_specific_first = sorted(rules, key=lambda rule: -len(rule.conditions))
    failures = {rule: list(_failures(rule, prompt)) for rule in most_specific_first}
    rule = nearest({rule: [next(each) for each in failures[rule]] for rule in failures})
    opening = f"No rule matches this request. The nearest is {rule.label}"
    if not failures[rule]:
        count = len(rule.replies)
        spent = "its one reply is" if count == 1 else f"all {count} of its replies are"
        return Miss(f"{opening}, which fits, but {spent} used up.", rule.label, "replies")
    found = [difference for each in _failures(rule, prompt) for difference in each]
    listed = "; ".join(map(_worded, found[:_MOST_SHOWN]))
    more = f"; and in {len(found) - _MOST_SHOWN:,} more places" if len(found) > _MOST_SHOWN else ""
    message = f"{opening}, which differs in {listed}{more}.{_api_hint(found, api)}"
    return Miss(message, rule.label, found[0].path)


def _failures(rule: LoadedRule, prompt: Prompt) -> Iterator[Iterator[Difference]]:
    """The differences of each condition that fails."""
    for condition in rule.conditions:
        actual = condition.subject(prompt)
        if condition.holds(condition.expected, actual):
            continue
        if condition.name in ("headers", "body"):
            yield differences(condition.expected, actual, subset=True, path=(condition.name,))
        else:
            yield iter([Difference(condition.name, each, actual) for each in _unmet(condition, actual)])


def _unmet(condition: Condition, actual: Any) -> list[Any]:
    """What the condition wants, as the script wrote it. Of several texts, only those that are absent."""
    expected = condition.expected
    if isinstance(expected, Pattern):
        return [expected.text]
    if isinstance(expected, list):
        return [each for each in expected if each not in (actual or "")] or [expected]
    return [expected]


def _api_hint(found: list[Difference], api: Api) -> str:
    """A `body` condition is most often written for the first API. The other conditions read all alike."""
    lacks_key = any(re.fullmatch(r"body\.[^.\[]+", each.path) and each.actual is ABSENT for each in found)
    if lacks_key and api is not APIS[0]:
        return f" This request uses {api.title}, and 'body' is compared with that API's own keys."
    return ""


def _worded(difference: Difference) -> str:
    if difference.path.startswith("headers.") and is_secret(difference.path.removeprefix("headers.")):
        return f"{difference.path}: the values are secret, and not shown"
    return str(difference)
