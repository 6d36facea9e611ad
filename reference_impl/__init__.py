"""AutoGen.Net's agents, connectors and middleware, for async Python.

The OpenAI and Semantic Kernel names import their SDK when they are first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from reference_impl.core.agent import (
    Agent,
    DelegateMiddleware,
    Middleware,
    MiddlewareAgent,
    PrintMessageMiddleware,
)
from reference_impl.core.contracts import NO_DEFAULT, FunctionContract, FunctionParameterContract
from reference_impl.core.conversation import Conversation
from reference_impl.core.errors import (
    AgentError,
    ContentFilteredError,
    IncompleteStreamError,
    InvalidArgumentsError,
    InvalidConfigurationError,
    InvalidContractError,
    InvalidMessageError,
    InvalidResponseError,
    InvalidSchemaError,
    MultipleChoicesError,
    RefusalError,
    RoundLimitError,
)
from reference_impl.core.function_call import FunctionCallMiddleware
from reference_impl.core.graph import Graph, Transition
from reference_impl.core.group_chat import TERMINATE, GroupChat, Orchestrator
from reference_impl.core.history import dump_history, load_history
from reference_impl.core.messages import (
    AggregateMessage,
    ImageMessage,
    Message,
    MessageEnvelope,
    MultiModalMessage,
    Role,
    TextMessage,
    ToolCall,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
    Usage,
)
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.core.toolbox import calls_so_far
from reference_impl.core.tools import Tool, tool
from reference_impl.core.updates import TextMessageUpdate, ToolCallMessageUpdate, join_updates

_LAZY = {
    "SemanticKernelAgent": "kernel.agents",
    "SemanticKernelChatCompletionAgent": "kernel.agents",
    "SemanticKernelChatMessageContentConnector": "kernel.connector",
    "KernelPluginMiddleware": "kernel.plugin",
    "OpenAIChatAgent": "openai_chat.agent",
    "OpenAIChatRequestMessageConnector": "openai_chat.connector",
    "AzureOpenAIConfig": "openai_chat.gpt",
    "GPTAgent": "openai_chat.gpt",
    "OpenAIConfig": "openai_chat.gpt",
    "RolePlayToolCallOrchestrator": "openai_chat.orchestrator",
    "to_chat_tool": "openai_chat.request",
    "to_function_contract": "kernel.contracts",
}

if TYPE_CHECKING:
    from reference_impl.kernel.agents import SemanticKernelAgent, SemanticKernelChatCompletionAgent
    from reference_impl.kernel.connector import SemanticKernelChatMessageContentConnector
    from reference_impl.kernel.contracts import to_function_contract
    from reference_impl.kernel.plugin import KernelPluginMiddleware
    from reference_impl.openai_chat.agent import OpenAIChatAgent
    from reference_impl.openai_chat.connector import OpenAIChatRequestMessageConnector
    from reference_impl.openai_chat.gpt import AzureOpenAIConfig, GPTAgent, OpenAIConfig
    from reference_impl.openai_chat.orchestrator import RolePlayToolCallOrchestrator
    from reference_impl.openai_chat.request import to_chat_tool
else:  # hidden from type checkers, which would otherwise accept any misspelt name

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
        return value


__all__ = [
    "NO_DEFAULT",
    "TERMINATE",
    "Agent",
    "AgentError",
    "AggregateMessage",
    "AzureOpenAIConfig",
    "ContentFilteredError",
    "Conversation",
    "DelegateMiddleware",
    "FunctionCallMiddleware",
    "FunctionContract",
    "FunctionParameterContract",
    "GPTAgent",
    "GenerateReplyOptions",
    "Graph",
    "GroupChat",
    "ImageMessage",
    "IncompleteStreamError",
    "InvalidArgumentsError",
    "InvalidConfigurationError",
    "InvalidContractError",
    "InvalidMessageError",
    "InvalidResponseError",
    "InvalidSchemaError",
    "KernelPluginMiddleware",
    "Message",
    "MessageEnvelope",
    "Middleware",
    "MiddlewareAgent",
    "MultiModalMessage",
    "MultipleChoicesError",
    "OpenAIChatAgent",
    "OpenAIChatRequestMessageConnector",
    "OpenAIConfig",
    "Orchestrator",
    "PrintMessageMiddleware",
    "RefusalError",
    "Role",
    "RolePlayToolCallOrchestrator",
    "RoundLimitError",
    "SemanticKernelAgent",
    "SemanticKernelChatCompletionAgent",
    "SemanticKernelChatMessageContentConnector",
    "TextMessage",
    "TextMessageUpdate",
    "Tool",
    "ToolCall",
    "ToolCallAggregateMessage",
    "ToolCallMessage",
    "ToolCallMessageUpdate",
    "ToolCallResultMessage",
    "Transition",
    "Usage",
    "calls_so_far",
    "dump_history",
    "join_updates",
    "load_history",
    "to_chat_tool",
    "to_function_contract",
    "tool",
]
