"""Taps on the HTTP clients of this process: httpx, httpx2, requests and aiohttp.

`tap(handler)` shows the handler every request, before any mocking library sees it. The handler returns None
to leave the request alone, an `Answer` to give in its place, or one of the steps in `calls`.
"""

from mockserver.taps.calls import Call, Handler, Redirect, Refuse, Replace, Reply, Step, Watch
from mockserver.taps.misses import is_miss
from mockserver.taps.patching import Tap, tap

__all__ = [
    "Call",
    "Handler",
    "Redirect",
    "Refuse",
    "Replace",
    "Reply",
    "Step",
    "Tap",
    "Watch",
    "is_miss",
    "tap",
]
