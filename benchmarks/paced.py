"""1,000 streams at once, each paced to last five seconds."""

import resource
import selectors
import socket
import time

from benchmarks.servers import started
from benchmarks.workloads import STREAM

STREAMS = 1000
IDEAL_SECONDS = 5.0
_GAPS = 101  # between the opening chunk, 100 pieces and the finish
_HEAD = b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
_REQUEST = _HEAD + b"Content-Length: %d\r\n\r\n" % len(STREAM.body) + STREAM.body


def measure() -> dict[str, float]:
    """From the first connection to the last byte of the last stream, as a multiple of the ideal."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with started("ours", STREAM, {"stream": {"chunk_delay": IDEAL_SECONDS / _GAPS}}) as server:
        began = time.perf_counter()
        responses = _read_all([_ask(server.port) for _ in range(STREAMS)])
        seconds = time.perf_counter() - began
    complete = sum(each.count(b'" abc"') == 100 and b"[DONE]" in each for each in responses)
    return {"complete": complete, "ratio": seconds / IDEAL_SECONDS}


def _ask(port: int) -> socket.socket:
    connection = socket.socket()
    connection.connect(("127.0.0.1", port))
    connection.sendall(_REQUEST)
    return connection


def _read_all(connections: list[socket.socket]) -> list[bytearray]:
    """Bare sockets, so that the client's own cost adds little to the figure."""
    responses = [bytearray() for _ in connections]
    with selectors.DefaultSelector() as selector:
        for connection, response in zip(connections, responses, strict=True):
            selector.register(connection, selectors.EVENT_READ, (connection, response))
        while selector.get_map():
            for key, _ in selector.select():
                connection, response = key.data
                response += (data := connection.recv(65536))
                if not data:
                    selector.unregister(connection)
                    connection.close()
    return responses
