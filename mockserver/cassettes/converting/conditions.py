"""The few conditions that tell each recorded request from the others."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from mockserver.apis import Api
from mockserver.apis.reading import field_of
from mockserver.cassettes.interaction import Interaction
from mockserver.cassettes.replay.matching import BodyForm
from mockserver.core.prompt import Prompt
from mockserver.core.transcript import STORED
from mockserver.script.matching import CONDITIONS

_ALWAYS = ("user", "last_role")
_WHERE_NEEDED = ("api", "turn", "stream", "model", "tool_result_contains", "system")
_ROLES = ("system", "developer", "user", "assistant", "tool", "function")

_Rules = Iterator[tuple["Question", dict[str, Any]]]


@dataclass
class Question:
    """One request, and each time that it was recorded."""

    api: Api
    prompt: Prompt
    recordings: list[Interaction] = field(default_factory=list)

    @property
    def key(self) -> object:
        """Requests that no condition tells apart have equal keys.

        The body alone is not enough: within a stored conversation, equal bodies may be different turns.
        """
        return BodyForm(self.api.made_up_keys).key(self.prompt.request.raw), *map(
            self.subject, _ALWAYS + _WHERE_NEEDED
        )

    def subject(self, condition: str) -> Any:
        """What the script's own matcher would compare with this condition."""
        subject, _ = CONDITIONS[condition]
        value = subject(self.prompt)
        return None if condition == "last_role" and value not in _ROLES else value


def distinguish(questions: list[Question], names: tuple[str, ...] = _ALWAYS + _WHERE_NEEDED) -> _Rules:
    """Each question with its `when`, ordered so that no rule takes a later one's request."""
    if not names:
        yield from _by_body(questions)
        return
    name, parts = names[0], dict[Any, list[Question]]()
    for question in questions:
        parts.setdefault(question.subject(name), []).append(question)
    for value in sorted(parts, key=lambda value: _looseness(name, value)):
        needed = value is not None and (len(parts) > 1 or name in _ALWAYS)
        for question, when in distinguish(parts[value], names[1:]):
            yield question, ({name: value} if needed else {}) | when


def ids_in(when: dict[str, Any], api: Api) -> list[str]:
    """The stored replies, and the parts of them, that these conditions name."""
    turns = api.transcript(when.get("body"))
    ids = [turn.text if turn.role == STORED else field_of(turn.wire, "id", str) for turn in turns]
    return list(filter(None, ids))


def _looseness(name: str, value: Any) -> int:
    if value is None:
        return 1
    return -len(value) if name.endswith("_contains") else 0


def _by_body(questions: list[Question]) -> _Rules:
    """`body` matches a subset, so the larger of two patterns must come first."""
    bodies = [question.prompt.request.body for question in questions]
    shared = (
        {key for key, value in bodies[0].items() if all(_has(body, key, value) for body in bodies)}
        if bodies
        else set()
    )
    patterns = [
        {key: value for key, value in body.items() if key not in (*shared, *question.api.made_up_keys)}
        for question, body in zip(questions, bodies, strict=True)
    ]
    for question, pattern in sorted(zip(questions, patterns, strict=True), key=lambda pair: -_size(pair[1])):
        yield question, {"body": pattern} if pattern else {}


def _has(body: dict[str, Any], key: str, value: Any) -> bool:
    return key in body and body[key] == value


def _size(pattern: dict[str, Any]) -> int:
    return len(msgspec.json.encode(pattern))
