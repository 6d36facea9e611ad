"""Editing a response or its events. A stream repeats each item, and every copy is kept in step."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

from mockserver.apis import parsing
from mockserver.apis.openai.checks import shape
from mockserver.apis.openai.editing import UNCHECKED, OpenAIEditor
from mockserver.apis.openai.errors import ApiError
from mockserver.apis.openai.responses.checks import CONTEXT_EXCEEDED
from mockserver.apis.openai.responses.events import ItemWriter
from mockserver.apis.openai.responses.failures import failure_events
from mockserver.apis.openai.responses.items import CALL_TEXT, item_id, kind_of
from mockserver.apis.openai.responses.output import Output
from mockserver.apis.openai.responses.parse import options_of
from mockserver.apis.openai.responses.request import ResponsesRequest
from mockserver.apis.reading import as_text, field_of, objects_in
from mockserver.core.draft import Json
from mockserver.core.editing import EditableCall, Editor, spread
from mockserver.core.events import Event
from mockserver.core.exchange import Request
from mockserver.core.prompt import Options

ADDED, DONE = "response.output_item.added", "response.output_item.done"
FINAL = ("response.completed", "response.incomplete", "response.failed")

_TEXT = "response.output_text"
_CALL_EVENTS = {"arguments": "response.function_call_arguments", "input": "response.custom_tool_call_input"}
_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}


def index_of(chunk: object) -> int | None:
    return field_of(chunk, "output_index", int)


def stem_of(reply: Editor) -> str:
    """For the ids of new items. It is the same each time, and differs from response to response."""
    responses = [reply.body, *(chunk.get("response") for chunk in reply.chunks)]
    named = next(filter(None, (field_of(each, "id", str) for each in responses)), "")
    return sha256(named.encode()).hexdigest()[:42]


def insert(reply: Editor, before: Event, chunks: Iterable[Json]) -> None:
    place = next(place for place, event in enumerate(reply.events) if event is before)
    number = {"sequence_number": 0} if "sequence_number" in before.data else {}
    reply.events[place:place] = [Event(chunk | number, before.name and chunk["type"]) for chunk in chunks]
    renumber(reply)


def renumber(reply: Editor) -> None:
    for number, chunk in enumerate(each for each in reply.chunks if "sequence_number" in each):
        chunk["sequence_number"] = number


class ResponsesEditor(OpenAIEditor):
    @staticmethod
    def options_of(request: Request) -> Options | None:
        asked = parsing.decode(request.raw, ResponsesRequest, UNCHECKED, shape.WORDING)
        return options_of(asked) if isinstance(asked, ResponsesRequest) else None

    @property
    def is_healthy(self) -> bool:
        response = self._response
        failed = response.get("error") or any(chunk.get("type") == "error" for chunk in self.chunks)
        garbled = any(b"{" in event.framed() for event in self.events if not isinstance(event.data, dict))
        completed = response.get("status", "completed") == "completed"
        return completed and bool(self._items) and not failed and not garbled

    @property
    def text(self) -> str:
        last = list(self._items.values())[-1:]
        parts = objects_in(last[0], "content") if last and kind_of(last[0]) == "message" else []
        return (field_of(parts[-1], "text", str) if parts else "") or ""

    @property
    def calls(self) -> list[EditableCall]:
        items = [self._items[index] for index in self._places_of(CALL_TEXT)]
        return [
            EditableCall(as_text(each.get("name")), as_text(each.get(CALL_TEXT[kind_of(each)])))
            for each in items
        ]

    def is_strict(self, tool: str) -> bool:
        """OpenAI makes a function strict unless the request, or the reply's copy of it, says otherwise."""
        tools = [each for holder in (self._response, self.asked) for each in objects_in(holder, "tools")]
        tools += [inner for each in tools for inner in objects_in(each, "tools")]
        functions = [each for each in tools if each.get("name") == tool and each.get("type") == "function"]
        return bool(functions) and all(each.get("strict") is not False for each in functions)

    @property
    def truncates(self) -> bool:
        return self.asked.get("truncation") == "auto"

    def set_text(self, text: str) -> None:
        index, item = list(self._items.items())[-1]
        part = len(objects_in(item, "content")) - 1
        chunks = [each for each in self._chunks_of(index) if each.get("content_index", part) == part]
        holders: list[object] = [
            each for copy in self._copies(index) for each in objects_in(copy, "content")[-1:]
        ]
        holders += [each.get("part") for each in chunks if each.get("type") == "response.content_part.done"]
        for holder in (each for each in holders if isinstance(each, dict)):
            # These point into the text that was there.
            holder |= {key: [] for key in ("annotations", "logprobs") if holder.get(key)} | {"text": text}
        self._drop(each for each in chunks if each.get("type") == f"{_TEXT}.annotation.added")
        self._stream(chunks, _TEXT, "text", text)

    def set_calls(self, calls: Sequence[EditableCall]) -> None:
        places = self._places_of(CALL_TEXT)
        for call, index in zip(calls, places, strict=False):
            key, chunks = CALL_TEXT[kind_of(self._items[index])], self._chunks_of(index)
            for copy in self._copies(index):
                copy[key] = call.arguments
            for holder in [*chunks, *(each.get("item") for each in chunks), *self._copies(index)]:
                if isinstance(holder, dict) and "name" in holder:
                    holder["name"] = call.name
                if isinstance(holder, dict) and key in holder and holder.get("status") == "in_progress":
                    holder[key] = holder[key] and call.arguments
            self._stream(chunks, _CALL_EVENTS[key], key, call.arguments)
        if places[len(calls) :]:
            self._remove([index for index in self._items if index >= places[len(calls)]])

    def say_only(self, text: str | None, refusal: str | None = None) -> None:
        old = [self._items[index] for index in self._places_of(["message"])]
        item: Json = {
            "id": item_id("message", stem_of(self), 999_998),
            "type": "message",
            "status": "completed",
        }
        item = (old[-1] if old else item) | {"role": "assistant"}
        said = {"type": "output_text", "annotations": [], "logprobs": [], "text": text or ""}
        item["content"] = [{"type": "refusal", "refusal": refusal} if refusal else said]
        self._remove(self._places_of(["message", *CALL_TEXT]))
        if self._final:
            index = max(self._items, default=-1) + 1
            insert(self, self._final, ItemWriter(None, False, None).events(Output(item), index))
        if isinstance(output := self._response.get("output"), list):
            output.append(item)
        self._say_again()

    def finish(self, reason: str | None = None) -> None:
        if reason is None:
            return
        for copy in self._copies(list(self._items)[-1]):
            copy["status"] = "incomplete"
        response = self._response
        response |= {"status": "incomplete", "incomplete_details": {"reason": _INCOMPLETE[reason]}}
        if "completed_at" in response:
            response["completed_at"] = None
        if final := self._final:
            final.data["type"] = "response.incomplete"
            final.name = final.name and "response.incomplete"

    def cut(self, inside: bool = True) -> None:
        own = self._chunks_of(list(self._items)[-1])
        kept = {id(each) for each in own if not (inside and as_text(each.get("type")).endswith(".done"))}
        places = [place for place, event in enumerate(self.events) if id(event.data) in kept]
        del self.events[1 + max(places, default=0) :]
        self._drop(each for each in self.chunks if each.get("type") in FINAL)

    def fail(self) -> None:
        begun: Json = next((each["response"] for each in self.chunks if field_of(each, "response", dict)), {})
        chunks = failure_events(begun, self.error(500), self.chunks)
        named = not self.events or any(event.name for event in self.events)
        number = {"sequence_number": 0} if any("sequence_number" in each for each in self.chunks) else {}
        self.events += [Event(chunk | number, chunk["type"] if named else "") for chunk in chunks]
        renumber(self)

    def too_long(self) -> ApiError:
        return ApiError(
            400, CONTEXT_EXCEEDED.message, param=CONTEXT_EXCEEDED.param, code=CONTEXT_EXCEEDED.code
        )

    @property
    def _final(self) -> Event | None:
        finals = (event for event in self.events if field_of(event.data, "type", str) in FINAL)
        return next(finals, None)

    @property
    def _response(self) -> Json:
        """The finished response. It is empty for a stream that has no final event."""
        final = self._final
        return self.body or (field_of(final.data, "response", dict) if final else None) or {"status": None}

    @property
    def _items(self) -> dict[int, Json]:
        """The finished items, by their place. Some hosts leave them out of the final event."""
        output = field_of(self._response, "output", list) or ()
        items = dict(enumerate(output))
        items |= {index_of(each) or 0: each.get("item") for each in self.chunks if each.get("type") == DONE}
        return {index: items[index] for index in sorted(items) if isinstance(items[index], dict)}

    def _places_of(self, kinds: Iterable[str]) -> list[int]:
        return [index for index, item in self._items.items() if kind_of(item) in kinds]

    def _chunks_of(self, index: int) -> list[Json]:
        """Hand-written mocks often leave the index out of a stream that has one item."""
        return [
            each
            for each in self.chunks
            if index_of(each) == index or ("delta" in each and index_of(each) is None)
        ]

    def _copies(self, index: int) -> list[Json]:
        """The item, wherever it stands finished."""
        done = [each.get("item") for each in self._chunks_of(index) if each.get("type") == DONE]
        output = field_of(self._response, "output", list) or []
        return [each for each in (*done, *output[index : index + 1]) if isinstance(each, dict)]

    def _stream(self, chunks: list[Json], events: str, key: str, text: str) -> None:
        """Put a text in the deltas of these events, and in the one that closes them."""
        deltas = [each for each in chunks if each.get("type") == f"{events}.delta"]
        self._drop(spread(text, [(each, "delta") for each in deltas if isinstance(each.get("delta"), str)]))
        for chunk in chunks:
            if chunk.get("type") == f"{events}.done":
                chunk[key] = text
        self._say_again()

    def _say_again(self) -> None:
        """Some hosts, and mocks made from the SDK's objects, also give all the text as `output_text`."""
        if isinstance(self._response.get("output_text"), str):
            parts = [part for item in self._items.values() for part in objects_in(item, "content")]
            texts = [as_text(part.get("text")) for part in parts if part.get("type") == "output_text"]
            self._response["output_text"] = "".join(texts)

    def _remove(self, places: list[int]) -> None:
        self._drop(chunk for index in places for chunk in self._chunks_of(index))
        for chunk in self.chunks:
            if (index := index_of(chunk)) is not None:
                chunk["output_index"] = index - sum(place < index for place in places)
        if isinstance(output := self._response.get("output"), list):
            output[:] = [item for index, item in enumerate(output) if index not in places]

    def _drop(self, chunks: Iterable[Json]) -> None:
        if gone := set(map(id, chunks)):
            self.events[:] = [event for event in self.events if id(event.data) not in gone]
            renumber(self)
