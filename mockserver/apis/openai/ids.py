"""The ids that each host gives to replies and calls."""

from collections.abc import Callable
from functools import lru_cache

from mockserver.apis.openai.hosts import IdStyle
from mockserver.core.ids import BASE62, Ids

NOISE = b"q7ZkT2mXw9RbN4eH"  # stands for the random text with which OpenAI pads events

_ID_EPOCH = 1_576_800_000


@lru_cache(maxsize=4)
def _prefix(created: bytes) -> bytes:
    """OpenAI's id of a completion opens with the seconds since an epoch of its own, in base 62."""
    seconds = int(created) - _ID_EPOCH
    return b"chatcmpl-" + bytes(BASE62[seconds // 62**power % 62] for power in (4, 3, 2, 1, 0))


ID_MAKERS: dict[IdStyle, Callable[[Ids], bytes]] = {
    "openai": lambda ids: _prefix(ids.created) + ids.letters(24),
    "call": lambda ids: b"call_" + ids.letters(24),
    "chat_hex": lambda ids: b"chatcmpl-%032x" % ids.bits(128),
    "tool_hex": lambda ids: b"chatcmpl-tool-%032x" % ids.bits(128),
    "chat_letters": lambda ids: b"chatcmpl-" + ids.letters(32),
    "letters": lambda ids: ids.letters(32),
    "hex": lambda ids: b"%032x" % ids.bits(128),
    "uuid": Ids.uuid,
    "short": lambda ids: ids.letters(22),
    "nine": lambda ids: ids.letters(9),
    "numbered": lambda ids: b"chatcmpl-%d" % (100 + ids.bits(9)),
    "gen": lambda ids: b"gen-" + ids.created + b"-" + ids.letters(20),
    "empty": lambda ids: b"",
}


def call_ids(style: IdStyle, ids: Ids, count: int) -> list[bytes]:
    if style == "call_00":
        return [b"call_%02d_" % number + ids.letters(24) for number in range(count)]
    return [ID_MAKERS[style](ids) for _ in range(count)]
