"""A completion as a message. Fields are read warily: other hosts leave out what OpenAI always sends."""

import json
from typing import Any

from openai.types.chat import ChatCompletion, ChatCompletionMessage
from openai.types.chat.chat_completion import Choice
from openai.types.chat.chat_completion_chunk import ChoiceDelta
from pydantic import BaseModel

from reference_impl.core.errors import (
    ContentFilteredError,
    InvalidResponseError,
    MultipleChoicesError,
    RefusalError,
)
from reference_impl.core.messages import MessageEnvelope, Role, TextMessage, ToolCall, ToolCallMessage, Usage
from reference_impl.openai_chat.decoding import Response
from reference_impl.openai_chat.request import Json

# What DeepSeek, OpenRouter and Gemini attach to a tool call, and refuse the next request without.
_ECHOED = ("reasoning_content", "reasoning_details", "extra_content")


def envelope_of(response: Response, sender: str) -> MessageEnvelope[Response]:
    finish_reason = response.choices[0].finish_reason if response.choices else None
    usage = None
    if counts := response.usage:
        prompt, completion = counts.prompt_tokens or 0, counts.completion_tokens or 0
        usage = Usage(prompt, completion, counts.total_tokens or prompt + completion)
    return MessageEnvelope(response, sender, finish_reason=finish_reason or None, usage=usage)


def read_completion(reply: MessageEnvelope[ChatCompletion]) -> TextMessage | ToolCallMessage:
    choices = reply.content.choices or []
    if len(choices) > 1 and not _is_one_reply(choices):
        raise MultipleChoicesError
    if any(choice.finish_reason == "content_filter" for choice in choices):
        raise ContentFilteredError
    if not choices or choices[0].message is None:
        raise InvalidResponseError("The response holds no message.")
    message = choices[0].message
    text = text_of(message)
    if calls := [read_call(call) for choice in choices for call in choice.message.tool_calls or ()]:
        return ToolCallMessage(
            calls,
            reply.sender,
            text or None,
            finish_reason=reply.finish_reason,
            usage=reply.usage,
            provider_fields=provider_fields(message),
        )
    text = required_text(text, refusal_of(message))
    return TextMessage(
        Role.ASSISTANT, text, reply.sender, finish_reason=reply.finish_reason, usage=reply.usage
    )


def _is_one_reply(choices: list[Choice]) -> bool:
    """Copilot gives a reply's text as the first choice, and each of its calls as another."""
    first, *later = choices
    if not all(c.message and c.message.tool_calls and not text_of(c.message) for c in later):
        return False
    # Real alternatives are numbered, and one that finishes with `tool_calls` holds its own.
    unnumbered = not any(choice.index for choice in choices)
    return first.message is not None and (
        unnumbered or (first.finish_reason == "tool_calls" and not first.message.tool_calls)
    )


def required_text(text: str | None, refusal: str) -> str:
    """The text of a reply without calls. Empty text counts, unless a refusal stands beside it (OUT-9)."""
    if refusal and not text:
        raise RefusalError(refusal)
    if text is None:
        raise InvalidResponseError("The reply holds neither text nor tool calls.")
    return text


def text_of(message: ChatCompletionMessage | ChoiceDelta) -> str | None:
    content: str | list[Json] | None = message.content
    return _joined(content, "text") if isinstance(content, list) else content


def refusal_of(message: ChatCompletionMessage | ChoiceDelta) -> str:
    content: str | list[Json] | None = message.content
    refusal: str | None = getattr(message, "refusal", None)  # the SDK's types have it from openai 1.40
    return refusal or (_joined(content, "refusal") if isinstance(content, list) else "")


def read_call(call: Any) -> ToolCall:
    """A call, or a fragment of one, in any of the SDK's shapes."""
    if call.type == "custom":
        raise InvalidResponseError("The model called a custom tool; the connector takes only function calls.")
    function = getattr(call, "function", None)
    name, arguments = (function.name, function.arguments) if function else (None, None)
    if isinstance(arguments, dict):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return ToolCall(name or "", arguments or "", call.id or None, provider_fields=provider_fields(call))


def provider_fields(source: BaseModel) -> Json:
    extra = source.model_extra
    return {key: extra[key] for key in _ECHOED if extra.get(key) is not None} if extra else {}


def _joined(parts: list[Json], kind: str) -> str:
    return "".join(part.get(kind) or "" for part in parts if part.get("type", kind) == kind)
