"""Editing a message or its events. A block that changes is written afresh, and the rest is left alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import msgspec

from mockserver.apis import parsing
from mockserver.apis.anthropic import errors
from mockserver.apis.anthropic.blocks import STOP, block_of, events_of, part_of, whole_pairs
from mockserver.apis.anthropic.decode import STOP_REASONS, MessageDecoder
from mockserver.apis.anthropic.encode import ending_for
from mockserver.apis.anthropic.parse import options_of
from mockserver.apis.anthropic.refusals import WORDING, CheckName
from mockserver.apis.anthropic.request import MessagesRequest
from mockserver.apis.reading import field_of, objects_in
from mockserver.core.cutting import first_characters, split
from mockserver.core.draft import DraftCall, DraftText, Json, Part
from mockserver.core.editing import EditableCall, Editor
from mockserver.core.events import Event
from mockserver.core.exchange import Request
from mockserver.core.prompt import Options
from mockserver.core.refusals import Policy
from mockserver.core.reply import Error

_UNCHECKED = Policy("anthropic", frozenset(get_args(CheckName)))
_CLOSING = ("message_delta", "message_stop")


def parts_in(reply: Editor) -> list[Part]:
    """One for each block."""
    if reply.body is not None:
        return list(map(part_of, objects_in(reply.body, "content")))
    decoder = MessageDecoder(streamed=True)
    decoder.read(b"".join(each.framed() for each in reply.events))
    return decoder.parts


def splice(reply: Editor, start: int, stop: int, parts: Sequence[Part]) -> None:
    """Put these parts in the place of the blocks from `start` up to `stop`."""
    if reply.body is not None:
        blocks = objects_in(reply.body, "content")
        reply.body["content"] = [*blocks[:start], *map(block_of, parts), *blocks[stop:]]
        return
    before: list[Event] = []
    after: list[Event] = []
    for each in reply.events:
        index = field_of(each.data, "index", int)
        if index is not None and start <= index < stop:
            continue
        is_later = _type_of(each) in _CLOSING if index is None else index >= stop
        if index is not None and is_later:
            each.data["index"] += len(parts) - (stop - start)
        (after if after or is_later else before).append(each)
    reply.events[:] = [
        *before,
        *(e for at, part in enumerate(parts, start) for e in events_of(part, at)),
        *after,
    ]


def text_of(part: Part) -> str:
    return "".join(part.pieces) if isinstance(part, DraftText) and part.kind == "content" else ""


def _type_of(each: Event) -> str | None:
    return field_of(each.data, "type", str)


class MessageEditor(Editor):
    @staticmethod
    def options_of(request: Request) -> Options | None:
        asked = parsing.decode(request.raw, MessagesRequest, _UNCHECKED, WORDING)
        return options_of(asked) if isinstance(asked, MessagesRequest) and asked.model else None

    @property
    def is_healthy(self) -> bool:
        failed = any(chunk.get("error") for chunk in [self.body or {}, *self.chunks])
        garbled = any(b"{" in each.framed() for each in self.events if not isinstance(each.data, dict))
        finished = self._ending.get("stop_reason") in ("end_turn", "tool_use", "stop_sequence")
        return finished and not failed and not garbled and bool(parts_in(self))

    @property
    def text(self) -> str:
        return "".join(map(text_of, parts_in(self)[-1:]))

    @property
    def calls(self) -> list[EditableCall]:
        return [EditableCall(call.name, "".join(call.arguments)) for call in self._calls.values()]

    def is_strict(self, tool: str) -> bool:
        return any(each.strict for each in self.options.tools if each.name == tool)

    def streams_eagerly(self, tool: str) -> bool:
        """Anthropic holds each of a call's values back until it is whole, unless the tool asks otherwise."""
        tools = (each for each in objects_in(self.asked, "tools") if each.get("name") == tool)
        return self.body is None and any(each.get("eager_input_streaming") for each in tools)

    @property
    def may_invent_tools(self) -> bool:
        return self.options.tool_choice == "auto" and not any(tool.strict for tool in self.options.tools)

    def set_text(self, text: str) -> None:
        *earlier, last = parts_in(self)
        kept = isinstance(last, DraftText) and text_of(last).startswith(text) and last.pieces
        pieces = first_characters(kept, len(text)) if kept else split(text, None)
        splice(self, len(earlier), len(earlier) + 1, [DraftText("content", pieces)])

    def set_calls(self, calls: Sequence[EditableCall]) -> None:
        places = list(self._calls.items())
        for (index, old), new in zip(places, calls, strict=False):
            if (old.name, "".join(old.arguments)) != new:
                splice(self, index, index + 1, [DraftCall(old.id, new.name, split(new.arguments, None))])
        if dropped := places[len(calls) :]:
            splice(self, dropped[0][0], len(parts_in(self)), [])

    def say_only(self, text: str | None, refusal: str | None = None) -> None:
        said = refusal or text
        splice(self, 0, len(parts_in(self)), [DraftText("content", split(said, None))] if said else [])
        self.stop("refusal" if refusal else "end_turn")

    def finish(self, reason: str | None = None) -> None:
        if reason is None:
            return
        *earlier, last = parts_in(self)
        if isinstance(last, DraftCall):  # Its block is never closed.
            text = "".join(last.arguments)
            sent = last.arguments if self.streams_eagerly(last.name) else [whole_pairs(text)[0]]
            splice(self, len(earlier), len(earlier) + 1, [replace(last, arguments=sent, unfinished=True)])
        self.stop(STOP_REASONS[reason])

    def stop(self, reason: str) -> None:
        ending = self._ending
        ending |= {key: value for key, value in ending_for(reason).items() if value or key in ending}

    def cut(self, inside: bool = True) -> None:
        said = (
            place for place, each in enumerate(self.events) if field_of(each.data, "index", int) is not None
        )
        last = max(said, default=0)
        del self.events[last + (not (inside and _type_of(self.events[last]) == STOP)) :]

    def fail(self) -> None:
        self.events.append(Event(errors.worded(Error(529), ""), "error"))

    def error_body(self, status: int) -> bytes:
        return msgspec.json.encode(
            errors.worded(Error(status, errors.too_long() if status == 400 else None), "")
        )

    @property
    def _calls(self) -> dict[int, DraftCall]:
        return {index: part for index, part in enumerate(parts_in(self)) if isinstance(part, DraftCall)}

    @property
    def _ending(self) -> Json:
        """The object that holds the stop reason."""
        deltas = (
            field_of(each, "delta", dict) for each in self.chunks if each.get("type") == "message_delta"
        )
        return self.body or next(filter(None, deltas), {})
