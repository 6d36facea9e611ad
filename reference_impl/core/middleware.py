"""Code that stands between a caller and an agent."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from reference_impl.core.errors import InvalidConfigurationError
from reference_impl.core.messages import Message
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.tools import Tool

if TYPE_CHECKING:
    from reference_impl.core.agent import Agent

MiddlewareFunction = Callable[[Sequence[Message], GenerateReplyOptions, "Agent"], Awaitable[Message]]


class Middleware(ABC):
    """It may change the messages and options, call `agent` or not, and change the reply."""

    @abstractmethod
    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        """Handle a plain call."""

    async def invoke_streaming(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> AsyncGenerator[Message, None]:
        """Handle a streamed call. By default the reply comes whole, so streaming never bypasses `invoke`."""
        yield await self.invoke(messages, options, agent)

    def _check_inner(self, agent: Agent) -> None:
        """Raise, as it is registered, if this middleware cannot work on `agent`."""
        return


class DelegateMiddleware(Middleware):
    """An async function as middleware."""

    def __init__(self, function: MiddlewareFunction) -> None:
        if isinstance(function, Tool):
            raise InvalidConfigurationError(
                "A tool is not middleware. Register FunctionCallMiddleware.from_tools(...) in its place."
            )
        self._function = function

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        return await self._function(messages, options, agent)
