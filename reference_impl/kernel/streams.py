"""Reads a kernel's stream so that abandoning it closes the HTTP response.

The kernel's generators are nested and do not close one another, so `aclose` stops at the outermost.
A cancellation does reach the innermost, so a task of their own runs them.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable
from typing import TypeVar

T = TypeVar("T")


async def read_ahead(stream: AsyncIterable[list[T]]) -> AsyncGenerator[list[T], None]:
    """The stream's chunks, less the empty ones."""
    chunks: asyncio.Queue[list[T]] = asyncio.Queue()

    async def pump() -> None:
        async for chunk in stream:
            if chunk:
                chunks.put_nowait(chunk)

    task = asyncio.create_task(pump())
    task.add_done_callback(lambda _: chunks.put_nowait([]))
    try:
        while chunk := await chunks.get():
            yield chunk
        task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
