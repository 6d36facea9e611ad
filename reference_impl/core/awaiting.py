"""Callbacks may be sync or async."""

import inspect
from collections.abc import Awaitable
from typing import TypeVar

T = TypeVar("T")


async def resolved(result: T | Awaitable[T]) -> T:
    return await result if inspect.isawaitable(result) else result
