"""GPTAgent, which AutoGen.Net keeps for older programs, and the configurations it takes."""

import warnings
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Any

from openai import DEFAULT_MAX_RETRIES, AsyncAzureOpenAI, AsyncOpenAI

from reference_impl.core.agent import Agent, Middleware
from reference_impl.core.function_call import FunctionCallMiddleware, FunctionMap
from reference_impl.core.messages import Message
from reference_impl.core.options import GenerateReplyOptions
from reference_impl.openai_chat.agent import OpenAIChatAgent


@dataclass(frozen=True)
class OpenAIConfig:
    api_key: str = field(repr=False)
    model: str
    base_url: str | None = None
    max_retries: int = DEFAULT_MAX_RETRIES

    def create_client(self) -> AsyncOpenAI:
        return AsyncOpenAI(api_key=self.api_key, base_url=self.base_url, max_retries=self.max_retries)


@dataclass(frozen=True)
class AzureOpenAIConfig:
    endpoint: str
    deployment: str
    api_key: str = field(repr=False)
    api_version: str = "2024-10-21"
    max_retries: int = DEFAULT_MAX_RETRIES

    @property
    def model(self) -> str:
        return self.deployment

    def create_client(self) -> AsyncOpenAI:
        return AsyncAzureOpenAI(
            azure_endpoint=self.endpoint,
            api_key=self.api_key,
            api_version=self.api_version,
            max_retries=self.max_retries,
        )


class GPTAgent(Agent):
    """Deprecated: OpenAIChatAgent with its connector, and FunctionCallMiddleware given a `function_map`.

    `settings` are OpenAIChatAgent's keyword arguments. Close `client` when you are done with the agent.
    """

    def __init__(
        self,
        name: str,
        config: OpenAIConfig | AzureOpenAIConfig,
        *,
        function_map: FunctionMap | None = None,
        **settings: Any,
    ) -> None:
        warnings.warn(
            "GPTAgent is deprecated; use OpenAIChatAgent(...).register_message_connector().",
            DeprecationWarning,
            stacklevel=2,
        )
        super().__init__(name)
        self.client = config.create_client()
        self._inner = OpenAIChatAgent(
            self.client, config.model, name, **settings
        ).register_message_connector()
        if function_map is not None:
            self._inner = self._inner.register_middleware(FunctionCallMiddleware(function_map=function_map))

    async def generate_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> Message:
        return await self._inner.generate_reply(messages, options)

    def generate_streaming_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> AsyncGenerator[Message, None]:
        return self._inner.generate_streaming_reply(messages, options)

    def _middleware(self) -> list[Middleware]:
        return self._inner._middleware()
