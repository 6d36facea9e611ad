"""Runs the calls of one reply: all are checked first, then each runs once, in order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from reference_impl.core.awaiting import resolved
from reference_impl.core.errors import InvalidArgumentsError
from reference_impl.core.json_text import parse_arguments, result_text
from reference_impl.core.messages import ToolCall, ToolCallMessage
from reference_impl.core.tools import tool_behind

# OpenAI's word for a reply that ran out of tokens, then Mistral's and Z.ai's.
_OUT_OF_TOKENS = ("length", "model_length", "model_context_window_exceeded")


@dataclass(frozen=True)
class MappedFunction:
    """An entry of a function map, and whether the model is told of its failures."""

    entry: Callable[[str], Any]
    report_errors: bool


class Toolbox:
    """The functions that one middleware can run for one request. `outer` is the next such middleware's."""

    def __init__(self, functions: Mapping[str, MappedFunction], outer: "Toolbox | None" = None) -> None:
        self.functions = dict(functions)
        self.outer = outer

    def names(self) -> list[str]:
        """Every function that this or an outer middleware runs."""
        return list(dict.fromkeys([*self.functions, *(self.outer.names() if self.outer else ())]))

    def hand_outward(self, message: ToolCallMessage) -> bool:
        """A reply that needs an outer function is answered there, with these functions too."""
        elsewhere = set(self.names()) - self.functions.keys()
        if self.outer is None or not any(call.name in elsewhere for call in message.tool_calls):
            return False
        self.outer.functions.update(self.functions)
        return True

    async def run(self, message: ToolCallMessage) -> list[ToolCall]:
        """The calls with their results. Whatever is raised carries those so far; see `calls_so_far`."""
        calls = list(map(with_arguments, message.tool_calls))
        try:
            runs = {
                position: self._checked(call, _is_cut(message, position))
                for position, call in enumerate(calls)
                if call.result is None
            }
            for position, run in runs.items():
                calls[position] = replace(calls[position], result=await self._result(calls[position], run))
        except BaseException as error:  # a cancellation too
            vars(error)["calls_so_far"] = replace(message, tool_calls=calls)
            raise
        return calls

    def _checked(self, call: ToolCall, cut: bool) -> Callable[[], Any]:
        """What gives the call's result. Nothing runs yet, so a bad call has no side effects (FN-11)."""
        function = self.functions.get(call.name)
        if function is None:
            names = ", ".join(self.names())
            return lambda: f"Function {call.name} is not available. Available functions are: {names}"
        try:
            if cut:
                raise InvalidArgumentsError(
                    f"The token limit cut {call.name} before its arguments.", call.name
                )
            parse_arguments(call.name, call.arguments)
            tool = tool_behind(function.entry)
            return tool.bind(call.arguments) if tool else partial(function.entry, call.arguments)
        except InvalidArgumentsError as error:
            if not function.report_errors:
                raise
            return partial(_failure_text, error)

    async def _result(self, call: ToolCall, run: Callable[[], Any]) -> str:
        try:
            return result_text(await resolved(run()))
        except Exception as error:
            if not self.functions[call.name].report_errors:
                raise
            return _failure_text(error)


def calls_so_far(error: BaseException) -> ToolCallMessage | None:
    """The reply whose calls were being checked or run when `error` was raised, if any.

    Each call that finished has its `result`. Send the message back to run only the others.
    """
    message: ToolCallMessage | None = vars(error).get("calls_so_far")
    return message


def with_arguments(call: ToolCall) -> ToolCall:
    """Blank arguments mean `{}`. A host that sends them blank may refuse to take them back so."""
    return call if call.arguments.strip() else replace(call, arguments="{}")


def _is_cut(message: ToolCallMessage, position: int) -> bool:
    """Blank arguments are not `{}` when they are the last thing before the token limit."""
    is_last = position == len(message.tool_calls) - 1
    return (
        is_last and message.finish_reason in _OUT_OF_TOKENS and not message.tool_calls[-1].arguments.strip()
    )


def _failure_text(error: Exception) -> str:
    return f"Error: {type(error).__name__}: {error}"
