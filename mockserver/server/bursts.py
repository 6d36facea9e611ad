"""Accepting a burst of connections at once.

uvloop accepts one connection in each turn of the loop, so when many streams keep the turns long, newcomers
wait for seconds. This takes all the others that are waiting.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def accepting_bursts(
    listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
) -> AsyncIterator[None]:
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
