"""What the Responses API refuses in a request's parameters. Each distinct set is checked once."""

from collections.abc import Iterator
from dataclasses import replace

from mockserver.apis.openai.checks import names
from mockserver.apis.openai.checks.labels import labels
from mockserver.apis.openai.checks.schemas import output_schema, tool_schema
from mockserver.apis.openai.models import Model, model_named
from mockserver.apis.openai.refusals import (
    bad_value,
    listed,
    missing,
    unknown_parameter,
    unsupported_parameter,
)
from mockserver.apis.openai.responses.request import ChatKeys, ResponsesRequest
from mockserver.apis.reading import as_text, field_of, objects_in
from mockserver.core.draft import Json
from mockserver.core.refusals import Policy, Refusal

_MOVED = {
    "messages": "input",
    "response_format": "text.format",
    "max_completion_tokens": "max_output_tokens",
    "reasoning_effort": "reasoning.effort",
    "verbosity": "text.verbosity",
}
_DOCS = "https://platform.openai.com/docs/api-reference/responses/create"
_FORMAT_TYPES = ("json_object", "text", "json_schema")
_NO_LOGPROBS = "logprobs are not supported with reasoning models."
_HOSTED_TOOL_NEEDS = {
    "file_search": "vector_store_ids",
    "mcp": "server_label",
    "code_interpreter": "container",
}
_CHOICE_NEEDS = {"function": "name", "custom": "name", "mcp": "server_label", "allowed_tools": "tools"}


def parameters(asked: ResponsesRequest, policy: Policy) -> Iterator[Refusal]:
    known = model_named(asked.model or "")
    yield from _chat_keys(asked, known)
    yield from _model(asked, policy)
    yield from _model_parameters(asked, known)
    for index, tool in enumerate(asked.tools or ()):
        yield from _tool(tool, f"tools[{index}]", known)
    if isinstance(asked.tool_choice, dict):
        yield from _tool_choice(asked.tool_choice)
    yield from _output_format(asked.output_format)
    yield from labels(asked)


def _chat_keys(asked: ResponsesRequest, known: Model) -> Iterator[Refusal]:
    """Other hosts take some of them, such as `seed`, so only OpenAI's own models refuse them all."""
    for name in ChatKeys.__struct_fields__:
        if getattr(asked, name) is None:
            continue
        if name in _MOVED:
            message = (
                f"Unsupported parameter: '{name}'. In the Responses API, this parameter has moved to "
                f"'{_MOVED[name]}'. Try again with the new parameter. See the API documentation for more "
                f"information: {_DOCS}."
            )
            yield Refusal("unknown_parameter", message, code="unsupported_parameter")
        elif known.family:
            yield unknown_parameter(name)
    if known.family and asked.stream_options and asked.stream_options.include_usage is not None:
        yield unknown_parameter("stream_options.include_usage")


def _model(asked: ResponsesRequest, policy: Policy) -> Iterator[Refusal]:
    if not asked.model:
        if not asked.prompt:
            yield missing("model")
    elif policy.models and asked.model not in policy.models:
        message = f"The requested model '{asked.model}' does not exist."
        yield Refusal("model", message, "model", "model_not_found")


def _model_parameters(asked: ResponsesRequest, known: Model) -> Iterator[Refusal]:
    effort = asked.reasoning.effort if asked.reasoning else None
    # A stored prompt may set the effort.
    refused = known.refuses if asked.prompt and not effort else known.refused_at(effort)
    for name in ("temperature", "top_p"):
        if name in refused and getattr(asked, name) not in (None, 1):
            yield replace(unsupported_parameter(name), code=None)
    if "logprobs" in refused and (asked.top_logprobs or asked.wants_logprobs):
        param = "top_logprobs" if asked.top_logprobs else "include"
        yield Refusal("reasoning_model", _NO_LOGPROBS, param, "unsupported_parameter")
    if effort and "reasoning_effort" in refused:
        yield unsupported_parameter("reasoning.effort")
    if known.lacks_effort(effort):
        message = (
            f"Unsupported value: '{effort}' is not supported with the '{known.name}' model. "
            f"Supported values are: {listed(known.efforts)}."
        )
        yield Refusal("reasoning_model", message, "reasoning.effort", "unsupported_value")


def _tool(tool: Json, param: str, known: Model) -> Iterator[Refusal]:
    kind, name = as_text(tool.get("type")), tool.get("name")
    if "type" not in tool:
        yield missing(f"{param}.type")
    elif kind == "namespace":
        for index, inner in enumerate(objects_in(tool, "tools")):
            yield from _tool(inner, f"{param}.tools[{index}]", known)
    elif kind not in ("function", "custom"):
        if known.family and (needed := _HOSTED_TOOL_NEEDS.get(kind)) and tool.get(needed) is None:
            yield missing(f"{param}.{needed}", "hosted_tool")
    elif not isinstance(name, str):
        yield missing(f"{param}.name")
    else:
        yield from names.tool_name(name, f"{param}.name")
        schema = field_of(tool, "parameters", dict)
        yield from tool_schema(name, schema, tool.get("strict") is True, f"{param}.parameters")


def _tool_choice(choice: Json) -> Iterator[Refusal]:
    kind = choice.get("type")
    needed = "type" if kind is None else _CHOICE_NEEDS.get(as_text(kind))
    if needed and choice.get(needed) is None:
        yield missing(f"tool_choice.{needed}", "tool_choice")


def forced_tool(asked: ResponsesRequest) -> Iterator[Refusal]:
    """It holds only where nothing else brings tools, as the input or a stored turn can."""
    choice, tools = asked.tool_choice, asked.tools or []
    name = field_of(choice, "name", str) if field_of(choice, "type", str) == "function" else None
    if not tools and (name or choice == "required"):
        message = f"Tool choice '{'function' if name else choice}' must be specified with 'tools' parameter."
        yield Refusal("dependent_option", message, "tool_choice")
    elif name and all(tool.get("type") == "function" and tool.get("name") != name for tool in tools):
        yield Refusal("tool_choice", f"Tool choice '{name}' not found in 'tools' parameter.", "tool_choice")


def _output_format(wanted: Json) -> Iterator[Refusal]:
    kind = wanted.get("type")
    if kind is None:
        yield missing("text.format.type")
    elif kind not in _FORMAT_TYPES:
        yield bad_value("types", "text.format.type", kind, _FORMAT_TYPES)
    if kind != "json_schema":
        return
    for key in ("name", "schema"):
        if wanted.get(key) is None:
            yield missing(f"text.format.{key}")
    name, schema = as_text(wanted.get("name")), field_of(wanted, "schema", dict)
    strict = wanted.get("strict") is True
    yield from names.schema_name(name, "text.format.name")
    yield from output_schema(name, schema, strict, "text.format.schema", "invalid_json_schema")
