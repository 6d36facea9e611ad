"""A kernel plugin as functions for any agent."""

from functools import partial
from typing import Any

from semantic_kernel import Kernel
from semantic_kernel.contents import ChatMessageContent, TextContent
from semantic_kernel.functions import KernelArguments, KernelFunction, KernelPlugin

from reference_impl.core.contracts import FunctionContract
from reference_impl.core.errors import InvalidConfigurationError
from reference_impl.core.function_call import FunctionCallMiddleware
from reference_impl.core.json_text import result_text
from reference_impl.core.tools import Tool
from reference_impl.kernel.contracts import to_function_contract


class KernelPluginMiddleware(FunctionCallMiddleware):
    """Offers every function of `plugin` under its own name, and runs each through `kernel`'s filters."""

    def __init__(self, kernel: Kernel, plugin: KernelPlugin, *, report_errors: bool = False) -> None:
        if not isinstance(plugin, KernelPlugin):
            raise InvalidConfigurationError(
                f"Pass the KernelPlugin that kernel.add_plugin() returns, not a {type(plugin).__name__}."
            )
        self.kernel = kernel
        self.plugin = plugin
        tools = [_tool(kernel, function) for function in plugin.functions.values()]
        super().__init__(
            [tool.contract for tool in tools],
            {tool.contract.name: tool.wrapper for tool in tools},
            report_errors=report_errors,
        )


def _tool(kernel: Kernel, function: KernelFunction) -> Tool[..., Any]:
    contract = to_function_contract(function)
    return Tool(partial(_invoke, kernel, _without_coercion(function, contract)), contract)


def _without_coercion(function: KernelFunction, contract: FunctionContract) -> KernelFunction:
    """A copy that takes decoded arguments as they are. The kernel would call each type on them: str(None)."""
    by_schema = {parameter.name for parameter in contract.parameters if isinstance(parameter.type, dict)}
    parameters = [
        parameter.model_copy(
            update={"is_required": False} | ({} if parameter.name in by_schema else {"type_object": None})
        )
        for parameter in function.parameters
    ]
    metadata = function.metadata.model_copy(update={"parameters": parameters})
    return function.model_copy(update={"metadata": metadata})


async def _invoke(kernel: Kernel, function: KernelFunction, /, **decoded: Any) -> str:
    arguments = KernelArguments()
    arguments.update(decoded)
    # Unlike kernel.invoke, this lets the function's own exception through.
    result = await function.invoke(kernel, arguments)
    value = None if result is None else result.value
    if function.is_prompt and isinstance(value, list):
        value = value[0]
    return str(value) if isinstance(value, ChatMessageContent | TextContent) else result_text(value)
