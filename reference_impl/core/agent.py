"""Agents, and the middleware that stands between a caller and one. Each is defined by the other."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from typing import TextIO

from reference_impl.core.errors import InvalidConfigurationError
from reference_impl.core.messages import Message, Role, TextMessage
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.printing import print_reply, printed
from reference_impl.core.tools import Tool

NO_OPTIONS = GenerateReplyOptions()


def as_message(message: str | Message) -> Message:
    return TextMessage(Role.USER, message) if isinstance(message, str) else message


def call_options(options: GenerateReplyOptions | None) -> GenerateReplyOptions:
    if options and not isinstance(options, GenerateReplyOptions):
        raise InvalidConfigurationError(
            f"A call's options are GenerateReplyOptions(temperature=...), not a {type(options).__name__}."
        )
    return options or NO_OPTIONS


def _middleware_reply(reply: object) -> Message:
    if isinstance(reply, Message):
        return reply
    if inspect.iscoroutine(reply):
        reply.close()
    raise InvalidConfigurationError(
        f"A middleware returned a {type(reply).__name__}, not a message. End it with "
        "`return await agent.generate_reply(messages, options)`, or return a TextMessage."
    )


class Agent(ABC):
    """Something with a name that replies to a history. It keeps no history, so calls may overlap."""

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    async def generate_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> Message:
        """Reply to the history."""

    async def generate_streaming_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> AsyncGenerator[Message, None]:
        """Reply in pieces. An agent that cannot stream yields its whole reply."""
        yield await self.generate_reply(messages, options)

    async def send(
        self,
        message: str | Message,
        history: Sequence[Message] | None = None,
        options: GenerateReplyOptions | None = None,
    ) -> Message:
        """Reply to `history` followed by `message`. A string is the user's text."""
        last = as_message(message)
        return await self.generate_reply([*(history or ()), last], options)

    def register_middleware(self, middleware: Middleware | MiddlewareFunction) -> MiddlewareAgent:
        """A new agent of the same name, with `middleware` outermost. This agent stays as it is."""
        return MiddlewareAgent(self, middleware)

    def register_message_connector(self, connector: Middleware | None = None) -> MiddlewareAgent:
        """Register what converts messages to and from the SDK's own; by default the one for this agent."""
        return self.register_middleware(connector or self._default_connector())

    def register_print_message(self, file: TextIO | None = None) -> MiddlewareAgent:
        """Print each reply, to standard output by default."""
        return self.register_middleware(PrintMessageMiddleware(file))

    def _default_connector(self) -> Middleware:
        raise InvalidConfigurationError(f"{type(self).__name__} has no default message connector.")

    def _middleware(self) -> list[Middleware]:
        """What is registered on this agent, outermost first."""
        return []

    def _check_offers_functions(self) -> None:
        """Raise if the functions of a call's options would never reach the model."""
        return

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class MiddlewareAgent(Agent):
    """`inner` behind one middleware."""

    def __init__(self, inner: Agent, middleware: Middleware | MiddlewareFunction) -> None:
        super().__init__(inner.name)
        self.inner = inner
        self.middleware = middleware if isinstance(middleware, Middleware) else DelegateMiddleware(middleware)
        self.middleware._check_inner(inner)

    async def generate_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> Message:
        return _middleware_reply(await self.middleware.invoke(messages, call_options(options), self.inner))

    def generate_streaming_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> AsyncGenerator[Message, None]:
        return self.middleware.invoke_streaming(messages, call_options(options), self.inner)

    def _default_connector(self) -> Middleware:
        return self.inner._default_connector()

    def _middleware(self) -> list[Middleware]:
        return [self.middleware, *self.inner._middleware()]

    def _check_offers_functions(self) -> None:
        self.inner._check_offers_functions()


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
        yield _middleware_reply(await self.invoke(messages, options, agent))

    def _check_inner(self, agent: Agent) -> None:
        """Raise, as it is registered, if this middleware cannot work on `agent`."""
        return


class DelegateMiddleware(Middleware):
    """An async function as middleware."""

    def __init__(self, function: MiddlewareFunction) -> None:
        self._function = function
        if isinstance(function, Tool):
            raise InvalidConfigurationError(
                "A tool is not middleware. Register FunctionCallMiddleware.from_tools(...) in its place."
            )
        if isinstance(function, type) and issubclass(function, Middleware):
            raise InvalidConfigurationError(f"Register an instance, {function.__name__}(...), not the class.")

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        return await self._function(messages, options, agent)


class PrintMessageMiddleware(Middleware):
    """Prints each reply under its sender's name, and changes nothing else (MW-5)."""

    def __init__(self, file: TextIO | None = None) -> None:
        self._file = file

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        reply = await agent.generate_reply(messages, options)
        print_reply(reply, agent.name, self._file)
        return reply

    def invoke_streaming(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> AsyncGenerator[Message, None]:
        return printed(agent.generate_streaming_reply(messages, options), agent.name, self._file)
