"""Real kernels, plugins and kernel agents. Imported only for a job that needs them."""

from collections.abc import Awaitable, Callable
from inspect import Parameter, Signature
from typing import Annotated, Any

from msgspec import UNSET
from openai import AsyncOpenAI
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from semantic_kernel import Kernel
from semantic_kernel.agents import ChatCompletionAgent
from semantic_kernel.connectors.ai.open_ai import OpenAIChatCompletion
from semantic_kernel.contents import AuthorRole, ChatMessageContent
from semantic_kernel.core_plugins import MathPlugin, TextPlugin, TimePlugin
from semantic_kernel.filters import FilterTypes, FunctionInvocationContext
from semantic_kernel.functions import KernelFunctionFromMethod, KernelParameterMetadata, kernel_function

from conformance.adapters.reference.functions import TYPES, run_body
from conformance.protocol import agents, functions
from reference_impl import (
    Agent,
    KernelPluginMiddleware,
    SemanticKernelAgent,
    SemanticKernelChatCompletionAgent,
)

_PLUGIN = "my_plugin"
_BUILTIN = {"math": MathPlugin, "text": TextPlugin, "time": TimePlugin}


def plugin_middleware(spec: agents.KernelPlugin, trace: list[str]) -> KernelPluginMiddleware:
    async def traced(
        context: FunctionInvocationContext, next: Callable[[FunctionInvocationContext], Awaitable[None]]
    ) -> None:
        trace.append(f"filter:{context.function.name}")
        await next(context)

    kernel = Kernel()
    if spec.filter:
        kernel.add_filter(FilterTypes.FUNCTION_INVOCATION, traced)
    if spec.builtin:
        return KernelPluginMiddleware(kernel, kernel.add_plugin(_BUILTIN[spec.builtin](), _PLUGIN))
    return KernelPluginMiddleware(kernel, kernel.add_functions(_PLUGIN, list(map(_function, spec.functions))))


def kernel_agent(
    spec: agents.KernelAgent | agents.KernelChatCompletionAgent, client: AsyncOpenAI, model: str
) -> Agent:
    kernel = Kernel()
    kernel.add_service(OpenAIChatCompletion(ai_model_id=model, async_client=client))
    if isinstance(spec, agents.KernelChatCompletionAgent):
        inner = ChatCompletionAgent(kernel=kernel, name=spec.name, instructions=spec.instructions)
        return SemanticKernelChatCompletionAgent(inner)
    if spec.plugin:
        kernel.add_functions(_PLUGIN, list(map(_function, spec.plugin)))
    if spec.system_message is UNSET:
        return SemanticKernelAgent(kernel, spec.name)
    return SemanticKernelAgent(kernel, spec.name, system_message=spec.system_message)


def message_content(role: str, text: str) -> ChatMessageContent:
    return ChatMessageContent(AuthorRole(role), content=text)


def _function(spec: functions.Function) -> KernelFunctionFromMethod:
    """A kernel function with the signature that its author would have written."""

    def body(**given: Any) -> Any:
        bound = signature.bind(**given)
        bound.apply_defaults()
        arguments = to_jsonable_python(bound.arguments)
        result = run_body(spec, functions.Invocation(name=spec.name, arguments=arguments))
        for name, value in arguments.items() if isinstance(result, str) else ():
            result = result.replace(f"{{{name}}}", str(value))
        return result

    signature = Signature(
        [_parameter(p) for p in spec.parameters], return_annotation=TYPES[spec.return_type] or Signature.empty
    )
    vars(body)["__signature__"] = signature
    function = KernelFunctionFromMethod(kernel_function(body, name=spec.name, description=spec.description))
    for position, parameter in enumerate(spec.parameters):
        if parameter.type is None:  # the decorator gives even an unannotated parameter a schema
            function.metadata.parameters[position] = KernelParameterMetadata(
                name=parameter.name, type=None, is_required=parameter.required
            )
    return function


def _parameter(spec: functions.Parameter) -> Parameter:
    annotation = TYPES[spec.type] or Any
    default: Any = Parameter.empty
    if spec.default is not UNSET and spec.default is not None:
        default = TypeAdapter(annotation).validate_python(spec.default)
    elif spec.default is None or not spec.required:
        default = None
    if spec.description:
        annotation = Annotated[annotation, spec.description]
    return Parameter(spec.name or "", Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
