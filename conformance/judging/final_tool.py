"""Fit a case to an agent that ends its turn by calling a tool, where others end it with text.

The mock says each plain text through that tool. In the requests, the tool and its calls are then put back as
they would be with text, so that the same expectations hold.
"""

import json
from typing import Any

from conformance.protocol.wire import FinalTool
from mockserver.core.draft import Json


class NeedsText(Exception):
    """The script is about text on the wire, which this agent's model would not send."""


def script_for(tool: FinalTool, script: Json) -> Json:
    fitted = _with_replies(tool, script)
    if "rules" in script:
        fitted["rules"] = [_with_replies(tool, rule) for rule in script["rules"]]
    return fitted


def _with_replies(tool: FinalTool, holder: Json) -> Json:
    fitted = dict(holder)
    if "reply" in holder:
        fitted["reply"] = _reply(tool, holder["reply"])
    if "replies" in holder:
        fitted["replies"] = [_reply(tool, reply) for reply in holder["replies"]]
    return fitted


def _reply(tool: FinalTool, written: str | Json) -> Json:
    reply: Json = {"content": written} if isinstance(written, str) else dict(written)
    if reply.keys() <= {"content", "usage"} and reply.get("content"):
        call = {"name": tool.name, "arguments": {tool.argument: reply.pop("content")}}
        return {**reply, "tool_calls": [call]}
    if "error" in reply or reply.get("status", 200) >= 400 or _has_calls(reply):
        return reply
    raise NeedsText


def _has_calls(part: Any) -> bool:
    if isinstance(part, dict):
        return bool(part.get("tool_calls")) or _has_calls(list(part.values()))
    return isinstance(part, list) and any(map(_has_calls, part))


def request_without(tool: FinalTool, request: Json) -> Json:
    """`request` is one that the mock accepted, so it is well formed."""
    tools = [each for each in request.get("tools") or () if not _names(tool, each)]
    messages, final_ids = [], set()
    for message in request["messages"]:
        match message:
            case {"tool_calls": [call]} if _names(tool, call):
                final_ids.add(call.get("id"))
                messages.append({"role": "assistant", "content": _said(tool, call)})
            case {"tool_call_id": call_id} if call_id in final_ids:
                pass
            case _:
                messages.append(message)
    return {**request, "tools": tools or None, "messages": messages}


def _names(tool: FinalTool, entry: Json) -> bool:
    return bool(entry.get("function", {}).get("name") == tool.name)


def _said(tool: FinalTool, call: Json) -> Any:
    arguments = call["function"].get("arguments")
    try:
        return json.loads(arguments)[tool.argument]
    except (ValueError, TypeError, KeyError):
        return arguments
