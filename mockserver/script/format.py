"""The script format. The JSON Schema that ships is generated from these types."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from mockserver.check.refusal import CheckName

VERSION = 1

DialectName = Literal["openai", "azure", "gemini", "mistral", "ollama", "openrouter", "deepseek", "groq"]
Count = Annotated[int, Meta(ge=0, le=10**12)]
Size = Annotated[int, Meta(ge=1, le=10**12)]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Status = Annotated[int, Meta(ge=200, le=599)]
Texts = str | list[str]


class _Closed(Struct, forbid_unknown_fields=True, eq=False):
    """Compared by identity, so that a reply can be the key of its cached rendering."""


class When(_Closed):
    """Conditions on a request. All must hold."""

    model: str | None = None
    system: str | None = None
    system_contains: Texts | None = None
    system_regex: str | None = None
    user: str | None = None
    user_contains: Texts | None = None
    user_regex: str | None = None
    last_role: Literal["system", "developer", "user", "assistant", "tool", "function"] | None = None
    tool_result_contains: Texts | None = None
    tools: bool | Texts | None = None
    turn: Size | None = None
    stream: bool | None = None
    headers: dict[str, str] | None = None
    body: dict[str, Any] | None = None


class ToolCall(_Closed):
    """A call to a tool. Arguments given as a string are sent as they are."""

    name: str
    arguments: str | dict[str, Any] | None = None
    pieces: list[str] | None = None
    id: str | None = None
    resolve: bool = False


class Error(_Closed):
    """An error in the host's shape. What is left out gets a lifelike default."""

    status: Status = 500
    message: str | None = None
    type: str | UnsetType | None = UNSET
    code: str | int | UnsetType | None = UNSET
    param: str | UnsetType | None = UNSET
    retry_after: Seconds | str | None = None
    headers: dict[str, str | int] = {}


class StreamShape(_Closed):
    """How a stream is cut up and paced."""

    piece_size: Size | None = None
    interleave: bool | None = None
    first_chunk_delay: Seconds | None = None
    chunk_delay: Seconds | None = None
    write_size: Size | None = None
    line_ending: Literal["lf", "crlf", "cr"] | None = None


class Fault(_Closed):
    """One way to go wrong. Counts are of events, the opening chunk included."""

    disconnect_after: Count | None = None
    end_after: Count | None = None
    error_after: Count | None = None
    malformed_after: Count | None = None
    hang_after: Count | None = None
    hang: bool = False
    error: Error | None = None


class Usage(_Closed):
    """Token counts to report in place of the estimates."""

    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cached_tokens: Count = 0
    reasoning_tokens: Count | None = None


class Choice(_Closed):
    """What the model says."""

    content: str | UnsetType | None = UNSET
    pieces: list[str] | None = None
    json: Any = UNSET
    refusal: Texts | None = None
    reasoning: Texts | None = None
    tool_calls: list[ToolCall] = []
    finish_reason: str | UnsetType | None = UNSET


class Reply(Choice):
    """One answer, for plain and streamed requests alike."""

    choices: list[str | Choice] | None = None
    usage: Usage | None = None
    dialect: DialectName | None = None
    error: Status | Error | None = None
    stream: StreamShape | None = None
    fault: Fault | None = None
    delay: Seconds = 0
    message: dict[str, Any] | None = None
    events: list[str | dict[str, Any]] | None = None
    chunks: list[str | dict[str, Any]] | None = None
    body: Any = UNSET
    raw: Any = None
    status: Status | None = None
    headers: dict[str, str | int] = {}
    done: bool = True
    resolve: bool = False


class Rule(_Closed):
    """`reply` never runs out; `replies` are given one each, in order."""

    name: str | None = None
    when: When | None = None
    reply: str | Reply | None = None
    replies: list[str | Reply] | None = None


class ScriptFile(_Closed, rename={"schema": "$schema"}):
    """A chat-mock script. The first rule that matches, and is not used up, answers."""

    schema: str | None = None
    version: Literal[1] = 1
    rules: list[Rule] = []
    replies: list[str | Reply] | None = None
    dialect: DialectName = "openai"
    seed: int | None = None
    clock: Annotated[int, Meta(ge=0, le=9_999_999_999)] | None = None
    api_key: str | None = None
    models: Annotated[list[str], Meta(min_length=1)] | None = None
    context_window: Size | None = None
    checks: bool | dict[CheckName, bool] = True
    stream: StreamShape | None = None
