"""The little of ASGI that the request path needs."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from mockserver import limits

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]


class ClientLeft(Exception):
    pass


async def read_body(receive: Receive, limit: int = limits.BODY_BYTES) -> bytes | None:
    """None when it is past the limit. Raises ClientLeft."""
    parts, size = [], 0
    while True:
        message = await receive()
        if message["type"] != "http.request":
            raise ClientLeft
        parts.append(message["body"])
        size += len(parts[-1])
        if size > limit:
            return None
        if not message.get("more_body"):
            return b"".join(parts)


async def while_connected(work: Awaitable[Any], receive: Receive) -> Any:
    """Await `work`, but cancel it and raise ClientLeft as soon as the client goes."""
    task, departure = asyncio.ensure_future(work), asyncio.ensure_future(receive())
    try:
        await asyncio.wait((task, departure), return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            return task.result()
        raise ClientLeft
    finally:
        departure.cancel()
        if task.cancel():
            await asyncio.wait((task,))
