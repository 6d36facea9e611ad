"""The first rule that matches, and is not used up, answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mockserver.check.request import ChatRequest
from mockserver.choose.conditions import Condition
from mockserver.choose.index import TextIndex
from mockserver.documents.differences import JsonPath
from mockserver.script.format import Reply, When
from mockserver.wire.exchange import Request

ReplyFunction = Callable[[Request], Any]

_WORTH_INDEXING = 12


@dataclass(frozen=True, eq=False)
class LoadedRule:
    label: str
    path: JsonPath
    when: When | None
    conditions: list[Condition]
    replies: list[Reply | ReplyFunction]
    ordered: bool


class RuleBook:
    def __init__(self, rules: list[LoadedRule]) -> None:
        self.rules = rules
        self._index = TextIndex([rule.when for rule in rules]) if len(rules) > _WORTH_INDEXING else None

    def choose(
        self, chat: ChatRequest, request: Request, given: Mapping[LoadedRule, int]
    ) -> LoadedRule | None:
        """`given` counts the ordered replies that each rule has spent."""
        rules = self.rules
        for rule in map(rules.__getitem__, self._index.candidates(chat.user_text)) if self._index else rules:
            if rule.ordered and given.get(rule, 0) >= len(rule.replies):
                continue
            for _, expected, subject, holds in rule.conditions:
                if not holds(expected, subject(chat, request)):
                    break
            else:
                return rule
        return None
