"""A cache that is capped by bytes, since its entries differ in size a thousandfold."""

import threading
from collections import deque
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_ENTRY_OVERHEAD = 2000  # bytes of Python objects around an entry's own


class SizedCache(Generic[K, V]):
    """The oldest entries go first, and the newest always fits. Servers on several threads may share one."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._values: dict[K, V] = {}
        self._sizes: deque[tuple[K, int]] = deque()
        self._lock = threading.Lock()
        self.size = 0
        self.get = self._values.get

    def put(self, key: K, value: V, size: int) -> V:
        with self._lock:
            self._values[key] = value
            self._sizes.append((key, size + _ENTRY_OVERHEAD))
            self.size += size + _ENTRY_OVERHEAD
            while self.size > self._limit and len(self._sizes) > 1:
                oldest, oldest_size = self._sizes.popleft()
                self._values.pop(oldest, None)
                self.size -= oldest_size
        return value
