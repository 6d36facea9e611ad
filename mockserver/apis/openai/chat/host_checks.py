"""What hosts other than OpenAI refuse, each in its own error. They apply only to a script with `host`."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from mockserver.apis.openai.chat.request import ChatRequest
from mockserver.apis.openai.hosts import DIALECTS, Dialect
from mockserver.apis.openai.refusals import CheckName
from mockserver.apis.reading import as_text, field_of, objects_in
from mockserver.core.draft import Json
from mockserver.core.refusals import Policy, Refusal
from mockserver.documents.differences import format_path

_NINE = re.compile(r"[a-zA-Z0-9]{9}")
_UNSIGNED = (
    "Function call is missing a thought_signature in functionCall parts. This is required for tools to work "
    "correctly, and missing thought_signature may lead to degraded model performance. Additional data, "
    "function call `default_api:{}` , position {}. Please refer to "
    "https://ai.google.dev/gemini-api/docs/thought-signatures for more details."
)
_UNKNOWN_ROLE = (
    "Failed to deserialize the JSON body into the target type: {}: unknown variant `developer`, expected one "
    "of `system`, `user`, `assistant`, `tool`"
)


def refusals(body: Json, policy: Policy) -> Iterator[Refusal]:
    host = DIALECTS[policy.host or "openai"]
    for name in host.refuses:
        if name in _CHECKS:  # The others are for Responses.
            yield from _CHECKS[name](body, host)


def demands_reasoning(body: Json, policy: Policy) -> bool:
    """Whether the calls in the reply must come back with their reasoning."""
    host = DIALECTS[policy.host or "openai"]
    return "reasoning_sent_back" in host.refuses and _thinking(body, host)


def _fields(body: Json, host: Dialect) -> Iterator[Refusal]:
    """No report shows a null being refused, so it passes."""
    for key, value in body.items():
        unknown = host.own_fields is not None and key not in (
            *ChatRequest.__struct_fields__,
            *host.own_fields,
        )
        if value is not None and (unknown or key in host.refused_fields):
            yield _refused_field(host, (key,), "", value)
    for index, message in enumerate(objects_in(body, "messages")):
        role = as_text(message.get("role"))
        for key, value in message.items():
            if value is not None and f"{role}.{key}" in host.refused_fields:
                yield _refused_field(host, ("messages", index, key), role, value)


def _refused_field(host: Dialect, path: tuple[str | int, ...], role: str, value: Any) -> Refusal:
    *parents, key = path
    param = format_path(path)
    if host.wording == "mistral":
        problem = "Extra inputs are not permitted"
        place = ["body", *parents, *([role] if role else []), key]
        detail = [{"type": "extra_forbidden", "loc": place, "msg": problem, "input": value}]
        body = _flat({"detail": detail}, "invalid_request_error", None)
        return Refusal("host_field", f"{problem}: {param}", param, status=422, body=body)
    if host.wording == "groq":
        where = ".".join(map(str, parents))
        rule = f"('{where}' : property '{key}' is unsupported)"
        message = f"'{where}' : for 'role:{role}' the following must be satisfied[{rule}]"
    else:
        message = f'Invalid JSON payload received. Unknown name "{key}": Cannot find field.'
    return _refusal(host, "host_field", message, param)


def _signatures(body: Json, host: Dialect) -> Iterator[Refusal]:
    """Of parallel calls only the first is signed. Any signature passes, since Google publishes stand-ins."""
    if not host.thinks(as_text(body.get("model"))):
        return
    for index, message in _calls_of_this_turn(body):
        call = objects_in(message, "tool_calls")[0]
        if not field_of(field_of(call.get("extra_content"), "google", dict), "thought_signature", str):
            text = _UNSIGNED.format(field_of(call.get("function"), "name", str), index + 1)
            yield _refusal(host, "thought_signature", text, f"messages[{index}].tool_calls[0]")


def _call_ids(body: Json, host: Dialect) -> Iterator[Refusal]:
    for index, message in enumerate(objects_in(body, "messages")):
        for position, call in enumerate(objects_in(message, "tool_calls")):
            if not _NINE.fullmatch(given := as_text(call.get("id"))):
                text = f"Tool call id was {given} but must be a-z, A-Z, 0-9, with a length of 9."
                param = f"messages[{index}].tool_calls[{position}].id"
                yield Refusal(
                    "call_id_format", text, param, body=_flat(text, "invalid_function_call", "3280")
                )


def _reasoning(body: Json, host: Dialect) -> Iterator[Refusal]:
    """Reports conflict on earlier turns, so only this one is looked at."""
    for index, message in _calls_of_this_turn(body) if _thinking(body, host) else ():
        if message.get("reasoning_content") is None:
            text = "The `reasoning_content` in the thinking mode must be passed back to the API."
            yield _refusal(host, "reasoning_sent_back", text, f"messages[{index}].reasoning_content")


def _forced_tool(body: Json, host: Dialect) -> Iterator[Refusal]:
    if body.get("tool_choice") == "required" and _thinking(body, host):
        yield _refusal(host, "forced_tool", "Thinking mode does not support this tool_choice", "tool_choice")


def _json_schema(body: Json, host: Dialect) -> Iterator[Refusal]:
    if field_of(body.get("response_format"), "type", str) == "json_schema":
        text = "This response_format type is unavailable now"
        yield _refusal(host, "json_schema_format", text, "response_format.type")


def _developer_role(body: Json, host: Dialect) -> Iterator[Refusal]:
    for index, message in enumerate(objects_in(body, "messages")):
        if message.get("role") == "developer":
            param = f"messages[{index}].role"
            yield _refusal(host, "developer_role", _UNKNOWN_ROLE.format(param), param)


def _empty_tools(body: Json, host: Dialect) -> Iterator[Refusal]:
    if body.get("tools") == []:
        advice = "Either provide at least one tool or omit the field entirely."
        yield _refusal(host, "empty_tools", f"`tools` must not be an empty array. {advice}", "tools")


def _thinking(body: Json, host: Dialect) -> bool:
    if body.get("reasoning_effort") == "none":
        return False
    switch = field_of(body.get("thinking"), "type", str)
    return switch == "enabled" if switch else host.thinks(as_text(body.get("model")))


def _calls_of_this_turn(body: Json) -> list[tuple[int, Json]]:
    """The messages with calls since the user last spoke."""
    found: list[tuple[int, Json]] = []
    for index, message in enumerate(objects_in(body, "messages")):
        if message.get("role") == "user":
            found.clear()
        elif objects_in(message, "tool_calls"):
            found.append((index, message))
    return found


def _refusal(host: Dialect, check: CheckName, message: str, param: str) -> Refusal:
    kind = "invalid_request_error"
    bodies: Json = {
        "google": [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}],
        "deepseek": {"error": {"message": message, "type": kind, "param": None, "code": kind}},
        "groq": {"error": {"message": message, "type": kind}},
    }
    body = bodies.get(host.wording or "")  # Other hosts send their usual error.
    return Refusal(check, message, param, body=body and msgspec.json.encode(body))


def _flat(message: str | Json, kind: str, code: str | None) -> bytes:
    return msgspec.json.encode(
        {"object": "error", "message": message, "type": kind, "param": None, "code": code}
    )


_CHECKS: dict[CheckName, Callable[[Json, Dialect], Iterator[Refusal]]] = {
    "host_field": _fields,
    "thought_signature": _signatures,
    "call_id_format": _call_ids,
    "reasoning_sent_back": _reasoning,
    "json_schema_format": _json_schema,
    "developer_role": _developer_role,
    "forced_tool": _forced_tool,
    "empty_tools": _empty_tools,
}
