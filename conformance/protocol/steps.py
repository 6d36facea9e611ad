"""What an adapter is asked to do with the agents of the `autogen` suite."""

from typing import Any

from msgspec import UNSET, UnsetType

from conformance.protocol.base import Shape
from conformance.protocol.functions import Contract
from conformance.protocol.messages import Message


class CallOptions(Shape, kw_only=True):
    """GenerateReplyOptions. A null is not set."""

    temperature: float | None = None
    max_tokens: int | None = None
    stop: list[str] | None = None
    functions: list[Contract] | None = None
    output_schema: dict[str, Any] | None = None


class Cancel(Shape, kw_only=True):
    """Cancel the call after so many seconds, or on its first update if `on_update` is set and that is sooner.

    The adapter only asks, and goes on waiting or reading: stopping is the implementation's work.
    """

    feature = "cancellation"
    after_seconds: float
    on_update: bool = False


class Generate(Shape, tag_field="do", tag="generate", kw_only=True):
    """Ask the first agent for a reply. `options_of` passes the very options object of that earlier step."""

    messages: list[Message]
    stream: bool = False
    options: CallOptions | None = None
    options_of: int | None = None
    cancel: Cancel | UnsetType = UNSET

    def needs(self) -> set[str]:
        return {"stream"} if self.stream else set()


class Send(Shape, tag_field="do", tag="send", kw_only=True):
    """Call the first agent's send method with a string or a message, after `history`."""

    message: str | Message
    history: list[Message] | None = None


class Transition(Shape, kw_only=True):
    """An edge of a Graph. With `if_last_contains`, it holds only when the last message has that text."""

    source: str
    target: str
    if_last_contains: str | None = None


class NextSpeaker(Shape, tag_field="do", tag="next_speaker", kw_only=True):
    """Ask RolePlayToolCallOrchestrator. Each name, here or in the graph, stands for any agent so named."""

    feature = "orchestrator"
    candidates: list[str]
    history: list[Message] = []
    graph: list[Transition] | None = None


class GroupChat(Shape, tag_field="do", tag="group_chat", kw_only=True):
    """Run all the job's agents as a group chat under RolePlayToolCallOrchestrator.

    The chat ends at a message with `[GROUPCHAT_TERMINATE]` in its text or results.
    """

    feature = "group_chat"
    history: list[Message]
    max_rounds: int = 10
    graph: list[Transition] | None = None
