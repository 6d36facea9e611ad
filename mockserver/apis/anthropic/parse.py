"""From a request's bytes to a Prompt, or to the first refusal."""

from dataclasses import dataclass

import msgspec

from mockserver.apis.anthropic import message_checks, parameter_checks, thinking
from mockserver.apis.anthropic.errors import too_long
from mockserver.apis.anthropic.models import Model, model_named
from mockserver.apis.anthropic.refusals import WORDING
from mockserver.apis.anthropic.request import Block, Message, MessagesRequest, ToolDefinition
from mockserver.apis.api import Context
from mockserver.apis.parsing import RequestParser
from mockserver.apis.reading import text_and_attachments
from mockserver.core import tokens
from mockserver.core.exchange import Request
from mockserver.core.prompt import Options, Prompt, Tool, ToolChoice
from mockserver.core.refusals import Policy, Refusal

NAME = "messages"

_TOOL_CHOICES: dict[str, ToolChoice] = {"auto": "auto", "none": "none", "any": "required", "tool": "named"}
_NO_VERSION = Refusal("version_header", "anthropic-version: header is required")


class MessagesOptions(Options, frozen=True, kw_only=True):
    thinking: str  # `enabled`, `adaptive`, `disabled` or a newer mode; empty if the model's own is not known
    hides_thinking: bool


@dataclass(frozen=True)
class _Parameters:
    """All of a request but its messages and its system prompt."""

    options: MessagesOptions
    model: Model
    tool_tokens: int
    cache_marks: int
    is_whole: bool  # False if Anthropic keeps the earlier turns
    refusal: Refusal | None
    bad_choice: Refusal | None  # It holds unless the conversation adds tools.


class _Conversation:
    """The turns that rules look at, and what else one pass over the blocks shows."""

    __slots__ = ("cache_marks", "kinds", "tokens", "turns")

    def __init__(self, system: str | list[Block] | None, messages: list[Message]) -> None:
        turns: list[Message] = []
        kinds: set[str] = set()  # of the blocks that are not text
        characters = attachments = cache_marks = 0
        for message in (Message("system", system), *messages) if system else messages:
            if isinstance(content := message.content, str):
                turns.append(message)
                characters += len(content)
                continue
            says = answers = False
            for block in content:
                cache_marks += block.cache_control is not None
                if block.text is not None:
                    says, characters = True, characters + len(block.text)
                    continue
                kinds.add(block.type)
                if block.type == "tool_result":
                    text = (
                        block.content
                        if type(block.content) is str
                        else text_and_attachments(block.content)[0]
                    )
                    turns.append(Message("tool", text))
                    answers, characters = True, characters + len(text)
                elif block.input is not None:
                    characters += len(block.name or "") + len(msgspec.json.encode(block.input))
                elif block.type not in thinking.KINDS:
                    attachments += 1
            if says or not answers:
                turns.append(message)
        self.turns, self.kinds, self.cache_marks = turns, kinds, cache_marks
        self.tokens = tokens.in_messages(len(turns), characters, attachments)


def parse(request: Request, context: Context) -> Prompt | Refusal:
    policy = context.policy
    if "version_header" not in policy.skipped and "anthropic-version" not in request.headers:
        return _NO_VERSION
    read = _PARSER.read(request, policy)
    if isinstance(read, Refusal):
        return read
    (messages, system), parameters = read
    said = _Conversation(system, messages)
    refusal = parameters.refusal or policy.first(message_checks.in_messages(messages, parameters.model))
    if not refusal and "tool_addition" not in said.kinds:
        refusal = parameters.bad_choice
    if not refusal and isinstance(system, list):
        refusal = policy.first(message_checks.in_system(system))
    if not refusal and (marks := said.cache_marks + parameters.cache_marks):
        refusal = policy.first(message_checks.cache_marks(marks))
    if not refusal and said.kinds:
        refusal = _in_blocks(messages, said.kinds, parameters, context)
    count = said.tokens + parameters.tool_tokens
    if not refusal and (window := policy.context_window) and count > window and not _counts(request.path):
        refusal = policy.first([Refusal("context_window", too_long(count, window), "messages")])
    return refusal or Prompt(request, said.turns, parameters.options, count)


def _in_blocks(
    messages: list[Message], kinds: set[str], known: _Parameters, context: Context
) -> Refusal | None:
    first, mode = context.policy.first, known.options.thinking
    refusal = first(message_checks.tool_pairing(messages)) if known.is_whole else None
    if not refusal and "thinking" in kinds and mode in ("enabled", "adaptive"):
        refusal = first(thinking.unsigned(messages))
    if not refusal and context.state and (sent := context.state.get(NAME)):
        refusal = first(sent.refusals(messages, mode == "enabled"))
    return refusal


def _counts(path: str) -> bool:
    return path.removesuffix("/").endswith("/count_tokens")


def _parameters(asked: MessagesRequest, path: str, policy: Policy) -> _Parameters:
    model, tools = model_named(asked.model), asked.tools or []
    lists_its_tools = asked.thread is None and not asked.mcp_servers
    return _Parameters(
        options=options_of(asked),
        model=model,
        tool_tokens=tokens.in_tools((tool.name, tool.description, tool.input_schema) for tool in tools),
        cache_marks=sum(tool.cache_control is not None for tool in tools),
        is_whole=asked.thread is None,
        refusal=policy.first(parameter_checks.refusals(asked, model, policy, _counts(path))),
        bad_choice=policy.first(parameter_checks.tool_choice(asked)) if lists_its_tools else None,
    )


_PARSER = RequestParser(
    MessagesRequest, WORDING, _parameters, changing=("messages", "system"), large=("tools", "output_config")
)


def options_of(asked: MessagesRequest) -> MessagesOptions:
    model, choice = model_named(asked.model), asked.tool_choice
    output = (asked.output_config and asked.output_config.format) or asked.output_format
    unasked = "adaptive" if model.thinks_unasked else "disabled" if model.version else ""
    display = asked.thinking and asked.thinking.display
    return MessagesOptions(
        api=NAME,
        model=asked.model,
        stream=bool(asked.stream),
        stop=tuple(asked.stop_sequences or ()),
        token_limit=asked.max_tokens,
        tools=tuple(_tool(tool) for tool in asked.tools or () if tool.name),
        tool_choice=_TOOL_CHOICES[choice.type] if choice else "auto",
        named_tool=choice.name if choice and choice.type == "tool" else None,
        single_call="disable_parallel_tool_use: true"
        if choice and choice.disable_parallel_tool_use
        else None,
        wants_json=output is not None,
        output_schema=msgspec.json.encode(output.schema) if output and output.schema else None,
        thinking=asked.thinking.type if asked.thinking else unasked,
        hides_thinking=display != "summarized" if display else model.hides_thinking,
    )


def _tool(tool: ToolDefinition) -> Tool:
    schema = msgspec.json.encode(tool.input_schema) if tool.input_schema else None
    return Tool(tool.name or "", schema, bool(tool.strict))
