"""Messages, between the protocol and the reference."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from openai.types.chat import ChatCompletion, ChatCompletionChunk

import reference_impl as ref
from conformance.protocol import messages as wire
from conformance.protocol.base import Usage


@dataclass(frozen=True)
class CustomMessage(ref.Message):
    sender: str | None = None


class MessageBuilder:
    """Builds one job's messages. `replies` holds what each step so far returned."""

    def __init__(self) -> None:
        self.replies: dict[int, ref.Message] = {}

    def build_all(self, messages: Sequence[wire.Message]) -> list[Any]:
        so_far: dict[int, str] = {}
        return [
            _tool_update(message, so_far) if isinstance(message, wire.ToolCallUpdate) else self.build(message)
            for message in messages
        ]

    def build(self, message: wire.Message) -> ref.Message:
        match message:
            case wire.ReplyOf():
                return self.replies[message.step]
            case wire.Text():
                return ref.TextMessage(
                    ref.Role(message.role), message.content, message.sender, **_ending(message)
                )
            case wire.TextUpdate():
                text = message.content or ""
                return ref.TextMessageUpdate(ref.Role(message.role), text, message.sender, **_ending(message))
            case wire.Image():
                data = None if message.base64 is None else base64.b64decode(message.base64)
                role = ref.Role(message.role)
                return ref.ImageMessage(
                    role, message.url, message.sender, data=data, media_type=message.media_type
                )
            case wire.MultiModal():
                return ref.MultiModalMessage(
                    ref.Role(message.role), self.build_all(message.items), message.sender
                )
            case wire.ToolCalls():
                return _calls(message)
            case wire.ToolResults():
                return _results(message)
            case wire.Aggregate():
                return ref.ToolCallAggregateMessage(
                    _calls(message.call), _results(message.result), message.sender
                )
            case wire.Envelope():
                return ref.MessageEnvelope(message.message, message.sender)
            case wire.KernelEnvelope():
                from conformance.adapters.reference.kernel import message_content

                return ref.MessageEnvelope(message_content(message), message.sender)
            case wire.Custom():
                return CustomMessage(message.sender)
        raise TypeError(f"{type(message).__name__} is not a message that a step can be given")


def _call(call: wire.Call) -> ref.ToolCall:
    return ref.ToolCall(call.name or "", call.arguments, call.id, call.result)


def _calls(message: wire.ToolCalls) -> ref.ToolCallMessage:
    return ref.ToolCallMessage(
        list(map(_call, message.calls)), message.sender, message.content, **_ending(message)
    )


def _results(message: wire.ToolResults) -> ref.ToolCallResultMessage:
    return ref.ToolCallResultMessage(list(map(_call, message.calls)), message.sender)


def _tool_update(update: wire.ToolCallUpdate, so_far: dict[int, str]) -> ref.Message:
    index = update.index or 0
    earlier = so_far.get(index, "")
    so_far[index] = update.arguments
    delta = update.arguments.removeprefix(earlier)
    return ref.ToolCallMessageUpdate(
        index, update.id, update.name, delta, update.sender, earlier=[earlier], **_ending(update)
    )


def _ending(message: wire.Text | wire.TextUpdate | wire.ToolCalls | wire.ToolCallUpdate) -> dict[str, Any]:
    usage = None
    if message.usage is not None:
        prompt, completion = message.usage.prompt_tokens or 0, message.usage.completion_tokens or 0
        usage = ref.Usage(prompt, completion, prompt + completion)
    return {"finish_reason": message.finish_reason, "usage": usage}


def describe(message: ref.Message) -> wire.Message:
    sender = message.sender
    match message:
        case ref.TextMessage():
            return wire.Text(content=message.content, role=message.role.value, **_common(message))
        case ref.TextMessageUpdate():
            return wire.TextUpdate(content=message.content, role=message.role.value, **_common(message))
        case ref.ToolCallMessageUpdate():
            return wire.ToolCallUpdate(
                name=message.name,
                arguments=message.arguments,
                index=message.index,
                id=message.id,
                **_common(message),
            )
        case ref.ImageMessage():
            data = None if message.data is None else base64.b64encode(message.data).decode()
            return wire.Image(
                url=message.url,
                base64=data,
                media_type=message.media_type,
                role=message.role.value,
                sender=sender,
            )
        case ref.MultiModalMessage():
            return wire.MultiModal(
                items=list(map(describe, message.items)), role=message.role.value, sender=sender
            )
        case ref.ToolCallMessage():
            return _describe_calls(message)
        case ref.ToolCallResultMessage():
            return _describe_results(message)
        case ref.ToolCallAggregateMessage():
            call, result = _describe_calls(message.call), _describe_results(message.result)
            return wire.Aggregate(call=call, result=result, **_common(message))
        case ref.MessageEnvelope():
            return _describe_envelope(message)
    return wire.Custom(sender=sender)


def _describe_call(call: ref.ToolCall) -> wire.Call:
    return wire.Call(name=call.name, arguments=call.arguments, id=call.id, result=call.result)


def _describe_calls(message: ref.ToolCallMessage) -> wire.ToolCalls:
    calls = list(map(_describe_call, message.tool_calls))
    return wire.ToolCalls(calls=calls, content=message.content, **_common(message))


def _describe_results(message: ref.ToolCallResultMessage) -> wire.ToolResults:
    return wire.ToolResults(calls=list(map(_describe_call, message.tool_calls)), sender=message.sender)


def _describe_envelope(envelope: ref.MessageEnvelope[Any]) -> wire.Message:
    raw = envelope.content
    if isinstance(raw, Mapping):
        return wire.Envelope(message=dict(raw), sender=envelope.sender)
    if isinstance(raw, ChatCompletion):
        return wire.Completion(
            content=raw.choices[0].message.content if raw.choices else None, **_common(envelope)
        )
    if isinstance(raw, ChatCompletionChunk):
        delta = raw.choices[0].delta if raw.choices else None
        return wire.Chunk(content=delta.content if delta else None, **_common(envelope))
    return wire.KernelEnvelope(content=raw.content, role=raw.role.value, sender=envelope.sender)


def _common(message: ref.Message) -> dict[str, Any]:
    counts = message.usage
    usage = counts and Usage(prompt_tokens=counts.prompt_tokens, completion_tokens=counts.completion_tokens)
    return {"sender": message.sender, "finish_reason": message.finish_reason, "usage": usage}
