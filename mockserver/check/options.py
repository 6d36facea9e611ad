"""Checks on tools, formats, and options that need another option."""

import re
from collections.abc import Iterator

from mockserver.check.refusal import Refusal, bad_pattern, empty_array, missing
from mockserver.check.request import ChatRequest
from mockserver.check.strict import strict_problem

_TOOL_NAME = re.compile(r"^[a-zA-Z0-9_-]+$")
_JSON_WORD = (
    "'messages' must contain the word 'json' in some form, to use 'response_format' of type 'json_object'."
)


def tools(chat: ChatRequest) -> Iterator[Refusal]:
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


def response_format(chat: ChatRequest) -> Iterator[Refusal]:
    wanted = chat.response_format
    if wanted is None or wanted.type == "text":
        return
    if wanted.type == "json_object":
        if not any("json" in message.text.lower() for message in chat.messages):
            yield Refusal("json_word", _JSON_WORD, "messages")
    elif wanted.json_schema is None:
        yield missing("response_format.json_schema")
    elif wanted.json_schema.strict and (problem := strict_problem(wanted.json_schema.schema)):
        message = f"Invalid schema for response_format '{wanted.json_schema.name}': {problem}"
        yield Refusal("strict_schema", message, "response_format")


def dependent_options(chat: ChatRequest) -> Iterator[Refusal]:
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
