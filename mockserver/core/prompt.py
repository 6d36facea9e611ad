"""What a client asks for, whichever API carried it."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

from mockserver.core.exchange import Request

ToolChoice = Literal["auto", "none", "required", "named"]


class Message(Protocol):
    """One speaker's turn. A tool's result has the role `tool`."""

    @property
    def role(self) -> str: ...

    @property
    def text(self) -> str: ...


class Tool(Struct, frozen=True, gc=False):
    name: str
    schema: bytes | None = None  # of its parameters, as JSON
    strict: bool = False
    custom: bool = False  # it takes free text, not JSON


class Options(Struct, frozen=True, kw_only=True, cache_hash=True, gc=False):
    """The parts of a request that shape the reply. Requests with equal options share one rendering."""

    api: str
    model: str
    stream: bool = False
    n: int = 1
    stop: tuple[str, ...] = ()
    token_limit: int | None = None
    top_logprobs: int | None = None  # None when no log probabilities are wanted
    tools: tuple[Tool, ...] = ()
    tool_choice: ToolChoice = "auto"
    named_tool: str | None = None
    single_call: str | None = None  # the setting, as the request wrote it, that allows only one call
    finish_after_calls: str = "tool_calls"
    wants_json: bool = False
    output_schema: bytes | None = None

    @property
    def tool_names(self) -> list[str]:
        return [tool.name for tool in self.tools]

    def resolve(self, name: str) -> str:
        """The shortest offered name that ends in this one, since frameworks add prefixes."""
        return min((tool for tool in self.tool_names if name and tool.endswith(name)), key=len, default=name)

    @property
    def size(self) -> int:
        """Roughly the bytes that these options hold."""
        schemas = sum(len(tool.name) + len(tool.schema or b"") for tool in self.tools)
        return len(self.model) + sum(map(len, self.stop)) + schemas + len(self.output_schema or b"")


class Prompt(Struct, gc=False):
    request: Request
    messages: Sequence[Message]  # the whole conversation, stored turns included
    options: Options
    tokens: int

    @property
    def user_text(self) -> str | None:
        for message in reversed(self.messages):
            if message.role == "user":
                return message.text
        return None

    @property
    def system_text(self) -> str | None:
        texts = [message.text for message in self.messages if message.role in ("system", "developer")]
        return "\n".join(texts) if texts else None

    @property
    def tool_results(self) -> str | None:
        """The results that the conversation ends in."""
        texts = []
        for message in reversed(self.messages):
            if message.role not in ("tool", "function"):
                break
            texts.append(message.text)
        return "\n".join(reversed(texts)) if texts else None

    @property
    def last_role(self) -> str | None:
        return self.messages[-1].role if self.messages else None

    @property
    def turn(self) -> int:
        return 1 + sum(message.role == "assistant" for message in self.messages)
