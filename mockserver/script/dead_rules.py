"""Rules that can never answer. Only what is certain is reported."""

from collections.abc import Iterator

from mockserver.core.refusals import Policy
from mockserver.script.matching import Condition, LoadedRule


def dead_rules(rules: list[LoadedRule], policy: Policy) -> Iterator[tuple[LoadedRule, str]]:
    permanent: list[LoadedRule] = []
    for rule in rules:
        reason = _impossible(rule, policy) or _shadowed(rule, permanent)
        if reason:
            yield rule, f"can never answer: {reason}"
        elif not rule.ordered:
            permanent.append(rule)


def _impossible(rule: LoadedRule, policy: Policy) -> str | None:
    if not rule.replies:
        return "its list of replies is empty."
    when, models = rule.when, policy.models
    if when is None:
        return None
    if when.model and models and when.model not in models and "model" not in policy.skipped:
        return f"'{when.model}' is not among the script's models."
    if when.tool_result_contains is not None and when.last_role not in (None, "tool", "function"):
        return f"with last_role: {when.last_role}, the request does not end in a tool result."
    for condition in rule.conditions:
        subject = condition.name.partition("_")[0]
        exact = getattr(when, subject) if subject in ("user", "system") else None
        if exact is not None and not condition.holds(condition.expected, exact):
            return f"'{subject}' and '{condition.name}' contradict each other."
    return None


def _shadowed(rule: LoadedRule, earlier: list[LoadedRule]) -> str | None:
    for other in earlier:
        if all(any(_implies(own, theirs) for own in rule.conditions) for theirs in other.conditions):
            return f"{other.label} comes first, matches all that this matches, and never runs out."
    return None


def _implies(own: Condition, other: Condition) -> bool:
    """Whether every request that meets `own` also meets `other`."""
    if own.name == "tool_result_contains" and other.name == "last_role":
        return bool(other.expected == "tool")
    if own.subject is not other.subject:
        return False
    if own.name in ("user", "system", "headers", "body"):
        return other.holds(other.expected, own.expected)
    if own.name == other.name and own.name.endswith("_contains"):
        return all(any(needle in text for text in own.expected) for needle in other.expected)
    return bool(own.name == other.name and own.expected == other.expected)
