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
from semantic_kernel.contents import AuthorRole, ChatMessageContent, ImageContent
from semantic_kernel.core_plugins import MathPlugin, TextPlugin, TimePlugin, WebSearchEnginePlugin
from semantic_kernel.filters import FilterTypes, FunctionInvocationContext
from semantic_kernel.functions import KernelFunctionFromMethod, KernelParameterMetadata, kernel_function

from conformance.adapters.catalogue import record
from conformance.adapters.reference.functions import TYPES, run_body
from conformance.protocol import agents, functions, messages
from reference_impl import (
    Agent,
    KernelPluginMiddleware,
    SemanticKernelAgent,
    SemanticKernelChatCompletionAgent,
)


class _SearchEngine:
    async def search(self, query: str, num_results: int, offset: int) -> list[str]:
        record(functions.Invocation(name="search", arguments={"query": query, "offset": offset}))
        return [f"All about {query}"]


_PLUGIN = "my_plugin"
_BUILTIN: dict[str, Callable[[], object]] = {
    "math": MathPlugin,
    "text": TextPlugin,
    "time": TimePlugin,
    "web_search": lambda: WebSearchEnginePlugin(_SearchEngine()),
}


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


def message_content(envelope: messages.KernelEnvelope) -> ChatMessageContent:
    content = ChatMessageContent(AuthorRole(envelope.role), content=envelope.content)
    for uri in envelope.images or ():
        content.items.append(ImageContent(data_uri=uri) if uri.startswith("data:") else ImageContent(uri=uri))
    return content


def _function(spec: functions.Function) -> KernelFunctionFromMethod:
    """A kernel function with the signature that its author would have written.

    A signature cannot say that a parameter has no type, or that it is optional although it has no default
    and excludes null. Such a one is described in the metadata alone.
    """

    def body(**given: Any) -> Any:
        others = {p.name: given.pop(p.name) for p in unsigned if p.name in given}
        bound = signature.bind(**given)
        bound.apply_defaults()
        arguments = to_jsonable_python({**bound.arguments, **others})
        result = run_body(spec, functions.Invocation(name=spec.name, arguments=arguments))
        for name, value in arguments.items() if isinstance(result, str) else ():
            result = result.replace(f"{{{name}}}", str(value))
        return result

    unsigned = [p for p in spec.parameters if not _fits_a_signature(p)]
    signature = Signature(
        [_parameter(p) for p in spec.parameters if p not in unsigned],
        return_annotation=TYPES[spec.return_type] or Signature.empty,
    )
    vars(body)["__signature__"] = signature
    function = KernelFunctionFromMethod(kernel_function(body, name=spec.name, description=spec.description))
    function.metadata.parameters.extend(map(_metadata, unsigned))
    return function


def _fits_a_signature(spec: functions.Parameter) -> bool:
    # The decorator gives even an unannotated parameter a schema.
    return spec.type is not None and (spec.required or spec.default is not UNSET or spec.type.endswith("?"))


def _metadata(spec: functions.Parameter) -> KernelParameterMetadata:
    return KernelParameterMetadata(
        name=spec.name, description=spec.description, type_object=TYPES[spec.type], is_required=spec.required
    )


def _parameter(spec: functions.Parameter) -> Parameter:
    annotation = TYPES[spec.type]
    default: Any = Parameter.empty if spec.default is UNSET else None
    if spec.default is not UNSET and spec.default is not None:
        default = TypeAdapter(annotation).validate_python(spec.default)
    if spec.description:
        annotation = Annotated[annotation, spec.description]
    return Parameter(spec.name or "", Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
