"""What a request's ids stand for, where the host keeps the conversation."""

from typing import Any

from mockserver.apis import READERS, reader_for
from mockserver.core.transcript import Turn


class History:
    """It is given exchanges in their order. Each `body` is a request's parsed JSON."""

    def __init__(self) -> None:
        self._memories = {reader: reader.memory() for reader in READERS if reader.memory}

    def add(self, method: str, url: str, request: bytes, reply: bytes, number: int = 0) -> None:
        for memory in self._memories.values():
            memory.add(method, _path(url), request, reply, number)

    def forget(self, stored_id: str) -> None:
        """Note that the host no longer has this id. What continued from it earlier stays whole."""
        for memory in self._memories.values():
            memory.forget(stored_id)

    def turns(self, method: str, url: str, body: Any) -> list[Turn]:
        """All that the model reads. An id that no exchange explains stays, as a turn with the role STORED."""
        if (reader := reader_for(method, url)) is None:
            return []
        return self._memories[reader].turns(body) if reader in self._memories else reader.transcript(body)

    def spelled_out(self, method: str, url: str, body: Any) -> bytes | None:
        """The same request for a host that has forgotten these exchanges. None if it refers to none of them.

        Raises Forgotten where no such request can be written.
        """
        reader = reader_for(method, url)
        return self._memories[reader].spelled_out(body) if reader and reader in self._memories else None

    def conversations_in(self, url: str, body: Any) -> set[str]:
        """The ids in a request of conversations that these exchanges created, and that requests add to."""
        return {name for each in self._memories.values() for name in each.conversations_in(_path(url), body)}

    def is_stateful(self, method: str, url: str, body: Any) -> bool:
        """Whether the same request, made once more, must get another answer."""
        return any(memory.is_stateful(method, _path(url), body) for memory in self._memories.values())


def _path(url: str) -> str:
    return url.partition("?")[0]
