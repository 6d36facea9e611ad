"""What an adapter may declare. A case that needs an undeclared feature is `unsupported` and is not sent."""

from msgspec.structs import astuple

from conformance.protocol import assistant
from conformance.protocol.base import Shape

FEATURES = {
    "stream": "streamed calls",
    "images": "images in messages",
    "openai_agent": "OpenAIChatAgent and its connector",
    "gpt_agent": "GPTAgent",
    "kernel_agent": "the Semantic Kernel agents and their connector",
    "scripted_agent": "an agent of the adapter's own, with no model",
    "function_call": "FunctionCallMiddleware",
    "derived_functions": "contracts and wrappers derived from catalogue functions",
    "kernel_plugin": "KernelPluginMiddleware",
    "print": "the print middleware",
    "trace": "middleware of the adapter's own",
    "orchestrator": "RolePlayToolCallOrchestrator and Graph",
    "group_chat": "group chats",
    **assistant.FEATURES,
}


def features_needed(value: object) -> set[str]:
    """The features that a protocol object, and everything inside it, calls for."""
    if isinstance(value, Shape):
        return value.needs() | features_needed(astuple(value))
    if isinstance(value, list | tuple):
        return set().union(*map(features_needed, value))
    return set()
