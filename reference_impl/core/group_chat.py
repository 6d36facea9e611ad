"""Several agents taking turns over one history."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterable, Sequence
from typing import Protocol

from reference_impl.core.agent import Agent
from reference_impl.core.errors import InvalidConfigurationError
from reference_impl.core.graph import Graph
from reference_impl.core.messages import Message

TERMINATE = "[GROUPCHAT_TERMINATE]"


class Orchestrator(Protocol):
    async def get_next_speaker(self, candidates: Sequence[Agent], history: Sequence[Message]) -> Agent | None:
        """Who speaks next. None ends the chat."""


class GroupChat:
    """A chat ends when nobody is picked, after `max_rounds` replies, or on a reply that holds TERMINATE."""

    def __init__(self, members: Iterable[Agent], orchestrator: Orchestrator) -> None:
        self.members = list(members)
        self.orchestrator = orchestrator
        for name, count in Counter(member.name for member in self.members).items():
            if not name or count > 1:
                raise InvalidConfigurationError(f"Each member needs a name of its own; {name!r} is not one.")

    async def run(self, history: Sequence[Message] = (), max_rounds: int = 10) -> list[Message]:
        """The whole conversation: `history`, then the members' replies."""
        return [*history, *[reply async for reply in self.replies(history, max_rounds)]]

    async def replies(
        self, history: Sequence[Message] = (), max_rounds: int = 10
    ) -> AsyncGenerator[Message, None]:
        """Each member's reply, as it is made."""
        conversation = tuple(history)
        for round_number in range(max_rounds):
            speaker = await self.orchestrator.get_next_speaker(self.members, conversation)
            if speaker is None:
                if round_number == 0:
                    self._check_opening(conversation)
                return
            if isinstance(speaker, str):
                raise InvalidConfigurationError(
                    f"The orchestrator returned the name {speaker!r}. It must return one of the candidates."
                )
            reply = await speaker.generate_reply(conversation)
            conversation = (*conversation, reply)
            yield reply
            if TERMINATE in reply.text:
                return

    def _check_opening(self, history: Sequence[Message]) -> None:
        """A graph has no edge from outside the chat, so such a chat would end before it began."""
        names = [member.name for member in self.members]
        opener = history[-1].sender if history else None
        if names and opener not in names and isinstance(getattr(self.orchestrator, "graph", None), Graph):
            raise InvalidConfigurationError(
                "A graph picks who follows a member, so the history must end in a member's message. "
                f"Give the opening message a sender, as in TextMessage(Role.USER, text, sender={names[0]!r})."
            )
