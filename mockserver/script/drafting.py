"""A scripted reply as a draft, shaped by the request's count of choices, stops, token limit and tools."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
from msgspec import UNSET

from mockserver import limits
from mockserver.core import templates, tokens
from mockserver.core.cutting import first_characters, split
from mockserver.core.draft import Draft, DraftCall, DraftChoice, DraftText, Json, Pieces, TextKind
from mockserver.core.errors import BadReply
from mockserver.core.prompt import Options
from mockserver.core.reply import Choice, Reply, ToolCall
from mockserver.script.structured import json_text, structured_choice

_PARALLEL_PIECE_SIZE = 5


class Drafter:
    def __init__(self, reply: Reply, options: Options, piece_size: int | None) -> None:
        self._reply = reply
        self._options = options
        self._piece_size = piece_size
        self._copies = options.n if reply.choices is None else 1
        self._characters = self._pieces_made = 0
        self._tokens = self._reasoning_tokens = 0
        self._fresh_ids: list[str] = []

    def draft(self) -> Draft:
        """Raises BadReply."""
        reply = self._reply
        if reply.choices is None:
            first = self._choice(reply)
            choices = [first, *(self._copy(first) for _ in range(self._copies - 1))]
        else:
            choices = [self._choice(Choice(content=c) if isinstance(c, str) else c) for c in reply.choices]
        usage = reply.token_counts(self._tokens * self._copies, self._reasoning_tokens * self._copies)
        return Draft(choices, usage, fresh_ids=len(self._fresh_ids))

    def _choice(self, choice: Choice) -> DraftChoice:
        if choice.output is not UNSET:
            choice = structured_choice(choice, self._options)
        scripted = self._reply.finish_reason if choice.finish_reason is UNSET else choice.finish_reason
        content = self._content(choice)
        text = "".join(content or ()) if scripted is UNSET else ""
        stop = min(
            (each for each in self._options.stop if each and each in text), key=text.index, default=None
        )
        if content and stop:
            content = first_characters(content, text.index(stop))
        budget = _Budget(self._options.token_limit if scripted is UNSET else None)
        reasoning = budget.spend(self._pieces(choice.reasoning))
        self._reasoning_tokens += budget.spent
        content = budget.spend(content)
        refusal = budget.spend(self._pieces(choice.refusal))
        calls = list(self._calls(choice.tool_calls, budget)) if stop is None else []
        if budget.exhausted and not calls and content is None and refusal is None:
            content = []
        self._tokens += budget.spent
        finish = self._finish_reason(calls, budget) if scripted is UNSET else scripted
        texts: dict[TextKind, Pieces | None] = {
            "reasoning": reasoning,
            "content": content,
            "refusal": refusal,
        }
        parts = [DraftText(kind, pieces) for kind, pieces in texts.items() if pieces is not None]
        return DraftChoice(
            [*parts, *calls], finish, scripted is not UNSET, None if budget.exhausted else stop
        )

    def _copy(self, choice: DraftChoice) -> DraftChoice:
        parts = [
            replace(part, id=self._fresh_id())
            if isinstance(part, DraftCall) and part.id in self._fresh_ids
            else part
            for part in choice.parts
        ]
        return replace(choice, parts=parts)

    def _content(self, choice: Choice) -> Pieces | None:
        if choice.json is not UNSET:
            return self._pieces(json_text(choice.json, self._options.output_schema))
        if not isinstance(choice.content, msgspec.UnsetType):
            return self._pieces(choice.content)
        if choice.pieces is not None:
            return self._pieces(choice.pieces)
        return None if choice.tool_calls or choice.refusal is not None else []

    def _calls(self, calls: list[ToolCall], budget: "_Budget") -> Iterator[DraftCall]:
        parallel = len(calls) > 1
        custom_tools = {tool.name for tool in self._options.tools if tool.custom}
        for call in calls:
            if not budget.spend(["call"]):  # the name counts as one token
                return
            resolved = call.resolve or self._reply.resolve
            name = self._options.resolve(call.name) if resolved else call.name
            text = _arguments_text(call.arguments, parallel) if call.pieces is None else call.pieces
            arguments = budget.spend(self._pieces(text, _PARALLEL_PIECE_SIZE if parallel else None))
            call_id = self._fresh_id() if call.id is None else call.id
            yield DraftCall(call_id, name, arguments or [], name in custom_tools)

    def _fresh_id(self) -> str:
        self._fresh_ids.append(templates.call_id(len(self._fresh_ids)))
        return self._fresh_ids[-1]

    def _finish_reason(self, calls: list[DraftCall], budget: "_Budget") -> str:
        if budget.exhausted:
            return "length"
        return self._options.finish_after_calls if calls else "stop"

    def _pieces(self, text: str | Pieces | None, usual_size: int | None = None) -> Pieces | None:
        if text is None:
            return None
        self._count(characters=len(text) if isinstance(text, str) else sum(map(len, text)))
        pieces = split(text, self._piece_size or usual_size) if isinstance(text, str) else text
        each_is_sent = self._options.stream or self._options.top_logprobs is not None
        self._count(pieces=len(pieces) + 1 if each_is_sent else 1)
        return pieces

    def _count(self, characters: int = 0, pieces: int = 0) -> None:
        """Every copy is counted with the first, so that too much is refused before it is built."""
        self._characters += characters * self._copies
        self._pieces_made += pieces * self._copies
        if self._characters > limits.REPLY_BYTES or self._pieces_made > limits.REPLY_EVENTS:
            size_limit = f"{limits.REPLY_BYTES // limits.MB} MB or {limits.REPLY_EVENTS:,} pieces"
            raise BadReply(f"is past the mock's limit of {size_limit}, over all its choices.")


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
            pieces = first_characters(pieces, sum(map(len, counted)))
        self.spent += len(counted)
        return pieces


def _arguments_text(arguments: str | Json | None, spaced: bool) -> str:
    if isinstance(arguments, str):
        return arguments
    compact = msgspec.json.encode(arguments or {})
    return (msgspec.json.format(compact, indent=0) if spaced else compact).decode()
