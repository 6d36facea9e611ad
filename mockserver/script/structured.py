"""Holding a reply to the request's schemas and tools, as a real model is held."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from mockserver.core.draft import Draft, DraftCall, DraftNative, Json
from mockserver.core.errors import BadReply
from mockserver.core.exchange import parse_body
from mockserver.core.prompt import Options, Tool
from mockserver.core.reply import Choice, ToolCall
from mockserver.documents.differences import JsonPath, format_path

_ON_PURPOSE = "To send arguments that are wrong on purpose, use 'tool_calls'."


def json_text(value: Any, schema: bytes | None, key: str = "json") -> str:
    if schema is not None and (problem := _violation(value, schema, (key,))):
        raise BadReply(f"{problem}. To send JSON that is wrong on purpose, give it as 'content'.")
    return msgspec.json.encode(value).decode()


def structured_choice(choice: Choice, options: Options) -> Choice:
    """`output` as the request asks for it: as JSON text, or as a call to the one tool that it fits."""
    value = choice.output
    must_call = options.tool_choice in ("required", "named")
    may_call = must_call or (options.tool_choice == "auto" and not options.wants_json)
    calls = _fitting_calls(value, options) if may_call else []
    if len(calls) > 1:
        names = " and ".join(call.name for call in calls)
        raise BadReply(f"has an 'output' that fits {names} alike. Name one of them in 'tool_calls'.")
    if calls:
        return replace(choice, output=UNSET, tool_calls=[*choice.tool_calls, *calls])
    if must_call and not options.wants_json:
        reasons = "; ".join(f"{tool.name}: {_why_not(value, tool)}" for tool in _callable_tools(options))
        raise BadReply(
            f"has an 'output' that fits no tool, and the request demands a call ({reasons}). {_ON_PURPOSE}"
        )
    if options.output_schema and _violation(value, options.output_schema):
        value = _wrapped(value, options.output_schema) or value
    return replace(choice, output=UNSET, content=json_text(value, options.output_schema, "output"))


def _callable_tools(options: Options) -> list[Tool]:
    return [tool for tool in options.tools if options.named_tool in (None, tool.name)]


def _fitting_calls(value: Any, options: Options) -> list[ToolCall]:
    tools = _callable_tools(options)
    calls = [ToolCall(tool.name, value) for tool in tools if not _why_not(value, tool)]
    if calls or options.tool_choice == "auto":  # a bare value would fit any tool that takes one argument
        return calls
    return [ToolCall(t.name, wrapped) for t in tools if t.schema and (wrapped := _wrapped(value, t.schema))]


def _why_not(value: Any, tool: Tool) -> str | None:
    """An open schema allows any key, so a tool must also name every key of the value."""
    if tool.schema is None or not isinstance(value, dict):
        return "it takes no such value"
    unnamed = [key for key in value if key not in _properties(tool.schema)]
    return f"it has no parameter '{unnamed[0]}'" if unnamed else _violation(value, tool.schema, ("output",))


def _wrapped(value: Any, schema: bytes) -> Json | None:
    """Frameworks ask for a list or a union inside an object that has one key."""
    keys = list(_properties(schema))
    return {keys[0]: value} if len(keys) == 1 and not _violation({keys[0]: value}, schema) else None


def _properties(schema: bytes) -> Json:
    properties = msgspec.json.decode(schema).get("properties")
    return properties if isinstance(properties, dict) else {}


def implausible_calls(draft: Draft, options: Options) -> Iterator[str]:
    """What this reply does that no model would, given the request. Each continues "The reply of RULE"."""
    offered = {tool.name: tool for tool in options.tools}
    parts = [part for choice in draft.choices for part in choice.parts]
    hosted_tools = [part.hosted_tool for part in parts if isinstance(part, DraftNative) and part.hosted_tool]
    for hosted in hosted_tools:
        if not any(name.startswith(hosted) for name in offered):  # An offered name may have a suffix.
            yield f"uses the hosted tool {hosted}, but the request offers {', '.join(offered) or 'no tools'}"
    for choice in draft.choices:
        if choice.calls and options.tool_choice == "none":
            yield f"calls {choice.calls[0].name}, but the request's tool_choice is 'none'"
        if len(choice.calls) > 1 and options.single_call:
            yield f"makes {len(choice.calls)} calls, but the request has {options.single_call}"
        said_more = hosted_tools or choice.refusal is not None or choice.finish_reason != "stop"
        if not choice.calls and options.tool_choice in ("required", "named") and not said_more:
            yield "calls no tool, but the request's tool_choice demands one"
        for call in choice.calls:
            whole = choice.finish_reason in ("stop", "tool_calls")
            if call.name not in offered:
                yield f"calls {call.name}, but the request offers {', '.join(offered) or 'no tools'}"
            elif options.named_tool not in (None, call.name):
                yield f"calls {call.name}, but the request's tool_choice names {options.named_tool}"
            elif whole and (problem := _strict_violation(call, offered[call.name])):
                yield f"calls the strict tool {call.name} with text that {problem}"


def _strict_violation(call: DraftCall, tool: Tool) -> str | None:
    if not (tool.strict and tool.schema):
        return None
    arguments = parse_body("".join(call.arguments).encode())
    return "is not JSON" if arguments is None else _violation(arguments, tool.schema, ("arguments",))


def _violation(value: Any, schema: bytes, path: JsonPath = ()) -> str | None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    try:
        # With an empty registry, a `$ref` to a URL or a file is never fetched.
        validator = Draft202012Validator(msgspec.json.decode(schema), registry=Registry())
        error = best_match(validator.iter_errors(msgspec.json.decode(msgspec.json.encode(value))))
    except Exception as broken:  # a malformed schema can fail in any way
        return f"cannot be checked, because the request's schema is broken: {str(broken)[:200]}"
    if error is None:
        return None
    place = format_path((*path, *error.absolute_path))
    return f"does not fit the request's schema at {place}: {error.message[:300]}"
