"""What differs each time a reply is sent: the time and the ids. A seed and a fixed clock pin both."""

import random
import string
import time
from collections.abc import Callable
from email.utils import formatdate

from mockserver.render.dialects import IdStyle

_BASE62 = (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode()
_TO_BASE62 = bytes(_BASE62[byte % 62] for byte in range(256))
_ID_EPOCH = 1_576_800_000  # an OpenAI id opens with the seconds since then, in base 62
_UNSEEDED = random.Random()


class Stamps:
    def __init__(self, seed: int | None = None, clock: int | None = None) -> None:
        self.bits = (_UNSEEDED if seed is None else random.Random(seed)).getrandbits
        self._clock = clock
        self._second = -1
        self.created = self.date = self.id_prefix = b""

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


ID_MAKERS: dict[IdStyle, Callable[[Stamps], bytes]] = {
    "openai": lambda stamps: stamps.id_prefix + stamps.letters(24),
    "call": lambda stamps: b"call_" + stamps.letters(24),
    "call_00": lambda stamps: b"call_00_" + stamps.letters(24),
    "hex": lambda stamps: b"%032x" % stamps.bits(128),
    "uuid": Stamps.uuid,
    "short": lambda stamps: stamps.letters(22),
    "nine": lambda stamps: stamps.letters(9),
    "numbered": lambda stamps: b"chatcmpl-%d" % (100 + stamps.bits(9)),
    "gen": lambda stamps: b"gen-" + stamps.created + b"-" + stamps.letters(20),
    "empty": lambda stamps: b"",
}
