"""Chunks as updates."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDelta

from reference_impl.core.errors import ContentFilteredError
from reference_impl.core.messages import Message, MessageEnvelope, Role, ToolCallMessage, Usage
from reference_impl.core.updates import TextMessageUpdate
from reference_impl.openai_chat.fragments import CallJoiner
from reference_impl.openai_chat.replies import provider_fields, read_call, refusal_of, required_text, text_of


class StreamReader:
    """Reads one stream: `read` each chunk, then ask for the `closing` message."""

    def __init__(self, sender: str) -> None:
        self._sender = sender
        self._joiner = CallJoiner(sender)
        self._text: list[str] = []
        self._refusal: list[str] = []
        self._provider_pieces: dict[str, list[Any]] = {}
        self._finish_reason: str | None = None
        self._usage: Usage | None = None

    def read(self, chunk: MessageEnvelope[ChatCompletionChunk]) -> Iterator[Message]:
        self._finish_reason = chunk.finish_reason or self._finish_reason
        self._usage = chunk.usage or self._usage  # counts that come on every chunk are running totals
        choices = chunk.content.choices
        if choices and choices[0].delta is not None:
            yield from self._read_delta(choices[0].delta, chunk.finish_reason)
        if chunk.finish_reason == "content_filter":
            raise ContentFilteredError

    def closing(self) -> Message:
        """The whole tool-call message; for text, an empty update with the finish reason and usage."""
        text = "".join(self._text) if self._text else None
        if calls := self._joiner.calls():
            return ToolCallMessage(
                calls,
                self._sender,
                text or None,
                finish_reason=self._finish_reason,
                usage=self._usage,
                provider_fields={key: _joined(pieces) for key, pieces in self._provider_pieces.items()},
            )
        required_text(text, "".join(self._refusal))
        return TextMessageUpdate(
            Role.ASSISTANT,
            "",
            self._sender,
            finish_reason=self._finish_reason,
            usage=self._usage,
            whole_text=text,
        )

    def _read_delta(self, delta: ChoiceDelta, finish_reason: str | None) -> Iterator[Message]:
        if refusal := refusal_of(delta):
            self._refusal.append(refusal)
        for key, piece in provider_fields(delta).items():
            self._provider_pieces.setdefault(key, []).append(piece)
        text = text_of(delta)
        if text is not None:
            self._text.append(text)
        if text:
            yield TextMessageUpdate(Role.ASSISTANT, text, self._sender, finish_reason=finish_reason)
        for fragment in delta.tool_calls or ():
            yield self._joiner.add(fragment.index, read_call(fragment))


def _joined(pieces: list[Any]) -> Any:
    if all(isinstance(piece, str) for piece in pieces):
        return "".join(pieces)
    if all(isinstance(piece, list) for piece in pieces):
        return list(chain.from_iterable(pieces))
    return pieces[-1]
