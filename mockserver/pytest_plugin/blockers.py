"""A way to the mock past pytest-socket and pytest-recording's `--block-network`.

The recorder passes them too, but only in a run whose command line asks it to record.
"""

import _socket
import socket
import threading
from collections.abc import Callable
from typing import Any

from mockserver.in_process import THREAD_NAME
from mockserver.pytest_plugin.lookups import is_recorder
from mockserver.taps.passage import routed

_BLOCKERS = ("pytest_socket", "pytest_recording")
_SOCKET: Any = next(cls for cls in socket.socket.__mro__ if cls.__module__ == "socket")
_CONNECT = socket.SocketType.connect


class Exemption:
    """A blocker puts the originals back after each test, so nothing here has to be undone."""

    def __init__(self) -> None:
        self.address: tuple[str | None, int | None] | None = None
        self.starting = False  # the server makes its first sockets on the caller's thread
        self.may_record = False

    def apply(self) -> None:
        """Call it just before a request, since a blocker may start at any point of a test's setup."""
        if _blocks(_SOCKET.connect):
            _SOCKET.connect = self._connect(_SOCKET.connect)
        if _blocks(socket.socket.__new__):
            socket.socket.__new__ = self._new(socket.socket.__new__)  # type: ignore[method-assign]
        if _blocks(guard := socket.getaddrinfo):
            # pytest-socket puts the original back only if it finds its own guard there.
            socket.getaddrinfo = guard.__globals__[guard.__name__] = self._getaddrinfo(guard)

    def _connect(self, guard: Callable[..., Any]) -> Callable[..., Any]:
        def connect(sock: Any, address: Any) -> Any:
            allowed = address == self.address or self._is_recording()
            return (_CONNECT if allowed else guard)(sock, address)

        return connect

    def _new(self, guard: Callable[..., Any]) -> Callable[..., Any]:
        def new(cls: type, *args: Any, **options: Any) -> Any:
            allowed = routed() or self.starting or threading.current_thread().name == THREAD_NAME
            return (_SOCKET.__new__ if allowed or self._is_recording() else guard)(cls, *args, **options)

        return new

    def _getaddrinfo(self, guard: Callable[..., Any]) -> Callable[..., Any]:
        def getaddrinfo(*args: Any, **options: Any) -> Any:
            if args[:2] == self.address:
                return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", self.address)]
            return (_socket.getaddrinfo if self._is_recording() else guard)(*args, **options)

        return getaddrinfo

    def _is_recording(self) -> bool:
        return self.may_record and is_recorder()


def _blocks(function: object) -> bool:
    return (getattr(function, "__module__", None) or "").startswith(_BLOCKERS)
