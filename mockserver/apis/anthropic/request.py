"""The request's type. Anthropic adds parameters and kinds of block often, so unknown ones are let through."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct

from mockserver.core.draft import Json

_Fraction = Annotated[float, Meta(ge=0, le=1)]


class Block(Struct, gc=False):
    """One type for every kind, which is the quickest to decode. The checks know what each kind requires."""

    type: str
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: Any = None
    thinking: str | None = None
    signature: str | None = None
    is_error: Any = None
    source: Any = None
    data: Any = None
    cache_control: Json | None = None
    parsed_output: Any = UNSET  # Older Python SDKs dump it with a streamed text, and it is refused.


class Message(Struct, gc=False):
    role: str
    content: str | list[Block]
    name: Any = UNSET  # These two are Chat Completions' keys, which are refused.
    tool_calls: Any = UNSET

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "\n".join([block.text for block in self.content if block.text is not None])


class ToolDefinition(Struct):
    type: str | None = None
    name: str | None = None
    description: str | None = None
    input_schema: Json | None = None
    strict: bool | None = None
    cache_control: Json | None = None


class ToolChoice(Struct):
    type: Literal["auto", "any", "tool", "none"]
    name: str | None = None
    disable_parallel_tool_use: bool | None = None


class Thinking(Struct):
    type: str
    budget_tokens: int | None = None
    display: str | None = None


class OutputFormat(Struct):
    schema: Json | None = None


class OutputConfig(Struct):
    effort: str | None = None
    format: OutputFormat | None = None


class ChatParameters(Struct, kw_only=True, omit_defaults=True):
    """What an app that was written for Chat Completions may go on sending."""

    frequency_penalty: Any = UNSET
    max_completion_tokens: Any = UNSET
    n: Any = UNSET
    parallel_tool_calls: Any = UNSET
    presence_penalty: Any = UNSET
    reasoning_effort: Any = UNSET
    response_format: Any = UNSET
    seed: Any = UNSET
    stop: Any = UNSET
    stream_options: Any = UNSET


class MessagesRequest(ChatParameters):
    model: str
    messages: list[Message]
    max_tokens: Annotated[int, Meta(ge=0)] | None = None  # A request to count tokens has none.
    system: str | list[Block] | None = None
    stream: bool | None = None
    stop_sequences: list[str] | None = None
    temperature: _Fraction | None = None
    top_p: float | None = None
    tools: list[ToolDefinition] | None = None
    tool_choice: ToolChoice | None = None
    thinking: Thinking | None = None
    output_config: OutputConfig | None = None
    output_format: OutputFormat | None = None
    thread: Any = None
    mcp_servers: Any = None
