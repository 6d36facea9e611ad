"""The middleware that offers functions to a model and runs the ones it calls."""

from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from reference_impl.core.agent import Agent
from reference_impl.core.awaiting import resolved
from reference_impl.core.contracts import FunctionContract
from reference_impl.core.errors import InvalidArgumentsError, InvalidConfigurationError
from reference_impl.core.json_text import parse_arguments, result_text
from reference_impl.core.messages import (
    Message,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
)
from reference_impl.core.middleware import Middleware
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.tools import Tool
from reference_impl.core.updates import ToolCallMessageUpdate, merge_tool_updates

FunctionMap = Mapping[str, Callable[[str], Any]]


class FunctionCallMiddleware(Middleware):
    """Offers `functions`, and answers calls from `function_map`, whose entries take the JSON text.

    It never asks the model twice: send the aggregate that it returns to get the model's answer.
    """

    def __init__(
        self, functions: Iterable[FunctionContract] | None = None, function_map: FunctionMap | None = None
    ) -> None:
        self.functions = list(functions or ())
        self.function_map = None if function_map is None else dict(function_map)

    @staticmethod
    def from_tools(*tools: Tool[..., Any]) -> "FunctionCallMiddleware":
        """The middleware that offers and runs these `@tool` functions."""
        function_map = {tool.contract.name: tool.wrapper for tool in tools}
        if len(function_map) < len(tools):
            raise InvalidConfigurationError("Two tools have the same name.")
        return FunctionCallMiddleware([tool.contract for tool in tools], function_map)

    async def invoke(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> Message:
        if pending := _pending_calls(messages):
            return await self._run(pending, agent.name)
        reply = await agent.generate_reply(messages, self._with_functions(options))
        return await self._answered(reply, agent.name)

    async def invoke_streaming(
        self, messages: Sequence[Message], options: GenerateReplyOptions, agent: Agent
    ) -> AsyncGenerator[Message, None]:
        if pending := _pending_calls(messages):
            yield await self._run(pending, agent.name)
            return
        seen: list[Message] = []
        closing = None
        async with aclosing(
            agent.generate_streaming_reply(messages, self._with_functions(options))
        ) as updates:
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
            yield await self._answered(calls, agent.name)

    def _with_functions(self, options: GenerateReplyOptions) -> GenerateReplyOptions:
        return replace(options, functions=[*self.functions, *(options.functions or ())])

    async def _answered(self, reply: Message, sender: str) -> Message:
        mapped = self.function_map or {}
        if isinstance(reply, ToolCallMessage) and any(call.name in mapped for call in reply.tool_calls):
            result = await self._run(reply, sender)
            call = replace(reply, tool_calls=list(map(_with_arguments, reply.tool_calls)))
            return ToolCallAggregateMessage(call, result, sender)
        return reply

    async def _run(self, message: ToolCallMessage, sender: str) -> ToolCallResultMessage:
        if self.function_map is None:
            raise InvalidConfigurationError("The last message is a tool call, but there is no function_map.")
        _check_arguments(message, self.function_map)
        calls = map(_with_arguments, message.tool_calls)
        answered = [replace(call, result=await _result(call, self.function_map)) for call in calls]
        return ToolCallResultMessage(answered, sender)


def _pending_calls(messages: Sequence[Message]) -> ToolCallMessage | None:
    last = messages[-1] if messages else None
    return last if isinstance(last, ToolCallMessage) else None


def _check_arguments(message: ToolCallMessage, function_map: FunctionMap) -> None:
    """Check every call before any runs, so that a cut reply has no side effects at all (FN-11)."""
    for call in message.tool_calls:
        if call.name not in function_map:
            continue
        parse_arguments(call.name, call.arguments)
        if (
            message.finish_reason == "length"
            and call is message.tool_calls[-1]
            and not call.arguments.strip()
        ):
            raise InvalidArgumentsError(f"The token limit cut {call.name} before its arguments.", call.name)


async def _result(call: ToolCall, function_map: FunctionMap) -> str:
    if call.name not in function_map:
        return f"Function {call.name} is not available. Available functions are: {', '.join(function_map)}"
    return result_text(await resolved(function_map[call.name](call.arguments)))


def _with_arguments(call: ToolCall) -> ToolCall:
    """Blank arguments mean `{}`. A host that sends them blank may refuse to take them back so."""
    return call if call.arguments.strip() else replace(call, arguments="{}")
