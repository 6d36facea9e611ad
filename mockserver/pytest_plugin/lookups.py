"""The last line of defence, for clients that have no tap: a vendor's host cannot be looked up."""

import socket
import sys
from collections.abc import Callable
from traceback import walk_stack
from typing import Any

from mockserver.harness.routing import serves_models


class LookupGuard:
    """`refuses` is asked about each vendor's host, and gives a reason or None."""

    def __init__(self, refuses: Callable[[str], str | None]) -> None:
        self._refuses = refuses
        self._original = socket.getaddrinfo

    def apply(self) -> None:
        """Anything else in this place is someone's blocker or stub, which expects to find itself there."""
        if getattr(socket.getaddrinfo, "__module__", None) == "socket":
            self._original, socket.getaddrinfo = socket.getaddrinfo, self._look_up

    def remove(self) -> None:
        if socket.getaddrinfo == self._look_up:
            socket.getaddrinfo = self._original

    def _look_up(self, host: Any, *args: Any, **options: Any) -> Any:
        name = host.decode("latin-1") if isinstance(host, bytes) else host
        if name and serves_models(name) and not _is_recording() and (reason := self._refuses(name)):
            raise socket.gaierror(socket.EAI_NONAME, f"chat_mock {reason}")
        return self._original(host, *args, **options)


def _is_recording() -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    return any(name.startswith("mockserver.cassettes.") for name in modules)
