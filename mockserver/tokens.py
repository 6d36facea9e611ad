"""Token counts without a tokenizer: estimates, good enough for budgets and cuts."""

import re
from operator import attrgetter

import msgspec

from mockserver.check.request import ChatRequest

_TOKEN = re.compile(r" ?[A-Za-z\u00c0-\u052f]{1,8}|[0-9]{1,3}| ?[!-/:-@\[-`{-~]{1,3}|\s+|.", re.DOTALL)
_SIZE = attrgetter("size")
_CHARACTERS_PER_TOKEN = 4
_PER_MESSAGE = 4
_PER_PROMPT = 3
_PER_ATTACHMENT = 85


def split(text: str) -> list[str]:
    """Cut a reply into token-sized pieces that join back to it."""
    return _TOKEN.findall(text)


def in_messages(chat: ChatRequest) -> int:
    characters = attachments = 0
    for message in chat.messages:
        content = message.content
        if type(content) is str:
            characters += len(content)
        elif type(content) is list:
            characters += len(message.text)
            attachments += sum(part.text is None for part in content)
        if message.tool_calls:
            for call in message.tool_calls:
                characters += len(call.function.name) + len(call.function.arguments) if call.function else 0
    fixed = _PER_PROMPT + _PER_MESSAGE * len(chat.messages) + _PER_ATTACHMENT * attachments
    return fixed - characters // -_CHARACTERS_PER_TOKEN


def in_tools(chat: ChatRequest) -> int:
    if chat.functions:
        return len(msgspec.json.encode(chat.functions)) // _CHARACTERS_PER_TOKEN
    return sum(map(_SIZE, chat.tools or ())) // _CHARACTERS_PER_TOKEN
