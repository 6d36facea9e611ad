"""Keeps VCR.py from recording the reply to a redirected request, as if the named host had given it."""

from types import ModuleType
from typing import Any

from mockserver.taps.passage import current
from mockserver.taps.patching import Hooks


def hooks(vcr: ModuleType) -> Hooks:
    return {vcr.cassette.Cassette: {"append": _unless_redirected}}


def _unless_redirected(_cassette: object, append: Any) -> Any:
    passage = current()
    return (lambda _request, _response: None) if passage and passage.added_headers else append
