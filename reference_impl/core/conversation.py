"""The tool loop: one agent and its history."""

from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace

from reference_impl.core.agent import Agent, as_message
from reference_impl.core.errors import RoundLimitError
from reference_impl.core.messages import (
    Message,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
)
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.toolbox import calls_so_far
from reference_impl.core.updates import is_update, join_updates

_UNFINISHED = "Error: this call did not finish."


class Conversation:
    """Asks `agent` again after each round of tool results, until it answers. One question at a time.

    `history` gains each message as soon as it is whole. So after an error it still shows which tools ran,
    and asking again, even with no new message, goes on from there.
    """

    def __init__(self, agent: Agent, history: Iterable[Message] = (), *, max_rounds: int = 10) -> None:
        self.agent = agent
        self.history = list(history)
        self.max_rounds = max_rounds

    async def ask(self, *messages: str | Message, options: GenerateReplyOptions | None = None) -> Message:
        """Add the messages, and return the answer. A string is the user's text."""
        self.history.extend(map(as_message, messages))
        for _ in range(self.max_rounds):
            with self._keeping_results():
                reply = await self.agent.generate_reply(list(self.history), options)
            self.history.append(reply)
            if _is_answer(reply):
                return reply
        raise RoundLimitError(self.max_rounds)

    async def ask_streaming(
        self, *messages: str | Message, options: GenerateReplyOptions | None = None
    ) -> AsyncGenerator[Message, None]:
        """The same, yielding every round's updates. Afterwards the answer is `history[-1]`."""
        self.history.extend(map(as_message, messages))
        for _ in range(self.max_rounds):
            start, updates = len(self.history), []
            with self._keeping_results():
                async with aclosing(
                    self.agent.generate_streaming_reply(list(self.history), options)
                ) as items:
                    async for item in items:
                        updates.append(item)
                        if not is_update(item):  # kept first, since the caller may stop reading here
                            self.history[start:] = [join_updates(updates)]
                        yield item
            self.history[start:] = [join_updates(updates)]
            if _is_answer(self.history[-1]):
                return
        raise RoundLimitError(self.max_rounds)

    @contextmanager
    def _keeping_results(self) -> Iterator[None]:
        """When a round fails after some of its tools ran, the model must learn of those, or repeat them."""
        try:
            yield
        except BaseException as error:
            partial = calls_so_far(error)
            if partial and any(call.result is not None for call in partial.tool_calls):
                self.history.append(self._closed(partial))
            raise

    def _closed(self, partial: ToolCallMessage) -> Message:
        calls = [replace(c, result=_UNFINISHED) if c.result is None else c for c in partial.tool_calls]
        result = ToolCallResultMessage(calls, self.agent.name)
        if self.history and isinstance(self.history[-1], ToolCallMessage):
            return result
        return ToolCallAggregateMessage(partial, result, self.agent.name)


def _is_answer(reply: Message) -> bool:
    """Text is one, and so are calls that no middleware ran: those are the caller's to answer."""
    return not isinstance(reply, ToolCallAggregateMessage | ToolCallResultMessage)
