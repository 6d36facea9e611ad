"""What the model says once the request has had its way: `n`, `stop`, the token limit, the finish reason.

Every text is held as its streamed pieces. The plain form joins them, so the two forms cannot disagree.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import UNSET

from mockserver import limits, tokens
from mockserver.model.models import model_named
from mockserver.render import slots
from mockserver.render.errors import UnfitReply
from mockserver.render.structured import json_text
from mockserver.render.tool_names import resolve_name
from mockserver.render.wishes import Wishes
from mockserver.script.format import Choice, Reply, ToolCall

Pieces = list[str]

_PARALLEL_PIECE_SIZE = 5


@dataclass
class DraftCall:
    id: str
    name: str
    arguments: Pieces
    custom: bool


@dataclass
class Draft:
    """One choice."""

    reasoning: Pieces | None
    content: Pieces | None
    refusal: Pieces | None
    calls: list[DraftCall]
    finish_reason: str | None
    tokens: int
    reasoning_tokens: int


class Drafter:
    def __init__(self, reply: Reply, wishes: Wishes, piece_size: int | None) -> None:
        self._reply = reply
        self._wishes = wishes
        self._piece_size = piece_size
        self._characters = self._pieces_made = 0
        self.call_ids = 0

    def drafts(self) -> list[Draft]:
        reply = self._reply
        choices = [reply] * self._wishes.n if reply.choices is None else reply.choices
        return [self._draft(Choice(content=each) if isinstance(each, str) else each) for each in choices]

    def _draft(self, choice: Choice) -> Draft:
        scripted = self._reply.finish_reason if choice.finish_reason is UNSET else choice.finish_reason
        content = self._content(choice)
        stopped = _stopped(content, self._wishes.stop) if scripted is UNSET and content else None
        budget = _Budget(self._wishes.token_limit if scripted is UNSET else None)
        reasoning = budget.spend(self._pieces(choice.reasoning))
        reasoning_tokens = budget.spent
        content = budget.spend(content if stopped is None else stopped)
        refusal = budget.spend(self._pieces(choice.refusal))
        calls = list(self._calls(choice.tool_calls, budget)) if stopped is None else []
        if budget.exhausted and not calls and content is None and refusal is None:
            content = []
        finish = self._finish_reason(calls, budget) if scripted is UNSET else scripted
        return Draft(reasoning, content, refusal, calls, finish, budget.spent, reasoning_tokens)

    def _content(self, choice: Choice) -> Pieces | None:
        if choice.json is not UNSET:
            return self._pieces(json_text(choice.json, self._wishes.schema))
        if not isinstance(choice.content, msgspec.UnsetType):
            return self._pieces(choice.content)
        if choice.pieces is not None:
            return self._pieces(choice.pieces)
        return None if choice.tool_calls or choice.refusal is not None else []

    def _calls(self, calls: list[ToolCall], budget: "_Budget") -> Iterator[DraftCall]:
        parallel = len(calls) > 1
        for call in calls:
            if not budget.spend(["call"]):  # the name counts as one token
                return
            name = (
                resolve_name(call.name, self._wishes.tools)
                if call.resolve or self._reply.resolve
                else call.name
            )
            text = _arguments_text(call.arguments, parallel) if call.pieces is None else call.pieces
            arguments = budget.spend(self._pieces(text, _PARALLEL_PIECE_SIZE if parallel else None))
            call_id = slots.call_id(self.call_ids) if call.id is None else call.id
            self.call_ids += call.id is None
            yield DraftCall(call_id, name, arguments or [], name in self._wishes.custom_tools)

    def _finish_reason(self, calls: list[DraftCall], budget: "_Budget") -> str:
        wishes = self._wishes
        if budget.exhausted:
            return "length"
        if not calls or (wishes.named_tool and not model_named(wishes.model).reasoning):
            return "stop"
        return "function_call" if wishes.legacy_functions else "tool_calls"

    def _pieces(self, text: str | Pieces | None, usual_size: int | None = None) -> Pieces | None:
        if text is None:
            return None
        if isinstance(text, str):
            size = self._piece_size or usual_size
            text = [text[at : at + size] for at in range(0, len(text), size)] if size else tokens.split(text)
        self._characters += sum(map(len, text))
        self._pieces_made += (
            len(text) + 1 if self._wishes.stream or self._wishes.top_logprobs is not None else 1
        )
        if self._characters > limits.REPLY_BYTES or self._pieces_made > limits.REPLY_EVENTS:
            size_limit = f"{limits.REPLY_BYTES // limits.MB} MB or {limits.REPLY_EVENTS:,} pieces"
            raise UnfitReply(f"is past the mock's limit of {size_limit}, over all its choices.")
        return text


class _Budget:
    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self.spent = 0
        self.exhausted = False

    def spend(self, pieces: Pieces | None) -> Pieces | None:
        """As much of the text as is left in the budget. Counting ignores how the text is cut into pieces."""
        if pieces is None:
            return None
        counted = tokens.split("".join(pieces))
        if self._limit is not None and self.spent + len(counted) > self._limit:
            self.exhausted = True
            counted = counted[: self._limit - self.spent]
            pieces = _first_characters(pieces, sum(map(len, counted)))
        self.spent += len(counted)
        return pieces


def _stopped(pieces: Pieces, stops: tuple[str, ...]) -> Pieces | None:
    """The text before the first stop sequence, or None if it holds none."""
    text = "".join(pieces)
    found = [text.index(stop) for stop in stops if stop and stop in text]
    return _first_characters(pieces, min(found)) if found else None


def _first_characters(pieces: Pieces, count: int) -> Pieces:
    starts = itertools.accumulate(map(len, pieces), initial=0)
    return [piece[: count - start] for piece, start in zip(pieces, starts, strict=False) if start < count]


def _arguments_text(arguments: str | dict[str, Any] | None, spaced: bool) -> str:
    if isinstance(arguments, str):
        return arguments
    compact = msgspec.json.encode(arguments or {})
    return (msgspec.json.format(compact, indent=0) if spaced else compact).decode()
