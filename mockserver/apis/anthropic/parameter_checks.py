"""What Anthropic refuses in all of a request but its messages."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET

from mockserver.apis.anthropic.models import Model
from mockserver.apis.anthropic.refusals import at, extra, missing, unknown_model, unknown_tag
from mockserver.apis.anthropic.request import ChatParameters, MessagesRequest, Thinking, ToolDefinition
from mockserver.apis.reading import field_of
from mockserver.core.refusals import Policy, Refusal

_TOOL_NAME = re.compile(r"^[a-zA-Z0-9_-]{1,128}$")
_PROPERTY = re.compile(r"^[a-zA-Z0-9_.-]{1,64}$")
_LEAST_BUDGET = 1024
_NO_BUDGET = (
    '"thinking.type.enabled" is not supported for this model. '
    'Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.'
)


def refusals(asked: MessagesRequest, model: Model, policy: Policy, counts: bool) -> Iterator[Refusal]:
    """`counts` is whether the request only asks for its tokens to be counted."""
    if asked.max_tokens is None and not counts:
        yield missing(("max_tokens",))
    for name in ChatParameters.__struct_fields__:
        if getattr(asked, name) is not UNSET:
            yield extra((name,))
    if policy.models and asked.model not in policy.models:
        yield unknown_model(asked.model)
    for index, tool in enumerate(asked.tools or ()):
        yield from _tool(tool, index)
    names = [tool.name for tool in asked.tools or () if tool.name]
    if len(set(names)) < len(names):
        yield at("tool_name", ("tools",), "Tool names must be unique.")
    if not all(each.strip() for each in asked.stop_sequences or ()):
        yield at("stop_sequence", ("stop_sequences",), "each stop sequence must contain non-whitespace")
    wanted = asked.output_config and asked.output_config.format
    if wanted and _has_open_object(wanted.schema):
        problem = "For 'object' type, 'additionalProperties' must be explicitly set to false"
        yield at("output_schema", ("output_config", "format", "schema"), problem)
    yield from _of_the_model(asked, model)
    if asked.thinking and asked.thinking.type == "enabled":
        yield from _budgeted_thinking(asked, asked.thinking)


def _tool(tool: ToolDefinition, index: int) -> Iterator[Refusal]:
    if tool.type == "function":
        yield unknown_tag("types", ("tools", index), tool.type, ["custom"])
    if tool.type not in (None, "custom"):
        return
    path, schema = ("tools", index, "custom"), tool.input_schema
    if tool.name is None:
        yield missing((*path, "name"))
    elif not _TOOL_NAME.fullmatch(tool.name):
        yield at("tool_name", (*path, "name"), f"String should match pattern '{_TOOL_NAME.pattern}'")
    if schema is None:
        yield missing((*path, "input_schema"))
    elif "type" not in schema:
        yield at("tool_schema", (*path, "input_schema", "type"), "Field required")
    elif schema["type"] != "object":
        yield at("tool_schema", (*path, "input_schema", "type"), "Input should be 'object'")
    if schema and schema.keys() & {"oneOf", "allOf", "anyOf"}:
        problem = "input_schema does not support oneOf, allOf, or anyOf at the top level"
        yield at("tool_schema", (*path, "input_schema"), problem)
    if not all(map(_PROPERTY.fullmatch, field_of(schema, "properties", dict) or ())):
        problem = f"Property keys should match pattern '{_PROPERTY.pattern}'"
        yield at("tool_schema", (*path, "input_schema", "properties"), problem)


def tool_choice(asked: MessagesRequest) -> Iterator[Refusal]:
    """A toolset has no name, and brings tools that the request does not list."""
    choice, names = asked.tool_choice, [tool.name for tool in asked.tools or ()]
    if choice is None or choice.type not in ("any", "tool"):
        return
    if choice.type == "tool" and choice.name is None:
        yield at("tool_choice", ("tool_choice", "tool", "name"), "Field required")
    elif not names:
        message = f"tool_choice.{choice.type} may only be specified while providing tools"
        yield Refusal("tool_choice", message, "tool_choice")
    elif choice.type == "tool" and all(names) and choice.name not in names:
        yield Refusal("tool_choice", f"Tool '{choice.name}' not found in provided tools", "tool_choice")


def _has_open_object(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    inner = [schema.get("items"), *(field_of(schema, "anyOf", list) or ())]
    for key in ("properties", "$defs"):
        inner += (field_of(schema, key, dict) or {}).values()
    is_open = schema.get("type") == "object" and schema.get("additionalProperties") is not False
    return is_open or any(map(_has_open_object, inner))


def _of_the_model(asked: MessagesRequest, model: Model) -> Iterator[Refusal]:
    mode = asked.thinking and asked.thinking.type
    if mode == "enabled" and model.since(4, 7):
        yield Refusal("model_settings", _NO_BUDGET, "thinking")
    if mode == "adaptive" and model.before(4, 6):
        yield Refusal("model_settings", "adaptive thinking is not supported on this model", "thinking")
    if asked.output_config and asked.output_config.effort == "xhigh" and model.version == (4, 6):
        message = (
            "This model does not support effort level 'xhigh'. Supported levels: high, low, max, medium."
        )
        yield Refusal("model_settings", message, "output_config")
    if asked.temperature not in (None, 1) and model.since(4, 7):
        yield Refusal("model_settings", "`temperature` is deprecated for this model.", "temperature")
    if None not in (asked.temperature, asked.top_p) and model.version in ((4, 5), (4, 6)):
        message = "`temperature` and `top_p` cannot both be specified for this model. Please use only one."
        yield Refusal("model_settings", message, "top_p")


def _budgeted_thinking(asked: MessagesRequest, thinking: Thinking) -> Iterator[Refusal]:
    path, budget = ("thinking", "enabled", "budget_tokens"), thinking.budget_tokens
    if budget is None:
        yield missing(path)
    elif budget < _LEAST_BUDGET:
        yield at("thinking_settings", path, f"Input should be greater than or equal to {_LEAST_BUDGET}")
    elif asked.max_tokens is not None and asked.max_tokens <= budget and not asked.tools:
        # With tools, a beta header lets the budget span a whole turn.
        message = "`max_tokens` must be greater than `thinking.budget_tokens`."
        yield Refusal("thinking_settings", message, "max_tokens")
    if asked.tool_choice and asked.tool_choice.type in ("any", "tool"):
        message = "Thinking may not be enabled when tool_choice forces tool use."
        yield Refusal("thinking_settings", message, "tool_choice")
    if asked.temperature not in (None, 1):
        message = "`temperature` may only be set to 1 when thinking is enabled."
        yield Refusal("thinking_settings", message, "temperature")
