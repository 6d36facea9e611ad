"""Under a sweep, `chat-mock control` hands its orders on, so that the sweep's process answers the tests.

Orders can name files, so the line is a local socket or pipe, and only the swept command has its key.
"""

import json
import os
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

VARIABLE = "CHAT_MOCK_SWEEP"

Serve = Callable[[Iterable[bytes], Path], Iterator[bytes]]
"""From orders, and the folder that their paths start from, to a greeting and then the answers."""


class Relay:
    """The sweep's end."""

    def __init__(self, serve: Serve) -> None:
        self._serve = serve
        self._key = secrets.token_hex(16)
        self._listener = Listener(backlog=64, authkey=self._key.encode())
        self._closed = False
        self.environment = {VARIABLE: json.dumps([self._listener.address, self._key])}
        self.was_used = False
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        Client(self._listener.address).close()  # wakes the thread
        self._listener.close()

    def _accept(self) -> None:
        while not self._closed:
            with suppress(OSError, EOFError, AuthenticationError):
                threading.Thread(target=self._answer, args=[self._listener.accept()], daemon=True).start()

    def _answer(self, line: Connection) -> None:
        self.was_used = True
        with line, suppress(OSError, EOFError):
            folder = Path(os.fsdecode(line.recv_bytes()))
            for answer in self._serve(iter(line.recv_bytes, None), folder):
                line.send_bytes(answer)


def relayed(orders: Iterable[bytes]) -> Iterator[bytes]:
    """The other end."""
    address, key = json.loads(os.environ[VARIABLE])
    with Client(address, authkey=key.encode()) as line:
        line.send_bytes(os.fsencode(Path.cwd()))
        yield line.recv_bytes()
        for order in orders:
            line.send_bytes(order)
            yield line.recv_bytes()
