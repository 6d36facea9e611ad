"""A draft, or a script's own items, as output items."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from mockserver.apis.openai.hosts import Dialect
from mockserver.apis.openai.ids import NOISE
from mockserver.apis.openai.logprobs import logprobs_of
from mockserver.apis.openai.models import model_named
from mockserver.apis.openai.responses.echo import gpt_version
from mockserver.apis.openai.responses.items import CALL_TEXT, item_id, kind_of
from mockserver.apis.openai.responses.request import ResponsesRequest
from mockserver.apis.reading import as_text, field_of, objects_in
from mockserver.core import templates
from mockserver.core.cutting import split
from mockserver.core.draft import Draft, DraftCall, DraftChoice, DraftText, Json, Part, Pieces

ENCRYPTED = f"gAAAAAB{templates.ID}{NOISE.decode() * 4}=="


@dataclass
class Output:
    """An item, and the pieces in which its texts are streamed, where those are settled already."""

    item: Json
    pieces: dict[str, Pieces] = field(default_factory=dict)
    unfinished: bool = False  # its stream stops before the events that close it


def from_choice(
    choice: DraftChoice, asked: ResponsesRequest, dialect: Dialect, top_logprobs: int | None
) -> list[Output]:
    outputs = []
    for _, group in groupby(_usual_parts(choice, asked), _item_of):
        said = DraftChoice(list(group))
        first = said.parts[0]
        if first.source is not None:
            outputs.append(Output(first.source))
        elif isinstance(first, DraftCall):
            outputs.append(_call(first))
        elif isinstance(first, DraftText) and first.kind == "reasoning":
            outputs.append(_reasoning(first, asked, dialect))
        else:
            outputs.append(_message(said, bool(choice.calls), asked.model or "", top_logprobs))
        outputs[-1].unfinished = said.parts[-1].unfinished
    for number, output in enumerate(outputs, 1):
        output.item = {"id": item_id(kind_of(output.item), templates.ID, number), **output.item}
    if choice.finish_reason in ("length", "content_filter") and "status" in outputs[-1].item:
        outputs[-1].item["status"] = "incomplete"
    return outputs


def _item_of(part: Part) -> object:
    """Neighbouring parts for which this is equal go into one item."""
    if part.source is None and isinstance(part, DraftText) and part.kind != "reasoning":
        return "message"
    return id(part.source or part)


def _usual_parts(choice: DraftChoice, asked: ResponsesRequest) -> list[Part]:
    """Some models always open with reasoning. An empty message is sent only when nothing else is said."""
    if any(part.source is not None for part in choice.parts):
        return choice.parts
    empty = [
        p for p in choice.parts if isinstance(p, DraftText) and p.kind == "content" and not any(p.pieces)
    ]
    parts = [part for part in choice.parts if part not in empty]
    if choice.reasoning is None and _always_reasons(asked):
        parts.insert(0, DraftText("reasoning", []))
    said = any(choice.content or ()) or choice.refusal is not None or choice.calls
    spent_on_reasoning = bool(parts) and choice.finish_reason == "length"
    return parts if said or spent_on_reasoning else [*parts, *(empty or [DraftText("content", [])])]


def _always_reasons(asked: ResponsesRequest) -> bool:
    """The o models and the first GPT-5 open every response with a reasoning item. Later ones may not."""
    model = asked.model or ""
    return model_named(model).reasoning and gpt_version(model) < (5, 1)


def _reasoning(part: DraftText, asked: ResponsesRequest, dialect: Dialect) -> Output:
    """OpenAI shows only a summary, and only when asked. Other hosts show the reasoning itself."""
    text = "".join(part.pieces)
    item: Json = {"type": "reasoning", "content": []}
    if "reasoning.encrypted_content" in (asked.include or ()):
        item["encrypted_content"] = part.signature or ENCRYPTED
    item["summary"] = []
    if text and not dialect.openai_models:
        item["content"] = [{"type": "reasoning_text", "text": text}]
    elif text and asked.reasoning and (asked.reasoning.summary or asked.reasoning.generate_summary):
        item["summary"] = [{"type": "summary_text", "text": text}]
    return Output(item, {text: part.pieces})


def _message(choice: DraftChoice, beside_calls: bool, model: str, top_logprobs: int | None) -> Output:
    text, refusal = "".join(choice.content or ()), "".join(choice.refusal or ())
    parts = []
    if text or choice.refusal is None:
        logprobs = [] if top_logprobs is None else logprobs_of(choice.content or [], top_logprobs)
        parts.append(text_part({"text": text, "logprobs": logprobs}))
    if choice.refusal is not None:
        parts.append({"type": "refusal", "refusal": refusal})
    phase = (
        {"phase": "commentary" if beside_calls else "final_answer"} if gpt_version(model) >= (5, 4) else {}
    )
    item = {"type": "message", "status": "completed", "content": parts, **phase, "role": "assistant"}
    return Output(item, {refusal: choice.refusal or [], text: choice.content or []})


def text_part(keys: Json) -> Json:
    return {"type": "output_text", "annotations": [], "logprobs": [], "text": ""} | keys


def _call(call: DraftCall) -> Output:
    text = "".join(call.arguments)
    if call.custom:
        item = {"type": "custom_tool_call", "status": "completed", "call_id": call.id, "input": text}
    else:
        item = {"type": "function_call", "status": "completed", "arguments": text, "call_id": call.id}
    return Output(item | {"name": call.name}, {text: call.arguments})


def from_items(items: list[Json], asked: ResponsesRequest) -> tuple[list[Output], int]:
    """The items with what a script may leave out, and how many of their calls need a fresh id."""
    outputs, fresh_ids = [], 0
    for number, given in enumerate(items, 1):
        kind = kind_of(given)
        item: Json = {"id": item_id(kind, templates.ID, number), "type": kind}
        if kind == "message" or (kind.endswith("_call") and "id" not in given):
            item["status"] = "completed"
        item |= given
        if kind == "message":
            item["content"] = _parts(item.get("content", []))
            item.setdefault("role", "assistant")
        elif kind == "reasoning":
            if "reasoning.encrypted_content" in (asked.include or ()):
                item.setdefault("encrypted_content", ENCRYPTED)
            item.setdefault("summary", [])
        elif kind in CALL_TEXT:
            item[CALL_TEXT[kind]] = as_text(item.get(CALL_TEXT[kind], {}))
            if "call_id" not in item:
                item["call_id"] = templates.call_id(fresh_ids)
                fresh_ids += 1
        outputs.append(Output(item))
    return outputs, fresh_ids


def cut_items(items: list[Json], cut: Callable[[Draft], Draft], piece_size: int | None) -> list[Output]:
    """What a fault leaves of a script's items. One that it cuts in two keeps its other keys."""
    [left] = cut(Draft([DraftChoice([_as_part(item, piece_size) for item in items])])).choices
    outputs = []
    for part, item in zip(left.parts, items, strict=False):
        if part.source is not None:
            outputs.append(Output(part.source))
        elif isinstance(part, DraftCall):
            item, text = (
                next(each for each in items if each.get("call_id") == part.id),
                "".join(part.arguments),
            )
            outputs.append(Output(item | {CALL_TEXT[kind_of(item)]: text}, {text: part.arguments}, True))
        elif isinstance(part, DraftText):
            text = "".join(part.pieces)
            said = (
                {"type": "refusal", "refusal": text} if part.kind == "refusal" else text_part({"text": text})
            )
            outputs.append(Output(item | {"content": [said]}, {text: part.pieces}, True))
    return outputs


def _as_part(item: Json, piece_size: int | None) -> Part:
    if (kind := kind_of(item)) in CALL_TEXT:
        arguments = split(item[CALL_TEXT[kind]], piece_size)
        return DraftCall(item["call_id"], as_text(item.get("name")), arguments, source=item)
    parts = objects_in(item, "content") if kind == "message" else []
    text, refusal = (
        [piece for part in parts for piece in split(as_text(part.get(key)), piece_size)]
        for key in ("text", "refusal")
    )
    return DraftText("content" if any(text) else "refusal", text if any(text) else refusal, source=item)


def _parts(content: object) -> object:
    if isinstance(content, str):
        return [text_part({"text": content})]
    if not isinstance(content, list):
        return content
    return [text_part(part) if field_of(part, "type", str) == "output_text" else part for part in content]
