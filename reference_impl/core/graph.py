"""Who may speak after whom."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from reference_impl.core.agent import Agent
from reference_impl.core.awaiting import resolved
from reference_impl.core.messages import Message


@dataclass(frozen=True)
class Transition:
    """`target` may follow `source`, each an agent or its name, whenever `condition(history)` holds."""

    source: Agent | str
    target: Agent | str
    condition: Callable[[Sequence[Message]], bool | Awaitable[bool]] | None = None

    async def holds(self, history: Sequence[Message]) -> bool:
        return self.condition is None or bool(await resolved(self.condition(history)))


class Graph:
    """A set of transitions. Agents are told apart by name, so wrapping one in middleware changes nothing."""

    def __init__(self, transitions: Iterable[Transition] = ()) -> None:
        self.transitions = list(transitions)

    def add_transition(self, transition: Transition) -> None:
        self.transitions.append(transition)

    async def next_speakers(self, candidates: Sequence[Agent], history: Sequence[Message]) -> list[Agent]:
        """The candidates that the last speaker, who must be one of them, may pass to."""
        by_name = {agent.name: agent for agent in candidates}
        speaker = history[-1].sender if history else None
        if speaker not in by_name:
            return []
        targets = [
            _name(transition.target)
            for transition in self.transitions
            if _name(transition.source) == speaker and await transition.holds(history)
        ]
        return [by_name[name] for name in dict.fromkeys(targets) if name in by_name]


def _name(agent: Agent | str) -> str:
    return agent if isinstance(agent, str) else agent.name
