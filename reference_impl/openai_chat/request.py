"""The body of a request."""

from collections.abc import Mapping, Sequence
from typing import Any

from openai.types.chat import ChatCompletionMessage

from reference_impl.core.contracts import FunctionContract, require_contract
from reference_impl.core.errors import InvalidMessageError
from reference_impl.core.messages import Message, MessageEnvelope
from reference_impl.core.options import GenerateReplyOptions, stop_sequences
from reference_impl.core.schemas import json_schema_format

Json = dict[str, Any]


def raw_message(message: Message) -> Mapping[str, Any] | None:
    """The raw chat message that an envelope holds, or None for any other message."""
    content = message.content if isinstance(message, MessageEnvelope) else None
    if isinstance(content, Mapping) and "role" in content:
        return content
    if isinstance(content, ChatCompletionMessage):
        # The API refuses the empty `tool_calls` that some hosts put in their replies.
        return content.model_dump(exclude_none=True, exclude=None if content.tool_calls else {"tool_calls"})
    return None


def chat_messages(messages: Sequence[Message], system_message: str | None) -> list[Mapping[str, Any]]:
    history = []
    for message in messages:
        raw = raw_message(message)
        if raw is None:
            raise InvalidMessageError(
                f"A bare OpenAIChatAgent takes envelopes of raw chat messages, not {type(message).__name__}. "
                "Call register_message_connector() on it."
            )
        history.append(raw)
    if system_message is not None and not any(raw["role"] == "system" for raw in history):
        history.insert(0, {"role": "system", "content": system_message})
    return history


def to_chat_tool(function: FunctionContract | Mapping[str, Any]) -> Mapping[str, Any]:
    """A contract as a function tool. A tool that is already in wire form stays as it is."""
    if isinstance(function, Mapping):
        return function
    declared = {"name": require_contract(function).name, "parameters": function.parameters_schema}
    if function.description:
        declared["description"] = function.description
    return {"type": "function", "function": declared}


def call_parameters(own: Mapping[str, Any], options: GenerateReplyOptions, stream: bool) -> Json:
    """The agent's parameters with one call's options laid over them. A None is left out."""
    parameters = dict(own)
    if options.temperature is not None:
        parameters["temperature"] = options.temperature
    if options.max_tokens is not None:
        parameters[limit_key(own)] = options.max_tokens
    if options.output_schema is not None:
        parameters["response_format"] = json_schema_format(options.output_schema)
    if options.stop:
        parameters["stop"] = stop_sequences(own.get("stop")) + stop_sequences(options.stop)
    parameters["tools"] = [to_chat_tool(tool) for tool in (*own["tools"], *(options.functions or ()))] or None
    if stream:
        parameters = {"stream": True, "stream_options": {"include_usage": True}} | parameters
    else:
        parameters["stream_options"] = None
    return {key: value for key, value in parameters.items() if value is not None}


def limit_key(parameters: Mapping[str, Any]) -> str:
    """Reasoning models refuse `max_tokens`, so it is used only for an agent whose options spell it so."""
    return "max_tokens" if "max_tokens" in parameters else "max_completion_tokens"
