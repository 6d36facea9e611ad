"""Keeps a rerun from reaching a real host and from writing a cassette, whatever the project's record mode."""

import socket
import ssl
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar
from unittest.mock import patch
from urllib.parse import urlsplit
from urllib.request import getproxies

from mockserver.server.app import is_loopback
from mockserver.taps import Call, Refuse, tap

REFUSAL = "A rerun of the sweep may reach only this machine."


_EVENTS = {"socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"}
_PUBLIC_BUNDLE_BYTES = 100_000


def is_local(host: str) -> bool:
    return host in ("", "0.0.0.0", "::") or host.endswith(".localhost") or is_loopback(host)


class Isolation:
    current: ClassVar["Isolation | None"] = None

    def __init__(self) -> None:
        self.refused: list[str] = []  # the hosts that the run tried to reach
        self.recorded: list[Any] = []  # the bodies of the requests in the test's VCR.py cassettes
        # A proxy on this machine leads off it.
        proxies = [
            urlsplit(url if "//" in url else f"//{url}") for name, url in getproxies().items() if name != "no"
        ]
        self._proxy_ports = {proxy.port for proxy in proxies if is_local(proxy.hostname or "")}

    @contextmanager
    def keeping(self) -> Iterator[None]:
        _hook()
        Isolation.current, self.refused = self, []
        try:
            # The sockets' guard cannot see a connection that is already open, and the tap can.
            with tap(_refuse_remote), self._cassettes_only_read(), _no_public_certificates():
                yield
        finally:
            Isolation.current = None

    @contextmanager
    def _cassettes_only_read(self) -> Iterator[None]:
        if (cassette := getattr(sys.modules.get("vcr.cassette"), "Cassette", None)) is None:
            yield
            return
        play = cassette.play_response

        def play_response(played: Any, request: Any) -> Any:
            self.recorded += [each.body for each in played.requests]
            return play(played, request)

        with patch.multiple(cassette, _save=lambda *_, **__: None, play_response=play_response):
            yield

    def _check(self, host: Any, port: Any) -> None:
        name = host.decode() if isinstance(host, bytes) else host or ""
        if (not is_local(name) and name != socket.gethostname()) or (port and port in self._proxy_ports):
            self.refused.append(name)
            raise ConnectionRefusedError(REFUSAL)


def _no_public_certificates() -> AbstractContextManager[object]:
    """A rerun has no use for them, and loading them is most of the time that a new client takes."""
    load = ssl.SSLContext.load_verify_locations

    def load_unless_public(
        context: ssl.SSLContext, cafile: Any = None, capath: Any = None, cadata: Any = None
    ) -> None:
        if not cafile or capath or cadata or Path(cafile).stat().st_size < _PUBLIC_BUNDLE_BYTES:
            load(context, cafile, capath, cadata)

    return patch.object(ssl.SSLContext, "load_verify_locations", load_unless_public)


def _refuse_remote(call: Call) -> Refuse | None:
    return None if is_local(call.host) or call.to_app else Refuse(REFUSAL)


@cache
def _hook() -> None:
    """Once, since an audit hook cannot be removed."""

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event not in _EVENTS or (isolation := Isolation.current) is None:
            return
        if not isinstance(args[0], socket.socket):
            isolation._check(args[0], None)
        elif isinstance(args[1], tuple):
            isolation._check(*args[1][:2])

    sys.addaudithook(audit)
