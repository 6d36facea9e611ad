"""The shape of a Responses request.

The API gains parameters, tools and items every month, so those that are not known here pass.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from mockserver.core.draft import Json


class Reasoning(Struct, omit_defaults=True):
    context: str | None = None
    effort: str | None = None
    summary: str | None = None
    generate_summary: str | None = None


class Text(Struct):
    format: Json | None = None
    verbosity: str | None = None


class StreamOptions(Struct):
    include_obfuscation: bool | None = None
    include_usage: Any = None  # Chat Completions' key, which is refused


class Conversation(Struct):
    id: str


class ChatKeys(Struct, gc=False, omit_defaults=True):
    """The parameters that only Chat Completions has. They are read in order to be refused by name."""

    messages: Any = None
    response_format: Any = None
    max_completion_tokens: Any = None
    reasoning_effort: Any = None
    max_tokens: Any = None
    n: Any = None
    stop: Any = None
    seed: Any = None
    logprobs: Any = None
    logit_bias: Any = None
    functions: Any = None
    function_call: Any = None
    web_search_options: Any = None
    verbosity: Any = None


class ResponsesRequest(ChatKeys, gc=False):
    model: str | None = None  # a stored prompt or an Azure deployment can name it
    input: str | list[Json] | None = None
    instructions: str | list[Json] | None = None
    previous_response_id: str | None = None
    conversation: str | Conversation | None = None
    prompt: Json | None = None
    store: bool | None = None
    background: bool | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    include: list[str] | None = None
    tools: list[Json] | None = None
    tool_choice: Literal["none", "auto", "required"] | Json | None = None
    parallel_tool_calls: bool | None = None
    max_tool_calls: int | None = None
    text: Text | None = None
    reasoning: Reasoning | None = None
    max_output_tokens: Annotated[int, Meta(ge=16)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    top_logprobs: Annotated[int, Meta(ge=0, le=20)] | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    metadata: Json | None = None
    user: str | None = None
    truncation: Literal["auto", "disabled"] | None = None
    service_tier: str | None = None
    safety_identifier: str | None = None
    prompt_cache_key: str | None = None
    prompt_cache_retention: str | None = None

    @property
    def conversation_id(self) -> str | None:
        return self.conversation.id if isinstance(self.conversation, Conversation) else self.conversation

    @property
    def wants_logprobs(self) -> bool:
        return "message.output_text.logprobs" in (self.include or ())

    @property
    def output_format(self) -> Json:
        return (self.text and self.text.format) or {"type": "text"}
