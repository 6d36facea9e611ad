"""The part of the script format that describes a reply. Each API puts it into its own form."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from mockserver.core.draft import Json, TokenCounts

NAMES_KEY = "$names"


def one_of(names: str) -> Meta:
    """Marks a string whose values are in the table of APIs, from which the JSON Schema gets them."""
    return Meta(extra_json_schema={NAMES_KEY: names})


Count = Annotated[int, Meta(ge=0, le=10**12)]
Size = Annotated[int, Meta(ge=1, le=10**12)]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Status = Annotated[int, Meta(ge=200, le=599)]
Float32 = Annotated[float, Meta(ge=-3.4e38, le=3.4e38)]
Texts = str | list[str]
Place = Literal["half_text", "half_arguments", "first_call", "last_piece"]
DialectName = Annotated[str, one_of("dialects")]
VariationName = Annotated[str, one_of("variations")]

ORDINARY_KEYS = ("content", "pieces", "json", "output", "refusal", "reasoning", "tool_calls")
EXACT_KEYS = ("items", "blocks", "message", "events", "chunks", "body")
FAULT_KEYS = ("disconnect_after", "end_after", "error_after", "malformed_after", "hang_after")


class Closed(Struct, forbid_unknown_fields=True, eq=False):
    """Compared by identity, so that a reply can be the key of its cached rendering."""


class ToolCall(Closed):
    """A call to a tool. Arguments given as a string are sent as they are."""

    name: str
    arguments: str | Json | None = None
    pieces: list[str] | None = None
    id: str | None = None
    resolve: bool = False


class Error(Closed):
    """An error in the host's shape. What is left out gets a lifelike default."""

    status: Status = 500
    message: str | None = None
    type: str | UnsetType | None = UNSET
    code: str | int | UnsetType | None = UNSET
    param: str | UnsetType | None = UNSET
    retry_after: Seconds | str | None = None
    headers: dict[str, str | int] = {}


class StreamShape(Closed):
    """How a stream is cut up and paced."""

    piece_size: Size | None = None
    interleave: bool | None = None
    first_chunk_delay: Seconds | None = None
    chunk_delay: Seconds | None = None
    write_size: Size | None = None
    line_ending: Literal["lf", "crlf", "cr"] | None = None


class Fault(Closed):
    """One way to go wrong. It comes after a count of events, or at a named place."""

    disconnect_after: Count | Place | None = None
    end_after: Count | Place | None = None
    error_after: Count | Place | None = None
    malformed_after: Count | Place | None = None
    hang_after: Count | Place | None = None
    hang: bool = False
    error: Error | None = None
    error_as: Annotated[str, one_of("error forms")] | None = None

    @property
    def place(self) -> int | Place:
        given = [getattr(self, key) for key in FAULT_KEYS if getattr(self, key) is not None]
        return given[0] if given else 0


class Usage(Closed):
    """Token counts to report in place of the estimates."""

    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cached_tokens: Count = 0
    reasoning_tokens: Count | None = None


class Choice(Closed):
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
    variations: list[VariationName] = []
    fault: Fault | None = None
    delay: Seconds = 0
    items: list[Json] | None = None
    blocks: list[Json] | None = None
    message: Json | None = None
    events: list[str | Json] | None = None
    chunks: list[str | Json] | None = None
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

    def token_counts(self, completion: int, reasoning: int = 0) -> TokenCounts:
        """The script's counts, and these estimates for what it leaves out."""
        usage = self.usage or Usage()
        return TokenCounts(
            usage.prompt_tokens,
            completion if usage.completion_tokens is None else usage.completion_tokens,
            usage.cached_tokens,
            reasoning if usage.reasoning_tokens is None else usage.reasoning_tokens,
            detailed=bool(usage.cached_tokens or usage.reasoning_tokens),
        )


_BLANK = Reply()


class Embeddings(Closed):
    """Vectors for some texts, and errors. `error` never runs out; `errors` are given one each, in order."""

    vectors: dict[str, Annotated[list[Float32], Meta(min_length=1)]] = {}
    error: Status | Error | None = None
    errors: list[Status | Error] = []
    variations: list[Annotated[str, one_of("variations of embeddings")]] = []
