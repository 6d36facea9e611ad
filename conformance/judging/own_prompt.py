"""Tell the cases that cannot fairly judge an agent which rewrites the conversation as text of its own."""

from typing import Any

from conformance.corpus.case import Case
from conformance.corpus.patterns import keys_and_texts


def needs_usual_messages(case: Case) -> bool:
    """Its script or its expectations rest on how a request is divided into messages."""
    conditions = [rule.get("when", {}) for rule in case.script.get("rules", ())]
    return "last_role" in keys_and_texts(conditions) or _looks_into_messages(
        [conditions, case.expect, case.any_of]
    )


def _looks_into_messages(pattern: Any) -> bool:
    match pattern:
        case {"messages": {"$text": _, **others}}:
            return bool(others)
        case {"messages": _}:
            return True
        case dict():
            return _looks_into_messages(list(pattern.values()))
        case list():
            return any(map(_looks_into_messages, pattern))
    return False
