"""What the Responses API refuses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mockserver.apis.openai.checks import names
from mockserver.apis.openai.checks.schemas import output_schema, tool_schema
from mockserver.apis.openai.models import model_named
from mockserver.apis.openai.refusals import bad_value, listed, missing, unsupported_parameter, wrong_type
from mockserver.apis.openai.responses.items import CALL_TEXT, ID_PREFIXES, kind_of, role_of
from mockserver.apis.openai.responses.request import ResponsesRequest
from mockserver.apis.openai.responses.store import Store
from mockserver.apis.reading import as_text, field_of
from mockserver.core.draft import Json
from mockserver.core.refusals import Policy, Refusal
from mockserver.documents.validation import json_type

_MOVED = {"messages": "input", "response_format": "text.format", "max_completion_tokens": "max_output_tokens"}
_DOCS = "https://platform.openai.com/docs/api-reference/responses/create"
_ROLES = ("assistant", "system", "developer", "user")
_REQUIRED = {
    "message": ("role", "content"),
    "function_call": ("call_id", "name", "arguments"),
    "function_call_output": ("call_id", "output"),
    "custom_tool_call": ("call_id", "name", "input"),
    "custom_tool_call_output": ("call_id", "output"),
    "item_reference": ("id",),
}
_CALLS = {"function_call": "function call", "custom_tool_call": "custom tool call"}
_CHAT_PARTS = ("text", "image_url")
_PARTS = (
    "input_text",
    "input_image",
    "output_text",
    "refusal",
    "input_file",
    "computer_screenshot",
    "summary_text",
)
_ODD_ID = (
    "Expected an ID that contains letters, numbers, underscores, or dashes, but this value contained "
    "additional characters."
)
CONTEXT_EXCEEDED = Refusal(
    "context_window",
    "Your input exceeds the context window of this model. Please adjust your input and try again.",
    "input",
    "context_length_exceeded",
)


def parameters(asked: ResponsesRequest, policy: Policy) -> Iterator[Refusal]:
    for name, moved_to in _MOVED.items():
        if getattr(asked, name) is not None:
            message = (
                f"Unsupported parameter: '{name}'. In the Responses API, this parameter has moved to "
                f"'{moved_to}'. Try again with the new parameter. See the API documentation for more "
                f"information: {_DOCS}."
            )
            yield Refusal("unknown_parameter", message, code="unsupported_parameter")
    yield from _model(asked, policy)
    for index, tool in enumerate(asked.tools or ()):
        yield from _tool(tool, f"tools[{index}]")
    yield from _output_format(asked.output_format)


def _model(asked: ResponsesRequest, policy: Policy) -> Iterator[Refusal]:
    if not asked.model:
        if not asked.prompt:
            yield missing("model")
        return
    if policy.models and asked.model not in policy.models:
        message = f"The requested model '{asked.model}' does not exist."
        yield Refusal("model", message, "model", "model_not_found")
    if asked.temperature not in (None, 1) and "temperature" in model_named(asked.model).refuses:
        yield replace(unsupported_parameter("temperature"), code=None)
    if asked.reasoning and asked.reasoning.effort:
        yield from _effort(asked.reasoning.effort, asked.model)


def _effort(effort: str, model: str) -> Iterator[Refusal]:
    known = model_named(model)
    if "reasoning_effort" in known.refuses:
        yield unsupported_parameter("reasoning.effort")
    if known.efforts and effort not in known.efforts:
        message = (
            f"Unsupported value: '{effort}' is not supported with the '{model}' model. "
            f"Supported values are: {listed(known.efforts)}."
        )
        yield Refusal("reasoning_model", message, "reasoning.effort", "unsupported_value")


def _tool(tool: Json, param: str) -> Iterator[Refusal]:
    name = tool.get("name")
    if "type" not in tool:
        yield missing(f"{param}.type")
    elif tool["type"] not in ("function", "custom"):
        return
    elif not isinstance(name, str):
        yield missing(f"{param}.name")
    else:
        yield from names.tool_name(name, f"{param}.name")
        schema = field_of(tool, "parameters", dict)
        yield from tool_schema(name, schema, tool.get("strict") is True, f"{param}.parameters")


def _output_format(wanted: Json) -> Iterator[Refusal]:
    if wanted.get("type") != "json_schema":
        return
    for key in ("name", "schema"):
        if wanted.get(key) is None:
            yield missing(f"text.format.{key}")
    name, schema = as_text(wanted.get("name")), field_of(wanted, "schema", dict)
    strict = wanted.get("strict") is True
    yield from names.schema_name(name, "text.format.name")
    yield from output_schema(name, schema, strict, "text.format.schema", "invalid_json_schema")


def item_fields(items: list[Json]) -> Iterator[Refusal]:
    for index, item in enumerate(items):
        kind, param = kind_of(item), f"input[{index}]"
        if kind == "message" and item.get("role", "user") not in _ROLES:
            yield bad_value("types", param, item["role"], _ROLES)
        for key in _REQUIRED.get(kind, ()):
            if (value := item.get(key)) is None:
                yield missing(f"{param}.{key}")
            elif type(value) is list and key in ("content", "output"):
                yield from _parts(value, item.get("role") == "assistant", f"{param}.{key}")
            elif type(value) is not str:
                yield _not_text(f"{param}.{key}", value, key in ("content", "output"))
            elif key == "call_id" and len(value) > names.LONGEST_CALL_ID:
                yield from names.call_id(value, f"{param}.call_id")
        if kind in ("message", "function_call", "reasoning") and item.get("id") is not None:
            yield from _id(as_text(item["id"]), ID_PREFIXES[kind], f"{param}.id")


def _not_text(param: str, value: Any, or_parts: bool) -> Refusal:
    expected = "one of a string or array of objects" if or_parts else "a string"
    return wrong_type("types", param, expected, json_type(value))


def _parts(parts: list[Any], from_assistant: bool, param: str) -> Iterator[Refusal]:
    for index, part in enumerate(parts):
        kind = field_of(part, "type", str)
        if kind in _CHAT_PARTS:
            yield bad_value("content_part", f"{param}[{index}].type", kind, _PARTS)
        elif from_assistant and kind == "input_text":
            yield bad_value("content_part", f"{param}[{index}]", kind, ("output_text", "refusal"))


def _id(given: str, prefix: str, param: str) -> Iterator[Refusal]:
    problem = _ODD_ID if not given else f"Expected an ID that begins with '{prefix}'."
    if not given.startswith(prefix):
        yield Refusal("item_id", f"Invalid '{param}': '{given[:200]}'. {problem}", param, "invalid_value")


def duplicates(history: list[Json], items: list[Json]) -> Iterator[Refusal]:
    seen = {field_of(item, "id", str) for item in history}
    for item in items:
        if given := field_of(item, "id", str):
            if given in seen:
                advice = "Remove duplicate items from your input and try again."
                yield Refusal("duplicate_item", f"Duplicate item found with id {given}. {advice}", "input")
            seen.add(given)


def call_pairing(history: list[Json], items: list[Json]) -> Iterator[Refusal]:
    """Each call needs its output, and each output its call. Either may be in a stored turn."""
    called, answered, compacted = {}, set(), False
    for item in (*history, *items):
        kind = kind_of(item)
        compacted |= kind == "compaction"  # A compaction may hide calls.
        if call_id := field_of(item, "call_id", str):
            if kind.endswith("_output"):
                answered.add(call_id)
            else:
                called[call_id] = item
    for item in items if answered and not compacted else ():
        kind, call_id = kind_of(item), as_text(item.get("call_id"))
        if kind.removesuffix("_output") in _CALLS and call_id not in called:
            what = _CALLS[kind.removesuffix("_output")]
            message = f"No tool call found for {what} output with call_id {call_id}."
            yield Refusal("orphan_tool_message", message, "input")
    for call_id, item in called.items():
        awaited = kind_of(item) in CALL_TEXT and item.get("status") != "incomplete" and not item.get("async")
        if awaited and call_id not in answered:
            message = f"No tool output found for {_CALLS[kind_of(item)]} {call_id}."
            yield Refusal("unanswered_tool_call", message, "input")


def reasoning_pairing(history: list[Json], items: list[Json], store: Store | None) -> Iterator[Refusal]:
    """A stored reasoning item and the item after it go back together, or not at all."""
    sent = {field_of(item, "id", str) for item in (*history, *items)}
    for index, item in enumerate(items):
        kind, given = kind_of(item), field_of(item, "id", str)
        if not given:
            continue
        if kind == "reasoning":
            if not _may_follow_reasoning(items[index + 1] if index + 1 < len(items) else None):
                message = (
                    f"Item '{given}' of type 'reasoning' was provided without its required following item."
                )
                yield Refusal("reasoning_pairing", message, "input")
        elif store and (needed := store.reasoning_before(given)) and needed not in sent:
            message = (
                f"Item '{given}' of type '{kind}' was provided without its required 'reasoning' item: "
                f"'{needed}'."
            )
            yield Refusal("reasoning_pairing", message, "input")


def _may_follow_reasoning(item: Json | None) -> bool:
    if item is None:
        return False
    kind = kind_of(item)
    role = role_of(item, kind)
    return role == "assistant" and bool(item.get("id")) if kind == "message" else role != "tool"


def not_persisted(item_id: str) -> Refusal:
    message = (
        f"Item with id '{item_id}' not found. Items are not persisted when `store` is set to false. "
        "Try again with `store` set to true, or remove this item from your input."
    )
    return Refusal("stored_item", message, "input", status=404)


def unknown_item(item_id: str) -> Refusal:
    return Refusal("previous_response", f"Item with id '{item_id}' not found.", "input", status=404)


def unknown_previous(response_id: str) -> Refusal:
    message = f"Previous response with id '{response_id}' not found."
    return Refusal("previous_response", message, "previous_response_id", "previous_response_not_found")


def unknown_conversation(conversation_id: str) -> Refusal:
    return Refusal("previous_response", f"Conversation with id '{conversation_id}' not found.", status=404)
