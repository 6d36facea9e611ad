"""The middleware that offers functions to a model and runs the ones it calls."""

from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, TypeGuard

from reference_impl.core.agent import Agent, Middleware
from reference_impl.core.contracts import FunctionContract, require_contract
from reference_impl.core.errors import InvalidConfigurationError
from reference_impl.core.messages import (
    Message,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
)
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.toolbox import MappedFunction, Toolbox, with_arguments
from reference_impl.core.tools import Tool
from reference_impl.core.updates import ToolCallMessageUpdate, merge_tool_updates

FunctionMap = Mapping[str, Callable[[str], Any]]


class FunctionCallMiddleware(Middleware):
    """Offers `functions`, and answers calls from `function_map`, whose entries take the JSON text.

    It never asks the model twice: a `Conversation` does that. With `report_errors`, bad arguments, a
    function's exception and an unknown name become the call's result, for the model to read.
    """

    def __init__(
        self,
        functions: Iterable[FunctionContract] | None = None,
        function_map: FunctionMap | None = None,
        *,
        report_errors: bool = False,
    ) -> None:
        self.functions = list(map(require_contract, functions or ()))
        self.function_map = None if function_map is None else dict(function_map)
        self.report_errors = report_errors
        for name, entry in (self.function_map or {}).items():
            if isinstance(entry, Tool):
                raise InvalidConfigurationError(
                    f"An entry of function_map is called with JSON text, so map {name!r} to the tool's "
                    ".wrapper, or use FunctionCallMiddleware.from_tools()."
                )

    @staticmethod
    def from_tools(*tools: Tool[..., Any], report_errors: bool = False) -> "FunctionCallMiddleware":
        """The middleware that offers and runs these `@tool` functions."""
        for tool in tools:
            if not hasattr(tool, "contract"):
                raise InvalidConfigurationError(
                    f"{getattr(tool, '__name__', tool)!r} is not a tool. Decorate each function with @tool, "
                    "and pass each as an argument of its own."
                )
        function_map = {tool.contract.name: tool.wrapper for tool in tools}
        if len(function_map) < len(tools):
            raise InvalidConfigurationError("Two tools have the same name.")
        contracts = [tool.contract for tool in tools]
        return FunctionCallMiddleware(contracts, function_map, report_errors=report_errors)

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        if pending := _pending_calls(messages):
            return await self._short_circuit(pending, agent)
        options = self._with_functions(options)
        reply = await agent.generate_reply(messages, options)
        return await self._answered(reply, options, agent.name)

    async def invoke_streaming(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> AsyncGenerator[Message, None]:
        if pending := _pending_calls(messages):
            yield await self._short_circuit(pending, agent)
            return
        options = self._with_functions(options)
        seen: list[Message] = []
        closing = None
        async with aclosing(agent.generate_streaming_reply(messages, options)) as updates:
            async for update in updates:
                if self.function_map is None:
                    yield update
                elif isinstance(update, ToolCallMessage):
                    closing = update
                else:
                    seen.append(update)
                    if not isinstance(update, ToolCallMessageUpdate):
                        yield update
        # Only now is the stream known to have ended well (STR-9).
        if calls := closing or merge_tool_updates(seen, agent.name):
            yield await self._answered(calls, options, agent.name)

    def _check_inner(self, agent: Agent) -> None:
        if self.functions:
            agent._check_offers_functions()

    def _with_functions(self, options: GenerateReplyOptions) -> GenerateReplyOptions:
        if self.function_map is not None:
            options = replace(options, _toolbox=Toolbox(self._mapped(), options._toolbox))
        return replace(options, functions=[*self.functions, *(options.functions or ())])

    def _mapped(self) -> dict[str, MappedFunction]:
        entries = self.function_map or {}
        return {name: MappedFunction(entry, self.report_errors) for name, entry in entries.items()}

    async def _answered(self, reply: Message, options: GenerateReplyOptions, sender: str) -> Message:
        toolbox = None if self.function_map is None else options._toolbox
        if toolbox is None or not isinstance(reply, ToolCallMessage) or toolbox.hand_outward(reply):
            return reply
        # A function that is offered but not mapped is the caller's to run.
        offered = {getattr(function, "name", None) for function in options.functions or ()}
        if not any(
            call.name in toolbox.functions or (self.report_errors and call.name not in offered)
            for call in reply.tool_calls
        ):
            return reply
        result = ToolCallResultMessage(await toolbox.run(reply), sender)
        call = replace(reply, tool_calls=list(map(with_arguments, reply.tool_calls)))
        return ToolCallAggregateMessage(call, result, sender)

    async def _short_circuit(self, pending: ToolCallMessage, agent: Agent) -> ToolCallResultMessage:
        """The inner agent is not called (FN-1), so the functions of its middleware run here too."""
        layers = [layer for layer in (self, *agent._middleware()) if runs_functions(layer)]
        if not layers:
            raise InvalidConfigurationError("The last message is a tool call, but there is no function_map.")
        functions: dict[str, MappedFunction] = {}
        for layer in layers:
            for name, function in layer._mapped().items():
                functions.setdefault(name, function)
        return ToolCallResultMessage(await Toolbox(functions).run(pending), agent.name)


def runs_functions(middleware: Middleware) -> TypeGuard[FunctionCallMiddleware]:
    return isinstance(middleware, FunctionCallMiddleware) and middleware.function_map is not None


def _pending_calls(messages: Sequence[Message]) -> ToolCallMessage | None:
    last = messages[-1] if messages else None
    return last if isinstance(last, ToolCallMessage) else None
