"""Replies as a person reads them in a terminal."""

import re
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TextIO

from reference_impl.core.messages import (
    ImageMessage,
    Message,
    MultiModalMessage,
    TextMessage,
    ToolCallAggregateMessage,
    ToolCallMessage,
    ToolCallResultMessage,
)
from reference_impl.core.updates import TextMessageUpdate, ToolCallMessageUpdate

_CONTROL = re.compile(r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def print_reply(reply: Message, agent_name: str, file: TextIO | None) -> None:
    _write("\n".join([f"[{reply.sender or agent_name}]", *_lines(reply), "\n"]), file)


async def printed(
    stream: AsyncGenerator[Message, None], agent_name: str, file: TextIO | None
) -> AsyncGenerator[Message, None]:
    """The stream's updates, each printed as it passes."""
    heading = f"[{agent_name}]\n"
    text_shown = False
    try:
        async with aclosing(stream) as updates:
            async for update in updates:
                if shown := _piece(update, text_shown):
                    _write(heading + shown, file)
                    heading = ""
                    text_shown = text_shown or isinstance(update, TextMessageUpdate)
                yield update
    finally:
        if not heading:
            _write("\n\n", file)


def _write(text: str, file: TextIO | None) -> None:
    """A model's text must neither drive the terminal nor fail on one that lacks its characters."""
    file = file or sys.stdout
    encoding = getattr(file, "encoding", None) or "utf-8"
    harmless = _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)
    print(harmless.encode(encoding, "backslashreplace").decode(encoding), end="", file=file, flush=True)


def _piece(update: Message, text_shown: bool) -> str:
    if isinstance(update, TextMessageUpdate | ToolCallMessageUpdate):
        return update.text  # a call is shown once it is whole
    return "\n" * text_shown + "\n".join(_lines(update, with_text=not text_shown))


def _lines(message: Message, with_text: bool = True) -> list[str]:
    match message:
        case TextMessage():
            return [message.content]
        case ImageMessage():
            return [f"<image {message.url or message.media_type}>"]
        case MultiModalMessage():
            return [line for item in message.items for line in _lines(item)]
        case ToolCallMessage():
            text = [message.content] if message.content and with_text else []
            return text + [f"-> {call.name}({call.arguments})" for call in message.tool_calls]
        case ToolCallResultMessage():
            return [f"<- {call.name}: {call.result}" for call in message.tool_calls]
        case ToolCallAggregateMessage():
            return _lines(message.call, with_text) + _lines(message.result)
    return [message.text or repr(message)]
