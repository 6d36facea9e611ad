"""A test as the subject of a sweep: run again unseen by pytest's reports, and ended if it hangs."""

import ctypes
import io
import re
import signal
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from datetime import datetime
from enum import Enum
from itertools import islice
from types import FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from mockserver.sweep.effects import Effects
from mockserver.sweep.places import Line, Place, is_installed, owner_of, place_in, stuck_place
from mockserver.sweep.runs import CARRIED, Outcome, Seen

_DEPTH, _VALUES, _CHARACTERS = 6, 2000, 20_000
# Their state differs from reply to reply, and says nothing of what the app made of it.
_MACHINERY = re.compile(
    r"(mockserver|_pytest|pluggy|logging|threading|asyncio|anyio|ssl|socket|httpcore\d?|h11)\b"
)
_REPLY_FIELD = re.compile(r"(?:^|\.)_?(?:finish_reason|incomplete_details)$")
_SLOW_STEP = re.compile(r".*Executing <.* took [\d.]+ seconds\n?")  # asyncio logs it on a busy machine
_USERS_PHASES = ("runtest", "call_fixture_func", "_teardown_yield_fixture")  # functions of pytest's
_AGAIN_SECONDS = 0.2


class Hung(BaseException):
    """Raised inside a test whose time is up. `except Exception` does not catch it."""


class Rerunner:
    """While a test is being rerun, the plugin hands its hooks on to this."""

    asserts = True

    def __init__(self, item: pytest.Item) -> None:
        self.name = item.nodeid
        self.item = item

    def run(self, seconds: float | None) -> Outcome:
        item = self.item
        self._outcome, self._seconds = Outcome("passed"), seconds
        self._effects = Effects()
        if item.cls and vars(item).pop("_instance", None) is not None:  # type: ignore[attr-defined]
            item._obj = None  # type: ignore[attr-defined]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(item, "_report_sections", [])
            for name in ("repr_failure", "_repr_failure_py"):  # slow, and nobody will read it
                patch.setitem(vars(item), name, lambda *_, **__: "")
            hooks = _Unreported(item.ihook)
            patch.setitem(vars(item.session), "gethookproxy", lambda _: hooks)
            # Through the hook, so that other plugins wrap the run as usual, with warning filters for one.
            hooks.pytest_runtest_protocol(item=item, nextitem=item.parent)
        return self._outcome

    def protocol(self) -> None:
        stdout, stderr = io.StringIO(), io.StringIO()
        with ExitStack() as stack:
            warned = stack.enter_context(warnings.catch_warnings(record=True))
            if self.item.config.getoption("capture", "no") == "no":
                stack.enter_context(redirect_stdout(stdout))
                stack.enter_context(redirect_stderr(stderr))
            stack.enter_context(self._effects.watching())
            stack.enter_context(self._time_limit())
            runtestprotocol(self.item, log=False, nextitem=self.item.parent)  # type: ignore[arg-type]
        seen = {"stdout": stdout.getvalue(), "stderr": stderr.getvalue(), "log": ""}
        for _, kind, text in self.item._report_sections:
            seen[kind] = seen.get(kind, "") + _SLOW_STEP.sub("", text)
        said = [str(each.message) for each in warned if not _is_incidental(each.category)]
        self._outcome.seen |= seen | self._effects.seen | {"warnings": "\n".join(said)}

    def note(self, call: pytest.CallInfo[Any], report: pytest.TestReport) -> None:
        """The first thing to go wrong is the outcome."""
        self._effects.read_files()
        if self._outcome.ending == "hung" and call.when == "call" and _has_alarm():
            signal.setitimer(signal.ITIMER_REAL, self._seconds or 0, _AGAIN_SECONDS)  # time to tear down
        if self._outcome.ending != "passed" or call.excinfo is None:
            return
        if report.skipped:
            self._outcome = Outcome("skipped", "Skipped")
        elif report.failed:
            self._outcome = _failure(call.excinfo.value, self.item, call.when)

    @contextmanager
    def _time_limit(self) -> Iterator[None]:
        if _has_alarm():
            previous = signal.signal(signal.SIGALRM, self._interrupt)
            signal.setitimer(signal.ITIMER_REAL, self._seconds or 0, _AGAIN_SECONDS)
            try:
                yield
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal(signal.SIGALRM, previous)
            return
        # Without signals, a call that blocks cannot be ended, but a loop can.
        thread, raise_in = ctypes.c_ulong(threading.get_ident()), ctypes.pythonapi.PyThreadState_SetAsyncExc
        timer = threading.Timer(
            self._seconds or threading.TIMEOUT_MAX, raise_in, (thread, ctypes.py_object(Hung))
        )
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        """Again and again, since the app may catch it; but never in pytest's own work between the phases."""
        frames = [each for each, _ in traceback.walk_stack(frame)]
        if any(each.f_code.co_name in _USERS_PHASES for each in frames):
            if self._outcome.ending == "passed":
                self._outcome = Outcome(
                    "hung", f"Still running after {self._seconds:g} s.", stuck_place(frames)
                )
            raise Hung


class _Unreported:
    """pytest's hooks, less those by which a subtest would be counted or a debugger opened."""

    def __init__(self, hooks: Any) -> None:
        self._hooks = hooks

    def __getattr__(self, name: str) -> Any:
        muted = name in ("pytest_runtest_logreport", "pytest_exception_interact")
        return (lambda **_: None) if muted else getattr(self._hooks, name)


