"""Listening, accepting and stopping."""

import asyncio
import faulthandler
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from mockserver.server.app import App
from mockserver.server.connection import Connection

BACKLOG = 4096
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if sys.platform == "win32":
    STOP_SIGNALS.append(signal.SIGBREAK)

_SECONDS_FOR_ANSWERS = 2  # to notice that their clients are gone
_SECONDS_TO_STOP = 3  # after a signal, before the process is ended by force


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


class Server:
    """Serves on a loop of its own. To stop it severs every open stream."""

    def __init__(self, app: App, listener: socket.socket) -> None:
        self._app = app
        self._listener = listener
        self._stopped = asyncio.Event()
        self._signalled = False
        self.loop = _new_loop()
        self.on_start: Callable[[], None] = lambda: None

    def run_until_stopped(self) -> None:
        try:
            self.loop.run_until_complete(self._serve())
            self.loop.run_until_complete(self.loop.shutdown_asyncgens())
        finally:
            self._listener.close()
            self.loop.close()

    def run_until_signalled(self) -> None:
        """On the main thread. A second signal ends the process at once."""
        previous = {number: signal.signal(number, self._on_signal) for number in STOP_SIGNALS}
        try:
            self.run_until_stopped()
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    def stop(self) -> None:
        """From any thread."""
        with suppress(RuntimeError):  # it has stopped already
            self.loop.call_soon_threadsafe(self._stopped.set)

    def _on_signal(self, *_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        # The loop may be too busy ever to stop. This timer needs neither the loop nor the interpreter's lock.
        faulthandler.dump_traceback_later(_SECONDS_TO_STOP, exit=True, file=os.open(os.devnull, os.O_WRONLY))
        self._signalled = True
        self.stop()

    async def _serve(self) -> None:
        connections: set[Connection] = set()
        protocol = partial(Connection, self._app, connections)
        server = await self.loop.create_server(protocol, sock=self._listener, backlog=BACKLOG)
        async with accepting_bursts(self._listener, protocol):
            self.on_start()
            await self._stopped.wait()
        server.close()
        await asyncio.sleep(0)  # lets a connection that was just accepted register itself
        for connection in list(connections):
            connection.abort()
        if tasks := [connection.task for connection in connections if connection.task]:
            await asyncio.wait(tasks, timeout=_SECONDS_FOR_ANSWERS)
        if self._signalled:  # a recorder may take the time that it needs to save
            faulthandler.cancel_dump_traceback_later()
        await self._app.aclose()


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    loop: asyncio.AbstractEventLoop = uvloop.new_event_loop()
    return loop


@asynccontextmanager
async def accepting_bursts(
    listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
) -> AsyncIterator[None]:
    """Take all the connections that are waiting, in each turn of the loop.

    uvloop takes only one, so when many streams keep the turns long, newcomers would wait for seconds.
    """
    loop = asyncio.get_running_loop()
    if isinstance(loop, asyncio.BaseEventLoop):  # asyncio's own loops do it already
        yield
        return
    adopting: set[asyncio.Task[None]] = set()

    async def adopt(connection: socket.socket) -> None:
        with suppress(OSError):  # the client has left already
            await loop.connect_accepted_socket(protocol, connection)

    def accept_all() -> None:
        with suppress(OSError):  # none is left; the loop's own listener deals with anything worse
            while True:
                task = loop.create_task(adopt(second.accept()[0]))
                adopting.add(task)
                task.add_done_callback(adopting.discard)

    with listener.dup() as second:
        second.setblocking(False)
        loop.add_reader(second, accept_all)
        try:
            yield
        finally:
            loop.remove_reader(second)
            await asyncio.gather(*adopting)
