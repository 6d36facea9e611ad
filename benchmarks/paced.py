"""1,000 streams at once, each paced to last five seconds."""

import asyncio
import resource
import time

import uvloop

from benchmarks.servers import started
from benchmarks.workloads import STREAM

STREAMS = 1000
IDEAL_SECONDS = 5.0
_GAPS = 101  # between the opening chunk, 100 pieces and the finish


class _Reader(asyncio.Protocol):
    def __init__(self) -> None:
        self.received = bytearray()
        self.closed: asyncio.Future[float] = asyncio.get_running_loop().create_future()

    def data_received(self, data: bytes) -> None:
        self.received += data

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(time.perf_counter())


def measure() -> dict[str, float]:
    """From the first connection to the last byte of the last stream, as a multiple of the ideal."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with started("ours", STREAM, {"stream": {"chunk_delay": IDEAL_SECONDS / _GAPS}}) as server:
        return uvloop.run(_all_streams(server.port))


async def _all_streams(port: int) -> dict[str, float]:
    began = time.perf_counter()
    readers = await asyncio.gather(*(_open(port) for _ in range(STREAMS)))
    ended = max(await asyncio.gather(*(reader.closed for reader in readers)))
    complete = sum(r.received.count(b'" abc"') == 100 and b"[DONE]" in r.received for r in readers)
    return {"complete": complete, "ratio": (ended - began) / IDEAL_SECONDS}


async def _open(port: int) -> _Reader:
    transport, reader = await asyncio.get_running_loop().create_connection(_Reader, "127.0.0.1", port)
    head = b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
    transport.write(head + b"Content-Length: %d\r\n\r\n" % len(STREAM.body) + STREAM.body)
    return reader
