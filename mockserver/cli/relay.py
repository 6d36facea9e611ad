"""The line from a swept command's processes to the sweep's own.

Two kinds of client use it: `chat-mock control`, which hands its orders on, and the module that Node preloads.
Orders can name files, so a client must first send a key that only the swept command has.
"""

import json
import os
import secrets
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from mockserver.sweep.command import VARIABLE

Serve = Callable[[Iterable[bytes], dict[str, Any]], Iterator[bytes]]
"""From a client's lines, and what it said of itself, to the lines that answer them."""


class Relay:
    """The sweep's end. `services` has one for each kind of client."""

    def __init__(self, services: Mapping[str, Serve]) -> None:
        self._services = services
        self._key = secrets.token_hex(16)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = {"port": self._listener.getsockname()[1], "key": self._key}
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with self._listener, suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)  # Closing alone does not wake the thread on Linux.

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._answer, args=[self._listener.accept()[0]], daemon=True).start()

    def _answer(self, connection: socket.socket) -> None:
        expected = f"{self._key}\n".encode()
        with connection, connection.makefile("rb") as lines, suppress(OSError):
            if not secrets.compare_digest(lines.readline(len(expected)), expected):
                return
            whole = (line for line in lines if line.endswith(b"\n"))  # A killed client may leave half a line.
            if hello := json.loads(next(whole, "null")):
                for answer in self._services[hello["client"]](whole, hello):
                    connection.sendall(answer + b"\n")


def relayed(orders: Iterable[bytes], hello: Mapping[str, object]) -> Iterator[bytes]:
    """The end in `chat-mock control`."""
    address = json.loads(os.environ[VARIABLE])
    with socket.create_connection(("127.0.0.1", address["port"])) as line, line.makefile("rb") as answers:
        line.sendall(f"{address['key']}\n{json.dumps(hello)}\n".encode())
        yield answers.readline().rstrip()
        for order in orders:
            line.sendall(order)
            yield answers.readline().rstrip()
