"""The agent that talks to a Chat Completions model."""

from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from openai import AsyncOpenAI, OpenAI
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic import BaseModel

from reference_impl.core.agent import Agent, Middleware, call_options
from reference_impl.core.contracts import FunctionContract, require_contract
from reference_impl.core.errors import InvalidConfigurationError, MultipleChoicesError
from reference_impl.core.messages import Message, MessageEnvelope
from reference_impl.core.options import (
    DEFAULT_MAX_TOKENS,
    DEFAULT_SYSTEM_MESSAGE,
    DEFAULT_TEMPERATURE,
    GenerateReplyOptions,
)
from reference_impl.core.schemas import json_schema_format
from reference_impl.openai_chat.connector import OpenAIChatRequestMessageConnector
from reference_impl.openai_chat.replies import envelope_of
from reference_impl.openai_chat.request import Json, call_parameters, chat_messages, limit_key
from reference_impl.openai_chat.transport import complete, stream_chunks


class OpenAIChatAgent(Agent):
    """Takes envelopes of raw chat messages, and returns envelopes of the SDK's completions or chunks.

    Call `register_message_connector()` to use TextMessage and the other message types.

    `options` holds any Chat Completions parameter by its wire name, and wins over the named arguments.
    A parameter that is None is not sent.
    """

    def __init__(
        self,
        client: AsyncOpenAI,
        model: str,
        name: str,
        *,
        system_message: str | None = DEFAULT_SYSTEM_MESSAGE,
        temperature: float | None = DEFAULT_TEMPERATURE,
        max_tokens: int | None = DEFAULT_MAX_TOKENS,
        seed: int | None = None,
        response_format: Mapping[str, Any] | type[BaseModel] | None = None,
        functions: Iterable[FunctionContract | Mapping[str, Any]] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        if isinstance(client, OpenAI):
            raise InvalidConfigurationError(
                f"Agents are async, and {type(client).__name__}() is a sync client. "
                "Pass AsyncOpenAI() or AsyncAzureOpenAI()."
            )
        super().__init__(name)
        self.client = client
        self.model = model
        self.system_message = system_message
        self.temperature = temperature
        self.max_tokens = max_tokens
        self.seed = seed
        self.response_format = response_format
        self.functions = list(map(require_contract, functions or ()))
        self.options = dict(options or {})
        if taken := self.options.keys() & {"model", "messages", "stream"}:
            raise InvalidConfigurationError(f"The agent sets {min(taken)!r} itself; take it out of options.")

    async def generate_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> MessageEnvelope[ChatCompletion]:
        completion = await complete(self.client, self._body(messages, options, stream=False))
        return envelope_of(completion, self.name)

    async def generate_streaming_reply(
        self, messages: Sequence[Message], options: GenerateReplyOptions | None = None
    ) -> AsyncGenerator[MessageEnvelope[ChatCompletionChunk], None]:
        async with aclosing(stream_chunks(self.client, self._body(messages, options, stream=True))) as chunks:
            async for chunk in chunks:
                if chunk.choices and (len(chunk.choices) > 1 or chunk.choices[0].index):
                    raise MultipleChoicesError
                yield envelope_of(chunk, self.name)

    def _body(self, messages: Sequence[Message], options: GenerateReplyOptions | None, stream: bool) -> Json:
        return {
            "model": self.model,
            "messages": chat_messages(messages, self.system_message),
            **call_parameters(self._own_parameters(), call_options(options), stream),
        }

    def _own_parameters(self) -> Json:
        wanted = self.response_format
        return {
            "temperature": self.temperature,
            limit_key(self.options): self.max_tokens,
            "seed": self.seed,
            "response_format": wanted if isinstance(wanted, Mapping | None) else json_schema_format(wanted),
            **self.options,
            "tools": [*self.functions, *(self.options.get("tools") or ())],
        }

    def _default_connector(self) -> Middleware:
        return OpenAIChatRequestMessageConnector()
