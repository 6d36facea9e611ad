"""What differs each time a reply is sent: the time and the ids. A seed and a fixed clock pin both."""

import random
import string
import time
from collections.abc import Callable
from email.utils import formatdate

from mockserver.model.hosts import IdStyle

_BASE62 = (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode()
_TO_BASE62 = bytes(_BASE62[byte % 62] for byte in range(256))
_ID_EPOCH = 1_576_800_000  # an OpenAI id opens with the seconds since then, in base 62
_UNSEEDED = random.Random()


class Ids:
    def __init__(self, seed: int | None = None, clock: int | None = None) -> None:
        self.bits = (_UNSEEDED if seed is None else random.Random(seed)).getrandbits
        self._clock = clock
        self._second = -1
        self.created = self.date = self.id_prefix = b""
        self.tick()

    def tick(self) -> None:
        second = int(time.time()) if self._clock is None else self._clock
        if second != self._second:
            self._second = second
            self.created = b"%d" % second
            self.date = formatdate(second, usegmt=True).encode()
            digits = bytes(_BASE62[(second - _ID_EPOCH) // 62**power % 62] for power in (4, 3, 2, 1, 0))
            self.id_prefix = b"chatcmpl-" + digits

    def letters(self, count: int) -> bytes:
        return self.bits(8 * count).to_bytes(count, "little").translate(_TO_BASE62)

    def uuid(self) -> bytes:
        return b"%08x-%04x-4%03x-a%03x-%012x" % tuple(map(self.bits, (32, 16, 12, 12, 48)))


ID_MAKERS: dict[IdStyle, Callable[[Ids], bytes]] = {
    "openai": lambda ids: ids.id_prefix + ids.letters(24),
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