def _has_alarm() -> bool:
    return hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()


def _is_incidental(category: type[Warning]) -> bool:
    """The garbage collector's warnings come when they will, and the mock's are not the app's."""
    return issubclass(category, ResourceWarning) or category.__module__.startswith("mockserver")


def _failure(error: BaseException, item: pytest.Item, when: str) -> Outcome:
    while isinstance(inner := getattr(error, "exceptions", None), tuple) and inner:  # a task group's
        error = inner[0]
    entries = list(traceback.walk_tb(error.__traceback__))
    place = _place(entries)
    frames = [frame for frame, _ in entries]
    text = " ".join(str(error).splitlines()[:1])
    summary = text if text.startswith("assert ") else f"{type(error).__name__}: {text}".removesuffix(": ")
    if isinstance(error, Hung):
        return Outcome("hung", "Still running when its time was up.", place)
    if when == "teardown" and text.startswith("chat_mock:"):
        return Outcome("unmet", " ".join(summary.split()[2:]))
    users = [frame for frame in frames if owner_of(frame.f_code.co_filename) in ("app", "test")]
    objected = isinstance(error, AssertionError | pytest.fail.Exception)
    in_test = users and _is_test_code(users[-1], item)
    if not in_test or not (objected or users == frames[-1:]):
        return _raised(error, summary, entries)
    return Outcome("failed", summary[:300], place, _variables(frames[frames.index(users[0]) :], users))


def _raised(error: BaseException, summary: str, entries: list[tuple[FrameType, int]]) -> Outcome:
    """Many apps wrap every error in one of their own. Only its cause tells two bugs apart."""
    cause = error.__cause__
    inner = list(traceback.walk_tb(cause.__traceback__)) if cause else []
    if any(owner_of(frame.f_code.co_filename) != "plumbing" for frame, _ in inner):
        said = traceback.format_exception_only(cause)[0].partition("\n")[0]
        summary, entries = f"{summary.removesuffix(':')} (from {said})", entries + inner
    return Outcome("raised", summary[:300], _place(entries))


def _place(entries: list[tuple[FrameType, int]]) -> Place | None:
    return place_in([Line(frame.f_code.co_filename, number) for frame, number in reversed(entries)])


def _is_test_code(frame: FrameType, item: pytest.Item) -> bool:
    return frame.f_code.co_filename == str(item.path) or owner_of(frame.f_code.co_filename) == "test"


def _variables(frames: list[FrameType], users: list[FrameType]) -> Seen:
    """All that the test held when it failed. An app may report damage in a value that no assertion read."""
    waiting: deque[tuple[str, Any, int]] = deque()
    for number, frame in enumerate(frames[: frames.index(users[-1]) + 2]):  # and what it gave to assertEqual
        code = frame.f_code
        names = frame.f_locals if frame in users else code.co_varnames[1 : code.co_argcount]
        waiting += [
            (f"{number}.{n}", frame.f_locals.get(n), 0) for n in names if not n.startswith("@py_format")
        ]
    seen: Seen = {}
    met: dict[int, Any] = {}
    while waiting and len(seen) + len(met) < _VALUES:
        path, value, depth = waiting.popleft()
        parts = _parts(value)
        if not path.startswith(CARRIED) and _may_be_reply(path, value):
            path = CARRIED + path
        if parts is None:
            seen[path] = _shown(value)
        elif depth < _DEPTH and id(value) not in met:
            met[id(value)] = value
            waiting += [(f"{path}.{key}", part, depth + 1) for key, part in islice(parts, _VALUES)]
    return seen


def _may_be_reply(path: str, value: Any) -> bool:
    """A library's object, or the reply's own JSON, has the finish reason whether or not the app reads it."""
    kind = type(value)
    if _REPLY_FIELD.search(path):
        return True
    if kind is dict:
        return "choices" in value or "sequence_number" in value or value.keys() >= {"object", "output"}
    return is_installed(str(kind.__module__)) and not issubclass(kind, BaseException | str)


def _parts(value: Any) -> Iterable[tuple[Any, Any]] | None:
    """None for a value that is shown whole."""
    kind = type(value)
    if _MACHINERY.match(str(kind.__module__)) or issubclass(kind, type | ModuleType | FunctionType):
        return ()
    if issubclass(kind, str | bytes | int | float | Enum | BaseException | io.IOBase):
        return None
    if issubclass(kind, dict):
        return list(dict.items(value))
    if issubclass(kind, list | tuple | deque):
        return enumerate(list(value))
    slots = [
        slot for base in kind.__mro__ for slot in vars(base).values() if type(slot) is MemberDescriptorType
    ]
    attributes = dict(getattr(value, "__dict__", None) or {})
    for slot in slots:
        with suppress(AttributeError):
            attributes[slot.__name__] = slot.__get__(value)
    return attributes.items() if attributes else None


def _shown(value: Any) -> str:
    if type(value) is datetime:  # the second may turn between a run and its twins
        return "a time"
    try:
        return repr(value.getvalue() if isinstance(value, io.StringIO | io.BytesIO) else value)[-_CHARACTERS:]
    except Exception:
        return ""
