"""Agents that reply through Semantic Kernel."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from typing import TypeVar

from openai import APIError, APIStatusError
from semantic_kernel import Kernel
from semantic_kernel.agents import ChatCompletionAgent
from semantic_kernel.connectors.ai import FunctionChoiceBehavior, PromptExecutionSettings
from semantic_kernel.connectors.ai.chat_completion_client_base import ChatCompletionClientBase
from semantic_kernel.contents import AuthorRole, ChatHistory, ChatMessageContent, StreamingChatMessageContent
from semantic_kernel.exceptions import KernelException

from reference_impl.core.agent import Agent, Middleware, call_options
from reference_impl.core.errors import (
    InvalidConfigurationError,
    InvalidMessageError,
    InvalidResponseError,
    MultipleChoicesError,
)
from reference_impl.core.messages import Message, MessageEnvelope, Usage
from reference_impl.core.options import (
    DEFAULT_MAX_TOKENS,
    DEFAULT_SYSTEM_MESSAGE,
    DEFAULT_TEMPERATURE,
    GenerateReplyOptions,
    stop_sequences,
)
from reference_impl.core.schemas import json_schema_format
from reference_impl.kernel.connector import SemanticKernelChatMessageContentConnector
from reference_impl.kernel.streams import read_ahead
from reference_impl.openai_chat.advice import add_advice

Content = TypeVar("Content", bound=ChatMessageContent)

_ADVICE = dict.fromkeys(
    ("temperature", "max_tokens"), "pass settings=PromptExecutionSettings(...) without it"
)


class _KernelAgent(Agent):
    def _default_connector(self) -> Middleware:
        return SemanticKernelChatMessageContentConnector()

    def _check_offers_functions(self) -> None:
        raise InvalidConfigurationError(
            f"{type(self).__name__} offers only its kernel's own plugins, so this middleware's functions "
            "would never reach the model. Add them to that kernel with add_plugin(), or use OpenAIChatAgent."
        )

    def _contents(self, messages: Sequence[Message]) -> list[ChatMessageContent]:
        contents = []
        for message in messages:
            if not (isinstance(message, MessageEnvelope) and isinstance(message.content, ChatMessageContent)):
                raise InvalidMessageError(
                    f"A bare {type(self).__name__} takes envelopes of ChatMessageContent, not "
                    f"{type(message).__name__}. Call register_message_connector() on it."
                )
            contents.append(message.content)
        return contents

    def _only(self, choices: Sequence[Content]) -> MessageEnvelope[Content]:
        if not choices:
            raise InvalidResponseError("The response holds no message.")
        content = choices[0]
        if len(choices) > 1 or (isinstance(content, StreamingChatMessageContent) and content.choice_index):
            raise MultipleChoicesError
        finish_reason = content.finish_reason.value if content.finish_reason else None
        return MessageEnvelope(content, self.name, finish_reason=finish_reason, usage=_usage(content))


class SemanticKernelAgent(_KernelAgent):
    """Replies with the kernel's chat service. The kernel offers and runs its own plugins.

    `settings` replaces the default settings: temperature 0.7, 1024 tokens and automatic function calls.
    """

    def __init__(
        self,
        kernel: Kernel,
        name: str,
        *,
        system_message: str | None = DEFAULT_SYSTEM_MESSAGE,
        service_id: str | None = None,
        settings: PromptExecutionSettings | None = None,
    ) -> None:
        super().__init__(name)
        self.kernel = kernel
        self.system_message = system_message
        self.service_id = service_id
        self.settings = settings or PromptExecutionSettings(
            temperature=DEFAULT_TEMPERATURE,
            max_tokens=DEFAULT_MAX_TOKENS,
            function_choice_behavior=FunctionChoiceBehavior.Auto(),
        )

    async def generate_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> MessageEnvelope[ChatMessageContent]:
        history, settings = self._history(messages), self._settings(call_options(options))
        with _sdk_errors_unwrapped():
            return self._only(
                await self._service().get_chat_message_contents(history, settings, kernel=self.kernel)
            )

    async def generate_streaming_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> AsyncGenerator[MessageEnvelope[StreamingChatMessageContent], None]:
        history, settings = self._history(messages), self._settings(call_options(options))
        stream = self._service().get_streaming_chat_message_contents(history, settings, kernel=self.kernel)
        with _sdk_errors_unwrapped():
            async with aclosing(read_ahead(stream)) as chunks:
                async for choices in chunks:
                    yield self._only(choices)

    def _service(self) -> ChatCompletionClientBase:
        service: ChatCompletionClientBase = self.kernel.get_service(self.service_id, ChatCompletionClientBase)
        return service

    def _history(self, messages: Sequence[Message]) -> ChatHistory:
        contents = self._contents(messages)
        if self.system_message is not None and not any(c.role == AuthorRole.SYSTEM for c in contents):
            contents.insert(0, ChatMessageContent(AuthorRole.SYSTEM, content=self.system_message))
        return ChatHistory(messages=contents)

    def _settings(self, options: GenerateReplyOptions) -> PromptExecutionSettings:
        # The generic form, which every kind of chat service can turn into its own.
        settings = PromptExecutionSettings.from_prompt_execution_settings(self.settings.model_copy(deep=True))
        own = settings.extension_data
        schema = options.output_schema
        per_call = {
            "temperature": options.temperature,
            "max_completion_tokens" if "max_completion_tokens" in own else "max_tokens": options.max_tokens,
            "stop": stop_sequences(own.get("stop")) + stop_sequences(options.stop) or None,
            "response_format": None if schema is None else json_schema_format(schema),
        }
        own.update({key: value for key, value in per_call.items() if value is not None})
        return settings


class SemanticKernelChatCompletionAgent(_KernelAgent):
    """The kernel's own ChatCompletionAgent. Its instructions and settings apply; per-call options do not.

    A streamed call gets the reply whole: that agent's own stream hides a refusal and a content filter.
    """

    def __init__(self, agent: ChatCompletionAgent) -> None:
        super().__init__(agent.name)
        self.agent = agent

    async def generate_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> MessageEnvelope[ChatMessageContent]:
        with _sdk_errors_unwrapped():
            return self._only([item.message async for item in self.agent.invoke([*self._contents(messages)])])


def _usage(content: ChatMessageContent) -> Usage | None:
    counts = content.metadata.get("usage")
    prompt, completion = getattr(counts, "prompt_tokens", None), getattr(counts, "completion_tokens", None)
    return None if prompt is None or completion is None else Usage(prompt, completion, prompt + completion)


@contextmanager
def _sdk_errors_unwrapped() -> Iterator[None]:
    """The kernel wraps an HTTP error in one of its own, which hides the status."""
    try:
        yield
    except KernelException as error:
        if isinstance(error.__cause__, APIStatusError):
            add_advice(error.__cause__, _ADVICE)
        if isinstance(error.__cause__, APIError):
            raise error.__cause__ from None
        raise
