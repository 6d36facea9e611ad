"""A virtual clock for reruns, so that no back-off is waited out."""

import asyncio
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from types import FrameType, ModuleType
from typing import Any, ClassVar

from mockserver.sweep.places import Line, owner_of

LONGEST_WAIT = 900
"""The seconds for which an app may sleep between two requests before we say that it hangs."""

_ASYNC_LIBRARIES = ("asyncio", "anyio", "trio")


class Clock:
    """It skips a sleep only after a changed reply, and only at a line that does not sleep in a healthy run.

    The others belong to heartbeats and to tests that wait for a thread, and those need real time.
    """

    current: ClassVar["Clock | None"] = None

    def __init__(self, usual: set[Line], on_hang: Callable[[str], None]) -> None:
        self.skipping = False
        self.skipped = 0.0
        self._usual = usual
        self._on_hang = on_hang
        self._since_request = 0.0
        self._learning = True
        self._bystanders = {each.ident for each in threading.enumerate()} - {threading.get_ident()}

    @contextmanager
    def running(self, *, healthy: bool) -> Iterator[None]:
        self._learning, Clock.current = healthy, self
        originals = [(module, name, getattr(module, name)) for module, name in _places_to_patch()]
        originals = [each for each in originals if each[2] in _stand_ins()]
        for module, name, real in originals:
            setattr(module, name, _stand_ins()[real])
        try:
            yield
        finally:
            Clock.current = None
            for module, name, real in originals:
                if getattr(module, name) is _stand_ins()[real]:
                    setattr(module, name, real)

    @property
    def is_replaced(self) -> bool:
        """Whether the test has its own sleep in place, so that we cannot tell how long the app waits."""
        ours = _stand_ins().values()
        return any(
            getattr(module, name) not in ours for module, name in _places_to_patch() if "sleep" in name
        )

    def request_made(self) -> None:
        self._since_request = 0.0
        self._bystanders.discard(threading.get_ident())

    def skips(self, seconds: Any, caller: FrameType) -> bool:
        line = Line(caller.f_code.co_filename, caller.f_lineno)
        if not isinstance(seconds, int | float) or seconds <= 0 or _is_ours(caller):
            return False
        if self._learning:
            self._usual.add(line)
        if not self.skipping or line in self._usual or threading.get_ident() in self._bystanders:
            return False
        self._since_request += seconds
        if self._since_request > LONGEST_WAIT:
            self._on_hang(f"It sleeps for more than {LONGEST_WAIT // 60} minutes without asking again.")
        self.skipped += seconds
        return True


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("mockserver.")


def _skipping(sleep: Callable[[float], None]) -> Callable[[float], None]:
    def stand_in(seconds: float) -> None:
        clock = Clock.current
        sleep(0 if clock and clock.skips(seconds, sys._getframe(1)) else seconds)

    return stand_in


def _skipping_async(sleep: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    async def stand_in(delay: float, *args: Any, **kwargs: Any) -> Any:
        clock = Clock.current
        return await sleep(0 if clock and clock.skips(delay, sys._getframe(1)) else delay, *args, **kwargs)

    return stand_in


def _advanced(now: Callable[[], float]) -> Callable[[], float]:
    # A partial is not bound as a method, as a function would be if a class kept it.
    return partial(lambda: now() + (clock.skipped if (clock := Clock.current) else 0))


_REAL_SLEEP, _REAL_CLOCKS = time.sleep, (time.time, time.monotonic, time.perf_counter)


@cache
def _stand_ins() -> dict[Any, Any]:
    found: dict[Any, Any] = {_REAL_SLEEP: partial(_skipping(_REAL_SLEEP))}
    found |= {now: _advanced(now) for now in _REAL_CLOCKS}
    sleeps = (sys.modules[name].sleep for name in _ASYNC_LIBRARIES if name in sys.modules)
    return found | {sleep: _skipping_async(sleep) for sleep in sleeps}


@cache
def _places_to_patch() -> list[tuple[ModuleType, str]]:
    """With each module that has imported one of these by name. By the first rerun, all have been imported."""
    originals = set(map(id, _stand_ins()))
    found = []
    for name, module in list(sys.modules.items()):
        names = getattr(module, "__dict__", {}) if type(module) is ModuleType else {}
        file = names.get("__file__")
        if name in ("time", *_ASYNC_LIBRARIES) or (isinstance(file, str) and owner_of(file) != "transport"):
            found += [(module, key) for key, value in list(names.items()) if id(value) in originals]
    return found


def seconds_to_trio_deadline() -> float | None:
    """None outside trio, whose clock we cannot move."""
    with suppress(KeyError, RuntimeError):
        trio = sys.modules["trio"]
        return float(trio.current_effective_deadline() - trio.current_time())
    return None


async def let_deadlines_pass(seconds: float) -> bool:
    """Move the clock on, so that a deadline cancels the caller. False if the loop has its own clock."""
    if not isinstance(asyncio.get_running_loop(), asyncio.BaseEventLoop) or Clock.current is None:
        return False
    Clock.current.skipped += seconds
    for _ in range(10):  # A cancellation takes a few turns of the loop to arrive.
        await asyncio.sleep(0)
    return True
