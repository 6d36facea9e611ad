"""What Chat Completions refuses. The API writes `messages.[N]` for some and `messages[N]` for others."""

import re
from collections.abc import Iterator

from mockserver.apis.openai.chat.request import ChatRequest, Message, Part
from mockserver.apis.openai.checks import content, names
from mockserver.apis.openai.checks.access import model_behind, unknown_model
from mockserver.apis.openai.checks.labels import labels
from mockserver.apis.openai.checks.schemas import output_schema, tool_schema
from mockserver.apis.openai.models import Model
from mockserver.apis.openai.refusals import (
    Leniency,
    bad_pattern,
    bad_value,
    empty_array,
    listed,
    long_array,
    missing,
    unsupported_parameter,
    wrong_type,
)
from mockserver.apis.reading import field_of
from mockserver.core.draft import Json
from mockserver.core.refusals import Policy, Refusal
from mockserver.documents.validation import json_type

_TOOL_TYPES = ("function", "custom")
_OWN_TOOL = re.compile(r"\w+:.+|browser_search|code_interpreter")  # OpenRouter's, and Groq's
_MOST_STOPS = 4
_CHOICES = ("none", "auto", "required")
_CHOICE_TYPES = ("function", "allowed_tools", "custom")
_TOOLS_WHILE_REASONING = (
    "Function tools with reasoning_effort are not supported for {} in /v1/chat/completions. To use function "
    "tools, use /v1/responses or set reasoning_effort to 'none'."
)
_OVER_OUTPUT_LIMIT = (
    "max_tokens is too large: {0}. This model supports at most {1} completion tokens, whereas you provided "
    "{0}."
)
_ASSISTANT_IMAGE = (
    "Invalid '{}'. Image URLs are only allowed for messages with role 'user', but this message with role "
    "'assistant' contains an image URL."
)
_JSON_WORD = (
    "'messages' must contain the word 'json' in some form, to use 'response_format' of type 'json_object'."
)
_NAME = re.compile(r"^[^\s<|\\/>]+$")
_PART_TYPES = ("text", "image_url", "input_audio", "refusal", "audio", "file")
_PDF = "an application/pdf MIME type (e.g. 'data:application/pdf;base64,SGVsbG8sIFdvcmxkIQ==')"
_NOT_SERVED = {
    "completions": "This is not a chat model and thus not supported in the v1/chat/completions endpoint. "
    "Did you mean to use v1/completions?",
    "responses": "This model is only supported in v1/responses and not in v1/chat/completions.",
}
_NO_FORMAT = "Invalid parameter: 'response_format' of type '{}' is not supported with this model."
_FORMAT_GUIDE = (
    " Learn more about supported models at the Structured Outputs guide: "
    "https://platform.openai.com/docs/guides/structured-outputs"
)
_UNKNOWN_CALL = "not found in 'tool_calls' of previous message."
# The slips in the wording of these two are the API's own.
_ORPHAN = (
    "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with "
    "'tool_calls'."
)
_BAD_IMAGE = (
    "You uploaded an unsupported image. Please make sure your image has of one the following formats: "
    "['png', 'jpeg', 'gif', 'webp']."
)


def message_fields(messages: list[Message], known: Model, accepts: tuple[Leniency, ...]) -> Iterator[Refusal]:
    if known.reasoning:
        yield from _reasoning_messages(messages, known)
    if not messages:
        yield empty_array("messages")
    for index, message in enumerate(messages):
        if message.name is not None and message.role != "tool" and not _NAME.fullmatch(message.name):
            yield bad_pattern("message_name", f"messages[{index}].name", _NAME.pattern)
        if (calls := message.tool_calls) is not None:
            if not calls and "empty_calls" not in accepts:
                yield empty_array(f"messages[{index}].tool_calls")
            for position, call in enumerate(calls):
                if call.type not in _TOOL_TYPES:
                    yield from _odd_type(call.type, f"messages[{index}].tool_calls[{position}].type", accepts)
                if call.function is None and call.type in ("function", None):
                    yield missing(f"messages[{index}].tool_calls[{position}].function")
                if len(call.id) > names.LONGEST_CALL_ID:
                    yield from names.call_id(call.id, f"messages[{index}].tool_calls[{position}].id")
        said = message.content
        if type(said) is str:
            continue
        if type(said) is list:
            yield from _parts(said, message.role, f"messages[{index}]", known)
        elif not _may_lack_content(message):
            text = "Invalid value for 'content': expected a string, got null."
            yield Refusal("null_content", text, f"messages.[{index}].content")


