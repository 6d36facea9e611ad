"""An API over a WebSocket. Each message of the client's is put to the mount as a request of its own."""

from abc import ABC, abstractmethod


class SocketTurn(ABC):
    """One message, and the translation of its answer."""

    method: str
    body: bytes
    lane: str | None  # Turns in one lane are answered in order, and lanes side by side.
    finished: bool = False  # whether the client has been told that the turn is over

    @abstractmethod
    def event(self, data: bytes) -> bytes | None:
        """The message for the data of one event of a stream, if there is one."""

    @abstractmethod
    def error(self, status: int, body: bytes) -> bytes:
        """The message for an answer that is no stream."""


class SocketSession(ABC):
    """What a host keeps for as long as one connection lasts."""

    @abstractmethod
    def turn(self, message: bytes) -> SocketTurn: ...
