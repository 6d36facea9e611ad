"""The part of the protocol that the `portable` suite uses: one assistant, asked questions."""

from typing import Any, Literal

from conformance.protocol.base import Shape, Usage
from conformance.protocol.messages import Call


class Assistant(Shape, kw_only=True):
    """A client or agent, built the way its own manual shows. `tools` names catalogue functions."""

    instructions: str | None = None
    tools: list[str] = []
    max_retries: int = 0

    def needs(self) -> set[str]:
        wanted = {"tools": self.tools, "retries": self.max_retries}
        return {feature for feature, used in wanted.items() if used}


class Turn(Shape, kw_only=True):
    """One message from the caller. `name` is its author; `images` are URLs or data URIs."""

    text: str
    role: Literal["user", "assistant", "system"] = "user"
    name: str | None = None
    images: list[str] = []

    def needs(self) -> set[str]:
        wanted = {"names": self.name, "images": self.images}
        return {feature for feature, used in wanted.items() if used}


class Ask(Shape, tag_field="do", tag="ask", kw_only=True):
    """Put `turns` to the assistant, running its tool loop to the end. A later ask continues the
    conversation, through the history that the implementation itself keeps or returns."""

    feature = "ask"
    turns: list[Turn]
    stream: bool = False

    def needs(self) -> set[str]:
        return super().needs() | ({"stream"} if self.stream else set())


class Answer(Shape, kw_only=True):
    """What the caller of an ask gets back. `tool_calls` are those handed to the caller and not run."""

    text: str | None = None
    refusal: str | None = None
    finish_reason: str | None = None
    usage: Usage | None = None
    tool_calls: list[Call] = []
    output: Any = None


FEATURES = {
    "ask": "the `ask` step",
    "tools": "offering catalogue functions to the model",
    "tool_loop": "running the tools that the model calls, and sending their results back",
    "names": "turns with an author's name",
    "retries": "retrying failed requests",
}
