"""Finding the line of the user's code that raised an error, or that is waiting for a reply."""

import asyncio
import gc
import linecache
import re
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, Literal, NamedTuple

from msgspec import Struct

Owner = Literal["app", "test", "library", "plumbing"]

_OURS = Path(__file__).parent.parent
_STANDARD = Path(sysconfig.get_path("stdlib"))
_PACKAGES = re.compile(r".*[/\\](?:site-packages|dist-packages|node_modules)[/\\]([\w@-]+)")
_PLUMBING = re.compile(
    r"openai|httpx\d?|httpcore\d?|h11|requests|urllib3|aiohttp|anyio|pydantic|_?pytest\w*|pluggy|xdist|execnet"
)
_TEST_FILE = re.compile(r"test_.*|.*[._](test|spec)\.\w+|conftest\.py|tests?\.\w+")


class Line(NamedTuple):
    file: str
    number: int


class Place(Struct, frozen=True):
    file: str
    number: int
    code: str
    inside: str = ""  # the library's line, when the test reached it with no app between

    @property
    def key(self) -> str:
        """The same for each test that meets the same bug."""
        return self.inside or f"{self.file}:{self.number}"


@cache
def owner_of(file: str) -> Owner:
    if package := _PACKAGES.match(file):
        return "plumbing" if _PLUMBING.fullmatch(package[1]) or _OURS in Path(file).parents else "library"
    path = Path(file)
    if not path.is_file() or _OURS in path.parents or _STANDARD in path.parents:
        return "plumbing"
    if path.parent.name in ("bin", "Scripts") and (path.parent.parent / "pyvenv.cfg").exists():
        return "plumbing"  # a package's launcher
    return "test" if _TEST_FILE.fullmatch(path.name) else "app"


@cache
def is_installed(module: str) -> bool:
    return bool(_PACKAGES.match(getattr(sys.modules.get(module), "__file__", None) or ""))


def place_in(stack: list[Line]) -> Place | None:
    """From a stack whose innermost line comes first."""
    nearest: dict[Owner, Line] = {}
    for each in stack:
        nearest.setdefault(owner_of(each.file), each)
    line, library = nearest.get("app") or nearest.get("test"), nearest.get("library")
    if (shown := line or library) is None:
        return None
    inside = ""
    if line and library and "app" not in nearest and stack.index(library) < stack.index(line):
        inside = f"{short_path(library.file)}:{library.number}"
    return Place(shown.file, shown.number, linecache.getline(*shown).strip()[:200], inside)


def short_path(file: str, folder: Path | None = None) -> str:
    if package := _PACKAGES.match(file):
        return file[package.start(1) :]
    path = Path(file)
    return str(path.relative_to(folder)) if folder in path.parents and folder else file


def waiting_place() -> Place | None:
    """Called on the server's thread, while a client in this process waits for its reply."""
    others = [frame for thread, frame in sys._current_frames().items() if thread != threading.get_ident()]
    stacks = [
        stack for each in others for stack in _stacks([frame for frame, _ in traceback.walk_stack(each)])
    ]
    stacks.sort(key=lambda frames: not any("http" in frame.f_code.co_filename for frame in frames[:12]))
    return _first_place(stacks)


def stuck_place(frames: list[FrameType]) -> Place | None:
    """Where a thread is, or, if its event loop has nothing to do, where its tasks are."""
    idle = frames[0].f_globals.get("__name__", "").startswith(("selectors", "asyncio"))
    return _first_place(_stacks(frames) if idle else [frames])


def _first_place(stacks: list[list[FrameType]]) -> Place | None:
    return place_in([Line(each.f_code.co_filename, each.f_lineno) for stack in stacks for each in stack])


def _stacks(frames: list[FrameType]) -> list[list[FrameType]]:
    """Those of a thread's tasks, and its own."""
    return [*(list(_awaited(task.get_coro()))[::-1] for task in _tasks(frames)), frames]


def _tasks(frames: list[FrameType]) -> set[asyncio.Task[Any]]:
    for frame in frames:
        if frame.f_globals.get("__name__") in ("asyncio.base_events", "asyncio.runners"):
            owner = frame.f_locals.get("self") or frame.f_locals.get("loop")
            if isinstance(loop := getattr(owner, "_loop", owner), asyncio.AbstractEventLoop):
                return asyncio.all_tasks(loop)
    return set()


def _awaited(waiting: Any) -> Iterator[FrameType]:
    """The frames of a suspended coroutine and of all that it awaits, outermost first."""
    while waiting is not None:
        if type(waiting).__name__ in ("async_generator_asend", "anext_awaitable"):
            waiting = next(iter(gc.get_referents(waiting)), None)  # these do not name their generator
            continue
        kind = "ag" if hasattr(waiting, "ag_frame") else "cr"
        if frame := getattr(waiting, f"{kind}_frame", None):
            yield frame
        waiting = getattr(waiting, f"{kind}_await", None)