def _odd_type(kind: str | None, param: str, accepts: tuple[Leniency, ...]) -> Iterator[Refusal]:
    if kind is None:
        if "untyped_tools" not in accepts:
            yield missing(param)
    elif not ("own_tools" in accepts and _OWN_TOOL.fullmatch(kind)):
        yield bad_value("types", param, kind, _TOOL_TYPES)


def tool_pairing(messages: list[Message]) -> Iterator[Refusal]:
    """Each call needs a tool message straight after it, and each tool message needs its call."""
    called: dict[str, bool] = {}  # the open calls, and whether each has its answer
    for index, message in enumerate(messages):
        if message.role == "tool":
            if message.tool_call_id is None:
                yield missing(f"messages[{index}].tool_call_id")
            elif message.tool_call_id in called:
                called[message.tool_call_id] = True
            elif called:
                text = f"Invalid parameter: 'tool_call_id' of '{message.tool_call_id}' {_UNKNOWN_CALL}"
                yield Refusal("orphan_tool_message", text, f"messages.[{index}].tool_call_id")
            else:
                yield Refusal("orphan_tool_message", _ORPHAN, f"messages.[{index}].role")
            continue
        if called:
            if False in called.values():
                yield _unanswered(called, index)
            called.clear()
        if message.tool_calls and message.role == "assistant":
            for call in message.tool_calls:
                called[call.id] = False
    if False in called.values():
        yield _unanswered(called, len(messages) - 1)


def _unanswered(called: dict[str, bool], index: int) -> Refusal:
    ids = ", ".join(call_id for call_id, answered in called.items() if not answered)
    message = (
        "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
        f"'tool_call_id'. The following tool_call_ids did not have response messages: {ids}"
    )
    return Refusal("unanswered_tool_call", message, f"messages.[{index}].role")


def _may_lack_content(message: Message) -> bool:
    if message.role == "assistant":
        return bool(message.tool_calls or message.function_call or message.audio or message.refusal)
    return message.role == "function"


def _parts(parts: list[Part], role: str, message: str, known: Model) -> Iterator[Refusal]:
    param = f"{message}.content"
    for index, part in enumerate(parts):
        if part.type not in _PART_TYPES:
            yield bad_value("content_part", f"{param}[{index}].type", part.type, _PART_TYPES)
        elif part.type in ("text", "image_url") and getattr(part, part.type) is None:
            yield missing(f"{param}[{index}].{part.type}")
        elif part.type == "image_url":
            if isinstance(part.image_url, str):
                yield wrong_type("image_part", f"{param}[{index}].image_url", "an object", "a string")
            if role == "assistant":
                yield Refusal("image_part", _ASSISTANT_IMAGE.format(message), message, "invalid_value")
            if "images" in known.refuses:
                text = "This model does not support image_url content."
                yield Refusal("reasoning_model", text, param, "invalid_value")
            if content.is_bad_image(field_of(part.image_url, "url", str) or part.image_url):
                yield Refusal("image_format", _BAD_IMAGE, code="invalid_image_format")
        elif part.type == "file":
            data = field_of(part.file, "file_data", str)
            yield from content.file_data(data, f"{param}[{index}].file.file_data", _PDF)


def json_word(messages: list[Message]) -> Iterator[Refusal]:
    if content.lacks_json_word(message.text for message in messages):
        yield Refusal("json_word", _JSON_WORD, "messages")


