"""A strict, scriptable mock of OpenAI's and Anthropic's APIs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mockserver.cassettes import CassetteError, Recorder, Replay
    from mockserver.core.exchange import Request
    from mockserver.in_process import MockServer, Mount
    from mockserver.script.loading import Script, ScriptError, load_script
    from mockserver.server.entry import Entry

__all__ = [
    "CassetteError",
    "Entry",
    "MockServer",
    "Mount",
    "Recorder",
    "Replay",
    "Request",
    "Script",
    "ScriptError",
    "load_script",
]

# pytest imports this package at every start, to find the fixture, so nothing is loaded until it is used.
_HOMES = {
    "CassetteError": "cassettes",
    "Recorder": "cassettes",
    "Replay": "cassettes",
    "Entry": "server.entry",
    "MockServer": "in_process",
    "Mount": "in_process",
    "Request": "core.exchange",
    "Script": "script.loading",
    "ScriptError": "script.loading",
    "load_script": "script.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
