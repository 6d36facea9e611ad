"""The orchestrator that lets a model pick the next speaker."""

from collections.abc import Mapping, Sequence
from typing import Any

from openai import AsyncOpenAI

from reference_impl.core.agent import Agent
from reference_impl.core.contracts import FunctionContract, FunctionParameterContract
from reference_impl.core.graph import Graph
from reference_impl.core.json_text import parse_arguments
from reference_impl.core.messages import Message, ToolCallMessage
from reference_impl.core.updates import whole_messages
from reference_impl.openai_chat.agent import OpenAIChatAgent

_SELECT = FunctionContract(
    "SelectNextSpeaker",
    "Say who speaks next.",
    [
        FunctionParameterContract("name", str, "The speaker's name, exactly as it is listed."),
        FunctionParameterContract("reason", str, "Why it is their turn."),
    ],
)

_PROMPT = """\
You chair a conversation. Read it, then pick who should speak next.

<conversation>
{conversation}
</conversation>

Pick one of: {names}"""


class RolePlayToolCallOrchestrator:
    """Narrows the candidates by `graph`, and asks the model only when several are left.

    `options` are Chat Completions parameters for that request.
    """

    def __init__(
        self,
        client: AsyncOpenAI,
        model: str,
        graph: Graph | None = None,
        *,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.graph = graph
        must_select = {"tool_choice": {"type": "function", "function": {"name": _SELECT.name}}}
        self._chair = OpenAIChatAgent(
            client,
            model,
            "chair",
            temperature=None,
            max_tokens=None,
            functions=[_SELECT],
            options={**must_select, **(options or {})},
        ).register_message_connector()

    async def get_next_speaker(self, candidates: Sequence[Agent], history: Sequence[Message]) -> Agent | None:
        if len(candidates) > 1 and self.graph is not None:
            candidates = await self.graph.next_speakers(candidates, history)
        if len(candidates) <= 1:
            return candidates[0] if candidates else None
        name = _selected_name(await self._chair.send(_prompt(candidates, history)))
        return next((agent for agent in candidates if agent.name == name), None)


def _prompt(candidates: Sequence[Agent], history: Sequence[Message]) -> str:
    return _PROMPT.format(
        conversation="\n".join(
            f"{message.sender or 'user'}: {message.text}" for message in whole_messages(history)
        ),
        names=", ".join(agent.name for agent in candidates),
    )


def _selected_name(reply: Message) -> object:
    if not isinstance(reply, ToolCallMessage):
        return reply.text.strip()
    arguments = parse_arguments(_SELECT.name, reply.tool_calls[0].arguments)
    return arguments.get("name") if isinstance(arguments, dict) else None