def context(in_messages: int, in_tools: int, window: int) -> Iterator[Refusal]:
    if in_messages + in_tools <= window:
        return
    split = f" ({in_messages} in the messages, {in_tools} in the functions)" if in_tools else ""
    message = (
        f"This model's maximum context length is {window} tokens. However, your messages resulted in "
        f"{in_messages + in_tools} tokens{split}. Please reduce the length of the messages"
        f"{' or functions' if in_tools else ''}."
    )
    yield Refusal("context_window", message, "messages", "context_length_exceeded")


def model(chat: ChatRequest, deployment: str, policy: Policy) -> Iterator[Refusal]:
    known = model_behind(chat.model or "", deployment)
    if known.only_on:
        yield Refusal("reasoning_model", _NOT_SERVED[known.only_on], "model", status=404)
    if policy.models and (deployment or chat.model) not in policy.models:
        yield unknown_model(deployment or chat.model or "")
    if not chat.model:
        yield Refusal("types", "you must provide a model parameter")
    yield from _model_parameters(chat, known)
    if known.refuses_tools and any(tool.function for tool in chat.tools or ()):
        effort = chat.reasoning_effort
        if effort != "none" and (effort or known.refuses_tools == "by_default"):
            yield Refusal("reasoning_model", _TOOLS_WHILE_REASONING.format(known.name), "reasoning_effort")
    if (
        known.output_limit
        and (asked := chat.max_completion_tokens or chat.max_tokens or 0) > known.output_limit
    ):
        yield Refusal("output_limit", _OVER_OUTPUT_LIMIT.format(asked, known.output_limit), "max_tokens")


def _model_parameters(chat: ChatRequest, known: Model) -> Iterator[Refusal]:
    effort = chat.reasoning_effort
    refused = known.refused_at(effort)
    if chat.max_tokens is not None and known.reasoning:
        yield unsupported_parameter("max_tokens", " Use 'max_completion_tokens' instead.")
    if chat.stop and "stop" in refused:
        yield unsupported_parameter("stop")
    if chat.temperature not in (None, 1) and "temperature" in refused:
        advice = " Only the default (1) value is supported."
        yield _unsupported_value("temperature", f"{chat.temperature:g}", advice)
    if chat.top_p not in (None, 1) and "top_p" in refused:
        yield unsupported_parameter("top_p")
    if chat.logprobs and "logprobs" in refused:
        plain = Refusal(
            "reasoning_model", "This model does not support the 'logprobs' parameter.", "logprobs"
        )
        yield unsupported_parameter("logprobs") if known.reasoning else plain
    if "json_format" in refused and chat.response_format and (kind := chat.response_format.type) != "text":
        advice, param = ("", "response_format") if kind == "json_object" else (_FORMAT_GUIDE, None)
        yield Refusal("reasoning_model", _NO_FORMAT.format(kind) + advice, param)
    if known.lacks_effort(effort):
        advice = f" Supported values are: {listed(known.efforts)}."
        yield _unsupported_value("reasoning_effort", f"'{effort}'", advice)
    if effort is not None and "reasoning_effort" in refused:
        yield Refusal("reasoning_model", "Unrecognized request argument supplied: reasoning_effort")
    if chat.web_search_options is not None and "web_search" in refused:
        yield Refusal("web_search", "Web search options not supported with this model.", "web_search_options")


def _reasoning_messages(messages: list[Message], known: Model) -> Iterator[Refusal]:
    for index, message in enumerate(messages):
        if "system" in known.refuses and message.role in ("system", "developer"):
            yield _unsupported_value(f"messages[{index}].role", f"'{message.role}'")
        parts = message.content if isinstance(message.content, list) else ()
        if parts and "audio" in known.refuses and any(part.type == "input_audio" for part in parts):
            param = f"messages[{index}]"
            text = f"Invalid '{param}'. Content blocks are expected to be either text or image_url type."
            yield Refusal("reasoning_model", text, param, "invalid_value")


