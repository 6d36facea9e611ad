"""The events that stream one output item. They get their sequence numbers later."""

from collections.abc import Iterator

from mockserver.apis.openai.ids import NOISE
from mockserver.apis.openai.logprobs import logprobs_of
from mockserver.apis.openai.responses.items import kind_of
from mockserver.apis.openai.responses.output import Output
from mockserver.apis.reading import as_text, field_of
from mockserver.core.cutting import split
from mockserver.core.draft import Json, Pieces

# For each kind of item: the key whose text is streamed, and the name of those events.
_STREAMED = {
    "function_call": ("arguments", "function_call_arguments"),
    "custom_tool_call": ("input", "custom_tool_call_input"),
    "code_interpreter_call": ("code", "code_interpreter_call_code"),
    "mcp_call": ("arguments", "mcp_call_arguments"),
}
# What a hosted tool reports between `in_progress` and `completed`.
_PHASES = {
    "web_search_call": ["searching"],
    "file_search_call": ["searching"],
    "code_interpreter_call": ["interpreting"],
    "image_generation_call": ["generating"],
    "mcp_call": [],
    "mcp_list_tools": [],
}
# For each kind of part: the key of its text, and the name of those events.
_PARTS = {
    "output_text": ("text", "output_text"),
    "refusal": ("refusal", "refusal"),
    "reasoning_text": ("text", "reasoning_text"),
    "summary_text": ("text", "reasoning_summary_text"),
}
# For each list of parts in an item: the name of its events, and of its index.
_PART_LISTS = {
    "summary": ("reasoning_summary_part", "summary_index"),
    "content": ("content_part", "content_index"),
}


class ItemWriter:
    def __init__(self, piece_size: int | None, obfuscate: bool, top_logprobs: int | None) -> None:
        self._piece_size = piece_size
        self._obfuscate = obfuscate
        self._top_logprobs = top_logprobs

    def events(self, output: Output, index: int) -> Iterator[Json]:
        item = output.item
        kind, place = kind_of(item), {"item_id": item.get("id"), "output_index": index}
        has_parts = kind in ("message", "reasoning")
        lists = [key for key in _PART_LISTS if has_parts and isinstance(item.get(key), list)]
        streamed = _STREAMED.get(kind)
        opened: Json = item | {key: [] for key in lists} | ({streamed[0]: ""} if streamed else {})
        opened |= {"status": "in_progress"} if "status" in item else {}
        yield _event("output_item.added", item=opened, output_index=index)
        if kind in _PHASES:
            yield _event(f"{kind}.in_progress", **place)
        if streamed:
            yield from self._text(output, item, *streamed, place)
        if kind in _PHASES:
            last = "failed" if kind.startswith("mcp") and item.get("error") else "completed"
            yield from (_event(f"{kind}.{phase}", **place) for phase in (*_PHASES[kind], last))
        for key in lists:
            name, index_key = _PART_LISTS[key]
            for position, part in enumerate(item[key]):
                yield from self._part(output, part, name, place | {index_key: position})
        yield _event("output_item.done", item=item, output_index=index)

    def _part(self, output: Output, part: Json, name: str, place: Json) -> Iterator[Json]:
        known = _PARTS.get(field_of(part, "type", str) or "")
        if known is None:
            yield _event(f"{name}.added", part=part, **place)
        else:
            emptied: Json = {key: [] for key in ("annotations", "logprobs") if key in part}
            yield _event(f"{name}.added", part=part | emptied | {known[0]: ""}, **place)
            yield from self._text(output, part, *known, place)
        yield _event(f"{name}.done", part=part, **place)

    def _text(self, output: Output, holder: Json, key: str, name: str, place: Json) -> Iterator[Json]:
        text = as_text(holder.get(key))
        pieces = output.pieces[text] if text in output.pieces else split(text, self._piece_size)
        for piece in pieces:
            delta = _event(f"{name}.delta", delta=piece, **place, **self._logprobs(name, [piece]))
            if self._obfuscate and name != "refusal":
                delta["obfuscation"] = NOISE[: -len(piece) % 16].decode()
            yield delta
        for position, annotation in enumerate(field_of(holder, "annotations", list) or ()):
            yield _event(
                f"{name}.annotation.added", annotation=annotation, annotation_index=position, **place
            )
        yield _event(f"{name}.done", **{key: text}, **place, **self._logprobs(name, pieces))

    def _logprobs(self, name: str, pieces: Pieces) -> Json:
        if name != "output_text":
            return {}
        return {"logprobs": [] if self._top_logprobs is None else logprobs_of(pieces, self._top_logprobs)}


def _event(event_name: str, /, **fields: object) -> Json:
    return {"type": f"response.{event_name}", **fields}
