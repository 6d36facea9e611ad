"""What Chat Completions refuses. The API writes `messages.[N]` for some and `messages[N]` for others."""

import base64
import re
from collections.abc import Iterator

from mockserver.apis.chat.request import ChatRequest, Message, Part
from mockserver.apis.checks.access import unknown_model
from mockserver.apis.checks.schemas import strict_problem
from mockserver.model.models import SNAPSHOTS, model_named
from mockserver.model.refusals import Policy, Refusal, bad_pattern, bad_value, empty_array, missing

_GPT_5 = ("gpt-5", "gpt-5-mini", "gpt-5-nano")
_NO_STOP = ("o1-mini", "o3", "o4-mini", *_GPT_5)
_FIXED_TEMPERATURE = ("o1", "o1-preview", *_NO_STOP)
_TOOL_NAME = re.compile(r"^[a-zA-Z0-9_-]+$")
_JSON_WORD = (
    "'messages' must contain the word 'json' in some form, to use 'response_format' of type 'json_object'."
)
_NAME = re.compile(r"^[^\s<|\\/>]+$")
_PART_TYPES = ("text", "image_url", "input_audio", "refusal", "audio", "file")
_IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP", re.DOTALL)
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


def message_fields(messages: list[Message], model_name: str) -> Iterator[Refusal]:
    if (known := model_named(model_name)).reasoning:
        yield from _reasoning_messages(messages, known.family)
    if not messages:
        yield empty_array("messages")
    for index, message in enumerate(messages):
        if message.name is not None and message.role != "tool" and not _NAME.fullmatch(message.name):
            yield bad_pattern("message_name", f"messages[{index}].name", _NAME.pattern)
        if (calls := message.tool_calls) is not None:
            if not calls:
                yield empty_array(f"messages[{index}].tool_calls")
            for position, call in enumerate(calls):
                if call.function is None and call.type == "function":
                    yield missing(f"messages[{index}].tool_calls[{position}].function")
        content = message.content
        if type(content) is str:
            continue
        if type(content) is list:
            yield from _parts(content, f"messages[{index}].content")
        elif not _may_lack_content(message):
            text = "Invalid value for 'content': expected a string, got null."
            yield Refusal("null_content", text, f"messages.[{index}].content")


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


def _parts(parts: list[Part], param: str) -> Iterator[Refusal]:
    for index, part in enumerate(parts):
        if part.type not in _PART_TYPES:
            yield bad_value("content_part", f"{param}[{index}].type", part.type, _PART_TYPES)
        elif part.type in ("text", "image_url") and getattr(part, part.type) is None:
            yield missing(f"{param}[{index}].{part.type}")
        elif part.type == "image_url" and _holds_bad_image(part):
            yield Refusal("image_format", _BAD_IMAGE, code="invalid_image_format")


def _holds_bad_image(part: Part) -> bool:
    """Only inline data is looked at: the mock never fetches a link."""
    url = part.image_url.get("url") if isinstance(part.image_url, dict) else part.image_url
    if not isinstance(url, str) or not url.startswith("data:"):
        return False
    start = url.find(",") + 1
    try:
        return not _IMAGE_START.match(base64.b64decode(url[start : start + 16] + "=="))
    except ValueError:
        return True


def json_word(messages: list[Message]) -> Iterator[Refusal]:
    if not any("json" in message.text.lower() for message in messages):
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
    if policy.models and (deployment or chat.model) not in policy.models:
        yield unknown_model(deployment or chat.model)
    if not chat.model:
        yield Refusal("types", "you must provide a model parameter")
    known = model_named(chat.model)
    if known.reasoning:
        yield from _reasoning_parameters(chat, known.family)
    if chat.web_search_options is not None and known.family in SNAPSHOTS:
        yield Refusal("web_search", "Web search options not supported with this model.", "web_search_options")


def _reasoning_parameters(chat: ChatRequest, family: str) -> Iterator[Refusal]:
    if chat.max_tokens is not None:
        yield _unsupported_parameter("max_tokens", " Use 'max_completion_tokens' instead.")
    if chat.stop and family in _NO_STOP:
        yield _unsupported_parameter("stop")
    if chat.temperature not in (None, 1) and family in _FIXED_TEMPERATURE:
        advice = " Only the default (1) value is supported."
        yield _unsupported_value("temperature", f"{chat.temperature:g}", advice)


def _reasoning_messages(messages: list[Message], family: str) -> Iterator[Refusal]:
    for index, message in enumerate(messages):
        param = f"messages[{index}]"
        if family == "o1-mini" and message.role in ("system", "developer"):
            yield _unsupported_value(f"{param}.role", f"'{message.role}'")
        parts = message.content if isinstance(message.content, list) else ()
        if family in _GPT_5 and any(part.type == "input_audio" for part in parts):
            text = f"Invalid '{param}'. Content blocks are expected to be either text or image_url type."
            yield Refusal("reasoning_model", text, param, "invalid_value")


def _unsupported_parameter(param: str, advice: str = "") -> Refusal:
    message = f"Unsupported parameter: '{param}' is not supported with this model.{advice}"
    return Refusal("reasoning_model", message, param, "unsupported_parameter")


def _unsupported_value(param: str, value: str, advice: str = "") -> Refusal:
    message = f"Unsupported value: '{param}' does not support {value} with this model.{advice}"
    return Refusal("reasoning_model", message, param, "unsupported_value")


def options(chat: ChatRequest) -> Iterator[Refusal]:
    yield from _tools(chat)
    yield from _dependent_options(chat)
    yield from _response_format(chat)


def _tools(chat: ChatRequest) -> Iterator[Refusal]:
    if chat.tools == []:
        yield empty_array("tools")
    if chat.functions == []:
        yield empty_array("functions")
    for index, tool in enumerate(chat.tools or ()):
        function = tool.function if tool.type == "function" else tool.custom
        if function is None:
            yield missing(f"tools[{index}].{tool.type}")
        elif not _TOOL_NAME.fullmatch(function.name):
            yield bad_pattern("tool_name", f"tools[{index}].{tool.type}.name", _TOOL_NAME.pattern)
        elif function.strict and (problem := strict_problem(function.parameters)):
            message = f"Invalid schema for function '{function.name}': {problem}"
            param = f"tools[{index}].function.parameters"
            yield Refusal("strict_schema", message, param, "invalid_function_parameters")


def _response_format(chat: ChatRequest) -> Iterator[Refusal]:
    wanted = chat.response_format
    if wanted is None or wanted.type != "json_schema":
        return
    if wanted.json_schema is None:
        yield missing("response_format.json_schema")
    elif wanted.json_schema.strict and (problem := strict_problem(wanted.json_schema.schema)):
        message = f"Invalid schema for response_format '{wanted.json_schema.name}': {problem}"
        yield Refusal("strict_schema", message, "response_format")


def _dependent_options(chat: ChatRequest) -> Iterator[Refusal]:
    if chat.stream_options is not None and not chat.stream:
        yield _needs("stream_options", "stream")
    if chat.top_logprobs and not chat.logprobs:
        yield _needs("top_logprobs", "logprobs")
    if not chat.tools:
        for name in ("tool_choice", "parallel_tool_calls"):
            if getattr(chat, name) is not None:
                message = f"Invalid value for '{name}': '{name}' is only allowed when 'tools' are specified."
                yield Refusal("dependent_option", message, name)


def _needs(name: str, other: str) -> Refusal:
    message = f"The '{name}' parameter is only allowed when '{other}' is enabled."
    return Refusal("dependent_option", message, name)
