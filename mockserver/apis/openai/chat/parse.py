"""From a request's bytes to a Prompt, or to the first refusal."""

from dataclasses import dataclass

import msgspec

from mockserver.apis.openai.chat import checks, host_checks
from mockserver.apis.openai.chat.request import ChatRequest, Function, Message
from mockserver.apis.openai.checks import access, shape
from mockserver.apis.openai.encoder import OpenAIOptions, single_call
from mockserver.apis.openai.hosts import leniencies
from mockserver.apis.openai.models import Model, model_named
from mockserver.apis.openai.refusals import Leniency
from mockserver.apis.parsing import RequestParser
from mockserver.core import tokens
from mockserver.core.draft import Json
from mockserver.core.exchange import Request
from mockserver.core.prompt import Prompt, Tool, ToolChoice
from mockserver.core.refusals import Policy, Refusal


class ChatOptions(OpenAIOptions, frozen=True, kw_only=True):
    include_usage: bool
    legacy_functions: bool
    demands_reasoning: bool = False  # the host refuses calls that come back without it


@dataclass(frozen=True)
class _Parameters:
    """All of a request but its messages."""

    options: ChatOptions
    model: Model
    accepts: tuple[Leniency, ...]
    tool_tokens: int
    wants_json_word: bool
    model_refusal: Refusal | None
    option_refusal: Refusal | None


def parse(request: Request, policy: Policy) -> Prompt | Refusal:
    read = _PARSER.read(request, policy)
    if isinstance(read, Refusal):
        return read
    (messages,), parameters = read
    options, message_tokens = parameters.options, _tokens_in(messages)
    if policy.host:
        if refusal := policy.first(host_checks.refusals(request.body, policy)):
            return refusal
        if host_checks.demands_reasoning(request.body, policy):
            options = msgspec.structs.replace(options, demands_reasoning=True)
    refusal = (
        parameters.model_refusal
        or policy.first(checks.message_fields(messages, parameters.model, parameters.accepts))
        or parameters.option_refusal
        or (policy.first(checks.json_word(messages)) if parameters.wants_json_word else None)
        or policy.first(checks.tool_pairing(messages))
    )
    if refusal is None and policy.context_window:
        refusal = policy.first(checks.context(message_tokens, parameters.tool_tokens, policy.context_window))
    return refusal or Prompt(request, messages, options, message_tokens + parameters.tool_tokens)


def _parameters(chat: ChatRequest, path: str, policy: Policy) -> _Parameters:
    deployment = access.deployment_in(path)
    chat.model = chat.model or deployment
    definitions = [chat.functions] if chat.functions else chat.tools or []
    return _Parameters(
        options=_options(chat),
        model=access.model_behind(chat.model, deployment),
        accepts=leniencies(policy),
        tool_tokens=tokens.in_tools(definitions),
        wants_json_word=chat.response_format is not None and chat.response_format.type == "json_object",
        model_refusal=policy.first(checks.model(chat, deployment, policy)),
        option_refusal=policy.first(checks.options(chat, leniencies(policy))),
    )


_PARSER = RequestParser(
    ChatRequest, shape.WORDING, _parameters, changing=("messages",), large=("tools", "response_format")
)


def _options(chat: ChatRequest) -> ChatOptions:
    streaming, wanted = chat.stream_options, chat.response_format
    output_schema = wanted.json_schema.schema if wanted and wanted.json_schema else None
    tool_choice, named_tool = _tool_choice(chat.tool_choice or chat.function_call)
    offered = [(tool.function or tool.custom, tool.custom is not None) for tool in chat.tools or ()]
    offered += [(function, False) for function in chat.functions or ()]
    forced = tool_choice == "named" and not model_named(chat.model or "").reasoning
    return ChatOptions(
        api="chat",
        model=chat.model or "",
        stream=bool(chat.stream),
        n=chat.n or 1,
        stop=(chat.stop,) if isinstance(chat.stop, str) else tuple(chat.stop or ()),
        token_limit=chat.max_completion_tokens or chat.max_tokens,
        top_logprobs=(chat.top_logprobs or 0) if chat.logprobs else None,
        tools=tuple(_tool(function, custom) for function, custom in offered if function),
        tool_choice=tool_choice,
        named_tool=named_tool,
        single_call=single_call(chat.parallel_tool_calls),
        finish_after_calls="stop" if forced else "tool_calls",
        wants_json=wanted is not None and wanted.type != "text",
        output_schema=msgspec.json.encode(output_schema) if output_schema else None,
        obfuscate=streaming is None or streaming.include_obfuscation is not False,
        asked_tier=chat.service_tier,
        include_usage=streaming is not None and bool(streaming.include_usage),
        legacy_functions=bool(chat.functions) and not chat.tools,
    )


def _tool(function: Function, custom: bool) -> Tool:
    schema = msgspec.json.encode(function.parameters) if function.parameters else None
    return Tool(function.name, schema, bool(function.strict), custom)


def _tool_choice(choice: str | Json | None) -> tuple[ToolChoice, str | None]:
    if isinstance(choice, dict) and choice.get("type") != "allowed_tools":
        named = choice.get("function") or choice.get("custom") or choice
        name = named.get("name") if isinstance(named, dict) else None
        return "named", name if isinstance(name, str) else None
    if choice == "none":
        return "none", None
    return ("required" if choice in ("required", "any") else "auto"), None


def _tokens_in(messages: list[Message]) -> int:
    characters = attachments = 0
    for message in messages:
        content = message.content
        if type(content) is str:
            characters += len(content)
        elif type(content) is list:
            characters += len(message.text)
            attachments += sum(part.text is None for part in content)
        if message.tool_calls:
            for call in message.tool_calls:
                if call.function:
                    characters += len(call.function.name) + len(call.function.arguments)
    return tokens.in_messages(len(messages), characters, attachments)
