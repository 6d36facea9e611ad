"""The shape of a Chat Completions request.

The top level is closed, as it is at OpenAI. Below it, unknown keys pass: clients send back fields such as
`annotations` and `parsed`, and the API takes them. Hosts differ on the types of tools and on `tool_choice`,
so the checks look at those values.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from mockserver.core.draft import Json

Penalty = Annotated[float, Meta(ge=-2, le=2)]
TokenLimit = Annotated[int, Meta(ge=1)]


class Part(Struct, gc=False):
    type: str
    text: str | None = None
    image_url: str | Json | None = None
    file: Any = None


class CalledFunction(Struct, gc=False):
    name: str
    arguments: str


class MessageCall(Struct, gc=False):
    id: str
    type: str | None = None
    function: CalledFunction | None = None


class Message(Struct, gc=False):
    role: Literal["system", "assistant", "user", "function", "tool", "developer"]
    content: str | list[Part] | None = None
    name: str | None = None
    tool_calls: list[MessageCall] | None = None
    tool_call_id: str | None = None
    function_call: Json | None = None
    refusal: str | None = None
    audio: Json | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text is not None)
        return self.content or ""


class Function(Struct, gc=False, omit_defaults=True):
    name: str
    description: str | None = None
    parameters: Json | None = None
    strict: bool | None = None


class Tool(Struct, omit_defaults=True):
    type: str | None = None
    function: Function | None = None
    custom: Function | None = None


class JsonSchema(Struct):
    name: str
    schema: Json | None = None
    strict: bool | None = None


class ResponseFormat(Struct):
    type: Literal["json_object", "json_schema", "text"]
    json_schema: JsonSchema | None = None


class StreamOptions(Struct):
    include_usage: bool | None = None
    include_obfuscation: bool | None = None


class ChatRequest(Struct, forbid_unknown_fields=True, gc=False):
    messages: list[Message]
    model: str | None = None  # Azure takes it from the path
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    tools: Annotated[list[Tool], Meta(max_length=128)] | None = None
    tool_choice: str | Json | None = None
    parallel_tool_calls: bool | None = None
    functions: Annotated[list[Function], Meta(max_length=128)] | None = None
    function_call: Literal["none", "auto"] | Json | None = None
    response_format: ResponseFormat | None = None
    n: Annotated[int, Meta(ge=1, le=128)] | None = None
    stop: str | list[str] | None = None
    max_tokens: TokenLimit | None = None
    max_completion_tokens: TokenLimit | None = None
    logprobs: bool | None = None
    top_logprobs: Annotated[int, Meta(ge=0, le=20)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    frequency_penalty: Penalty | None = None
    presence_penalty: Penalty | None = None
    logit_bias: dict[str, float] | None = None
    seed: int | None = None
    store: bool | None = None
    user: str | None = None
    metadata: Json | None = None
    modalities: list[str] | None = None
    audio: Json | None = None
    prediction: Json | None = None
    web_search_options: Json | None = None
    # These gain new values often, so only their types are checked.
    service_tier: str | None = None
    reasoning_effort: str | None = None
    verbosity: str | None = None
    safety_identifier: str | None = None
    prompt_cache_key: str | None = None
    prompt_cache_retention: str | None = None
    prompt_cache_options: Any = None
    moderation: Any = None
    # Azure's own.
    data_sources: Any = None
    user_security_context: Any = None
