"""The script format. The JSON Schema that ships is generated from these types."""

import json
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from mockserver.core.prompt import ApiName
from mockserver.documents.schemas import json_schema
from mockserver.model.hosts import DialectName
from mockserver.model.refusals import CheckName

VERSION = 1

Count = Annotated[int, Meta(ge=0, le=10**12)]
Size = Annotated[int, Meta(ge=1, le=10**12)]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Status = Annotated[int, Meta(ge=200, le=599)]
Float32 = Annotated[float, Meta(ge=-3.4e38, le=3.4e38)]
Texts = str | list[str]
Place = Literal["half_text", "half_arguments", "first_call", "last_piece"]
Variation = Literal[
    "azure",
    "gemini",
    "mistral",
    "interleave",
    "null-fields",
    "usage-chunk",
    "repeat-id",
    "repeat-name",
    "index-zero",
    "calls-finish-stop",
    "reasoning-first",
    "choice-without-delta",
    "keepalive",
    "no-event-names",
    "done-line",
    "no-space",
    "no-charset",
    "comments",
    "crlf",
    "split-bytes",
]

ORDINARY_KEYS = ("content", "pieces", "json", "output", "refusal", "reasoning", "tool_calls")
FAULT_KEYS = ("disconnect_after", "end_after", "error_after", "malformed_after", "hang_after")


class _Closed(Struct, forbid_unknown_fields=True, eq=False):
    """Compared by identity, so that a reply can be the key of its cached rendering."""


class When(_Closed):
    """Conditions on a request. All must hold."""

    api: ApiName | None = None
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
    """One way to go wrong. It strikes after a count of events, or at a named place."""

    disconnect_after: Count | Place | None = None
    end_after: Count | Place | None = None
    error_after: Count | Place | None = None
    malformed_after: Count | Place | None = None
    hang_after: Count | Place | None = None
    hang: bool = False
    error: Error | None = None
    error_as: Literal["error", "response.failed"] | None = None

    @property
    def place(self) -> int | Place:
        given = [getattr(self, key) for key in FAULT_KEYS if getattr(self, key) is not None]
        return given[0] if given else 0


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
    output: Any = UNSET
    refusal: Texts | None = None
    reasoning: Texts | None = None
    tool_calls: list[ToolCall] = []
    finish_reason: str | UnsetType | None = UNSET

    def given(self, keys: tuple[str, ...]) -> list[str]:
        """Which of these keys the script set."""
        return [key for key in keys if getattr(self, key) != getattr(_BLANK, key)]


class Reply(Choice):
    """One answer, for plain and streamed requests alike."""

    choices: list[str | Choice] | None = None
    usage: Usage | None = None
    dialect: DialectName | None = None
    error: Status | Error | None = None
    stream: StreamShape | None = None
    variations: list[Variation] = []
    fault: Fault | None = None
    delay: Seconds = 0
    items: list[dict[str, Any]] | None = None
    message: dict[str, Any] | None = None
    events: list[str | dict[str, Any]] | None = None
    chunks: list[str | dict[str, Any]] | None = None
    body: Any = UNSET
    raw: Any = None
    status: Status | None = None
    headers: dict[str, str | int] = {}
    done: bool = True
    resolve: bool = False
    intended: bool = False

    @property
    def has_ordinary_keys(self) -> bool:
        return self.choices is not None or bool(self.given(ORDINARY_KEYS))


_BLANK = Reply()


class Rule(_Closed):
    """`reply` never runs out; `replies` are given one each, in order."""

    name: str | None = None
    when: When | None = None
    reply: str | Reply | None = None
    replies: list[str | Reply] | None = None


class Embeddings(_Closed):
    """Vectors for some texts, and errors. `error` never runs out; `errors` are given one each, in order."""

    vectors: dict[str, Annotated[list[Float32], Meta(min_length=1)]] = {}
    error: Status | Error | None = None
    errors: list[Status | Error] = []


class ScriptFile(_Closed, rename={"schema": "$schema"}):
    """A chat-mock script. The first rule that matches, and is not used up, answers."""

    schema: str | None = None
    version: Literal[1] = 1
    rules: list[Rule] = []
    replies: list[str | Reply] | None = None
    dialect: DialectName = "openai"
    host: DialectName | None = None
    embeddings: bool | Embeddings = True
    seed: int | None = None
    clock: Annotated[int, Meta(ge=0, le=9_999_999_999)] | None = None
    api_key: str | None = None
    models: Annotated[list[str], Meta(min_length=1)] | None = None
    context_window: Size | None = None
    checks: bool | dict[CheckName, bool] = True
    stream: StreamShape | None = None
    variations: list[Variation] = []


def as_list(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def schema_text() -> str:
    """The JSON Schema of scripts. A copy ships beside this file."""
    return json.dumps(json_schema(ScriptFile), indent=2, sort_keys=True) + "\n"
