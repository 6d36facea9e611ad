"""The parts of a request that shape the reply. Equal wishes share one rendering."""

import msgspec

from mockserver.check.request import ChatRequest
from mockserver.model.models import LONGEST_NAME
from mockserver.script.format import Reply


class Wishes(msgspec.Struct, frozen=True, gc=False):
    model: str
    stream: bool
    n: int
    stop: tuple[str, ...]
    token_limit: int | None
    top_logprobs: int | None  # None when no log probabilities are wanted
    include_usage: bool
    obfuscate: bool
    named_tool: bool
    legacy_functions: bool
    service_tier: str
    tools: tuple[str, ...]
    custom_tools: tuple[str, ...]
    schema: bytes | None


def wishes_of(chat: ChatRequest, reply: Reply) -> Wishes:
    options, choice, stop = chat.stream_options, chat.tool_choice or chat.function_call, chat.stop
    may_call = reply.tool_calls or reply.choices or reply.resolve
    schema = chat.response_format and chat.response_format.json_schema
    return Wishes(
        chat.model[:LONGEST_NAME],
        bool(chat.stream),
        chat.n or 1,
        () if not stop else (stop,) if isinstance(stop, str) else tuple(stop),
        chat.token_limit,
        (chat.top_logprobs or 0) if chat.logprobs else None,
        options is not None and bool(options.include_usage),
        options is None or options.include_obfuscation is not False,
        isinstance(choice, dict) and choice.get("type") != "allowed_tools",
        bool(chat.functions) and not chat.tools,
        chat.service_tier if chat.service_tier in ("priority", "flex") else "default",
        tuple(chat.tool_names) if may_call else (),
        tuple([tool.custom.name for tool in chat.tools or () if tool.custom]) if may_call else (),
        msgspec.json.encode(schema.schema) if schema and schema.schema else None,
    )