def _unsupported_value(param: str, value: str, advice: str = "") -> Refusal:
    message = f"Unsupported value: '{param}' does not support {value} with this model.{advice}"
    return Refusal("reasoning_model", message, param, "unsupported_value")


def options(chat: ChatRequest, accepts: tuple[Leniency, ...]) -> Iterator[Refusal]:
    if isinstance(chat.stop, list) and len(chat.stop) > _MOST_STOPS and "many_stops" not in accepts:
        yield long_array("stop", _MOST_STOPS, len(chat.stop))
    yield from _tools(chat, accepts)
    choice = chat.tool_choice
    if (
        isinstance(choice, str)
        and choice not in _CHOICES
        and not (choice == "any" and "any_tool_choice" in accepts)
    ):
        yield bad_value("types", "tool_choice", choice, _CHOICES)
    yield from _dependent_options(chat)
    if isinstance(chat.tool_choice, dict):
        yield from _tool_choice(chat.tool_choice)
    yield from _response_format(chat)
    yield from labels(chat)


def _tools(chat: ChatRequest, accepts: tuple[Leniency, ...]) -> Iterator[Refusal]:
    if chat.tools == []:
        yield empty_array("tools", "empty_tools")
    if chat.functions == []:
        yield empty_array("functions")
    for index, tool in enumerate(chat.tools or ()):
        if tool.type not in _TOOL_TYPES:
            yield from _odd_type(tool.type, f"tools[{index}].type", accepts)
        kind = tool.type or "function"
        function, param = tool.custom if kind == "custom" else tool.function, f"tools[{index}].{kind}"
        if function is None and kind in _TOOL_TYPES:
            yield missing(param)
        elif function:
            yield from names.tool_name(function.name, f"{param}.name")
            yield from tool_schema(function.name, function.parameters, function.strict, f"{param}.parameters")


def _tool_choice(choice: Json) -> Iterator[Refusal]:
    """Only the shape is checked. Reports conflict on a choice that names a tool which is not offered."""
    kind = choice.get("type")
    if kind is None:
        yield missing("tool_choice.type", "tool_choice")
    elif kind not in _CHOICE_TYPES:
        yield bad_value("tool_choice", "tool_choice.type", kind, _CHOICE_TYPES)
    elif (inner := choice.get(kind)) is None:
        yield missing(f"tool_choice.{kind}", "tool_choice")
    elif not isinstance(inner, dict):
        yield wrong_type("tool_choice", f"tool_choice.{kind}", "an object", json_type(inner))
    elif kind != "allowed_tools" and inner.get("name") is None:
        yield missing(f"tool_choice.{kind}.name", "tool_choice")


def _response_format(chat: ChatRequest) -> Iterator[Refusal]:
    if chat.response_format is None or chat.response_format.type != "json_schema":
        return
    if (wanted := chat.response_format.json_schema) is None:
        yield missing("response_format.json_schema")
    else:
        yield from names.schema_name(wanted.name, "response_format.json_schema.name")
        yield from output_schema(wanted.name, wanted.schema, wanted.strict, "response_format")


def _dependent_options(chat: ChatRequest) -> Iterator[Refusal]:
    if chat.stream_options is not None and not chat.stream:
        yield _needs("stream_options", "stream")
    if chat.top_logprobs and not chat.logprobs:
        yield _needs("top_logprobs", "logprobs")
    if chat.metadata and not chat.store:
        yield _needs("metadata", "store")
    if chat.tools is None:  # No recording shows these options beside an empty list of tools.
        for name in ("tool_choice", "parallel_tool_calls"):
            if getattr(chat, name) is not None:
                message = f"Invalid value for '{name}': '{name}' is only allowed when 'tools' are specified."
                yield Refusal("dependent_option", message, name)


def _needs(name: str, other: str) -> Refusal:
    message = f"The '{name}' parameter is only allowed when '{other}' is enabled."
    return Refusal("dependent_option", message, name)
