"""The last line of defence, for clients that have no tap: a vendor's host cannot be looked up.

Nor can a proxy be asked for it, which would do the look-up in the client's place.
"""

import re
import socket
import sys
from collections.abc import Callable
from http.client import HTTPConnection
from traceback import walk_stack
from typing import Any

from mockserver.harness.routing import serves_models

# VCR.py may have put a class of its own in this one's place, which keeps the original.
_CONNECTION: Any = getattr(HTTPConnection, "_baseclass", HTTPConnection)
_TO_PROXY = re.compile(rb"(?:CONNECT |[A-Z]+ https?://)([\w.-]+)")


class LookupGuard:
    """`refuses` is asked about each vendor's host, and gives a reason or None."""

    def __init__(self, refuses: Callable[[str], str | None]) -> None:
        self._refuses = refuses
        self._original = socket.getaddrinfo
        self._send = _CONNECTION.send

        def send(connection: Any, data: Any) -> None:
            line = _TO_PROXY.match(data) if isinstance(data, bytes) else None
            if line and (reason := self._refusal(line[1])):
                connection.close()
                raise ConnectionRefusedError(reason)
            self._send(connection, data)

        _CONNECTION.send = send

    def apply(self) -> None:
        """Anything else in this place is someone's blocker or stub, which expects to find itself there."""
        if getattr(socket.getaddrinfo, "__module__", None) == "socket":
            self._original, socket.getaddrinfo = socket.getaddrinfo, self._look_up

    def remove(self) -> None:
        _CONNECTION.send = self._send
        if socket.getaddrinfo == self._look_up:
            socket.getaddrinfo = self._original

    def _look_up(self, host: Any, *args: Any, **options: Any) -> Any:
        if reason := self._refusal(host):
            raise socket.gaierror(socket.EAI_NONAME, reason)
        return self._original(host, *args, **options)

    def _refusal(self, host: str | bytes | None) -> str | None:
        name = host.decode("latin-1") if isinstance(host, bytes) else host
        reason = self._refuses(name) if name and serves_models(name) and not is_recorder() else None
        return reason and f"chat_mock {reason}"


def is_recorder() -> bool:
    """Whether the caller is our recorder, on its way to an upstream."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    return any(name.startswith("mockserver.cassettes.") for name in modules)
