"""Thinking must come back as it was sent.

Only Anthropic can verify a signature. The mock keeps the thinking that it sent, and lets any other pass.
"""

import base64
import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from mockserver import limits
from mockserver.apis.anthropic.refusals import at
from mockserver.apis.anthropic.request import Block, Message
from mockserver.core.cache import SizedCache
from mockserver.core.draft import Json
from mockserver.core.refusals import Refusal

KINDS = ("thinking", "redacted_thinking")

_CHANGED = (
    "`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified. "
    "These blocks must remain as they were in the original response."
)
_BAD_SIGNATURE = "Invalid `signature` in `thinking` block"


class _Thought(NamedTuple):
    text: str
    signature: str  # of a redacted block, its data


_Thoughts = tuple[_Thought, ...]


def signature_of(text: str) -> str:
    return "Eq" + base64.b64encode(hashlib.shake_128(text.encode()).digest(135)).decode()[2:]


def to_keep(blocks: list[Json], budgeted: bool) -> bytes:
    """With a budget, calls without thinking are kept too: a script may use one id in several replies."""
    kept = [block for block in blocks if block.get("type") in (*KINDS, "tool_use")]
    thinks = any(block["type"] in KINDS for block in kept)
    fields = ("type", "id", "thinking", "signature", "data")
    brief = [{key: block[key] for key in fields if isinstance(block.get(key), str)} for block in kept]
    return msgspec.json.encode(brief) if thinks or (budgeted and kept) else b""


class SentThinking:
    """The thinking of each reply, by anything that the reply can be known by when it comes back."""

    def __init__(self) -> None:
        self._replies: SizedCache[str, set[_Thoughts]] = SizedCache(limits.PARAMETER_CACHE_BYTES)

    def add(self, kept: bytes) -> None:
        blocks = msgspec.json.decode(kept, type=list[Block])
        for mark in _marks(blocks):
            (self._replies.get(mark) or self._replies.put(mark, set(), len(kept))).add(_thoughts(blocks))

    def refusals(self, messages: list[Message], budgeted: bool) -> Iterator[Refusal]:
        spoken = [index for index, message in enumerate(messages) if message.role == "assistant"]
        if not spoken:
            return
        index = first = spoken[-1]
        while first - 1 in spoken:  # A client may split one reply into several messages.
            first -= 1
        blocks = [
            b for each in messages[first : index + 1] if isinstance(each.content, list) for b in each.content
        ]
        sent, back = next(filter(None, map(self._replies.get, _marks(blocks))), None), _thoughts(blocks)
        if not sent or any(_is_within(each, back) for each in sent):
            return
        path = ("messages", first, "content", 0)
        if back:
            same_words = [each.text for each in back] in ([each.text for each in one] for one in sent)
            yield at("thinking_changed", path, _BAD_SIGNATURE if same_words else _CHANGED)
        elif budgeted and _is_in_first_step(messages, first, index):
            problem = (
                f"Expected `thinking` or `redacted_thinking`, but found `{blocks[0].type}`. "
                "When `thinking` is enabled, a final `assistant` message must start with a thinking block "
                "(preceeding the lastmost set of `tool_use` and `tool_result` blocks)."
            )
            yield at("thinking_dropped", (*path, "type"), problem)


def unsigned(messages: list[Message]) -> Iterator[Refusal]:
    for index, message in enumerate(messages):
        for place, block in enumerate(message.content if isinstance(message.content, list) else ()):
            if block.type == "thinking" and block.signature == "":
                yield at("thinking_changed", ("messages", index, "content", place), _BAD_SIGNATURE)


def _thoughts(blocks: list[Block]) -> _Thoughts:
    thinking = (block for block in blocks if block.type in KINDS)
    return tuple(_Thought(each.thinking or "", each.signature or str(each.data or "")) for each in thinking)


def _marks(blocks: list[Block]) -> list[str]:
    """The surest come first."""
    calls = [block.id for block in blocks if block.type == "tool_use"]
    thoughts = _thoughts(blocks)
    return list(
        filter(None, [*calls, *(each.signature for each in thoughts), *(each.text for each in thoughts)])
    )


def _is_within(sent: _Thoughts, back: _Thoughts) -> bool:
    """A variation may have added blocks on the way. Text in a block that was sent with none is ignored."""
    rest = iter(back)
    return all(
        any(each.signature == signature and text in ("", each.text) for each in rest)
        for text, signature in sent
    )


def _is_in_first_step(messages: list[Message], first: int, last: int) -> bool:
    """Whether the request answers the calls that opened the model's turn."""
    return (
        last + 1 < len(messages) and _answers(messages[-1]) and not (first and _answers(messages[first - 1]))
    )


def _answers(message: Message) -> bool:
    return isinstance(message.content, list) and any(each.type == "tool_result" for each in message.content)
