"""uvicorn, set up to start and stop at once."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import uvicorn

from mockserver.server.app import App
from mockserver.server.bursts import accepting_bursts

BACKLOG = 4096
SETTINGS: dict[str, Any] = {
    "interface": "asgi3",
    "http": "mockserver.server.protocol:Protocol" if find_spec("httptools") else "h11",
    "lifespan": "off",
    "ws": "none",
    "log_config": None,
    "access_log": False,
    "proxy_headers": False,
    "server_header": False,
    "date_header": False,
    "backlog": BACKLOG,
    "timeout_keep_alive": 600,  # longer than any client's, or a reused connection can close under a request
}

# Leaving a response unfinished is how the mock severs a connection.
logging.getLogger("uvicorn.error").addFilter(
    lambda record: "without completing response" not in str(record.msg)
)


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Naming the protocol is what makes asyncio turn Nagle's algorithm off.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # on Windows this option would let two servers share a port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(BACKLOG)
    except BaseException:
        listener.close()
        raise
    return listener


def origin_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


class Server(uvicorn.Server):
    """Stops on demand, where uvicorn's own polls for it and then waits for open streams."""

    def __init__(self, app: App, listener: socket.socket) -> None:
        super().__init__(uvicorn.Config(app, **SETTINGS))
        self._app = app
        self._listener = listener
        self._stopped = asyncio.Event()
        self.loop = _new_loop()
        self.on_start: Callable[[], None] = lambda: None

    def run_until_stopped(self) -> None:
        try:
            self.loop.run_until_complete(self.serve([self._listener]))
            self.loop.run_until_complete(self.loop.shutdown_asyncgens())
        finally:
            self._listener.close()
            self.loop.close()

    def stop(self) -> None:
        """From any thread."""
        if not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._stopped.set)

    def handle_exit(self, sig: int, frame: object) -> None:
        self.stop()

    async def main_loop(self) -> None:
        protocol: Any = self.config.http_protocol_class
        async with accepting_bursts(self._listener, partial(protocol, self.config, self.server_state, {})):
            self.on_start()
            await self._stopped.wait()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        await asyncio.sleep(0)  # lets a connection that was just accepted register itself
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        if self.server_state.tasks:
            await asyncio.wait(self.server_state.tasks, timeout=2)
        for mount in self._app.mounts.all():
            await mount.responder.aclose()
