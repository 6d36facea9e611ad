"""The agents and middleware that an adapter builds for the `autogen` suite.

A key that is absent is left to the implementation's default; a null is passed on as null.
"""

from typing import Any, Literal

from msgspec import UNSET, UnsetType

from conformance.protocol.base import Shape
from conformance.protocol.functions import Contract, Function
from conformance.protocol.messages import Message


class Connector(Shape, tag="connector", kw_only=True):
    """The message connector that suits the agent. Without `strict`, register it with no argument."""

    strict: bool | UnsetType = UNSET


class KernelConnector(Shape, tag="kernel_connector", kw_only=True):
    """SemanticKernelChatMessageContentConnector, whatever the agent."""

    feature = "kernel_content"


class FunctionCall(Shape, tag="function_call", kw_only=True):
    """FunctionCallMiddleware. Each of `derived` names a catalogue function, and adds to both lists the
    contract and wrapper that the implementation derives from it."""

    feature = "function_call"
    functions: list[Contract] | None = None
    function_map: list[Function] | None = None
    derived: list[str] = []

    def needs(self) -> set[str]:
        return super().needs() | ({"derived_functions"} if self.derived else set())


class KernelPlugin(Shape, tag="kernel_plugin", kw_only=True):
    """KernelPluginMiddleware over a plugin named `my_plugin`: these `functions`, or one of the kernel's own.

    With `filter`, a function invocation filter on the kernel adds `filter:NAME` to the trace.
    The engine behind `web_search` records a run of `search` with its `query` and `offset`, and finds one
    text, `All about QUERY`.
    """

    feature = "kernel_plugin"
    functions: list[Function] = []
    builtin: Literal["math", "text", "time", "web_search"] | None = None
    filter: bool = False

    def needs(self) -> set[str]:
        return super().needs() | ({"web_search_plugin"} if self.builtin == "web_search" else set())


class Print(Shape, tag="print", kw_only=True):
    """The print middleware. What it prints is reported as `printed`."""

    feature = "print"


class Trace(Shape, tag="trace", kw_only=True):
    """The adapter's own middleware: adds `LABEL:before` and `LABEL:after` to the trace, streamed or not."""

    feature = "trace"
    label: str


Middleware = Connector | KernelConnector | FunctionCall | KernelPlugin | Print | Trace


class _Agent(Shape, kw_only=True):
    name: str = "assistant"
    middleware: list[Middleware] = []


class _ModelAgent(_Agent, kw_only=True):
    system_message: str | UnsetType | None = UNSET
    temperature: float | UnsetType | None = UNSET
    max_tokens: int | UnsetType | None = UNSET
    seed: int | UnsetType = UNSET
    response_format: dict[str, Any] | UnsetType = UNSET
    functions: list[Contract] | UnsetType = UNSET
    tools: list[dict[str, Any]] | UnsetType = UNSET

    def needs(self) -> set[str]:
        return super().needs() | ({"wire_tools"} if self.tools else set())


class OpenAIAgent(_ModelAgent, tag="openai", kw_only=True):
    """OpenAIChatAgent on a client with retries off. `options` is the full form, by wire names.

    `tools` are in the API's form, and follow `functions`.
    """

    feature = "openai_agent"
    options: dict[str, Any] | UnsetType = UNSET


class GptAgent(_ModelAgent, tag="gpt", kw_only=True):
    """GPTAgent. For `azure`, the job's base URL is the endpoint and its model is the deployment."""

    feature = "gpt_agent"
    config: Literal["openai", "azure"] = "openai"
    function_map: list[Function] | None = None


class KernelAgent(_Agent, tag="kernel", kw_only=True):
    """SemanticKernelAgent, on a kernel with an OpenAI chat service and any `plugin` as `my_plugin`."""

    feature = "kernel_agent"
    system_message: str | UnsetType | None = UNSET
    plugin: list[Function] = []


class KernelChatCompletionAgent(_Agent, tag="kernel_chat_completion", kw_only=True):
    """SemanticKernelChatCompletionAgent around a ChatCompletionAgent with this name and instructions."""

    feature = "kernel_agent"
    instructions: str | None = None


class ScriptedAgent(_Agent, tag="scripted", kw_only=True):
    """The adapter's own agent, with no model. Each call is reported in `received`.

    A plain call returns the next of `replies`, or the last again; a streamed call yields `updates`, or,
    with none, that reply. Both are passed on as given, sender included.
    """

    feature = "scripted_agent"
    replies: list[Message] = []
    updates: list[Message] = []


Agent = OpenAIAgent | GptAgent | KernelAgent | KernelChatCompletionAgent | ScriptedAgent
