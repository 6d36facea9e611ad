"""The conditions of `when`: what each looks at, and how it compares."""

import operator
import re
from collections.abc import Callable
from itertools import takewhile
from typing import Any, NamedTuple

from mockserver.check.request import ChatRequest
from mockserver.documents.differences import differences
from mockserver.script.format import When
from mockserver.wire.exchange import Request


class Condition(NamedTuple):
    name: str
    expected: Any
    subject: Callable[[ChatRequest, Request], Any]
    holds: Callable[[Any, Any], bool]  # of the expected value and the subject


def as_list(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def _user(chat: ChatRequest, _: Request) -> str | None:
    return chat.user_text


def _system(chat: ChatRequest, _: Request) -> str | None:
    texts = [message.text for message in chat.messages if message.role in ("system", "developer")]
    return "\n".join(texts) if texts else None


def _tool_results(chat: ChatRequest, _: Request) -> str | None:
    results = list(takewhile(lambda message: message.role in ("tool", "function"), reversed(chat.messages)))
    return "\n".join(message.text for message in reversed(results)) if results else None


def _contains(needles: list[str], text: str | None) -> bool:
    return text is not None and all(map(text.__contains__, needles))


def _found(pattern: re.Pattern[str], text: str | None) -> bool:
    return text is not None and pattern.search(text) is not None


def _offered(wanted: bool | str | list[str], names: list[str]) -> bool:
    if isinstance(wanted, bool) or wanted == []:
        return bool(wanted) == bool(names)
    return set(as_list(wanted)) <= set(names)


def _subset(expected: Any, actual: Any) -> bool:
    return next(differences(expected, actual, subset=True), None) is None


# Cheap conditions come first, because a rule is dropped at its first failure.
_CONDITIONS: dict[str, tuple[Callable[[ChatRequest, Request], Any], Callable[[Any, Any], bool]]] = {
    "model": (lambda chat, _: chat.model, operator.eq),
    "stream": (lambda chat, _: bool(chat.stream), operator.eq),
    "last_role": (lambda chat, _: chat.messages[-1].role if chat.messages else None, operator.eq),
    "user": (_user, operator.eq),
    "user_contains": (_user, _contains),
    "user_regex": (_user, _found),
    "tool_result_contains": (_tool_results, _contains),
    "system": (_system, operator.eq),
    "system_contains": (_system, _contains),
    "system_regex": (_system, _found),
    "tools": (lambda chat, _: chat.tool_names, _offered),
    "turn": (lambda chat, _: 1 + sum(message.role == "assistant" for message in chat.messages), operator.eq),
    "headers": (lambda _, request: request.headers, _subset),
    "body": (lambda _, request: request.body, _subset),
}


def conditions_of(when: When | None) -> list[Condition]:
    return [
        Condition(name, _prepared(name, value), subject, holds)
        for name, (subject, holds) in _CONDITIONS.items()
        if (value := getattr(when, name, None)) is not None
    ]


def _prepared(name: str, value: Any) -> Any:
    if name.endswith("_regex"):
        return re.compile(value)
    if name.endswith("_contains"):
        return as_list(value)
    return {key.lower(): item for key, item in value.items()} if name == "headers" else value
