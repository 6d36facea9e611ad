"""Puts the taps on each client library while there is a handler, and takes them off again.

Mocking libraries replace methods, and put back what they found. A tap replaces none: it gives the class a
`__getattribute__` that wraps whatever the method is at that moment. So it is above them in any order.
"""

import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from mockserver.taps.calls import Handler
from mockserver.taps.passage import handlers

Hooks = Mapping[type, Mapping[str, Callable[[Any, Any], Any]]]
"""For each class and attribute, a function from an instance and the attribute's value to a new value."""

_TAPS = {
    **dict.fromkeys(("httpx", "httpcore", "httpx2", "httpcore2"), "on_httpx"),
    "requests": "on_requests",
    "aiohttp": "on_aiohttp",
    "vcr": "on_vcr",
}

_lock = threading.RLock()
_tapped: set[type] = set()


class Tap:
    def __init__(self, handler: Handler) -> None:
        self._handler: Handler | None = handler

    def close(self) -> None:
        with _lock:
            if self._handler:
                handlers.remove(self._handler)
                self._handler = None
                if not handlers:
                    _remove_all()

    def __enter__(self) -> "Tap":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def tap(handler: Handler) -> Tap:
    """Show the handler every request, from any thread, until the tap is closed. The newest is asked first."""
    with _lock:
        handlers.append(handler)
        if len(handlers) == 1:
            sys.meta_path.insert(0, _LateImports)
            for name in _TAPS:
                if module := sys.modules.get(name):
                    _install(module)
    return Tap(handler)


def _install(library: ModuleType) -> None:
    for cls, getter in _getters(library):
        cls.__getattribute__ = getter  # type: ignore[method-assign, assignment]
        _tapped.add(cls)


def _remove_all() -> None:
    if _LateImports in sys.meta_path:
        sys.meta_path.remove(_LateImports)
    while _tapped:
        del _tapped.pop().__getattribute__


@cache
def _getters(library: ModuleType) -> list[tuple[type, Callable[[Any, str], Any]]]:
    name = getattr(library, "__name__", None)
    if not isinstance(library, ModuleType) or name not in _TAPS or not hasattr(library, "__version__"):
        return []  # a project's tests may put a stub in a library's place
    hooks: Hooks = import_module(f"mockserver.taps.{_TAPS[name]}").hooks(library)
    return [(cls, _getter(by_name)) for cls, by_name in hooks.items()]


def _getter(hooks: Mapping[str, Callable[[Any, Any], Any]]) -> Callable[[Any, str], Any]:
    def __getattribute__(self: Any, name: str) -> Any:
        value = object.__getattribute__(self, name)
        return hooks[name](self, value) if name in hooks else value

    return __getattribute__


class _LateImports:
    """A finder and loader that taps a library as soon as the app has imported it."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name not in _TAPS or name in _finding:
            return None
        _finding.add(name)  # another finder may ask the whole list again
        try:
            for finder in sys.meta_path:
                if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                    spec.loader = spec.loader and cls(spec.loader)  # type: ignore[assignment]
                    return spec
        finally:
            _finding.discard(name)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        with _lock:
            if handlers:
                _install(module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)


_finding: set[str] = set()
