"""Editing a completion or its chunks. The text and the calls are those of the first choice."""

from collections.abc import Iterator, Sequence

from mockserver.apis.openai.chat.parse import parse
from mockserver.apis.openai.editing import UNCHECKED, OpenAIEditor
from mockserver.apis.openai.errors import ApiError, scripted_error
from mockserver.apis.reading import field_of, objects_in
from mockserver.core.draft import Json
from mockserver.core.editing import EditableCall, Slot, spread, text_in
from mockserver.core.events import Event
from mockserver.core.exchange import Request
from mockserver.core.prompt import Options, Prompt
from mockserver.core.reply import Error

_WHOLE = ("stop", "tool_calls", "function_call")
_SAYING = ("content", "refusal", "tool_calls", "function_call", "reasoning", "reasoning_content")


def said_in(whole: object) -> Iterator[tuple[Json, Json]]:
    """Each choice of a completion or a chunk, with its message or its delta."""
    for choice in objects_in(whole, "choices"):
        said = choice.get("delta", choice.get("message"))
        if isinstance(said, dict):
            yield choice, said


class ChatEditor(OpenAIEditor):
    @staticmethod
    def options_of(request: Request) -> Options | None:
        prompt = parse(request, UNCHECKED)
        return prompt.options if isinstance(prompt, Prompt) else None

    @property
    def is_healthy(self) -> bool:
        """Hand-written mocks often leave the finish reason out, and mean no failure by it."""
        if not self._said or any(whole.get("error") for whole in self._wholes):
            return False
        reasons = [choice["finish_reason"] for choice in self._choices if choice.get("finish_reason")]
        ended = self.body is not None or any(b"[DONE]" in each for each in self._other_events)
        garbled = any(b"{" in each for each in self._other_events)
        return bool(reasons or ended) and not garbled and all(reason in _WHOLE for reason in reasons)

    @property
    def text(self) -> str:
        return text_in(self._text_slots)

    @property
    def calls(self) -> list[EditableCall]:
        return [
            EditableCall(_function(each[0])["name"], text_in(_argument_slots(each)))
            for each in self._fragments
        ]

    def is_strict(self, tool: str) -> bool:
        return any(each.strict for each in self.options.tools if each.name == tool)

    def set_text(self, text: str) -> None:
        spoke = self._speaking
        spread(text, self._text_slots)
        for said in self._said:
            if said.get("annotations"):  # They point into the text that was there.
                said["annotations"] = []
        self._drop_emptied(spoke)

    def set_calls(self, calls: Sequence[EditableCall]) -> None:
        spoke, fragments, dropped = self._speaking, self._fragments, list[Json]()
        for call, own in zip(calls, fragments, strict=False):
            for function in map(_function, own):
                if function.get("name"):
                    function["name"] = call.name
            emptied = set(map(id, spread(call.arguments, _argument_slots(own))))
            dropped += [each for each in own[1:] if id(_function(each)) in emptied]
        gone = {id(each) for own in (dropped, *fragments[len(calls) :]) for each in own}
        for said in self._said:
            if kept := [each for each in objects_in(said, "tool_calls") if id(each) not in gone]:
                said["tool_calls"] = kept
            elif said.get("tool_calls"):
                del said["tool_calls"]
            if id(said.get("function_call")) in gone:
                del said["function_call"]
        self._drop_emptied(spoke)

    def say_only(self, text: str | None, refusal: str | None = None) -> None:
        self.set_calls([])
        self.set_text("")
        for said in self._said:
            said |= {key: None for key in ("content", "refusal") if said.get(key) is not None}
        self._said[0] |= {"content": text} | ({"refusal": refusal} if refusal else {})
        for choice in self._choices:
            if choice.get("finish_reason"):
                choice["finish_reason"] = "stop"

    def finish(self, reason: str | None = None) -> None:
        own = [choice for choice in self._choices if not choice.get("index")]
        usual = "tool_calls" if self._fragments else "stop"
        for choice in [each for each in own if each.get("finish_reason")] or own[-1:]:
            choice["finish_reason"] = reason or choice.get("finish_reason") or usual
            if reason and choice.get("native_finish_reason"):
                choice["native_finish_reason"] = reason

    def cut(self, inside: bool = True) -> None:
        places = [place for place, event in enumerate(self.events) if _speaks(event.data)]
        del self.events[1 + max(places, default=0) :]
        for choice in self._choices:
            choice |= {key: None for key in ("finish_reason", "native_finish_reason") if choice.get(key)}

    def fail(self) -> None:
        error = self.error(500).to_json(self.dialect)
        self.events.append(Event(error if "error" in error else {"error": error}, self.dialect.error_event))

    def too_long(self) -> ApiError:
        return scripted_error(Error(400, code="context_length_exceeded"), self.dialect, self.options.model)

    def drop_usage(self) -> None:
        self.events[:] = [
            event
            for event in self.events
            if not field_of(event.data, "usage", dict) or objects_in(event.data, "choices")
        ]
        for chunk in self.chunks[1:]:
            if chunk.get("usage") and not _speaks(chunk):
                chunk["usage"] = None

    @property
    def _wholes(self) -> list[Json]:
        return self.chunks if self.body is None else [self.body]

    @property
    def _other_events(self) -> list[bytes]:
        return [event.framed() for event in self.events if not isinstance(event.data, dict)]

    @property
    def _choices(self) -> list[Json]:
        return [choice for whole in self._wholes for choice in objects_in(whole, "choices")]

    @property
    def _said(self) -> list[Json]:
        return [said for whole in self._wholes for choice, said in said_in(whole) if not choice.get("index")]

    @property
    def _speaking(self) -> list[Event]:
        return [event for event in self.events if _speaks(event.data)]

    @property
    def _text_slots(self) -> list[Slot]:
        """Mistral sends its text as parts when it reasons."""
        slots: list[Slot] = []
        for said in self._said:
            slots += [(said, "content"), *((part, "text") for part in objects_in(said, "content"))]
        return [(holder, key) for holder, key in slots if isinstance(holder.get(key), str)]

    @property
    def _fragments(self) -> list[list[Json]]:
        """The fragments of each call. Some hosts give all the same index, or none, or repeat the name."""
        calls: list[list[Json]] = []
        open_calls: dict[int | None, list[Json]] = {}
        for said in self._said:
            legacy = field_of(said, "function_call", dict)
            for fragment in [legacy] if legacy else objects_in(said, "tool_calls"):
                index = 0 if legacy else field_of(fragment, "index", int)
                call, call_id = open_calls.get(index), fragment.get("id")
                continues = call and (call_id == call[0].get("id") if call_id else index is not None)
                if field_of(_function(fragment), "name", str) and not (continues and self.body is None):
                    calls.append([fragment])
                    open_calls[index] = calls[-1]
                elif call:
                    call.append(fragment)
        return calls

    def _drop_emptied(self, spoke: list[Event]) -> None:
        """Drop the chunks that have nothing left to say, but not the first or one that ends the reply."""
        emptied = {id(event) for event in spoke if not _speaks(event.data) and not _ends(event.data)}
        emptied -= {id(next((event for event in self.events if any(said_in(event.data))), None))}
        self.events[:] = [event for event in self.events if id(event) not in emptied]


def _function(fragment: Json) -> Json:
    """A legacy `function_call` is the function itself."""
    return field_of(fragment, "function", dict) or field_of(fragment, "custom", dict) or fragment


def _argument_slots(fragments: list[Json]) -> list[Slot]:
    slots = [(_function(each), key) for each in fragments for key in ("arguments", "input")]
    return [(holder, key) for holder, key in slots if isinstance(holder.get(key), str)]


def _speaks(chunk: object) -> bool:
    return any(_has_words(said.get(key)) for _, said in said_in(chunk) for key in _SAYING)


def _has_words(value: object) -> bool:
    if isinstance(value, list):
        return any(field_of(part, "text", str) != "" for part in value)
    return bool(value)


def _ends(chunk: Json) -> bool:
    return any(choice.get("finish_reason") for choice in objects_in(chunk, "choices"))
